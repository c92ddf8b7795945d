"""A schedule from P6's tables. XER and P6 XML both arrive here, under XER's table and field names."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import date

from engine.plans.fields import day, in_days, number, time_of_day
from engine.plans.limits import check
from engine.plans.model import (
    Activity,
    Calendar,
    Format,
    Kind,
    PercentType,
    Relation,
    RelationKind,
    Schedule,
    Status,
)
from engine.plans.omissions import Omissions
from engine.plans.refusals import Ambiguity
from engine.plans.text import tidy
from engine.refusal import Refusal


class Row(dict[str, str]):
    """Most fields are optional, so one that is absent is blank."""

    def __missing__(self, field: str) -> str:
        return ""


Tables = defaultdict[str, list[Row]]

_KINDS: dict[str, Kind] = {
    "TT_Mile": "milestone",
    "TT_FinMile": "milestone",
    "TT_LOE": "level_of_effort",
    "TT_WBS": "level_of_effort",
}
_STATUSES: dict[str, Status] = {
    "TK_NotStart": "not_started",
    "TK_Active": "in_progress",
    "TK_Complete": "complete",
}
_PERCENT_TYPES: dict[str, PercentType] = {"CP_Drtn": "duration", "CP_Phys": "physical", "CP_Units": "units"}
RELATIONS: dict[str, RelationKind] = {"PR_FS": "FS", "PR_SS": "SS", "PR_FF": "FF", "PR_SF": "SF"}


def build_schedule(
    tables: Tables, calendars: Mapping[str, Calendar], wanted: str | None, source: Format
) -> Schedule:
    project, others = choose_project(tables, wanted)
    tasks = [row for row in tables["TASK"] if row["proj_id"] == project["proj_id"]]
    check("activities", len(tasks))
    ids = _activity_ids(tasks)
    own_calendars = {row["task_id"]: calendars.get(row["clndr_id"] or project["clndr_id"]) for row in tasks}
    hours = {key: (each or Calendar("")).hours_per_day for key, each in own_calendars.items()}
    branches = _Branches(tables["PROJWBS"], project)
    omitted = Omissions()
    relations, costs, codes = _relations(tables, ids, hours, omitted), _costs(tables), _codes(tables)
    for row in tasks:
        if row["clndr_id"] and not own_calendars[row["task_id"]]:
            omitted.note("calendars", ids[row["task_id"]])

    def activity(row: Row) -> Activity:
        key = row["task_id"]
        kind = _KINDS.get(row["task_type"], "task")
        began, ended = day(row["act_start_date"]), day(row["act_end_date"])
        start = began or day(row["restart_date"] or row["early_start_date"] or row["target_start_date"])
        finish = ended or day(row["reend_date"] or row["early_end_date"] or row["target_end_date"])
        if kind == "milestone":
            start = finish = (
                began or ended or (start or finish if row["task_type"] == "TT_Mile" else finish or start)
            )
        status = _STATUSES.get(
            row["status_code"], "complete" if ended else "in_progress" if began else "not_started"
        )
        percent_type = _PERCENT_TYPES.get(row["complete_pct_type"])
        wbs, wbs_code = branches.find(row["wbs_id"])
        calendar = own_calendars[key]
        percent = 100.0 if status == "complete" else _percent(row, percent_type, status)
        hours_left = number(row["remain_drtn_hr_cnt"])
        return Activity(
            key=ids[key],
            id=ids[key],
            name=tidy(row["task_name"]),
            wbs=wbs,
            kind=kind,
            status=status,
            start=start,
            finish=finish,
            percent=round(percent, 2),
            percent_type=percent_type,
            actual_start=began,
            actual_finish=ended,
            planned_start=day(row["target_start_date"]),
            planned_finish=day(row["target_end_date"]),
            duration_days=in_days(number(row["target_drtn_hr_cnt"]), hours[key]),
            remaining_days=in_days(hours_left, hours[key]),
            float_days=in_days(number(row["total_float_hr_cnt"]), hours[key]),
            calendar=calendar.key if calendar else None,
            predecessors=tuple(relations.get(key, ())),
            cost=costs.get(key),
            codes=tuple(codes.get(key, ())),
            wbs_code=wbs_code,
            actual_start_time=time_of_day(row["act_start_date"]),
            actual_finish_time=time_of_day(row["act_end_date"]),
            unrounded_percent=percent,
            unrounded_remaining_days=None if hours_left is None else hours_left / hours[key],
        )

    short_name = tidy(project["proj_short_name"])
    return Schedule(
        name=tidy(project["proj_name"]) or branches.root_name or short_name,
        activities=tuple(map(activity, tasks)),
        data_date=_data_date(project),
        other_projects=others,
        project=short_name,
        format=source,
        calendars=tuple({each.key: each for each in own_calendars.values() if each}.values()),
        data_time=time_of_day(project["last_recalc_date"]),
        warnings=omitted.counted(),
    )


def _data_date(project: Row) -> date | None:
    return day(project["last_recalc_date"])


def choose_project(tables: Tables, wanted: str | None) -> tuple[Row, tuple[str, ...]]:
    """The largest live project, the latest among equals; and the names of the others."""
    sizes = Counter(row["proj_id"] for row in tables["TASK"])
    known = {row["proj_id"]: row for row in tables["PROJECT"]}

    def rank(project: Row) -> tuple[bool, int, date]:
        live = project["orig_proj_id"] not in known and project["export_flag"] != "N"
        return live, sizes[project["proj_id"]], _data_date(project) or date.min

    projects: dict[str, Row] = {}
    namesakes: Counter[str] = Counter()
    for project in sorted((known.get(key, Row(proj_id=key)) for key in sizes), key=rank, reverse=True):
        name = tidy(project["proj_short_name"]) or project["proj_id"]
        namesakes[name] += 1
        projects[name if namesakes[name] == 1 else f"{name} ({namesakes[name]})"] = project
    if not projects:
        raise Refusal("files.no_activities")
    chosen = next((name for name in projects if wanted is None or name.casefold() == wanted.casefold()), None)
    if chosen is None:
        raise Ambiguity("project", list(projects))
    return projects[chosen], tuple(name for name in projects if name != chosen)


def _activity_ids(tasks: list[Row]) -> dict[str, str]:
    ids = {row["task_id"]: tidy(row["task_code"]) for row in tasks}
    if len(ids) < len(tasks) or not all(ids.values()):
        raise Refusal("files.damaged")
    commonest, count = Counter(ids.values()).most_common(1)[0]
    if count > 1:
        raise Refusal("files.repeated_id", id=commonest)
    return ids


class _Branches:
    """The names and the code of each WBS node, below the project's own."""

    def __init__(self, nodes: list[Row], project: Row) -> None:
        roots = [
            row for row in nodes if row["proj_node_flag"] == "Y" and row["proj_id"] == project["proj_id"]
        ]
        self.root_name = tidy(roots[0]["wbs_name"]) if roots else ""
        self._nodes = {row["wbs_id"]: row for row in nodes if row["wbs_id"] and row["proj_node_flag"] != "Y"}
        self._project = project
        self._found: dict[str, tuple[tuple[str, ...], str]] = {}

    def find(self, key: str) -> tuple[tuple[str, ...], str]:
        if key not in self._found:
            chain: list[Row] = []
            while node := self._nodes.get(chain[0]["parent_wbs_id"] if chain else key):
                chain.insert(0, node)
                check("wbs_depth", len(chain))
            names = tuple(tidy(node["wbs_name"] or node["wbs_short_name"]) for node in chain)
            parts = [self._project["proj_short_name"], *(node["wbs_short_name"] for node in chain)]
            self._found[key] = names, tidy((self._project["name_sep_char"][:1] or ".").join(parts))
        return self._found[key]


def _percent(row: Row, percent_type: PercentType | None, status: Status) -> float:
    def total(*fields: str) -> float:
        return sum(number(row[field]) or 0 for field in fields)

    if row["complete_fraction"]:  # P6 XML states what XER leaves to be worked out
        done, whole = total("complete_fraction"), 1.0
    elif percent_type == "duration":
        whole = total("target_drtn_hr_cnt")
        done = (
            whole - total("remain_drtn_hr_cnt")
            if status == "in_progress" and row["remain_drtn_hr_cnt"]
            else 0
        )
    elif percent_type == "units":
        done = total("act_work_qty", "act_equip_qty")
        whole = done + total("remain_work_qty", "remain_equip_qty")
    else:
        done, whole = total("phys_complete_pct"), 100.0
    return min(max(100 * done / whole, 0.0), 100.0) if whole > 0 else 0.0


def _relations(
    tables: Tables, ids: dict[str, str], hours: dict[str, float], omitted: Omissions
) -> dict[str, list[Relation]]:
    relations = defaultdict(list)
    for row in tables["TASKPRED"]:
        before, after = row["pred_task_id"], row["task_id"]
        if (before in ids) != (after in ids):
            omitted.note("outside_links", ids.get(before) or ids[after])
        elif before in ids:
            lag = in_days(number(row["lag_hr_cnt"]), hours[before]) or 0.0
            kind = RELATIONS.get(row["pred_type"][:5], "FS")
            relations[after].append(Relation(ids[before], kind, lag))
    return relations


def _costs(tables: Tables) -> dict[str, float]:
    costs: dict[str, float] = {}
    for row in tables["TASKRSRC"] + tables["PROJCOST"]:
        if cost := number(row["target_cost"]):
            costs[row["task_id"]] = round(costs.get(row["task_id"], 0.0) + cost, 4)
    return costs


def _codes(tables: Tables) -> dict[str, list[tuple[str, str]]]:
    types = {row["actv_code_type_id"]: tidy(row["actv_code_type"]) for row in tables["ACTVTYPE"]}
    values = {
        row["actv_code_id"]: (
            types[row["actv_code_type_id"]],
            tidy(row["actv_code_name"] or row["short_name"]),
        )
        for row in tables["ACTVCODE"]
        if row["actv_code_type_id"] in types
    }
    codes = defaultdict(list)
    for row in tables["TASKACTV"]:
        if row["actv_code_id"] in values:
            codes[row["task_id"]].append(values[row["actv_code_id"]])
    return codes
