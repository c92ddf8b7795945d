"""A project's progress ledger, and its proposals as they read on a phone."""

import re
from datetime import date

from bot.conversation.display import day, percent, short, title
from bot.conversation.turn import Turn
from engine.matching.text import fold
from engine.plans.model import Schedule
from engine.progress.days import DAY, resolve
from engine.progress.explain import arithmetic, changes, doubt
from engine.progress.ledger import Ledger
from engine.progress.model import FieldTask, Proposal
from engine.refusal import Refusal

_REPORTS_SHOWN = 8


def ledger_of(turn: Turn, schedule: Schedule | None = None) -> Ledger:
    project, store = turn.project.id, turn.store
    mentions, shares = store.progress.mentions(project), store.progress.shares(project)
    tasks = [
        FieldTask(
            task.id,
            task.text,
            task.context,
            task.decision.keys if task.decision else None,
            tuple(mentions[task.id]),
            tuple(shares[task.id].items()),
            task.decision.by if task.decision else "",
        )
        for task in [*store.tasks.decided(project), *store.tasks.undecided(project)]
    ]
    tasks.sort(key=lambda task: task.id)
    return Ledger(schedule or turn.opened.schedule, tasks, store.progress.verdicts(project))


def names_day(argument: str) -> re.Match[str] | None:
    return DAY.fullmatch(re.sub(r"^(?:up to|to|through|until|fino al?) ", "", fold(argument).strip(" .")))


def day_named(turn: Turn, argument: str) -> date:
    """The last day of work to count: today, unless the argument names an earlier one."""
    if not argument:
        return turn.today
    if not (found := names_day(argument)):
        raise Refusal("approval.which_date")
    if (named := resolve(found, turn.today, past=True)) > turn.today:
        raise Refusal("progress.future_day", day=argument)
    return named


def entry(turn: Turn, ledger: Ledger, proposal: Proposal, number: int | None = None) -> str:
    key, language = proposal.key, turn.language
    notes = [
        " · ".join(changes(ledger.standing(key), proposal.new, language, proposal)),
        arithmetic(proposal, language),
        doubt(proposal, language),
        turn.say("approval.reopened") if ledger.reopened(key) else "",
    ]
    heading = f"{number}. " * bool(number) + title(ledger.activities[key])
    return "\n".join([heading, *(f"     {each}" for each in notes if each)])


def trace(turn: Turn, ledger: Ledger, proposal: Proposal) -> list[str]:
    """The tasks with their weights, who said what and when, and what was approved."""
    key, lines = proposal.key, []
    if proposal.parts:
        lines.append(turn.say("approval.tasks", id=ledger.activities[key].id))
        lines += [
            turn.say(
                "approval.task",
                number=n,
                task=short(p.text, 50),
                share=f"{p.share:.0f}%",
                done=percent(p.percent),
            )
            for n, p in enumerate(proposal.parts, 1)
        ]
    said = [m for task in ledger.linked.get(key, ()) for m in task.mentions if m.id in proposal.mentions]
    for mention in sorted(said, key=lambda m: (m.day, m.id))[-_REPORTS_SHOWN:]:
        stated = (
            f" · {percent(mention.facts.percent)}"
            if mention.row and mention.facts.percent is not None
            else ""
        )
        lines.append(f"• {mention.by}, {day(mention.sent, turn.language)}: “{short(mention.text)}”{stated}")
    if (verdict := ledger.approved.get(key)) and verdict.values:
        values = " · ".join(changes(verdict.proposal.old, verdict.values, turn.language))
        lines.append(
            turn.say(
                "approval.approved_by", by=verdict.by, date=day(verdict.on, turn.language), values=values
            )
        )
    return lines
