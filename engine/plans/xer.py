"""P6's XER: tab-separated tables, each a %T line, a %F line of field names and %R rows, closed by %E."""

import io
import re
from collections import defaultdict
from datetime import date, time, timedelta

from engine.plans.fields import day_length, in_whole_days, number
from engine.plans.hours import Shifts, WorkingHours, hours_of, shift
from engine.plans.limits import check
from engine.plans.model import Calendar, ReadOptions, Schedule
from engine.plans.p6 import Row, Tables, build_schedule
from engine.plans.text import decode, tidy
from engine.refusal import Refusal

_FIELDS = {
    "PROJECT": """proj_id proj_short_name last_recalc_date clndr_id name_sep_char orig_proj_id export_flag
        plan_start_date plan_end_date""",
    "SCHEDOPTIONS": """proj_id sched_retained_logic sched_progress_override sched_lag_early_start_flag
        sched_open_critical_flag sched_use_expect_end_flag sched_calendar_on_relationship_lag
        sched_outer_depend_type""",
    "PROJWBS": "wbs_id proj_id parent_wbs_id proj_node_flag wbs_name wbs_short_name",
    "CALENDAR": "clndr_id clndr_name base_clndr_id day_hr_cnt clndr_data",
    "TASK": """task_id proj_id wbs_id clndr_id task_code task_name task_type status_code complete_pct_type
        phys_complete_pct act_work_qty remain_work_qty act_equip_qty remain_equip_qty target_drtn_hr_cnt
        remain_drtn_hr_cnt total_float_hr_cnt act_start_date act_end_date restart_date reend_date
        early_start_date early_end_date target_start_date target_end_date cstr_type cstr_date cstr_type2
        cstr_date2 expect_end_date resume_date external_early_start_date external_late_end_date""",
    "TASKPRED": "task_id pred_task_id pred_type lag_hr_cnt",
    "TASKRSRC": "task_id target_cost rsrc_id remain_qty remain_qty_per_hr relag_drtn_hr_cnt",
    "RSRC": "rsrc_id clndr_id",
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
_EXCEPTION = re.compile(r"\(d\|(\d{1,6})\)")
_EPOCH = date(1899, 12, 30)
_SHIFT = re.compile(r"([sf])\|(\d\d?):(\d\d)\|[sf]\|(\d\d?):(\d\d)")


def read_xer(data: bytes, options: ReadOptions) -> Schedule:
    return schedule_from(tables_of(data, options), options)


def tables_of(data: bytes, options: ReadOptions) -> Tables:
    # Tables that we never use hold junk bytes, which must have no say in the encoding.
    text = decode(_UNUSED_TABLE.sub(b"", data), options.encoding).rstrip("\x00\x1a \t\r\n")
    if not text.endswith(("\n%E", "\r%E")):
        raise Refusal("files.truncated")
    return _tables(text.replace("\r\n", "\n").replace("\r", "\n"))


def schedule_from(tables: Tables, options: ReadOptions) -> Schedule:
    return build_schedule(tables, calendars_of(tables)[0], options.project, "xer")


def calendars_of(tables: Tables) -> tuple[dict[str, Calendar], dict[str, WorkingHours]]:
    rows = {row["clndr_id"]: row for row in tables["CALENDAR"]}
    used = {row["clndr_id"] for row in tables["TASK"] + tables["PROJECT"]} & rows.keys()
    dependent = {row["task_id"] for row in tables["TASK"] if row["task_type"] == "TT_Rsrc"}
    crews = {row["rsrc_id"] for row in tables["TASKRSRC"] if row["task_id"] in dependent}
    used |= {row["clndr_id"] for row in tables["RSRC"] if row["rsrc_id"] in crews} & rows.keys()
    check("calendars", len(used))
    hours = {key: _hours(rows[key], rows.get(rows[key]["base_clndr_id"], Row())) for key in used}
    return {key: _calendar(rows[key], hours[key]) for key in used}, hours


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


def _calendar(row: Row, hours: WorkingHours) -> Calendar:
    longest = max(sum((end - start).total_seconds() for start, end in day) for day in hours.week.values())
    length = day_length(number(row["day_hr_cnt"]), longest / 3600)
    return in_whole_days(row["clndr_id"], tidy(row["clndr_name"]), hours, length)


def _hours(row: Row, base: Row) -> WorkingHours:
    week, exceptions = _calendar_data(row["clndr_data"])
    base_week, base_exceptions = _calendar_data(base["clndr_data"])
    return hours_of(week if any(week.values()) else base_week, base_exceptions | exceptions)


def _calendar_data(data: str) -> tuple[dict[int, Shifts], dict[date, Shifts]]:
    """The shifts of each weekday, and of each exception."""
    check("exceptions", data.count("(0||") / 4)  # a day that is worked takes an entry for each shift too
    days, _, exceptions = re.sub(r"[\s\x7f]", "", data).partition("Exceptions")
    week, dated = _WEEKDAY.split(days), _EXCEPTION.split(exceptions)
    return (
        # P6 counts from Sunday, 1.
        {(int(day) - 2) % 7: _shifts(text) for day, text in zip(week[1::2], week[2::2], strict=True)},
        {_EPOCH + timedelta(int(n)): _shifts(text) for n, text in zip(dated[1::2], dated[2::2], strict=True)},
    )


def _shifts(text: str) -> Shifts:
    found = []
    for first, *clock in _SHIFT.findall(text):
        one, two = (time(int(hour) % 24, int(minute) % 60) for hour, minute in (clock[:2], clock[2:]))
        found.append(shift(one, two) if first == "s" else shift(two, one))
    return sorted(found)
