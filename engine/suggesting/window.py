"""Which activities belong in a look-ahead, and for which days."""

from dataclasses import dataclass
from datetime import date, timedelta

from engine.language.days import monday_of
from engine.language.places import LOOSE
from engine.language.text import normalise, stem
from engine.language.trade_words import content_words
from engine.matching.index import ScheduleIndex
from engine.matching.place_table import overlap
from engine.plans.model import Activity, Schedule, Standing
from engine.progress.outlook import Outlook

_STALE = timedelta(weeks=8)


@dataclass(frozen=True, slots=True)
class Window:
    days: tuple[date, ...]
    today: date  # no work is proposed before it
    from_data_date: bool  # the schedule is too old to say what is due today


def window(schedule: Schedule, today: date, weeks: int, first: date | None = None) -> Window:
    """Whole weeks, starting this Monday or, from Thursday on, next Monday."""
    stale = not first and schedule.data_date is not None and today - schedule.data_date > _STALE
    day = first or (schedule.data_date if stale and schedule.data_date else today)
    monday = monday_of(day) + timedelta(weeks=not first and day.weekday() >= 3)
    # For weeks that have passed, the plan is as it would have been made then.
    now = day if stale or day < today else today
    return Window(tuple(monday + timedelta(n) for n in range(7 * weeks)), now, stale)


def _is_due(activity: Activity, standing: Standing, days: tuple[date, ...]) -> bool:
    if standing.status == "complete" or "in_progress" in (standing.status, activity.status):
        return standing.status != "complete"
    # Without a status, only its dates can say whether it is over.
    is_over = activity.status is None and activity.finish is not None and activity.finish < days[0]
    return activity.start is not None and activity.start <= days[-1] and not is_over


def due(index: ScheduleIndex, days: tuple[date, ...], scope: str, outlook: Outlook) -> list[Activity]:
    """Field work that is under way or due, as reported and forecast. `scope` is an area, a trade or both."""
    located = index.gazetteer.locate(scope)
    wanted = {stem(word) for word in content_words(normalise(located.work))}

    def in_scope(row: int) -> bool:
        activity, described = index.activities[row], index.described[row]
        stated = frozenset[str]().union(*described.place.values())
        if not all(
            overlap(values, described.place.get(kind, stated if kind == LOOSE else frozenset()))
            for kind, values in located.place.items()
        ):
            return False
        codes = normalise(" ".join(value for _, value in activity.codes))
        own = " ".join((described.name, *described.headings, codes, index.trade_of(row)))
        return wanted <= set(map(stem, own.split()))

    return [
        activity
        for row, activity in enumerate(map(outlook.expected, index.activities))
        if index.described[row].stage == "work"
        and _is_due(activity, outlook.position(activity).values, days)
        and in_scope(row)
    ]
