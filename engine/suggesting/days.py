"""Proposes days for an activity's tasks, within its remaining time and its calendar."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import accumulate, islice, pairwise

from engine.plans.model import Activity, Calendar, Standing

_USUAL_DAYS, _FURTHEST = 5, 3_660  # working days where nothing says; and calendar days looked at


@dataclass(frozen=True, slots=True)
class Remainder:
    """What is left of an activity when a look-ahead begins."""

    percent: float  # expected by then
    days: tuple[date, ...]


def _working_days(calendar: Calendar, first: date, count: int) -> list[date]:
    days = (first + timedelta(n) for n in range(min(_FURTHEST, (date.max - first).days)))
    return list(islice((day for day in days if calendar.days_between(day - timedelta(1), day)), count))


def remainder(
    activity: Activity, standing: Standing, calendar: Calendar, today: date, first: date
) -> Remainder:
    """Late work starts again today. Without any status, work is taken to have kept to its dates."""
    start, is_known = activity.start or today, activity.status is not None or standing != Standing()
    begin = today if standing.status == "in_progress" else max(start, today) if is_known else start
    left = calendar.days_between(begin - timedelta(1), activity.finish) if activity.finish else 0
    if standing.remaining and (left < 1 or standing.remaining != activity.remaining_days):
        left = math.ceil(standing.remaining)
    elif left < 1:
        left = math.ceil((activity.duration_days or _USUAL_DAYS) * (1 - standing.percent / 100))
    days, opening = _working_days(calendar, begin, left), max(first, today)
    if standing.status == "in_progress" and standing.remaining:  # It may be waiting, and resume later.
        days = days[-math.ceil(standing.remaining) :]
    ahead = [day for day in days if day >= opening] or _working_days(calendar, opening, 1)
    passed = 1 - len(ahead) / len(days) if days else 0
    return Remainder(standing.percent + (100 - standing.percent) * passed, tuple(ahead))


def shared_out(days: Sequence[date], efforts: Sequence[float]) -> list[tuple[date, ...]]:
    """In order, and at least a day each. With too few days, neighbours share one."""
    spare = max(len(days) - len(efforts), 0)
    lengths = [min(len(days) / len(efforts), 1) + spare * effort / sum(efforts) for effort in efforts]
    ends = [math.floor(end + 1e-6) for end in accumulate(lengths, initial=0.0)]
    return [tuple(days[start : max(end, start + 1)]) for start, end in pairwise(ends)]
