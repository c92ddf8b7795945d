"""A project's tasks, reports and approvals, read into a ledger."""

from collections.abc import Collection, Sequence
from datetime import date

from bot.conversation.turn import Turn
from engine.progress.ledger import Ledger
from engine.progress.model import FieldTask
from storage.tasks import Task


def field_tasks(turn: Turn, tasks: Sequence[Task]) -> list[FieldTask]:
    return turn.ledgers.field_tasks(tasks) if tasks else []  # A tender may have no schedule.


def ledger_of(turn: Turn, keys: Collection[str] | None = None) -> Ledger:
    """Without `keys` it reads the whole history, which is for a job."""
    return turn.ledgers.whole() if keys is None else turn.ledgers.part(keys)


def open_ledger(turn: Turn, through: date) -> Ledger:
    """What is pending and approved for work up to that day."""
    return turn.ledgers.current(min(through, turn.today)).as_of(through)
