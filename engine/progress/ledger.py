"""Which proposals await a planner, and which approvals still stand."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property

from engine.plans.model import Activity, Schedule
from engine.progress.model import Facts, FieldTask, Mention, Proposal, Standing, Verdict
from engine.progress.rollup import agreeing, propose
from engine.progress.scope import scopes_of
from engine.refusal import Refusal


class Ledger:
    def __init__(self, schedule: Schedule, tasks: Sequence[FieldTask], verdicts: Sequence[Verdict]) -> None:
        """`verdicts` are in the order given."""
        self.schedule, self.tasks, self._scopes = schedule, tasks, scopes_of(schedule)
        self.activities = {activity.key: activity for activity in schedule.activities}
        self.linked: dict[str, list[FieldTask]] = {}
        for task in tasks:
            for key in self.activities.keys() & set(task.keys or ()):
                self.linked.setdefault(key, []).append(task)
        self._verdicts = defaultdict(list)
        for verdict in reversed(verdicts):
            if verdict.proposal.key in self.activities:
                self._verdicts[verdict.proposal.key].append(verdict)

    def proposal(self, key: str, through: date, tasks: Sequence[FieldTask] | None = None) -> Proposal:
        linked = self.linked.get(key, []) if tasks is None else tasks
        activity = self.activities[key]
        # The schedule has moved on since these were decided, even if its data date has not.
        earlier = [
            v.proposal
            for v in self._verdicts.get(key, ())
            if v.proposal.old.percent < (activity.percent or 0)
        ]
        taken = {mention for proposal in earlier for mention in proposal.mentions}
        return propose(self.schedule, self._scopes, activity, linked, through, taken)

    def _stands(self, verdict: Verdict) -> bool:
        """Later reports leave it standing. An undo, a new link, a weight or an update may not."""
        was = verdict.proposal
        if was.old != Standing.of(self.activities[was.key]):
            return False
        then = [
            replace(task, mentions=tuple(m for m in task.mentions if m.id <= verdict.last_mention))
            if task.id in verdict.tasks
            else task
            for task in self.linked.get(was.key, ())
        ]
        now = self.proposal(was.key, verdict.through, then)
        return (now.new, now.mentions, now.doubt) == (was.new, was.mentions, was.doubt)

    def _approval(self, key: str, through: date) -> Verdict | None:
        rejected = set()
        for verdict in self._verdicts[key]:
            if verdict.through <= through and self._stands(verdict):
                if verdict.values is None:
                    rejected.add(verdict.proposal.mentions)
                elif verdict.proposal.mentions not in rejected:
                    return verdict if verdict.values != verdict.proposal.old else None
        return None

    @cached_property
    def approved(self) -> dict[str, Verdict]:
        """The values that may leave Tieback, in the schedule's order."""
        decided = [key for key in self.activities if key in self._verdicts]
        return {key: verdict for key in decided if (verdict := self._approval(key, date.max))}

    def approved_by(self, through: date) -> dict[str, Standing]:
        """Leaves out what was approved for a later data date."""
        verdicts = {key: self._approval(key, through) for key in self.approved}
        return {key: verdict.values for key, verdict in verdicts.items() if verdict and verdict.values}

    def said_of(self, task: FieldTask) -> list[Mention]:
        """Its mentions, and those of the same work as it was sent in chat."""
        same = {task.id: task}
        for key in self.activities.keys() & set(task.keys or ()):
            works = {
                t.id: self._scopes.of(t.text, t.context, self.activities[key]).work for t in self.linked[key]
            }
            same |= {
                other.id: other
                for other in self.linked[key]
                if works[other.id] == works[task.id] and not any(m.row for m in other.mentions)
            }
        return sorted((m for each in same.values() for m in each.mentions), key=lambda m: (m.day, m.id))

    def standing(self, key: str) -> Standing:
        """The schedule's values, with what has been approved since."""
        verdict = self.approved.get(key)
        return (verdict and verdict.values) or Standing.of(self.activities[key])

    def reopened(self, key: str) -> bool:
        last = next(iter(self._verdicts.get(key, ())), None)
        return bool(last and last.values and not self.holds(last) and not self._stands(last))

    def holds(self, verdict: Verdict) -> bool:
        """Whether a newer schedule has taken the approved values in."""
        now, values = Standing.of(self.activities[verdict.proposal.key]), verdict.values
        if not values or now == verdict.proposal.old:
            return False
        return now.status == values.status and abs(now.percent - values.percent) < 1

    def _decided(self, proposal: Proposal) -> bool:
        for verdict in self._verdicts.get(proposal.key, ()):
            if set(proposal.mentions) <= set(verdict.proposal.mentions):
                let_go = verdict.values is None and proposal.doubt == "older"
                return let_go or self.holds(verdict) or self._stands(verdict)
        return False

    def offered(self, key: str, through: date) -> Proposal:
        """The proposal as a planner sees it: a start that they corrected stays corrected."""
        proposal, current = self.proposal(key, through), self.standing(key)
        if proposal.assumed_start and current.start and current.start <= (proposal.new.finish or date.max):
            earlier = self.approved.get(key)
            kept = bool(
                earlier and earlier.proposal.assumed_start and earlier.proposal.new.start == current.start
            )
            proposal = replace(proposal, new=replace(proposal.new, start=current.start), assumed_start=kept)
        return replace(proposal, doubt="lower") if proposal.new.percent < current.percent else proposal

    def awaits(self, proposal: Proposal) -> bool:
        return (
            bool(proposal.mentions)
            and proposal.new != self.standing(proposal.key)
            and not self._decided(proposal)
        )

    def pending(self, through: date) -> list[Proposal]:
        """In the schedule's order, with those in doubt last."""
        proposals = (self.offered(key, through) for key in self.activities if key in self.linked)
        return sorted(filter(self.awaits, proposals), key=lambda proposal: bool(proposal.doubt))

    def verdict(self, key: str, through: date, values: Standing | None, by: str, on: date) -> Verdict:
        tasks = self.linked.get(key, [])
        last = max((mention.id for task in tasks for mention in task.mentions), default=0)
        edited = values is not None and values != self.offered(key, through).new
        return Verdict(
            self.proposal(key, through), through, tuple(t.id for t in tasks), last, values, edited, by, on
        )


def edited(schedule: Schedule, activity: Activity, values: Standing, facts: Facts, through: date) -> Standing:
    """The values with a planner's corrections, made to agree."""
    if facts.percent is not None:
        finish = (facts.finished or values.finish or through) if facts.percent == 100 else None
        values = replace(values, percent=facts.percent, finish=finish)
    if facts.remaining is not None:
        week = len(schedule.calendar_of(activity).weekdays) if facts.remaining_unit == "weeks" else 1
        values = replace(
            values, remaining=facts.remaining * week, finish=None, percent=min(values.percent, 99)
        )
    start = facts.started or values.start
    if activity.kind == "milestone":
        if not values.finish and facts.percent != 0:
            raise Refusal("approval.milestone")
        start = values.finish
    elif facts.percent == 0 and not facts.under_way and not activity.actual_start:
        start = None
    elif not start and (values.percent or facts.under_way):
        raise Refusal("approval.needs_start", id=activity.id)
    if start and start > (values.finish or through):
        raise Refusal("progress.finish_before_start" if values.finish else "approval.after_data_date")
    if values.finish and values.finish > through:
        raise Refusal("approval.after_data_date")
    values = replace(values, start=start)
    if facts.remaining is None:
        return values if facts.percent is None else agreeing(activity, values, "percent")
    values = agreeing(activity, values, "remaining" if facts.percent is None else "both")
    if facts.percent is not None and abs((values.remaining or 0) - facts.remaining * week) >= 0.5:
        raise Refusal("approval.one_or_other", id=activity.id)
    if values.percent and not start:
        raise Refusal("approval.needs_start", id=activity.id)
    return values
