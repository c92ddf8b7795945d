"""The workbook that P6 imports: sheet TASK, with its field names in the first row."""

from collections.abc import Sequence
from datetime import datetime, time
from io import BytesIO

import xlsxwriter

from engine.plans.model import Activity
from engine.progress.model import Standing

# P6 reads the first row. It wants a second, and ignores a column whose caption begins with (*).
_COLUMNS = (
    ("task_code", "Activity ID", 14),
    ("status_code", "Activity Status", 15),
    ("wbs_id", "WBS Code", 22),
    ("task_name", "(*)Activity Name", 44),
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
MORNING, EVENING = time(8), time(17)


def import_workbook(changed: Sequence[tuple[Activity, Standing]]) -> bytes:
    content = BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet, moment = book.add_worksheet("TASK"), book.add_format({"num_format": "m/d/yyyy h:mm"})
        for column, (field, caption, width) in enumerate(_COLUMNS):
            sheet.write_string(0, column, field)
            sheet.write_string(1, column, caption)
            sheet.set_column(column, column, width)
        for row, (activity, values) in enumerate(changed, 2):
            for column, text in enumerate(
                (activity.id, _STATUSES[values.status], activity.wbs_code, activity.name)
            ):
                sheet.write_string(row, column, text)
            begins = EVENING if activity.kind == "milestone" else MORNING
            for column, day, hour in ((4, values.start, begins), (5, values.finish, EVENING)):
                if day:
                    sheet.write_datetime(row, column, datetime.combine(day, hour), moment)
            sheet.write_number(row, 6, values.percent)
            if values.remaining is not None:
                sheet.write_number(row, 7, values.remaining)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        settings = book.add_worksheet("USERDATA")
        for row, text in enumerate(("user_data", "UserSettings Do Not Edit", "\n".join(_SETTINGS))):
            settings.write_string(row, 0, text)
    return content.getvalue()
