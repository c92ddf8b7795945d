"""A project's progress ledger, and its proposals as they read on a phone."""

from collections.abc import Collection, Sequence

from bot.conversation.display import day, percent, short, title
from bot.conversation.turn import Turn
from engine.plans.model import Schedule
from engine.progress.explain import arithmetic, changes, doubt
from engine.progress.ledger import Ledger
from engine.progress.model import FieldTask, Proposal
from storage.tasks import Task

_REPORTS_SHOWN = 8


def field_tasks(turn: Turn, tasks: Sequence[Task]) -> list[FieldTask]:
    """With all that was said and decided of each, oldest first."""
    project, store, numbers = turn.project.id, turn.store, [task.id for task in tasks]
    mentions = store.progress.mentions(project, numbers)
    shares, scopes = store.scopes.shares(project, numbers), store.scopes.judged(project, numbers)
    return [
        FieldTask(
            task.id,
            task.text,
            task.context,
            task.decision.keys if task.decision else None,
            tuple(mentions[task.id]),
            shares[task.id],
            task.decision.by if task.decision else "",
            scopes[task.id],
        )
        for task in sorted(tasks, key=lambda task: task.id)
    ]


def ledger_of(turn: Turn, schedule: Schedule | None = None, keys: Collection[str] | None = None) -> Ledger:
    """With `keys`, it is right for those activities alone, and costs nothing for the rest of the history."""
    project, store = turn.project.id, turn.store
    schedule = schedule or turn.opened.schedule
    if keys is None:
        tasks = [*store.tasks.decided(project), *store.tasks.undecided(project)]
    else:
        tasks = store.tasks.linked_to(project, keys)
    return Ledger(schedule, field_tasks(turn, tasks), store.progress.verdicts(project, keys))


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
        values = " · ".join(changes(verdict.proposal.old, verdict.values, turn.language))
        lines.append(
            turn.say(
                "approval.approved_by", by=verdict.by, date=day(verdict.on, turn.language), values=values
            )
        )
    return lines
