"""A proposal as it reads on a phone."""

from bot.conversation.display import percent, short, title
from bot.conversation.turn import Turn
from engine.documents.formats import day
from engine.progress.explain import arithmetic, changes, doubt
from engine.progress.ledger import Ledger
from engine.progress.model import Proposal

_REPORTS_SHOWN = 8


def entry(turn: Turn, ledger: Ledger, proposal: Proposal, number: int | None = None) -> str:
    key, language = proposal.key, turn.language
    notes = [
        " · ".join(changes(ledger.standing(key), proposal.new, language, turn.today, proposal)),
        arithmetic(proposal, language),
        doubt(proposal, language),
        turn.say("approval.reopened") if ledger.reopened(key) else "",
    ]
    name = title(ledger.activities[key])
    heading = f"{number}. {name}" if number else name
    return "\n".join([heading, *(f"     {each}" for each in notes if each)])


def trace(turn: Turn, ledger: Ledger, proposal: Proposal) -> list[str]:
    """The tasks with their weights, who said what and when, and what was approved."""
    key, lines = proposal.key, []
    if weighed := ledger.weighed(proposal):
        lines.append(turn.say("approval.tasks", id=ledger.activities[key].id))
        lines += [
            turn.say(
                "approval.task",
                number=n,
                task=short(p.text, 50),
                share=f"{p.share:.0f}%",
                done=percent(p.percent),
            )
            for n, p in enumerate(weighed, 1)
        ]
    said = [m for m in ledger.mentions(key) if m.id in proposal.mentions]
    for mention in sorted(said, key=lambda m: (m.day, m.id))[-_REPORTS_SHOWN:]:
        stated = (
            f" · {percent(mention.facts.percent)}"
            if mention.row and mention.facts.percent is not None
            else ""
        )
        lines.append(f"• {mention.by}, {day(mention.sent, turn.language)}: “{short(mention.text)}”{stated}")
    if (verdict := ledger.approved.get(key)) and verdict.values:
        values = " · ".join(changes(verdict.proposal.old, verdict.values, turn.language, turn.today))
        lines.append(
            turn.say(
                "approval.approved_by", by=verdict.by, date=day(verdict.on, turn.language), values=values
            )
        )
    return lines
