"""The activities that `update` has yet to ask about, kept in memory because each of its steps needs them."""

from dataclasses import dataclass
from datetime import date

from bot.runtime.ledgers import Ledgers
from engine.forecast.projection import Projection
from engine.plans.model import Activity
from engine.progress.outlook import WEEK, Outlook


@dataclass(frozen=True)
class _Known:
    today: date
    projection: Projection | None
    up_to: int  # the last change that it holds
    keys: frozenset[str]


class Unanswered:
    """Of one version of a schedule."""

    def __init__(self) -> None:
        self._known: _Known | None = None

    def of(self, ledgers: Ledgers, today: date, projection: Projection | None) -> list[Activity]:
        """As `Outlook.unanswered` has them. Only those whose history has changed are worked out again."""
        store, known, may_roll_back = ledgers.store, self._known, ledgers.store.in_transaction()
        with store.snapshot():
            newest = store.changes.newest_of(ledgers.project)
            if known and known.today == today and known.projection is projection and known.up_to <= newest:
                touched = store.tallies.touched(ledgers.project, known.up_to).keys
                outlook = Outlook(ledgers.part(touched), today, projection)
                keys = known.keys - touched | {each.key for each in outlook.unanswered(today, touched)}
            else:
                outlook = Outlook(ledgers.current(today - WEEK), today, projection)
                keys = frozenset(each.key for each in outlook.unanswered(today))
        if not may_roll_back:
            self._known = _Known(today, projection, newest, keys)
        return outlook.most_urgent_first(each for each in outlook.layout.field_work if each.key in keys)
