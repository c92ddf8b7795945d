"""A schedule's dates under other progress, holds or slips."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta

from engine.forecast.basis import Basis
from engine.forecast.clock import DAY, minute_of, moment_of
from engine.forecast.passes import Dates
from engine.plans.model import Activity, Standing
from engine.plans.network import Node


@dataclass(frozen=True, slots=True)
class Progress:
    values: Standing
    through: date  # the last day whose work it holds


@dataclass(frozen=True, slots=True)
class Scenario:
    """Work without news keeps to its dates, and does not start sooner than they say in the past."""

    today: date
    progress: Mapping[str, Progress] = field(default_factory=dict)
    holds: Mapping[str, date] = field(default_factory=dict)  # the first day on which it can go on
    slips: Mapping[str, float] = field(default_factory=dict)  # working days; negative for a gain
    stalled: bool = False  # work without news has not been done, and goes on from today


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time())


def _with_progress(basis: Basis, node: Node, progress: Progress) -> Node:
    hours, values = basis.network.calendars[node.calendar], progress.values
    old = Standing.of(basis.activities[node.key])
    if values.status == "not_started":
        return replace(node, actual_start=None, actual_finish=None, not_before=_midnight(progress.through))
    first = values.start or values.finish or progress.through
    began = node.actual_start if node.actual_start and values.start == old.start else hours.opens(first)
    if values.status == "complete":
        last = values.finish or progress.through
        ended = hours.opens(last) if node.kind == "start_milestone" else hours.closes(last)
        return replace(node, minutes=0, actual_start=began, actual_finish=ended, as_of=ended)
    by_percent = node.minutes * (100 - values.percent) / max(100 - old.percent, 1)
    return replace(
        node,
        minutes=round(by_percent if values.remaining is None else values.remaining * node.day),
        actual_start=began,
        actual_finish=None,
        as_of=_midnight(progress.through + timedelta(1)),
        not_before=None,
        expected_finish=None,
    )


class Projection:
    def __init__(self, basis: Basis, scenario: Scenario) -> None:
        self.basis, self.scenario, self.nodes = basis, scenario, list(basis.network.nodes)
        today, position = scenario.today.toordinal() * DAY, basis.position
        floors = [today if scenario.stalled else min(start, today) for start in basis.dates.starts]
        for key in scenario.progress.keys() & position.keys():
            at = position[key]
            self.nodes[at] = _with_progress(basis, self.nodes[at], scenario.progress[key])
            floors[at] = today if scenario.stalled else 0
        for key in scenario.holds.keys() & position.keys():
            floors[position[key]] = max(floors[position[key]], minute_of(_midnight(scenario.holds[key])))
        if scenario.slips:
            self.dates: Dates = projected(basis, replace(scenario, slips={})).dates
        else:
            self.dates = basis.scheduler.run(self.nodes, floors) if self._is_new() else basis.dates
        for key, days in scenario.slips.items():
            self._slip(position[key], days, floors)
            self.dates = basis.scheduler.run(self.nodes, floors)

    def _is_new(self) -> bool:
        return bool(self.scenario.progress or self.scenario.holds or self.scenario.stalled)

    def _slip(self, at: int, days: float, floors: list[int]) -> None:
        """Work that has not begun starts later. Other work takes longer, or less long."""
        node, start = self.nodes[at], self.dates.starts[at]
        clock, minutes = self.basis.scheduler.clock(node), round(days * node.day)
        if minutes > 0 and not node.actual_start:
            is_end = node.kind == "finish_milestone"
            floors[at] = (clock.finish_at if is_end else clock.start_at)(clock.worked(start) + minutes)
            # Fixed dates give way, since the question is what happens if it does slip.
            self.nodes[at] = replace(
                node, constraints=tuple(c for c in node.constraints if c.kind != "mandatory")
            )
            minutes = 0
        floors[at] = max(floors[at], start)
        length = clock.worked(self.dates.finishes[at]) - clock.worked(start)
        self.nodes[at] = replace(self.nodes[at], minutes=max(length + minutes, 0), expected_finish=None)

    @property
    def finish(self) -> date:
        """As computed. People are shown it only where the basis is trusted for dates."""
        return moment_of(self.dates.finish).date()

    def finish_of(self, key: str) -> date:
        at = self.basis.position[key]
        return (self.nodes[at].actual_finish or moment_of(self.dates.finishes[at])).date()

    def float_of(self, key: str) -> float | None:
        found = self.dates.floats[self.basis.position[key]]
        return None if found is None else round(found, 3)

    def is_open(self, key: str) -> bool:
        return key in self.basis.position and not self.nodes[self.basis.position[key]].actual_finish

    def is_sure_of(self, key: str) -> bool:
        """Whether its dates may be shown."""
        at = self.basis.position.get(key)
        is_checked = at is not None and at not in self.basis.differing and self.nodes[at].kind != "span"
        return is_checked and self.basis.trust == "dates"

    def expected(self, activity: Activity) -> Activity:
        """With the forecast's dates and float where they can be trusted, and else as it is."""
        if not (self.is_sure_of(activity.key) and self.is_open(activity.key)):
            return activity
        at, base = self.basis.position[activity.key], self.basis.dates
        if (self.dates.finishes[at], self.dates.floats[at]) == (base.finishes[at], base.floats[at]):
            return activity
        start = (self.nodes[at].actual_start or moment_of(self.dates.starts[at])).date()
        return replace(
            activity, start=start, finish=self.finish_of(activity.key), float_days=self.float_of(activity.key)
        )

    def slip_of(self, key: str) -> float:
        """In its working days, against the file as it stands."""
        at = self.basis.position[key]
        node, clock = self.nodes[at], self.basis.scheduler.clock(self.nodes[at])
        now = minute_of(node.actual_finish) if node.actual_finish else self.dates.finishes[at]
        return round((clock.worked(now) - clock.worked(self.basis.dates.finishes[at])) / node.day, 1)


def projected(basis: Basis, scenario: Scenario) -> Projection:
    """One command after another asks for the same few scenarios."""
    if not (found := next((each for each in list(basis.recent) if each.scenario == scenario), None)):
        basis.recent.append(found := Projection(basis, scenario))
    return found
