"""The workbook that P6 imports: sheet TASK, with its field names in the first row."""

from collections.abc import Sequence
from datetime import date, datetime, time
from io import BytesIO

import xlsxwriter

from engine.plans.model import Activity, Standing, Status

# P6 imports every field in the first row, whatever its caption. A name or a WBS code would undo later edits.
_COLUMNS = (
    ("task_code", "Activity ID", 14),
    ("status_code", "Activity Status", 15),
    ("act_start_date", "Actual Start", 17),
    ("act_end_date", "Actual Finish", 17),
    ("complete_pct", "Activity % Complete(%)", 23),
    ("remain_drtn_hr_cnt", "Remaining Duration(d)", 23),
)
_STATUSES = {"not_started": "Not Started", "in_progress": "In Progress", "complete": "Completed"}
_SETTINGS = (
    "DurationQtyType=QT_Day",
    "ShowAsPercentage=0",
    "SmallScaleQtyType=QT_Hour",
    "DateFormat=m/d/yyyy",
    "CurrencyFormat=US Dollar",
)
_MORNING, _EVENING = time(8), time(17)


def import_workbook(changed: Sequence[tuple[Activity, Standing]]) -> bytes:
    content = BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet, moment = book.add_worksheet("TASK"), book.add_format({"num_format": "m/d/yyyy h:mm"})
        for column, (field, caption, width) in enumerate(_COLUMNS):
            sheet.write_string(0, column, field)
            sheet.write_string(1, column, caption)
            sheet.set_column(column, column, width)
        for row, (activity, values) in enumerate(changed, 2):
            sheet.write_string(row, 0, activity.id)
            sheet.write_string(row, 1, _STATUSES[_status(activity, values)])
            for column, when in enumerate(_actual_dates(activity, values), 2):
                if when:
                    sheet.write_datetime(row, column, when, moment)
            for column, figure in enumerate(_figures(activity, values), 4):
                if figure is not None:
                    sheet.write_number(row, column, figure)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        settings = book.add_worksheet("USERDATA")
        for row, text in enumerate(("user_data", "UserSettings Do Not Edit", "\n".join(_SETTINGS))):
            settings.write_string(row, 0, text)
    return content.getvalue()


def _status(activity: Activity, values: Standing) -> Status:
    """P6 can hold an activity in progress at 100%. A corrected start must not complete it."""
    old = Standing.of(activity)
    same = (values.percent, values.finish, bool(values.start)) == (old.percent, old.finish, bool(old.start))
    return activity.status if same and activity.status else values.status


def _actual_dates(activity: Activity, values: Standing) -> tuple[datetime | None, datetime | None]:
    """A date that did not change keeps its time of day, and a new one gives way to it."""
    own_start = activity.actual_start_time if values.start == activity.actual_start else None
    own_finish = activity.actual_finish_time if values.finish == activity.actual_finish else None
    is_milestone = activity.kind == "milestone"
    start = _moment(values.start, own_start or (_EVENING if is_milestone else _MORNING))
    finish = _moment(values.finish, own_finish or _EVENING)
    if not start or not finish or start.date() != finish.date() or (own_start and own_finish):
        return start, finish
    if is_milestone or finish < start:
        return (finish, finish) if own_finish else (start, start)
    return start, finish


def _moment(day: date | None, hour: time) -> datetime | None:
    return datetime.combine(day, hour) if day else None


def _figures(activity: Activity, values: Standing) -> tuple[float, float | None]:
    """The percent and the remaining days. One that did not change goes back without our rounding."""
    percent, remaining = values.percent, values.remaining
    if percent == activity.percent:
        percent = activity.unrounded_percent or percent
    if remaining == activity.remaining_days:
        remaining = activity.unrounded_remaining_days or remaining
    return percent, remaining
