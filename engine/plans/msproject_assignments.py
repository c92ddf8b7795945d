"""Makes a task's assignments agree with it, since MS Project works its progress out from theirs.

The field reports no hours and no money. So a resource's work and cost keep their totals, and only the split
into actual and remaining moves.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta

from lxml import etree

from engine.plans.msproject_course import Course, Plan, whole_percent, write_dates
from engine.plans.msproject_record import TICK, ZERO, Record, in_ticks

_NOBODY = "-65535"  # the resource that MS Project assigns to a task that has none
_MATERIAL, _COST = "0", "2"
_AT_START, _AT_END = "1", "2"  # when a cost is incurred, if not as the work goes
_FLAT = "0"
# Remaining work, actual work, actual overtime and actual cost, day by day. Baselines have other types.
_DAILY_PROGRESS = {"1", "2", "3", "6"}


class Assignments:
    def __init__(self, root: etree._Element) -> None:
        self._root = root
        self._costs_by_hand = Record(root).flag("EditableActualCosts")
        resources = map(Record, root.iterfind("{*}Resources/{*}Resource"))
        self._resources = {each.text("UID"): each for each in resources}
        self._of_task: defaultdict[str, list[Record]] = defaultdict(list)
        self._last_uid = 0
        for each in map(Record, root.iterfind("{*}Assignments/{*}Assignment")):
            self._of_task[each.text("TaskUID")].append(each)
            self._last_uid = max(self._last_uid, int(each.number("UID")))

    def follow(self, task: Record, plan: Plan, course: Course, lowered: bool) -> None:
        """Also brings the task's own work and cost into line with theirs."""
        own = self._of_task[task.text("UID")]
        if not own and task.text("UID") and (course.has_start or course.share):
            own.append(self._add_nobody(task))
        labour = []
        for each in own:
            resource = self._resources.get(each.text("ResourceUID")) or Record(etree.Element("Resource"))
            kind = _COST if resource.flag("IsCostResource") else resource.text("Type")
            part = course.part(*plan.stretch(each.moment("Start"), each.moment("Finish")))
            if kind not in (_MATERIAL, _COST):
                _fit_labour(each, task, part, resized=course.duration != plan.duration)
                labour.append(each)
            if plan.duration and course.duration != plan.duration:
                _rescale(each, course.duration / plan.duration, kind)
            _update(each, part)
            if not self._costs_by_hand:
                _update_costs(each, _incurred(resource.text("AccrueAt"), part), kind == _COST and not lowered)
        _total_work(task, labour, course)
        if not self._costs_by_hand:
            _total_cost(task, own, course)

    def _add_nobody(self, task: Record) -> Record:
        """MPXJ does the same, because MS Project drops the percent of a task without an assignment."""
        space = task.element.tag.removesuffix("Task")
        if (parent := self._root.find("{*}Assignments")) is None:
            parent = self._root.makeelement(f"{space}Assignments")
            [*self._root.findall("{*}Tasks"), *self._root.findall("{*}Resources")][-1].addnext(parent)
        added = Record(etree.SubElement(parent, f"{space}Assignment"))
        added.element.tail = parent.text
        self._last_uid += 1
        added.set_number("UID", self._last_uid)
        added.set_text("TaskUID", task.text("UID"))
        added.set_text("ResourceUID", _NOBODY)
        added.set_length("Work", task.length("Work") or ZERO)
        return added


def _work(record: Record) -> timedelta:
    parts = (record.length(tag) or ZERO for tag in ("ActualWork", "RemainingWork"))
    return record.length("Work") or sum(parts, ZERO)


def _fit_labour(assignment: Record, task: Record, part: Course, resized: bool) -> None:
    """Work must be units times duration, or MS Project would work out other dates."""
    if assignment.text("ResourceUID") == _NOBODY and not task.length("Work"):
        # No real resource does this work, so it only mirrors the duration.
        assignment.set_length("Work", part.duration)
        assignment.set_length("ActualWork", part.actual)
        assignment.set_length("RemainingWork", part.remaining)
        if assignment.text("RegularWork"):
            assignment.set_length("RegularWork", part.duration)
        assignment.set_number("Units", 1)
        return
    shaped = assignment.text("WorkContour") not in ("", _FLAT)
    regular = _work(assignment) - (assignment.length("OvertimeWork") or ZERO)
    if (resized or shaped or not assignment.text("Units")) and part.duration and regular > ZERO:
        assignment.set_number("Units", regular / part.duration)


def _rescale(assignment: Record, ratio: float, kind: str) -> None:
    if delay := assignment.number("Delay"):
        assignment.set_number("Delay", round(delay * ratio))
    if kind == _MATERIAL and assignment.number("RateScale") and ratio:  # used by the hour, day or week
        assignment.set_number("Units", assignment.number("Units") / ratio)


def _update(assignment: Record, part: Course) -> None:
    write_dates(assignment, part)
    assignment.set_number("PercentWorkComplete", whole_percent(part.share))
    _split_work(assignment, part.share)
    # Without the old days' figures, MS Project spreads the work over the new dates.
    assignment.drop_timephased(_DAILY_PROGRESS)
    if assignment.text("WorkContour"):
        assignment.set_text("WorkContour", _FLAT)


def _split_work(record: Record, share: float) -> None:
    for tag, total in (("Work", _work(record)), ("OvertimeWork", record.length("OvertimeWork"))):
        if total:
            actual = total if share == 1 else min(in_ticks(total * share), max(total - TICK, ZERO))
            record.set_length(tag, total)
            record.set_length(f"Actual{tag}", actual)
            record.set_length(f"Remaining{tag}", total - actual)


def _incurred(accrual: str, course: Course) -> float:
    """The share of a cost that is actual by now."""
    if accrual == _AT_START:
        return float(course.has_start or course.share > 0)
    return float(course.share == 1) if accrual == _AT_END else course.share


def _update_costs(assignment: Record, share: float, keep_spent: bool) -> None:
    """What a cost resource has spent was typed in from invoices, so more progress never lowers it."""
    for tag in ("Cost", "OvertimeCost"):
        if total := assignment.number(tag):
            spent = assignment.number(f"Actual{tag}")
            _split_cost(assignment, tag, max(total * share, spent) if keep_spent and spent else total * share)


def _split_cost(record: Record, tag: str, actual: float) -> None:
    record.set_number(f"Actual{tag}", round(actual, 2))
    record.set_number(f"Remaining{tag}", round(record.number(tag) - round(actual, 2), 2))


def _total_work(task: Record, labour: Sequence[Record], course: Course) -> None:
    whole = sum(map(_work, labour), ZERO)
    actual = sum((each.length("ActualWork") or ZERO for each in labour), ZERO)
    share = actual / whole if whole else course.share
    task.set_number("PercentWorkComplete", whole_percent(share))
    _split_work(task, share)
    if task.length("OvertimeWork"):
        for tag in ("ActualOvertimeWork", "RemainingOvertimeWork"):
            task.set_length(tag, sum((each.length(tag) or ZERO for each in labour), ZERO))


def _total_cost(task: Record, assignments: Sequence[Record], course: Course) -> None:
    for tag in ("Cost", "OvertimeCost"):
        if total := task.number(tag):
            fixed = total - sum(each.number(tag) for each in assignments)
            actual = sum(each.number(f"Actual{tag}") for each in assignments)
            _split_cost(task, tag, actual + fixed * _incurred(task.text("FixedCostAccrual"), course))
