"""The forward and backward passes, by P6's rules. Times are minutes, and lists follow the network's nodes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engine.forecast.clock import FAR, Clock, minute_of
from engine.plans.network import Network, Node


class Arc(NamedTuple):
    before: int
    after: int
    from_start: bool
    to_start: bool
    lag: int
    clock: Clock


@dataclass(frozen=True, slots=True)
class Dates:
    """Of the work that remains. What is finished has the dates at which its logic passes through."""

    starts: list[int]
    finishes: list[int]
    floats: list[float | None]  # in its own working days
    drivers: list[list[int]]  # the predecessors that it waits for
    finish: int
    earliest: int
    latest: int


class Passes:
    def __init__(
        self,
        network: Network,
        nodes: Sequence[Node],
        clocks: Mapping[str, Clock],
        into: Sequence[Sequence[Arc]],
        out_of: Sequence[Sequence[Arc]],
    ) -> None:
        self._network, self._nodes, self._rules = network, nodes, network.rules
        self._into, self._out_of, self._calendars = into, out_of, clocks
        self._clocks = [clocks[node.crew_calendar or node.calendar] for node in nodes]
        self._opening = minute_of(network.start)
        self._now = minute_of(network.data_date) if network.data_date else self._opening
        self._minutes = [node.minutes for node in nodes]
        self._starts, self._finishes = [self._now] * len(nodes), [self._now] * len(nodes)
        self._late_starts, self._late_finishes = [FAR] * len(nodes), [FAR] * len(nodes)
        # For each node, the links that still bind it and those that it binds, with the lag that is left.
        self._binds: list[list[tuple[Arc, int]]] = [[] for _ in nodes]
        self._drivers: list[list[int]] = [[] for _ in nodes]

    def run(self, order: Sequence[int], floors: Sequence[int]) -> Dates:
        nodes = self._nodes
        for at in order:
            self._forward(at, floors[at])
        open_ones = [at for at in order if not nodes[at].actual_finish and nodes[at].kind != "gate"]
        ends = [self._finishes[at] for at in open_ones] or [
            minute_of(n.actual_finish) for n in nodes if n.actual_finish
        ]
        finish, deadline = max(ends, default=self._now), self._network.must_finish_by
        for at in reversed(order):
            self._backward(at, minute_of(deadline) if deadline else finish)
        for at in reversed(open_ones):
            if nodes[at].as_late_as_possible and not nodes[at].actual_start:
                self._put_off(at, finish)
        for at, node in enumerate(nodes):
            if node.kind == "span":
                self._span(at)
        floats: list[float | None] = [None] * len(nodes)
        for at in open_ones:
            floats[at] = self._float(at)
        earliest = min((self._late_starts[at] for at in open_ones), default=self._now)
        latest = max([finish, *(self._late_finishes[at] for at in open_ones)])
        return Dates(self._starts, self._finishes, floats, self._drivers, finish, earliest, latest)

    def _as_of(self, node: Node) -> int:
        return max(minute_of(node.as_of), self._now) if node.as_of else self._now

    def _left_of(self, arc: Arc) -> tuple[int, int] | None:
        """When a link's lag begins, and how much of it remains. None for a link that progress has ended."""
        before, after, way = self._nodes[arc.before], self._nodes[arc.after], self._rules.out_of_sequence
        early = self._starts[arc.before] if arc.from_start else self._finishes[arc.before]
        is_overtaken = after.actual_finish or (after.actual_start and arc.to_start and way == "override")
        if is_overtaken and way != "retained":
            return None
        if not (actual := before.actual_start if arc.from_start else before.actual_finish):
            return early, arc.lag
        happened = minute_of(actual)
        if way == "actual_dates" and not (arc.from_start and not self._rules.lag_from_actual_start):
            return happened, arc.lag
        if before.actual_finish and after.actual_finish:
            return early, 0
        now = self._as_of(before)
        left = max(arc.lag - max(arc.clock.worked(now) - arc.clock.worked(happened), 0), 0)
        return (now if arc.from_start and self._rules.lag_from_actual_start else early), left

    def _forward(self, at: int, floor: int) -> None:
        node, clock, nodes = self._nodes[at], self._clocks[at], self._nodes
        start = self._as_of(node) if node.actual_start else max(self._as_of(node), self._opening)
        if not node.actual_finish:
            start = max(start, floor, minute_of(node.not_before) if node.not_before else 0)
        finish, asked = -FAR, []
        for arc in self._into[at]:
            if node.actual_start or nodes[arc.before].actual_start:
                if not (left := self._left_of(arc)):
                    continue
                moment, lag = left
            else:
                moment = self._starts[arc.before] if arc.from_start else self._finishes[arc.before]
                lag = arc.lag
            self._binds[arc.before].append((arc, lag))
            moment = arc.clock.later(moment, lag)
            asked.append((arc, moment))
            if arc.to_start:
                start = max(start, moment)
            else:
                finish = max(finish, moment)
        if node.actual_finish:
            self._starts[at] = self._finishes[at] = max(start, finish)
        else:
            self._place(at, *self._constrained(node, start, finish))
        begins, ends = clock.worked(self._starts[at]), clock.worked(self._finishes[at])
        self._drivers[at] = [
            arc.before for arc, moment in asked if clock.worked(moment) >= (begins if arc.to_start else ends)
        ]

    def _constrained(self, node: Node, start: int, finish: int) -> tuple[int, int]:
        for each in node.constraints:
            if each.kind == "not_after" or (each.end == "start" and node.actual_start):
                continue
            moment = minute_of(each.moment)
            if each.kind == "mandatory":
                now = self._as_of(node)
                return (max(moment, now), -FAR) if each.end == "start" else (now, moment)
            start, finish = (
                (max(start, moment), finish) if each.end == "start" else (start, max(finish, moment))
            )
        return start, finish

    def _place(self, at: int, start: int, finish: int) -> None:
        """Its earliest dates, given the earliest that it may start and finish."""
        node, clock = self._nodes[at], self._clocks[at]
        begins = clock.worked(start)
        if node.expected_finish and node.kind == "task":
            expected = clock.worked(minute_of(node.expected_finish)) - begins
            self._minutes[at] = expected if expected > 0 else node.minutes
        minutes = self._minutes[at]
        begins = max(begins, clock.worked(finish) - minutes) if finish > start else begins
        if minutes:
            ends = clock.finish_at(begins + minutes)
            # A finish that is asked for outside working hours waits until work next begins.
            ends = clock.start_at(begins + minutes) if ends < finish and not node.crew_calendar else ends
            self._starts[at], self._finishes[at] = clock.start_at(begins), ends
            return
        moment = max(start, finish)
        is_start = node.kind == "start_milestone" or (node.kind == "task" and start >= finish)
        waits = (is_start or clock.finish_at(begins) != moment) and (
            self._rules.milestones_wait or moment == self._opening
        )
        self._starts[at] = self._finishes[at] = clock.start_at(begins) if waits else moment

    def _backward(self, at: int, deadline: int) -> None:
        node, clock, minutes = self._nodes[at], self._clocks[at], self._minutes[at]
        start, finish = FAR, deadline
        if self._rules.open_ends_critical and not self._out_of[at] and not node.actual_finish:
            finish = self._finishes[at]
        for arc, lag in self._binds[at]:
            moment = self._late_starts[arc.after] if arc.to_start else self._late_finishes[arc.after]
            moment = arc.clock.earlier(moment, lag)
            if not arc.from_start:
                finish = min(finish, moment)
            elif not (node.actual_start and self._rules.lag_from_actual_start):
                start = min(start, moment)
        if node.actual_finish:
            self._late_starts[at] = self._late_finishes[at] = min(start, finish)
            return
        for each in node.constraints:
            if each.kind == "not_before" or (each.end == "start" and node.actual_start):
                continue
            if each.kind == "mandatory":
                start, finish = self._starts[at], self._finishes[at]
                break
            moment = minute_of(each.moment)
            start, finish = (
                (min(start, moment), finish) if each.end == "start" else (start, min(finish, moment))
            )
        ends = (
            clock.worked(finish) if start == FAR else min(clock.worked(finish), clock.worked(start) + minutes)
        )
        if minutes:
            self._late_starts[at], self._late_finishes[at] = (
                clock.start_at(ends - minutes),
                clock.finish_at(ends),
            )
        else:
            moment = min(start, finish)
            is_open = node.kind == "start_milestone" and clock.start_at(ends) == moment
            stays = is_open or not self._rules.milestones_wait
            self._late_starts[at] = self._late_finishes[at] = moment if stays else clock.finish_at(ends)

    def _put_off(self, at: int, finish: int) -> None:
        """As late as it can be without delaying a successor."""
        clock, minutes = self._clocks[at], self._minutes[at]
        limits = [clock.worked(finish)]
        for arc, lag in self._binds[at]:
            moment = self._starts[arc.after] if arc.to_start else self._finishes[arc.after]
            limits.append(clock.worked(arc.clock.earlier(moment, lag)) + minutes * arc.from_start)
        if (ends := min(limits)) > clock.worked(self._finishes[at]):
            is_finish = self._nodes[at].kind == "finish_milestone"
            self._starts[at] = clock.finish_at(ends) if is_finish else clock.start_at(ends - minutes)
            self._finishes[at] = clock.finish_at(ends) if minutes else self._starts[at]

    def _span(self, at: int) -> None:
        """From the first of the starts that it is tied to, to the last of the finishes."""
        node, clock, nodes = self._nodes[at], self._clocks[at], self._nodes
        covered = [each for each in node.covers if not nodes[each].actual_finish]
        starts, finishes = [self._starts[e] for e in covered], [self._finishes[e] for e in covered]
        for arc in self._into[at]:
            moment = self._starts[arc.before] if arc.from_start else self._finishes[arc.before]
            (starts if arc.to_start else finishes).append(arc.clock.later(moment, arc.lag))
        for arc in self._out_of[at]:
            moment = self._starts[arc.after] if arc.to_start else self._finishes[arc.after]
            (starts if arc.from_start else finishes).append(arc.clock.earlier(moment, arc.lag))
        begins = clock.worked(self._now if node.actual_start else max(min(starts, default=0), self._now))
        self._starts[at] = clock.start_at(begins)
        self._finishes[at] = max(clock.finish_at(clock.worked(max([self._now, *finishes]))), self._starts[at])

    def _float(self, at: int) -> float:
        """Of what remains, start float and finish float are the same."""
        node = self._nodes[at]
        clock = self._calendars[node.calendar]
        return (clock.worked(self._late_finishes[at]) - clock.worked(self._finishes[at])) / node.day
