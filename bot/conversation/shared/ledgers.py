"""A project's tasks, reports and approvals, read into a ledger."""

from collections.abc import Collection, Sequence

from bot.conversation.turn import Turn
from engine.plans.model import Schedule
from engine.progress.ledger import Ledger
from engine.progress.model import FieldTask
from storage.tasks import Task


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
