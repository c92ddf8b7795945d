from datetime import date

from engine.plans.model import Activity, ReadOptions, Schedule
from engine.refusal import Refusal


def _day(text: str) -> date | None:
    return date.fromisoformat(text[:10]) if text else None


def read_xer(text: str, options: ReadOptions) -> Schedule:
    if not text.rstrip().endswith("%E"):
        raise Refusal("files.truncated")
    tables: dict[str, list[dict[str, str]]] = {}
    for line in text.split("\n"):
        mark, *cells = line.rstrip("\r").split("\t")
        if mark == "%T":
            rows = tables.setdefault(cells[0], [])
        elif mark == "%F":
            fields = cells
        elif mark == "%R":
            rows.append(dict(zip(fields, cells, strict=False)))
    nodes = {row["wbs_id"]: row for row in tables.get("PROJWBS", [])}

    def path(key: str) -> tuple[str, ...]:
        node = nodes.get(key)
        if not node or node["proj_node_flag"] == "Y":
            return ()
        return (*path(node["parent_wbs_id"]), node["wbs_name"].strip())

    found = []
    for project in tables["PROJECT"]:
        activities = tuple(
            Activity(
                row["task_code"],
                row["task_code"],
                row["task_name"].replace('""', '"').strip(),
                path(row["wbs_id"]),
                start=_day(row["act_start_date"] or row["early_start_date"] or row["target_start_date"]),
                finish=_day(row["act_end_date"] or row["early_end_date"] or row["target_end_date"]),
            )
            for row in tables["TASK"]
            if row["proj_id"] == project["proj_id"]
        )
        name = project["proj_short_name"]
        if options.project in (None, name):
            found.append(Schedule(name, activities, _day(project.get("last_recalc_date", ""))))
    return max(found, key=lambda each: (len(each.activities), each.data_date or date.min))
