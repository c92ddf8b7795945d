"""The user's own MS Project XML, with the progress of some tasks and of their assignments changed."""

from collections.abc import Sequence
from datetime import date, timedelta

from lxml import etree

from engine.plans.fields import day_length
from engine.plans.model import ELAPSED, Activity, ReadOptions, Standing
from engine.plans.msproject import read_msproject
from engine.plans.msproject_assignments import Assignments
from engine.plans.msproject_course import Course, Plan, whole_percent, write_dates
from engine.plans.msproject_hours import Calendars
from engine.plans.msproject_record import Record
from engine.refusal import Refusal

_DAILY_PERCENT = {"11"}  # the type of a task's percent complete, day by day


def with_progress(
    original: bytes,
    changed: Sequence[tuple[Activity, Standing]],
    encoding: str | None = None,
    *,
    through: date | None = None,
) -> bytes:
    """With `through`, the last day reported on, what is left of a changed task resumes after that day."""
    parser = etree.XMLParser(resolve_entities=False, strip_cdata=False, encoding=encoding)
    try:
        root = etree.fromstring(original, parser)
    except etree.XMLSyntaxError as error:
        raise Refusal("files.bad_xml", line=error.lineno) from None
    working_day = timedelta(hours=day_length(Record(root).number("MinutesPerDay") / 60))
    calendars, assignments = Calendars(original, encoding), Assignments(root)
    tasks = {
        task.text("UID") or task.text("ID"): task for task in map(Record, root.iterfind("{*}Tasks/{*}Task"))
    }
    for activity, values in changed:
        old, task = Standing.of(activity), tasks[activity.key]
        if values == old:
            continue
        try:
            day = timedelta(1) if activity.calendar == ELAPSED.key else working_day
            plan = Plan(task, calendars.hours(task.text("CalendarUID")), day)
            if course := plan.course(activity, values, through):
                _update(task, course)
                assignments.follow(task, plan, course, lowered=values.percent < old.percent)
        except OverflowError:  # dates or durations beyond any calendar
            raise Refusal("export.not_read_back", id=activity.id) from None
        task.set_number("PercentComplete", _percent(values))
    written = etree.tostring(root.getroottree(), xml_declaration=True, encoding="UTF-8")
    _read_back(written, changed)
    return written


def _percent(values: Standing) -> int:
    return 100 if values.finish else whole_percent(values.percent / 100)


def _update(task: Record, course: Course) -> None:
    write_dates(task, course)
    task.set_length("Duration", course.duration)
    task.set_length("ActualDuration", course.actual)
    task.set_length("RemainingDuration", course.remaining)
    # A manually scheduled task takes its dates from these, and MS Project writes them for every task.
    if task.flag("Manual") or task.text("ManualStart"):
        task.set_moment("ManualStart", course.start)
        task.set_moment("ManualFinish", course.finish)
        task.set_length("ManualDuration", course.duration)
    for tag in ("StartText", "FinishText", "DurationText"):  # MS Project would show the old text.
        task.set_text(tag, None)
    task.drop_timephased(_DAILY_PERCENT)


def _read_back(written: bytes, changed: Sequence[tuple[Activity, Standing]]) -> None:
    read = {activity.key: activity for activity in read_msproject(written, ReadOptions("utf-8")).activities}
    for activity, values in changed:
        back = Standing.of(read.get(activity.key, activity))
        if (_percent(back), back.start, back.finish) != (_percent(values), values.start, values.finish):
            raise Refusal("export.not_read_back", id=activity.id)
