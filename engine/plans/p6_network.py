"""The network in P6's tables."""

from collections import defaultdict
from collections.abc import Container, Mapping
from datetime import datetime
from typing import Literal

from engine.plans.fields import day_length, moment, number
from engine.plans.hours import ROUND_THE_CLOCK, STANDARD, WorkingHours
from engine.plans.model import Calendar
from engine.plans.network import ROUND_THE_CLOCK_KEY, Constraint, End, Link, Network, Node, NodeKind, Rules
from engine.plans.p6 import RELATIONS, Row, Tables, choose_project
from engine.plans.text import tidy
from engine.refusal import Refusal

_KINDS: dict[str, NodeKind] = {
    "TT_Mile": "start_milestone",
    "TT_FinMile": "finish_milestone",
    "TT_LOE": "span",
    "TT_WBS": "span",
}
_CONSTRAINTS: dict[str, tuple[End, Literal["on", "not_before", "not_after", "mandatory"]]] = {
    "CS_MSO": ("start", "on"),
    "CS_MSOA": ("start", "not_before"),
    "CS_MSOB": ("start", "not_after"),
    "CS_MANDSTART": ("start", "mandatory"),
    "CS_MEO": ("finish", "on"),
    "CS_MEOA": ("finish", "not_before"),
    "CS_MEOB": ("finish", "not_after"),
    "CS_MANDFIN": ("finish", "mandatory"),
}


def network_from(
    tables: Tables, calendars: Mapping[str, Calendar], hours: Mapping[str, WorkingHours], wanted: str | None
) -> Network:
    project = choose_project(tables, wanted)[0]
    options = next((row for row in tables["SCHEDOPTIONS"] if row["proj_id"] == project["proj_id"]), Row())
    tasks = [row for row in tables["TASK"] if row["proj_id"] == project["proj_id"]]
    planned, data_date = moment(project["plan_start_date"]), moment(project["last_recalc_date"])
    starts = (moment(row["act_start_date"] or row["target_start_date"]) for row in tasks)
    if not (start := planned or data_date or min(filter(None, starts), default=None)):
        raise Refusal("forecast.no_dates")
    default = project["clndr_id"] if project["clndr_id"] in hours else ""
    under = _under_each_heading(tables, tasks) if any(r["task_type"] == "TT_WBS" for r in tasks) else {}

    crews = _crews(tables, {row["task_id"] for row in tasks if row["task_type"] == "TT_Rsrc"}, hours)

    def node(row: Row) -> Node:
        calendar = row["clndr_id"] if row["clndr_id"] in hours else default
        began, ended = moment(row["act_start_date"]), moment(row["act_end_date"])
        kind = _KINDS.get(row["task_type"], "task")
        if row["status_code"] == "TK_Complete" or (kind.endswith("milestone") and (began or ended)):
            began, ended = began or ended or data_date, ended or began or data_date
        left = number(row["remain_drtn_hr_cnt"] or row["target_drtn_hr_cnt"]) or 0
        crew_calendar, left = crews.get(row["task_id"], ("", left))
        expects = options["sched_use_expect_end_flag"] != "N"
        return Node(
            key=tidy(row["task_code"]),
            calendar=calendar,
            kind=kind,
            minutes=0 if ended or kind != "task" else max(round(60 * left), 0),
            day=60 * day_length(calendars[calendar].hours_per_day if calendar else None),
            crew_calendar=crew_calendar,
            actual_start=began or ended,
            actual_finish=ended,
            not_before=moment(row["resume_date"]),
            expected_finish=moment(row["expect_end_date"]) if expects else None,
            constraints=_constraints(row, options),
            as_late_as_possible="CS_ALAP" in (row["cstr_type"], row["cstr_type2"]),
            covers=tuple(under.get(row["wbs_id"], ())) if row["task_type"] == "TT_WBS" else (),
            stated_start=moment(row["restart_date"] or row["early_start_date"]),
            stated_finish=moment(row["reend_date"] or row["early_end_date"]),
        )

    nodes, position = tuple(map(node, tasks)), {row["task_id"]: at for at, row in enumerate(tasks)}

    def link(row: Row) -> Link:
        before, after = position[row["pred_task_id"]], position[row["task_id"]]
        calendar = {
            "rcal_Successor": nodes[after].calendar,
            "rcal_24Hour": ROUND_THE_CLOCK_KEY,
            "rcal_ProjDefault": default,
        }.get(options["sched_calendar_on_relationship_lag"], nodes[before].calendar)
        lag = round(60 * (number(row["lag_hr_cnt"]) or 0))
        return Link(before, after, RELATIONS.get(row["pred_type"][:5], "FS"), lag, calendar)

    return Network(
        nodes,
        tuple(
            link(r) for r in tables["TASKPRED"] if r["task_id"] in position and r["pred_task_id"] in position
        ),
        {**hours, "": STANDARD, ROUND_THE_CLOCK_KEY: ROUND_THE_CLOCK},
        start,
        data_date or start,
        moment(project["plan_end_date"]),
        _rules(options),
        levelled=any(row["reend_date"] != row["early_end_date"] != "" != row["reend_date"] for row in tasks),
    )


def _crews(tables: Tables, dependent: set[str], hours: Container[str]) -> dict[str, tuple[str, float]]:
    """For each resource-dependent activity, the calendar and hours of the resource that takes longest."""
    calendars = {row["rsrc_id"]: row["clndr_id"] for row in tables["RSRC"] if row["clndr_id"] in hours}
    crews: dict[str, tuple[str, float]] = {}
    for row in tables["TASKRSRC"]:
        if (
            row["task_id"] in dependent
            and row["rsrc_id"] in calendars
            and (rate := number(row["remain_qty_per_hr"]))
        ):
            left = (number(row["remain_qty"]) or 0) / rate + (number(row["relag_drtn_hr_cnt"]) or 0)
            if left > crews.get(row["task_id"], ("", 0))[1]:
                crews[row["task_id"]] = calendars[row["rsrc_id"]], left
    return crews


def _rules(options: Row) -> Rules:
    is_retained, overrides = options["sched_retained_logic"] != "N", options["sched_progress_override"] == "Y"
    return Rules(
        out_of_sequence="override" if overrides else "retained" if is_retained else "actual_dates",
        lag_from_actual_start=options["sched_lag_early_start_flag"] == "N",
        open_ends_critical=options["sched_open_critical_flag"] == "Y",
    )


def _constraints(row: Row, options: Row) -> tuple[Constraint, ...]:
    """P6 keeps what a link to another project asked for as an external date."""
    dated: list[tuple[str, datetime | None]] = [
        (row[f"cstr_type{n}"], moment(row[f"cstr_date{n}"])) for n in ("", "2")
    ]
    if options["sched_outer_depend_type"] != "SD_None":
        dated += [
            ("CS_MSOA", moment(row["external_early_start_date"])),
            ("CS_MEOB", moment(row["external_late_end_date"])),
        ]
    return tuple(
        Constraint(*_CONSTRAINTS[kind], when) for kind, when in dated if when and kind in _CONSTRAINTS
    )


def _under_each_heading(tables: Tables, tasks: list[Row]) -> dict[str, list[int]]:
    parents = {
        row["wbs_id"]: row["parent_wbs_id"] for row in tables["PROJWBS"] if row["proj_node_flag"] != "Y"
    }
    under = defaultdict(list)
    for at, row in enumerate(tasks):
        heading = row["wbs_id"] if _KINDS.get(row["task_type"]) != "span" else ""
        while heading:  # The schedule's reader has refused a WBS that loops.
            under[heading].append(at)
            heading = parents.get(heading, "")
    return under
