"""A task or an assignment in MS Project's XML, whose fields are read by type and written in schema order."""

from collections.abc import Set
from datetime import datetime, time, timedelta

from lxml import etree

from engine.plans.fields import day, number, time_of_day
from engine.plans.msproject import hours_in

# The schema's order (for a task, from Start on): MS Project ignores a field that is out of place.
_TASK = """Start Finish Duration ManualStart ManualFinish ManualDuration DurationFormat Work Stop Resume
    ResumeValid EffortDriven Recurring OverAllocated Estimated Milestone Summary DisplayAsSummary Critical
    IsSubproject IsSubprojectReadOnly SubprojectName ExternalTask ExternalTaskProject EarlyStart EarlyFinish
    LateStart LateFinish StartVariance FinishVariance WorkVariance FreeSlack TotalSlack StartSlack FinishSlack
    FixedCost FixedCostAccrual PercentComplete PercentWorkComplete Cost OvertimeCost OvertimeWork ActualStart
    ActualFinish ActualDuration ActualCost ActualOvertimeCost ActualWork ActualOvertimeWork RegularWork
    RemainingDuration RemainingCost RemainingWork RemainingOvertimeCost RemainingOvertimeWork ACWP CV
    ConstraintType CalendarUID ConstraintDate Deadline LevelAssignments LevelingCanSplit LevelingDelay
    LevelingDelayFormat PreLeveledStart PreLeveledFinish Hyperlink HyperlinkAddress HyperlinkSubAddress
    IgnoreResourceCalendar Notes HideBar Rollup BCWS BCWP PhysicalPercentComplete EarnedValueMethod
    PredecessorLink ActualWorkProtected ActualOvertimeWorkProtected ExtendedAttribute Baseline OutlineCode
    IsPublished StatusManager CommitmentStart CommitmentFinish CommitmentType TimephasedData"""
_ASSIGNMENT = """UID GUID TaskUID ResourceUID PercentWorkComplete ActualCost ActualFinish ActualOvertimeCost
    ActualOvertimeWork ActualStart ActualWork ACWP Confirmed Cost CostRateTable CostVariance CV Delay Finish
    FinishVariance Hyperlink HyperlinkAddress HyperlinkSubAddress WorkVariance HasFixedRateUnits FixedMaterial
    LevelingDelay LevelingDelayFormat LinkedFields Milestone Notes Overallocated OvertimeCost OvertimeWork
    PeakUnits RegularWork RemainingCost RemainingOvertimeCost RemainingOvertimeWork RemainingWork
    ResponsePending Start Stop Resume StartVariance Summary SV Units UpdateNeeded VAC Work WorkContour BCWS
    BCWP BookingType ActualWorkProtected ActualOvertimeWorkProtected CreationDate AssnOwner AssnOwnerGuid
    BudgetCost BudgetWork ExtendedAttribute Baseline TimephasedData"""
_RANKS = {
    kind: {tag: rank for rank, tag in enumerate(order.split())}
    for kind, order in (("Task", _TASK), ("Assignment", _ASSIGNMENT))
}
ZERO = timedelta(0)
TICK = timedelta(seconds=6)  # MS Project counts in tenths of a minute


def in_ticks(length: timedelta) -> timedelta:
    return round(length / TICK) * TICK


def _name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]


class Record:
    """A value that is already there keeps its own spelling. None removes a field."""

    def __init__(self, element: etree._Element) -> None:
        self.element = element

    def text(self, tag: str) -> str:
        return (self.element.findtext(f"{{*}}{tag}") or "").strip()

    def flag(self, tag: str) -> bool:
        return self.text(tag) in ("1", "true")

    def number(self, tag: str) -> float:
        return number(self.text(tag)) or 0.0

    def length(self, tag: str) -> timedelta | None:
        hours = hours_in(self.text(tag))
        return None if hours is None else timedelta(seconds=round(hours * 3600))

    def moment(self, tag: str) -> datetime | None:
        text = self.text(tag)
        when = None if text == "NA" else day(text)
        return datetime.combine(when, time_of_day(text) or time()) if when else None

    def set_text(self, tag: str, text: str | None) -> None:
        field = self.element.find(f"{{*}}{tag}")
        if text is not None:
            (self._insert(tag) if field is None else field).text = text
        elif field is not None:
            self.element.remove(field)

    def set_number(self, tag: str, value: float) -> None:
        if not self.text(tag) or abs(self.number(tag) - value) > 1e-9:
            self.set_text(tag, f"{value:.10f}".rstrip("0").rstrip("."))

    def set_length(self, tag: str, length: timedelta) -> None:
        if length != self.length(tag):
            minutes, seconds = divmod(round(length.total_seconds()), 60)
            self.set_text(tag, f"PT{minutes // 60}H{minutes % 60}M{seconds}S")

    def set_moment(self, tag: str, moment: datetime | None) -> None:
        if moment != self.moment(tag):
            self.set_text(tag, moment.isoformat(timespec="seconds") if moment else None)

    def drop_timephased(self, types: Set[str]) -> None:
        for each in self.element.findall("{*}TimephasedData"):
            if Record(each).text("Type") in types:
                self.element.remove(each)

    def _insert(self, tag: str) -> etree._Element:
        kind = _name(self.element)
        ranks = _RANKS[kind]
        later = (at for at, each in enumerate(self.element) if ranks.get(_name(each), -1) > ranks[tag])
        field = self.element.makeelement(self.element.tag.removesuffix(kind) + tag)
        self.element.insert(next(later, len(self.element)), field)
        field.tail = self.element.text
        return field
