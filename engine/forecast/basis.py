"""A schedule recomputed as it stands, and how far that reproduces the file's own dates."""

from collections import deque
from datetime import date, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from engine.forecast.clock import minute_of, moment_of
from engine.forecast.scheduler import Loop, Scheduler
from engine.plans.model import Schedule
from engine.plans.network import Network
from engine.refusal import Refusal
from prompts.catalog import Language, say

if TYPE_CHECKING:
    from engine.forecast.projection import Projection

Trust = Literal["dates", "movements", "nothing"]
_AGREEING, _NAMED, _KEPT = 0.98, 12, 4


def has_logic(schedule: Schedule) -> bool:
    """With fewer than half of the activities linked, the others' dates would not follow a delay."""
    linked = {
        key for a in schedule.activities for link in a.predecessors for key in (a.key, link.predecessor)
    }
    return 2 * len(linked) >= len(schedule.activities)


class Basis:
    def __init__(self, schedule: Schedule, network: Network) -> None:
        self.schedule, self.network, self.recent = schedule, network, deque["Projection"](maxlen=_KEPT)
        self.activities = {activity.key: activity for activity in schedule.activities}
        self.position = {node.key: at for at, node in enumerate(network.nodes) if node.key in self.activities}
        try:
            self.scheduler = Scheduler(network)
        except Loop as loop:
            known = filter(None, map(self.activities.get, loop.keys[:_NAMED]))
            names = [*(f"{each.id} {each.name[:40]}" for each in known), *["…"] * (len(loop.keys) > _NAMED)]
            raise Refusal("forecast.loop", activities=" → ".join(names)) from None
        self.dates, self.now = self.scheduler.run(), minute_of(network.data_date or network.start)
        self._open = [
            at
            for at in self.position.values()
            if not network.nodes[at].actual_finish and network.nodes[at].kind != "span"
        ]
        self.differing = {at for at in self._open if not self._agrees(at)}

    def _agrees(self, at: int) -> bool:
        """The end of one shift and the start of the next are the same to a milestone."""
        node, ours = self.network.nodes[at], self.dates.finishes[at]
        if not node.stated_finish:
            return False
        clock = self.scheduler.clock(node)
        is_same_work = clock.worked(ours) == clock.worked(minute_of(node.stated_finish))
        return moment_of(ours).date() == node.stated_finish.date() or is_same_work

    def required(self, key: str | None = None) -> date | None:
        """The day by which the file says that this activity, or else the project, must be finished."""
        if not key:  # P6 gives the midnight that ends the day.
            return self.network.must_finish_by and (self.network.must_finish_by - timedelta(minutes=1)).date()
        node = self.network.nodes[self.position[key]]
        limits = (
            c for c in node.constraints if c.kind != "not_before" and (c.end == "finish" or not node.minutes)
        )
        return min((each.moment.date() for each in limits), default=None)

    @cached_property
    def trust(self) -> Trust:
        if not has_logic(self.schedule):
            return "nothing"
        stated = max(filter(None, (self.network.nodes[at].stated_finish for at in self._open)), default=None)
        ends_alike = not self._open or (stated and stated.date() == moment_of(self.dates.finish).date())
        return (
            "dates"
            if ends_alike and len(self.differing) <= (1 - _AGREEING) * len(self._open)
            else "movements"
        )

    def doubts(self, language: Language) -> list[str]:
        if self.trust == "nothing":
            return [say("forecast.no_logic", language)]
        if not self.differing and self.trust == "dates":
            return []
        if not any(self.network.nodes[at].stated_finish for at in self._open):
            return [say("forecast.unchecked", language)]
        has_outside = any(each.kind in ("outside_links", "links") for each in self.schedule.warnings)
        causes = {
            "sheet": self.schedule.format == "sheet",
            "outside": has_outside,
            "levelled": self.network.levelled,
        }
        cause = next((name for name, holds in causes.items() if holds), "edited")
        return [
            say(
                "forecast.differs",
                language,
                count=len(self.differing),
                total=len(self._open),
                cause=say(f"forecast.cause_{cause}", language),
            )
        ]
