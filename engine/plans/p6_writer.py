"""The workbook that P6 imports: sheet TASK, with its field names in the first row."""

from collections.abc import Sequence
from datetime import date, datetime, time

from engine.documents.workbooks import HEADING, Book, Look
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
_MOMENT: Look = {"num_format": "m/d/yyyy h:mm"}
_MORNING, _EVENING = time(8), time(17)


def import_workbook(changed: Sequence[tuple[Activity, Standing]]) -> bytes:
    book = Book()
    sheet = book.table("TASK", [(field, width) for field, _, width in _COLUMNS], [])
    for column, (_, caption, _) in enumerate(_COLUMNS):
        book.write(sheet, 1, column, caption, HEADING)
    for row, (activity, values) in enumerate(changed, 2):
        status = _STATUSES[_status(activity, values)]
        cells = activity.id, status, *_actual_dates(activity, values), *_figures(activity, values)
        for column, value in enumerate(cells):
            if value is not None:
                book.write(sheet, row, column, value, _MOMENT if isinstance(value, datetime) else None)
    book.sheet("USERDATA").write_column(0, 0, ("user_data", "UserSettings Do Not Edit", "\n".join(_SETTINGS)))
    return book.save()


def _status(activity: Activity, values: Standing) -> Status:
    """P6 can hold an activity in progress at 100%. A corrected start must not complete it."""
    old = Standing.of(activity)
    same = (values.percent, values.finish, bool(values.start)) == (old.percent, old.finish, bool(old.start))
    return activity.status if same and activity.status else values.status


def _actual_dates(activity: Activity, values: Standing) -> tuple[datetime | None, datetime | None]:
    """An unchanged date keeps its time of day. A new date on the same day may take that time too."""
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
