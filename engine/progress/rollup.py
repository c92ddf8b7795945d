"""From the tasks linked to an activity to a proposal for its progress. docs/progress.md has the method."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from datetime import date, timedelta
from statistics import mean
from typing import Literal

from engine.plans.model import Activity, Calendar, Schedule, Standing
from engine.progress.history import State, state_on
from engine.progress.model import WHOLE, Doubt, FieldTask, Mention, Part, Proposal

MOST_ESTIMATED = 95.0


@dataclass(frozen=True)
class _Piece:
    """One piece of work, however many tasks it was sent as."""

    tasks: Sequence[FieldTask]
    state: State
    whole: bool
    usual: float  # its share as judged, from 0 to 1
    given: float | None  # the share that a person set


def _rows_by_sheet(tasks: Sequence[FieldTask]) -> Counter[int]:
    return Counter(change for task in tasks for change in {m.change for m in task.mentions if m.row})


def _pieces(activity: Activity, tasks: Sequence[FieldTask], through: date) -> list[_Piece]:
    key, groups = activity.key, defaultdict[int, list[FieldTask]](list)
    tasks = [
        task
        for task in tasks
        if any(
            min(m.day, m.sent, m.facts.finished or m.day, m.facts.started or m.day) <= through
            for m in task.mentions
        )
    ]
    in_sheet = _rows_by_sheet(tasks)
    quoting = _rows_by_sheet([task for task in tasks if task.scope(key).whole and task.scope(key).certain])
    wholes, usual = [], {}
    for task in tasks:
        scope, sheets = task.scope(key), {m.change for m in task.mentions if m.row}
        # Rows that a sheet lists side by side are steps, unless just one of them quotes the activity.
        rows = max(((quoting if scope.certain else in_sheet)[sheet] for sheet in sheets), default=1)
        if task.shares.get(key) == WHOLE or (scope.whole and rows == 1):
            wholes.append(task)
        else:
            groups[scope.same_as or task.id].append(task)
            usual[task.id] = 1 / rows if scope.whole else scope.share / 100
    pieces = [_Piece(wholes, _state(wholes, through), True, 1, None)] if wholes else []
    for group in groups.values():
        rows = max(
            _rows_by_sheet(group).values(), default=1
        )  # a sheet's rows are different work, however alike
        for same in [[task] for task in group] if rows > 1 else [group]:
            given = next((t.shares[key] for t in reversed(same) if t.shares.get(key) is not None), None)
            pieces.append(_Piece(same, _state(same, through), False, min(usual[same[0].id], 1 / rows), given))
    return pieces


def _state(tasks: Sequence[FieldTask], through: date) -> State:
    return state_on(through, (mention for task in tasks for mention in task.mentions))


def _planned_days(piece: _Piece, calendar: Calendar) -> set[date]:
    if not (row := piece.state.plan) or not row.start or not row.finish:
        return set()
    span = (row.start + timedelta(n) for n in range(min((row.finish - row.start).days + 1, 3660)))
    return set(row.days) or {day for day in span if calendar.days_between(day - timedelta(1), day)}


def _shares(
    steps: Sequence[_Piece], activity: Activity, calendar: Calendar
) -> tuple[list[float], Literal["days", "steps", "set"]]:
    """Each step's percent of the activity: what the steps cover together, split by their weights."""
    free = [step for step in steps if step.given is None]
    given = sum(step.given or 0 for step in steps)
    if not free:
        return [(step.given or 0) * min(1, 100 / (given or 1)) for step in steps], "set"
    days = [_planned_days(step, calendar) for step in free]
    # A task linked to several activities spreads its days over them.
    lengths = [len(own) / len(step.tasks[0].keys or "1") for own, step in zip(days, free, strict=True)]
    by_days = bool(activity.duration_days and any(days))
    if by_days and activity.duration_days:
        worked = min(len(set().union(*days)), sum(lengths))
        cover = worked / activity.duration_days + sum(
            s.usual for s, own in zip(free, days, strict=True) if not own
        )
        weights = [n or step.usual * activity.duration_days for n, step in zip(lengths, free, strict=True)]
    else:
        cover = sum(step.usual for step in free)
        weights = (
            [n or mean(filter(None, lengths)) for n in lengths] if any(days) else [s.usual for s in free]
        )
    if all(step.state.quantity for step in free) and len({step.state.unit for step in free}) == 1:
        weights = [step.state.quantity or 0 for step in free]
    room = min(100 * cover, max(100 - given, 0))
    split = (room * weight / sum(weights) for weight in weights)
    shares = [next(split) if s.given is None else s.given * min(1, 100 / (given or 1)) for s in steps]
    return shares, "days" if by_days else "steps"


def _is_new(state: State, since: date | None, taken: Set[int]) -> bool:
    """Whether the step is known to have begun after the percent that it would be added to."""
    begun = state.started or state.last_idle
    return bool(since and begun and begun >= since) and not any(m.id in taken for m in state.reports)


def total(parts: Sequence[Part]) -> float:
    return sum(part.share * part.percent / 100 for part in parts if part.counted)


def _days_left(mention: Mention, calendar: Calendar, through: date) -> float:
    facts = mention.facts
    days = (facts.remaining or 0) * (len(calendar.weekdays) if facts.remaining_unit == "weeks" else 1)
    return max(days - calendar.days_between(mention.day, through), min(days, 1))


def by_duration(activity: Activity) -> bool:
    return activity.percent_type == "duration" and bool(activity.duration_days)


def agreeing(activity: Activity, values: Standing, lead: Literal["percent", "remaining", "both"]) -> Standing:
    """Makes percent and remaining days agree, as the percent type requires. `lead` says which was given."""
    duration, old = activity.duration_days, Standing.of(activity)
    if values.finish:
        return replace(values, percent=100.0, remaining=0.0)
    if not duration:
        return values
    if lead == "remaining" and by_duration(activity):
        percent = round(100 * (1 - (values.remaining or 0) / duration), 2)
        return replace(
            values, percent=min(max(percent, 0.0), 99.0), remaining=max(values.remaining or 0, duration / 100)
        )
    left = round(duration * (1 - values.percent / 100), 2)
    if values.percent == old.percent and (lead == "percent" or by_duration(activity)):
        return replace(values, remaining=old.remaining)
    if by_duration(activity):
        return replace(values, remaining=left)
    if lead != "percent":
        return values
    shrinks = values.percent > old.percent and old.remaining is not None
    return replace(
        values, remaining=min(float(math.ceil(left)), (old.remaining or 0) if shrinks else math.inf)
    )


def propose(
    schedule: Schedule,
    activity: Activity,
    tasks: Sequence[FieldTask],
    through: date,
    taken: Set[int],
) -> Proposal:
    """For work up to and including `through`. An update has already `taken` some mentions into account."""
    old, calendar = Standing.of(activity), schedule.calendar_of(activity)
    pieces = _pieces(activity, tasks, through)
    whole = next((piece.state for piece in pieces if piece.whole), State())
    steps = [piece for piece in pieces if not piece.whole]
    shares, cover = _shares(steps, activity, calendar)
    parts = [
        Part(
            tuple(task.id for task in step.tasks),
            step.tasks[-1].text,
            round(share, 1),
            step.state.percent or 0,
        )
        for step, share in zip(steps, shares, strict=True)
    ]
    reports = [mention for piece in pieces for mention in piece.state.reports]
    proposal = Proposal(
        activity.key,
        old,
        old,
        parts=tuple(parts),
        cover=cover,
        wholes=tuple(task.id for piece in pieces if piece.whole for task in piece.tasks),
        mentions=tuple(sorted(m.id for m in reports)),
    )

    def fresh(mention: Mention | None) -> bool:
        return bool(
            mention and mention.id not in taken and mention.day >= (schedule.first_open_day or date.min)
        )

    stands = whole.percent is not None and (fresh(whole.stated) or whole.percent > old.percent)
    complete = activity.status == "complete" or bool(old.finish)
    if (
        not reports
        or activity.kind == "level_of_effort"
        or (complete and not (stands and not whole.finished))
    ):
        return proposal
    if whole.finished:
        new = replace(old, finish=whole.finished)
        proposal = replace(proposal, new=new, method="stated", assumed_finish=not whole.finish_stated)
    elif activity.kind == "milestone":
        return proposal
    else:
        since = schedule.first_open_day if old.percent else None
        if stands and whole.stated and whole.percent is not None:
            proposal = replace(
                proposal, new=replace(old, percent=whole.percent, finish=None), method="stated"
            )
            since = whole.stated.day + timedelta(1)
        # A percent for the whole activity stands until a step is reported on a later day.
        if any(s.state.stated and not (stands and since and s.state.stated.day < since) for s in steps):
            proposal = _with_steps(proposal, [_is_new(step.state, since, taken) for step in steps])
    proposal = _with_start(proposal, schedule, activity, whole, [piece.state for piece in pieces])
    left = [(p.whole, p.state.remaining) for p in pieces if p.state.remaining and fresh(p.state.remaining)]
    latest = max(((m.day, m.id) for p in pieces if (m := p.state.stated)), default=(date.min, 0))
    proposal = _with_remaining(
        proposal, activity, [(w, _days_left(m, calendar, through), (m.day, m.id) > latest) for w, m in left]
    )
    return replace(proposal, doubt=_doubt(proposal, any(map(fresh, reports))))


def _with_steps(proposal: Proposal, new: Sequence[bool]) -> Proposal:
    """The steps on their own, or the percent so far plus the `new` ones: whichever says more."""
    held, base, parts = proposal.new.percent, 0.0, list(proposal.parts)
    added = [replace(part, counted=counted) for part, counted in zip(parts, new, strict=True)]
    if held + total(added) > max(total(parts), held):
        base, parts = held, added
    percent = min(float(round(base + total(parts))), MOST_ESTIMATED)
    if percent <= held + 0.5:
        return replace(proposal, method=proposal.method or "within")
    return replace(
        proposal, new=replace(proposal.new, percent=percent), method="estimate", parts=tuple(parts), base=base
    )


def _first_day(schedule: Schedule, state: State) -> date:
    """A row with progress and no actual start is taken to have started as planned, if nothing denies it."""
    assert state.first_seen
    planned = state.plan.start if state.plan and not state.started else None
    earliest = max(schedule.first_open_day or date.min, state.last_idle or date.min)
    return planned if planned and earliest <= planned < state.first_seen else state.first_seen


def _with_start(
    proposal: Proposal, schedule: Schedule, activity: Activity, whole: State, states: Sequence[State]
) -> Proposal:
    old, new = proposal.old, proposal.new
    stated = min((state.started for state in states if state.started), default=None)
    seen = min((_first_day(schedule, state) for state in states if state.first_seen), default=None)
    if activity.kind == "milestone":
        return replace(proposal, new=replace(new, start=new.finish))
    start: date | None
    if old.start:
        start, assumed = whole.started or old.start, False
    elif old.percent and new == old and not stated:
        return proposal
    else:
        # Work that the schedule already shows as under way began before anyone reported it.
        start = min(filter(None, (stated, seen, activity.start if old.percent else None)), default=None)
        assumed = start != stated
    if start and new.finish and start > new.finish:
        start, assumed = new.finish, True
    return replace(proposal, new=replace(new, start=start), assumed_start=assumed)


def _with_remaining(
    proposal: Proposal, activity: Activity, left: Sequence[tuple[bool, float, bool]]
) -> Proposal:
    """For each statement, `left` has: whether it is of the whole, its days, whether it is the last word."""
    new = agreeing(activity, proposal.new, "percent")
    # A step's days left are only the least that the activity needs.
    stated = [(days, last) for whole, days, last in left if whole or days > (new.remaining or 0)]
    if new.finish or not stated:
        return replace(proposal, new=new)
    days, last = max(stated)
    if not by_duration(activity):
        return replace(proposal, new=replace(new, remaining=days))
    if last:
        return replace(
            proposal, new=agreeing(activity, replace(new, remaining=days), "remaining"), method="remaining"
        )
    return replace(
        proposal, new=new, unused_remaining=days if abs(days - (new.remaining or 0)) >= 1 else None
    )


def _doubt(proposal: Proposal, fresh: bool) -> Doubt:
    old, new = proposal.old, proposal.new
    if new.percent < old.percent:
        return "lower"
    if old.start and new.start and new.start > old.start:
        return "later_start"
    return "older" if new != old and not fresh else ""
