"""Which proposals await a planner, and which approvals still stand."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Self

from engine.plans.derived import per_schedule
from engine.plans.model import Activity, Schedule, Standing
from engine.progress.history import day_of_work, state_on
from engine.progress.model import (
    WHOLE,
    Approval,
    FieldTask,
    Mention,
    Part,
    Position,
    Proposal,
    Shares,
    Tally,
    Verdict,
)
from engine.progress.rollup import propose


@per_schedule
def _activities_of(schedule: Schedule) -> dict[str, Activity]:
    return {activity.key: activity for activity in schedule.activities}


@per_schedule
def _rows_of(schedule: Schedule) -> dict[str, int]:
    return {activity.key: row for row, activity in enumerate(schedule.activities)}


@dataclass(frozen=True)
class Rest:
    """What stands for the history that a ledger has not read."""

    read: Set[str]  # the activities whose history it has
    tallies: Sequence[Tally] = ()


class Ledger:
    def __init__(
        self,
        schedule: Schedule,
        tasks: Sequence[FieldTask],
        verdicts: Sequence[Verdict],
        rest: Rest | None = None,
    ) -> None:
        """`verdicts` are in the order given."""
        self.schedule, self.tasks, self.verdicts, self._rest = schedule, tasks, verdicts, rest
        self.unread = rest.tallies if rest else ()
        self._settled = {each.key: each.approval for each in self.unread if each.approval}
        self.activities = _activities_of(schedule)
        self.linked: dict[str, list[FieldTask]] = {}
        for task in tasks:
            for key in task.keys or ():
                if self.covers(key):
                    self.linked.setdefault(key, []).append(task)
        self._verdicts = defaultdict(list)
        for verdict in reversed(verdicts):
            if verdict.proposal.key in self.activities:
                self._verdicts[verdict.proposal.key].append(verdict)

    def covers(self, key: str) -> bool:
        return key in self.activities and (not self._rest or key in self._rest.read)

    def as_of(self, through: date) -> Self:
        """Without the approvals of later work. When they were given does not matter."""
        kept = [each for each in self.verdicts if not each.values or self.day_of(each) <= through]
        return (
            self
            if len(kept) == len(self.verdicts)
            else type(self)(self.schedule, self.tasks, kept, self._rest)
        )

    def with_task(self, task: FieldTask) -> Self:
        """As it would be with this version of the task."""
        tasks = sorted([*(each for each in self.tasks if each.id != task.id), task], key=lambda each: each.id)
        return type(self)(self.schedule, tasks, self.verdicts, self._rest)

    def mentions(self, key: str) -> list[Mention]:
        return [mention for task in self.linked.get(key, ()) for mention in task.mentions]

    def day_of(self, verdict: Verdict) -> date:
        assert verdict.values
        if verdict.values.finish:
            return verdict.values.finish
        days = [
            day_of_work(m) for m in self.mentions(verdict.proposal.key) if m.id in verdict.proposal.mentions
        ]
        if not days:
            return verdict.through
        return min(max([*days, verdict.values.start or date.min]), verdict.through)

    def proposal(self, key: str, through: date, without: Set[int] = frozenset()) -> Proposal:
        """`without` are mentions to leave out."""
        activity = self.activities[key]
        # The schedule has moved on since these were decided, even if its data date has not.
        earlier = [
            v.proposal
            for v in self._verdicts.get(key, ())
            if v.proposal.old.percent < (activity.percent or 0)
        ]
        taken = {mention for proposal in earlier for mention in proposal.mentions}
        tasks = self.linked.get(key, [])
        if without:
            tasks = [replace(t, mentions=tuple(m for m in t.mentions if m.id not in without)) for t in tasks]
        return propose(self.schedule, activity, tasks, through, taken)

    def _shares(self, key: str, among: Sequence[int]) -> Shares:
        return tuple(
            (t.id, t.shares[key]) for t in self.linked.get(key, ()) if t.id in among and key in t.shares
        )

    def _stands(self, verdict: Verdict) -> bool:
        """Later reports leave it standing. An undo, a relink, a person's weight or an update may not."""
        was = verdict.proposal
        return (
            was.old == Standing.of(self.activities[was.key])
            and set(was.mentions) <= {mention.id for mention in self.mentions(was.key)}
            and set(verdict.shares) == set(self._shares(was.key, verdict.tasks))
        )

    def _approval(self, key: str) -> Verdict | None:
        rejected, found = set(), None
        for verdict in filter(self._stands, self._verdicts[key]):
            if verdict.values is None:
                rejected.add(verdict.proposal.mentions)
            # A decision for an earlier cut-off does not replace one on work after it.
            elif verdict.proposal.mentions not in rejected and (
                not found or self.day_of(verdict) > found.through
            ):
                found = verdict
        return found if found and found.values != found.proposal.old else None

    @cached_property
    def approved(self) -> dict[str, Verdict]:
        """The values that may leave Tieback, in the schedule's order."""
        return {key: verdict for key in self.in_order(self._verdicts) if (verdict := self._approval(key))}

    @cached_property
    def approvals(self) -> dict[str, Approval]:
        """The same, with those of the activities whose history was not read."""
        read = {
            key: Approval(v.values, self.day_of(v), v.proposal.assumed_finish and not v.edited)
            for key, v in self.approved.items()
            if v.values
        }
        return self._settled | read

    def in_order(self, keys: Iterable[str]) -> list[str]:
        return sorted(keys, key=_rows_of(self.schedule).__getitem__)

    def weighed(self, proposal: Proposal) -> list[Part]:
        """All that a planner may give a weight: the parts, and then each task that counts as the whole."""
        wholes = (task for task in self.linked.get(proposal.key, ()) if task.id in proposal.wholes)
        return [
            *proposal.parts,
            *(Part((t.id,), t.text, WHOLE, state_on(date.max, t.mentions).percent or 0) for t in wholes),
        ]

    def last_verdict(self, key: str) -> Verdict | None:
        return next(iter(self._verdicts.get(key, ())), None)

    def said_of(self, task: FieldTask) -> list[Mention]:
        """Its mentions, and those of the same work as it was sent in chat."""

        def work(each: FieldTask, key: str) -> int:
            scope = each.scope(key)
            return 0 if scope.whole else scope.same_as or each.id

        same = {task.id: task}
        for key in task.keys or ():
            same |= {
                other.id: other
                for other in self.linked.get(key, ())
                if work(other, key) == work(task, key) and not any(m.row for m in other.mentions)
            }
        return sorted((m for each in same.values() for m in each.mentions), key=lambda m: (m.day, m.id))

    def standing(self, key: str) -> Standing:
        """The schedule's values, with what has been approved since."""
        approval = self.approved.get(key) or self._settled.get(key)
        return (approval and approval.values) or Standing.of(self.activities[key])

    def position(self, key: str, today: date) -> Position:
        """The same, with what the field has reported since."""
        if key in self.linked:
            proposal = self.offered(key, today)
            if proposal.doubt != "older" and self.awaits(proposal):
                if proposal.doubt == "rejected":
                    proposal = self.proposal(key, today, self._rejected(key))
                return Position(proposal.new, True, proposal.method == "estimate")
        return Position(self.standing(key))

    def reopened(self, key: str) -> bool:
        last = self.last_verdict(key)
        return bool(last and last.values and not self.holds(last) and not self._stands(last))

    def holds(self, verdict: Verdict) -> bool:
        """Whether a newer schedule has taken the approved values in."""
        now, values = Standing.of(self.activities[verdict.proposal.key]), verdict.values
        if not values or now == verdict.proposal.old:
            return False
        return now.status == values.status and abs(now.percent - values.percent) < 1

    def decided(self, proposal: Proposal) -> bool:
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
        approval = self.approved.get(key)
        if proposal.new.percent < current.percent:
            if approval and self._only_steps_advanced(approval, proposal):
                return replace(proposal, new=current, method="within", doubt="", unused_remaining=None)
            return replace(proposal, doubt="lower")
        rejected = self._rejected(key)
        is_revived = rejected and set(proposal.mentions) - rejected and not proposal.doubt
        if is_revived and self.proposal(key, through, rejected).new.percent < proposal.new.percent:
            return replace(proposal, doubt="rejected")
        overrules = approval and approval.edited and approval.through == through and not proposal.doubt
        return replace(proposal, doubt="edited") if overrules else proposal

    def _only_steps_advanced(self, approval: Verdict, proposal: Proposal) -> bool:
        """Such news does not contradict a higher percent that a planner gave."""
        news = set(proposal.mentions) - set(approval.proposal.mentions)
        wholes = (task for task in self.linked.get(proposal.key, ()) if task.id in proposal.wholes)
        of_whole = any(mention.id in news for task in wholes for mention in task.mentions)
        return bool(news) and not of_whole and proposal.new.percent >= approval.proposal.new.percent

    def _rejected(self, key: str) -> set[int]:
        """The reports behind the last decision, if that was a rejection, except those approved before."""
        last, approval = self.last_verdict(key), self.approved.get(key)
        if not last or last.values or not self._stands(last):
            return set()
        return set(last.proposal.mentions) - set(approval.proposal.mentions if approval else ())

    def awaits(self, proposal: Proposal) -> bool:
        return (
            bool(proposal.mentions)
            and proposal.new != self.standing(proposal.key)
            and not self.decided(proposal)
        )

    def pending(self, through: date) -> list[Proposal]:
        """In the schedule's order, with those in doubt last."""
        proposals = (self.offered(key, through) for key in self.in_order(self.linked))
        return sorted(filter(self.awaits, proposals), key=lambda proposal: bool(proposal.doubt))

    def verdict(self, key: str, through: date, values: Standing | None, by: str, on: date) -> Verdict:
        tasks = tuple(task.id for task in self.linked.get(key, ()))
        edited = values is not None and values != self.offered(key, through).new
        return Verdict(
            self.proposal(key, through), through, tasks, values, edited, by, on, self._shares(key, tasks)
        )
