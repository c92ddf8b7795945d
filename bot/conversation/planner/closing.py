"""The monthly close's cut-off: the last day of work that `progress`, `export` and `report` count."""

from datetime import date, timedelta

from bot.conversation.turn import Turn
from storage.progress import CutOff

_LASTS = timedelta(14)


def named_cut_off(turn: Turn) -> date | None:
    """It ends with the next schedule, or after two weeks."""
    named = turn.store.progress.cut_off(turn.project.id)
    holds = named and named.version == turn.opened.version and turn.today - named.named_on <= _LASTS
    return named.day if named and holds else None


def cut_off(turn: Turn) -> date:
    return named_cut_off(turn) or turn.today


def name_cut_off(turn: Turn, day: date | None) -> None:
    """Inside a transaction. With None, it is each day's today again."""
    named = CutOff(day, turn.opened.version, turn.today) if day else None
    turn.store.progress.set_cut_off(turn.project.id, named)
