"""The figures of the owner's report. Only the schedule and approved values count as progress."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from engine.forecast.projection import Projection
from engine.plans.model import Activity, Schedule, Standing
from engine.progress.commitments import Week, weeks
from engine.progress.constraints import Constraint
from engine.progress.curves import Curves, curves, planned_share
from engine.progress.history import state_on
from engine.progress.ledger import Ledger
from engine.progress.model import FieldTask
from engine.progress.outlook import Outlook, layout_of

_MOST_BRANCHES = 60
_RECENT, _COMING = timedelta(35), timedelta(28)
_COSTS_COVER = 0.95


@dataclass(frozen=True, slots=True)
class Milestone:
    activity: Activity | None  # None for the finish of the whole schedule
    now: date | None
    previous: date | None
    baseline: date | None
    float_days: float | None = None
    previous_float: float | None = None
    reached: bool = False

    def slip(self, against: date | None) -> int | None:
        return (self.now - against).days if self.now and against else None


@dataclass
class Branch:
    """Sums of weights: cost, or else working days."""

    path: tuple[str, ...]
    budget: float = 0.0
    before: float = 0.0
    earned: float = 0.0
    baseline_budget: float = 0.0
    planned: float = 0.0

    @property
    def percent(self) -> float:
        return 100 * self.earned / self.budget

    @property
    def planned_percent(self) -> float | None:
        return 100 * self.planned / self.baseline_budget if self.baseline_budget else None


@dataclass(frozen=True, slots=True)
class Bar:
    task: str  # empty for one that came in a message
    start: date
    finish: date


@dataclass(frozen=True, slots=True)
class Review:
    ledger: Ledger
    through: date
    since: date | None  # the start of the period
    previous: Schedule | None
    milestones: Sequence[Milestone]
    by_cost: bool
    costed: float  # the share of the field work's days that has a cost
    branches: Sequence[Branch]  # the whole project first
    moved: Sequence[tuple[Activity, float, float]]  # the percents before and now
    astray: Sequence[tuple[Activity, Sequence[Bar]]]
    untasked: Sequence[Activity]
    outside: Sequence[FieldTask]
    weeks: Sequence[Week]
    waiting: int
    later: int  # approved changes to work done after the period
    unconfirmed: int  # tasks whose link nobody has confirmed
    constraints: Sequence[Constraint]
    curves: Curves
    done: Sequence[tuple[Activity, float, float]]  # the field work that moved, the largest step first
    coming: Sequence[Activity]  # about to start, least float first, with the dates that are expected


def is_critical(activity: Activity) -> bool:
    return activity.float_days is not None and activity.float_days <= 0


def _by_float(activity: Activity) -> float:
    return math.inf if activity.float_days is None else activity.float_days


def _by_key(schedule: Schedule | None) -> dict[str, Activity]:
    return {activity.key: activity for activity in schedule.activities} if schedule else {}


def _finish(schedule: Schedule) -> date | None:
    return max((activity.finish for activity in schedule.activities if activity.finish), default=None)


def _milestones(
    ledger: Ledger, now: dict[str, Standing], projection: Projection | None, *others: Schedule | None
) -> Iterator[Milestone]:
    ends = [_finish(each) if each else None for each in (ledger.schedule, *others)]
    is_forecast = projection and projection.basis.trust == "dates"
    yield Milestone(None, projection.finish if projection and is_forecast else ends[0], ends[1], ends[2])
    previous, baseline = map(_by_key, others)
    for activity in sorted(ledger.activities.values(), key=lambda each: each.finish or date.max):
        if activity.kind == "milestone":
            activity = projection.expected(activity) if projection else activity
            was, planned, values = previous.get(activity.key), baseline.get(activity.key), now[activity.key]
            yield Milestone(
                activity,
                values.finish or activity.finish,
                was.finish if was else None,
                planned.finish if planned else None,
                activity.float_days,
                was.float_days if was else None,
                values.percent == 100,
            )


def _days(schedule: Schedule, activity: Activity) -> float:
    if activity.kind != "task":
        return 0
    if activity.duration_days is not None:
        return activity.duration_days
    if activity.start and activity.finish:
        return schedule.calendar_of(activity).days_between(activity.start - timedelta(1), activity.finish)
    return 1


def _costed(schedule: Schedule) -> float:
    """Paperwork seldom has a cost of its own, so it is left out."""
    work = layout_of(schedule).field_work or schedule.activities
    days = [(_days(schedule, activity), bool(activity.cost)) for activity in work]
    return sum(length for length, has_cost in days if has_cost) / (sum(length for length, _ in days) or 1)


def _branches(
    schedule: Schedule,
    percents: dict[str, tuple[float, float]],
    baseline: Schedule | None,
    through: date,
    by_cost: bool,
) -> list[Branch]:
    found: dict[tuple[str, ...], Branch] = {}
    planned = _by_key(baseline)
    for activity in schedule.activities:
        amount = (activity.cost or 0) if by_cost else _days(schedule, activity)
        (before, now), was = percents[activity.key], planned.get(activity.key)
        for path in dict.fromkeys(activity.wbs[:depth] for depth in range(4)) if amount else ():
            branch = found.setdefault(path, Branch(path))
            branch.budget += amount
            branch.before += amount * before / 100
            branch.earned += amount * now / 100
            if baseline and was:
                branch.baseline_budget += amount
                branch.planned += amount * planned_share(baseline, was, through)
    depth = next((d for d in (3, 2) if sum(len(path) <= d for path in found) <= _MOST_BRANCHES), 1)
    rank = {path: number for number, path in enumerate(found)}
    shown = [branch for path, branch in found.items() if len(path) <= depth and branch.budget]
    return sorted(shown, key=lambda b: [rank[b.path[: n + 1]] for n in range(len(b.path))])


def _astray(ledger: Ledger, through: date) -> list[tuple[Activity, list[Bar]]]:
    """Recent and coming tasks whose planned or reported days fall outside their activity's."""
    found = defaultdict(list)
    for task in ledger.tasks:
        state = state_on(through, task.mentions)
        promised = [m.facts.promised for m in task.mentions if m.facts.promised and m.sent <= through][-1:]
        plan = [state.plan.start, state.plan.finish] if state.plan else []
        worked = [state.started, state.first_seen, state.finished]
        if state.first_seen and not state.finished:
            worked += [m.day for m in state.reports if m.day <= through]
        days = list(filter(None, worked if state.finished else [*worked, *plan, *promised]))
        if state.finished and plan and not state.started:
            days += [day for day in plan[:1] if day and day <= state.finished]
        for key in task.keys or () if days and max(days) >= through - _RECENT else ():
            activity = ledger.activities.get(key)
            if (
                activity
                and activity.start
                and activity.finish
                and (min(days) < activity.start or max(days) > activity.finish)
            ):
                found[key].append(Bar(task.planned_name, min(days), max(days)))
    return sorted(
        ((ledger.activities[key], bars) for key, bars in found.items()), key=lambda pair: _by_float(pair[0])
    )


def review(
    ledger: Ledger,
    through: date,
    previous: Schedule | None,
    baseline: Schedule | None,
    projection: Projection | None = None,
) -> Review:
    """The period opens at the data date or, with nothing approved since, at the previous update's."""
    everything, ledger = ledger, ledger.as_of(through)
    schedule, costed = ledger.schedule, _costed(ledger.schedule)
    now = {activity.key: ledger.standing(activity.key) for activity in schedule.activities}
    opening = schedule if everything.approved or not previous else previous
    before = {activity.key: Standing.of(activity).percent for activity in opening.activities}
    percents = {key: (before.get(key, 0.0), values.percent) for key, values in now.items()}
    by_cost, outlook = costed >= _COSTS_COVER, Outlook(ledger, through, projection)
    due = [
        activity
        for activity in map(outlook.expected, schedule.activities)
        if activity.kind == "task"
        and activity.start
        and activity.start <= through
        and now[activity.key].percent < 100
    ]
    weights = {a.key: (a.cost or 0) if by_cost else _days(schedule, a) for a in schedule.activities}
    moved = [(ledger.activities[key], was, new) for key, (was, new) in percents.items() if was != new]
    unstarted = (outlook.expected(a) for a in outlook.layout.field_work if now[a.key].status == "not_started")
    coming = [a for a in unstarted if a.start and through < a.start <= through + _COMING]
    return Review(
        ledger=ledger,
        through=through,
        since=opening.data_date,
        previous=previous,
        milestones=list(_milestones(ledger, now, projection, previous, baseline)),
        by_cost=by_cost,
        costed=costed,
        branches=_branches(schedule, percents, baseline, through, by_cost),
        moved=moved,
        astray=_astray(ledger, through),
        untasked=sorted((activity for activity in due if activity.key not in ledger.linked), key=_by_float),
        outside=[
            task
            for task in ledger.tasks
            if task.keys == ()
            and any(m.sent <= through and m.day >= through - _RECENT for m in task.mentions)
        ],
        weeks=weeks(ledger, through),
        waiting=len(ledger.pending(through)),
        later=sum(ledger.approved.get(key) != verdict for key, verdict in everything.approved.items()),
        unconfirmed=sum(t.keys is None and any(m.sent <= through for m in t.mentions) for t in ledger.tasks),
        constraints=[each for each in outlook.constraints if each.task.keys is not None],
        curves=curves(weights, schedule, now, outlook.expected, baseline, through),
        done=sorted((m for m in moved if m[2] > m[1]), key=lambda m: -weights[m[0].key] * (m[2] - m[1])),
        coming=sorted(coming, key=lambda each: (_by_float(each), each.start)),
    )
