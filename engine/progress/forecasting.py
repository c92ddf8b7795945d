"""What a project's approvals, reports and constraints do to its dates."""

from dataclasses import replace
from datetime import date, timedelta
from functools import cached_property

from engine.forecast.basis import Basis
from engine.forecast.projection import Progress, Projection, Scenario, projected
from engine.language import vocabulary
from engine.plans.model import Activity
from engine.progress.history import day_of_work
from engine.progress.ledger import Ledger
from engine.progress.outlook import Outlook, by_urgency

_MILESTONES = 4


class Forecast:
    """Each projection is worked out when it is first asked for."""

    def __init__(self, basis: Basis, ledger: Ledger, today: date) -> None:
        self.basis, self.ledger, self.today = basis, ledger, today
        self._approvals = {
            key: Progress(each.values, min(each.day, today)) for key, each in ledger.approvals.items()
        }

    @cached_property
    def scheduled(self) -> Projection:
        return projected(self.basis, Scenario(self.today))

    @cached_property
    def approved(self) -> Projection:
        return projected(self.basis, Scenario(self.today, self._approvals))

    def approving(self, through: date, with_doubtful: bool = True) -> Scenario:
        """With the changes that await a planner."""
        waiting = {
            each.key: Progress(each.new, self._last_day(each.key, each.mentions, through))
            for each in self.ledger.pending(through)
            if each.doubt != "older" and (with_doubtful or not each.doubt)
        }
        return Scenario(self.today, self._approvals | waiting)

    def _last_day(self, key: str, mentions: tuple[int, ...], through: date) -> date:
        days = (day_of_work(each) for each in self.ledger.mentions(key) if each.id in mentions)
        return min(max(days, default=through), through)

    @cached_property
    def reported(self) -> Projection:
        """With all that the field has said. Blocked work waits until today, or until what it lacks is due."""
        scenario, holds = self.approving(self.today), {}
        for key, tasks in self.ledger.linked.items():
            idle = [m.day + timedelta(1) for t in tasks for m in t.mentions[-1:] if m.facts.percent == 0]
            if idle and self.ledger.position(key, self.today).values.status == "not_started":
                holds[key] = max(idle)
        for key, held in Outlook(self.ledger, self.today).holding.items():
            holds[key] = max([self.today, *filter(None, (each.mention.facts.owed_by for each in held))])
        scenario = replace(scenario, holds=holds)
        return projected(self.basis, scenario)

    @cached_property
    def stalled(self) -> Projection:
        return projected(self.basis, replace(self.reported.scenario, stalled=True))

    @cached_property
    def silent(self) -> list[Activity]:
        """Work that should have begun or ended by now, of which nobody has said so. The most urgent first."""
        reported, said = self.reported, self.reported.scenario

        def is_overdue(activity: Activity) -> bool:
            begun = activity.key in said.progress or activity.status == "in_progress"
            return any(
                day and day < self.today for day in (activity.finish, None if begun else activity.start)
            )

        unfinished = (
            a for a in self.ledger.schedule.activities if a.kind == "task" and reported.is_open(a.key)
        )
        overdue = filter(is_overdue, map(reported.expected, unfinished))
        overdue = filter(lambda each: not vocabulary.has(each.name, "overhead"), overdue)
        return sorted((each for each in overdue if each.key not in said.holds), key=by_urgency)

    @cached_property
    def milestones(self) -> list[Activity]:
        """All that are still ahead, in order."""
        ahead = (
            a
            for a in self.ledger.schedule.activities
            if a.kind == "milestone" and self.approved.is_open(a.key)
        )
        return sorted(ahead, key=lambda each: self.approved.finish_of(each.key))

    @cached_property
    def key_milestones(self) -> list[Activity]:
        """Those with a required date, then those that have moved most, then those with least float."""

        def rank(activity: Activity) -> tuple[bool, int, float, int]:
            return (
                not self.basis.required(activity.key),
                -abs(self.moved(activity.key)),
                self.approved.float_of(activity.key) or 0,
                -self.approved.finish_of(activity.key).toordinal(),
            )

        chosen = {each.key for each in sorted(self.milestones, key=rank)[:_MILESTONES]}
        return [each for each in self.milestones if each.key in chosen]

    def moved(self, key: str | None = None, projection: Projection | None = None) -> int:
        """The calendar days by which the finish, or that activity's, is later than the file as it stands."""
        now, was = projection or self.approved, self.scheduled
        return (now.finish_of(key) - was.finish_of(key) if key else now.finish - was.finish).days
