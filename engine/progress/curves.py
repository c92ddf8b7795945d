"""The S-curve: how much of the job was planned, is done and is expected, day by day."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from engine.plans.model import Activity, Schedule, Standing

Curve = list[tuple[date, float]]  # days and percents
_POINTS = 48
_Ramp = tuple[float, date, date]  # an amount, spread evenly from one day to another


@dataclass(frozen=True, slots=True)
class Curves:
    baseline: Curve
    actual: Curve
    expected: Curve


def planned_share(baseline: Schedule, activity: Activity, through: date) -> float:
    """Spread evenly over its working days; what the baseline already shows as done counts as planned."""
    if not activity.start or not activity.finish or through < activity.start:
        return 0.0
    if through >= activity.finish:
        return 1.0
    calendar, eve, done = baseline.calendar_of(activity), activity.start - timedelta(1), 0.0
    if (
        baseline.first_open_day
        and activity.start < baseline.first_open_day
        and activity.status != "not_started"
    ):
        done = (activity.percent or 0) / 100
        if through < baseline.first_open_day:
            return done * ((through - eve) / (baseline.first_open_day - activity.start))
        eve = baseline.first_open_day - timedelta(1)
    passed = calendar.days_between(eve, through) / (calendar.days_between(eve, activity.finish) or 1)
    return done + (1 - done) * min(max(passed, 0), 1)


def _days(first: date, last: date, *also: date) -> list[date]:
    spread = {first + (last - first) * n // _POINTS for n in range(_POINTS + 1)}
    return sorted(spread | {day for day in also if first <= day <= last})


def _summed(ramps: Sequence[_Ramp], days: Sequence[date], whole: float, base: float = 0) -> Curve:
    amounts, eves, ends = np.array([(n, a.toordinal() - 1, b.toordinal()) for n, a, b in ramps]).T
    shares = (((day.toordinal() - eves) / np.maximum(ends - eves, 1)).clip(0, 1) for day in days)
    return [
        (day, base + 100 * float(amounts @ share) / whole) for day, share in zip(days, shares, strict=True)
    ]


def curves(
    weights: Mapping[str, float],
    schedule: Schedule,
    standings: Mapping[str, Standing],
    expected: Callable[[Activity], Activity],
    baseline: Schedule | None,
    through: date,
) -> Curves:
    """Done work is spread between its actual dates, so the past is an estimate, and the last point exact."""
    done, left, tomorrow = list[_Ramp](), list[_Ramp](), through + timedelta(1)
    for activity in (each for each in schedule.activities if weights[each.key]):
        values, ahead, weight = standings[activity.key], expected(activity), weights[activity.key]
        last = min(values.finish or (activity.finish if values.percent == 100 else None) or through, through)
        if values.percent:
            done.append(
                (weight * values.percent / 100, min(values.start or activity.start or last, last), last)
            )
        if values.percent < 100 and ahead.finish:
            start = max(ahead.start or tomorrow, tomorrow)
            left.append((weight * (1 - values.percent / 100), start, max(ahead.finish, start)))
    whole = sum(weights.values())
    actual = (
        _summed(done, _days(min(first for _, first, _ in done) - timedelta(1), through), whole)
        if done
        else []
    )
    reached = actual[-1][1] if actual else 0
    coming = _summed(left, _days(through, max(last for *_, last in left)), whole, reached) if left else []
    return Curves(_planned(weights, baseline, through) if baseline else [], actual, coming)


def _planned(weights: Mapping[str, float], baseline: Schedule, through: date) -> Curve:
    work = [(weights[a.key], a) for a in baseline.activities if weights.get(a.key)]
    if not (ends := [day for _, each in work for day in (each.start, each.finish) if day]):
        return []
    whole = sum(weight for weight, _ in work)
    return [
        (day, 100 * sum(weight * planned_share(baseline, each, day) for weight, each in work) / whole)
        for day in _days(min(ends) - timedelta(1), max(ends), through)
    ]
