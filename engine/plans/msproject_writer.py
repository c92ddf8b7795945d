"""The user's own MS Project XML, with the progress fields of some tasks changed and nothing else."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time

from lxml import etree

from engine.plans.fields import day_length, number
from engine.plans.model import Activity, ReadOptions
from engine.plans.msproject import read_msproject
from engine.plans.p6_writer import EVENING, MORNING
from engine.progress.model import Standing
from engine.refusal import Refusal

# The schema's order, from Start on: MS Project ignores a field that is out of place.
_ORDER = """Start Finish Duration ManualStart ManualFinish ManualDuration DurationFormat Work Stop Resume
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
_RANK = {tag: rank for rank, tag in enumerate(_ORDER.split())}


def _set(task: etree._Element, tag: str, text: str | None) -> None:
    field = task.find(f"{{*}}{tag}")
    if text is None:
        if field is not None:
            task.remove(field)
        return
    if field is None:
        field = task.makeelement(task.tag.removesuffix("Task") + tag)
        later = (
            n for n, each in enumerate(task) if _RANK.get(str(each.tag).rpartition("}")[2], -1) > _RANK[tag]
        )
        task.insert(next(later, len(task)), field)
        field.tail = task.text
    field.text = text


def _length(days: float, hours_per_day: float) -> str:
    minutes, seconds = divmod(round(days * hours_per_day * 3600), 60)
    return f"PT{minutes // 60}H{minutes % 60}M{seconds}S"


def _date(task: etree._Element, tag: str, day: date | None, hour: time) -> None:
    """MS Project keeps Start equal to ActualStart, and Finish to ActualFinish. The task keeps its hour."""
    own = re.search(r"T(\d\d:\d\d:\d\d)", task.findtext(f"{{*}}{tag}") or "")
    hour = time.fromisoformat(own[1]) if own and own[1] != "00:00:00" else hour
    moment = datetime.combine(day, hour).isoformat() if day else None
    _set(task, f"Actual{tag}", moment)
    if moment:
        _set(task, tag, moment)


def _update(task: etree._Element, activity: Activity, values: Standing, hours: float) -> None:
    if values.start != activity.actual_start:
        _date(task, "Start", values.start, MORNING)
    if values.finish != activity.actual_finish:
        _date(task, "Finish", values.finish, EVENING if activity.duration_days else MORNING)
    began, ended = (task.findtext(f"{{*}}Actual{tag}") for tag in ("Start", "Finish"))
    if began and ended and values.finish and ended < began:  # one day, but the hours of two
        _set(task, "ActualFinish", max(began, datetime.combine(values.finish, EVENING).isoformat()))
        _set(task, "Finish", task.findtext("{*}ActualFinish"))
    _set(task, "PercentComplete", str(_whole_percent(values)))
    if activity.duration_days is not None and values.remaining is not None:
        _set(task, "ActualDuration", _length(max(activity.duration_days - values.remaining, 0), hours))
        _set(task, "RemainingDuration", _length(values.remaining, hours))
        if values.remaining > activity.duration_days:
            _set(task, "Duration", _length(values.remaining, hours))


def _whole_percent(values: Standing) -> int:
    return 100 if values.finish else min(round(values.percent), 99)


def with_progress(
    original: bytes, changed: Sequence[tuple[Activity, Standing]], encoding: str | None = None
) -> bytes:
    parser = etree.XMLParser(resolve_entities=False, strip_cdata=False, encoding=encoding)
    try:
        root = etree.fromstring(original, parser)
    except etree.XMLSyntaxError as error:
        raise Refusal("files.bad_xml", line=error.lineno) from None
    hours = day_length((number(root.findtext("{*}MinutesPerDay")) or 0) / 60)
    tasks = {
        (task.findtext("{*}UID") or task.findtext("{*}ID") or "").strip(): task
        for task in root.iterfind("{*}Tasks/{*}Task")
    }
    for activity, values in changed:
        _update(tasks[activity.key], activity, values, hours)
    written = etree.tostring(root.getroottree(), xml_declaration=True, encoding="UTF-8")
    read = {activity.key: activity for activity in read_msproject(written, ReadOptions("utf-8")).activities}
    for activity, values in changed:
        back = read[activity.key]
        if (back.percent, back.actual_start, back.actual_finish) != (
            _whole_percent(values),
            values.start,
            values.finish,
        ):
            raise Refusal("export.not_read_back", id=activity.id)
    return written
