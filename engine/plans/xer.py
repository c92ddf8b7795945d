"""P6's XER: tab-separated tables, each a %T line, a %F line of field names and %R rows, closed by %E."""

import io
import re
from collections import defaultdict
from datetime import date, timedelta

from engine.plans.fields import calendar, day_length, number
from engine.plans.limits import check
from engine.plans.model import Calendar, ReadOptions, Schedule
from engine.plans.p6 import Row, Tables, build_schedule
from engine.plans.text import decode, tidy
from engine.refusal import Refusal

_FIELDS = {
    "PROJECT": "proj_id proj_short_name last_recalc_date clndr_id name_sep_char orig_proj_id export_flag",
    "PROJWBS": "wbs_id proj_id parent_wbs_id proj_node_flag wbs_name wbs_short_name",
    "CALENDAR": "clndr_id clndr_name base_clndr_id day_hr_cnt clndr_data",
    "TASK": """task_id proj_id wbs_id clndr_id task_code task_name task_type status_code complete_pct_type
        phys_complete_pct act_work_qty remain_work_qty act_equip_qty remain_equip_qty target_drtn_hr_cnt
        remain_drtn_hr_cnt total_float_hr_cnt act_start_date act_end_date restart_date reend_date
        early_start_date early_end_date target_start_date target_end_date""",
    "TASKPRED": "task_id pred_task_id pred_type lag_hr_cnt",
    "TASKRSRC": "task_id target_cost",
    "PROJCOST": "task_id target_cost",
    "ACTVTYPE": "actv_code_type_id actv_code_type",
    "ACTVCODE": "actv_code_id actv_code_type_id actv_code_name short_name",
    "TASKACTV": "task_id actv_code_id",
}
_UNUSED_TABLE = re.compile(
    rb"\n%%T\t(?!(?:%b)\s)[^\n]*+(?:\n(?!%%T\t|%%E\s*+\Z)[^\n]*+)*+" % "|".join(_FIELDS).encode()
)
_BROKEN_LINE = re.compile(r"\n(?!%[TFRE])")
_WEEKDAY = re.compile(r"\(0\|\|([1-7])\(\)\(")
_EXCEPTION = re.compile(r"\(d\|(\d{1,6})\)\((\(?)")
_SHIFT = re.compile(r"([sf])\|(\d\d?):(\d\d)\|[sf]\|(\d\d?):(\d\d)")


def read_xer(data: bytes, options: ReadOptions) -> Schedule:
    # Tables that we never use hold junk bytes, which must have no say in the encoding.
    text = decode(_UNUSED_TABLE.sub(b"", data), options.encoding).rstrip("\x00\x1a \t\r\n")
    if not text.endswith(("\n%E", "\r%E")):
        raise Refusal("files.truncated")
    return schedule_from(_tables(text.replace("\r\n", "\n").replace("\r", "\n")), options)


def schedule_from(tables: Tables, options: ReadOptions) -> Schedule:
    rows = {row["clndr_id"]: row for row in tables["CALENDAR"]}
    used = {row["clndr_id"] for row in tables["TASK"] + tables["PROJECT"]} & rows.keys()
    check("calendars", len(used))
    calendars = {key: _calendar(rows[key], rows.get(rows[key]["base_clndr_id"], Row())) for key in used}
    return build_schedule(tables, calendars, options.project, "xer")


def _tables(text: str) -> Tables:
    check("lines", text.count("\n"))
    tables: Tables = defaultdict(list)
    table = ""
    columns: list[tuple[int, str]] = []
    for line in io.StringIO(_BROKEN_LINE.sub(" ", text)):
        cells = line.rstrip().split("\t", 500)
        if cells[0] == "%R" and columns:
            present = ((at, field) for at, field in columns if at < len(cells) and cells[at])
            tables[table].append(Row((field, cells[at].replace('""', '"')) for at, field in present))
        elif cells[0] == "%T":
            table, columns = "".join(cells[1:2]).strip(), []
        elif cells[0] == "%F":
            names = [cell.strip().lower() for cell in cells]
            columns = [
                (names.index(field), field) for field in _FIELDS.get(table, "").split() if field in names
            ]
    return tables


def _calendar(row: Row, base: Row) -> Calendar:
    week, exceptions = _calendar_data(row["clndr_data"])
    base_week, base_exceptions = _calendar_data(base["clndr_data"])
    week = week or base_week
    hours = day_length(number(row["day_hr_cnt"]), max(week.values(), default=None))
    return calendar(row["clndr_id"], tidy(row["clndr_name"]), week, hours, base_exceptions | exceptions)


def _calendar_data(data: str) -> tuple[dict[int, float], dict[date, bool]]:
    """The hours of each weekday that is worked, and whether each exception is worked."""
    check("exceptions", data.count("(0||") / 4)  # a day that is worked takes an entry for each shift too
    days, _, exceptions = re.sub(r"[\s\x7f]", "", data).partition("Exceptions")
    parts = _WEEKDAY.split(days)
    week = {}
    for weekday, shifts in zip(parts[1::2], parts[2::2], strict=True):
        if hours := sum(_shift_hours(*shift) for shift in _SHIFT.findall(shifts)):
            week[(int(weekday) - 2) % 7] = hours  # P6 counts from Sunday, 1
    epoch = date(1899, 12, 30)
    return week, {
        epoch + timedelta(int(serial)): bool(shift) for serial, shift in _EXCEPTION.findall(exceptions)
    }


def _shift_hours(first: str, *clock: str) -> float:
    one, two = int(clock[0]) + int(clock[1]) / 60, int(clock[2]) + int(clock[3]) / 60
    return (two - one if first == "s" else one - two) % 24 or 24.0
