"""A master schedule from a sheet: an export of P6 or MS Project, or a planner's own table."""

import re
from collections import Counter
from datetime import date
from itertools import pairwise

from engine.plans.limits import check
from engine.plans.model import Activity, Kind, PercentType, Relation, RelationKind, Schedule, Status
from engine.plans.sheets.hierarchy import IDS, Paths, activity_paths
from engine.plans.sheets.table import Table
from engine.plans.text import plain
from engine.refusal import Refusal

# Working days in a unit, by how its name begins in the four languages.
_UNITS = {"min": 1 / 480, "h": 1 / 8, "or": 1 / 8, "w": 5.0, "s": 5.0, "mo": 20.0, "me": 20.0}
_PERCENT_TYPES: dict[str, PercentType] = {"duration": "duration", "physical": "physical", "units": "units"}
_RELATIONS: dict[str, RelationKind] = {
    **dict.fromkeys(("FS", "FI", "FC", "TI"), "FS"),
    **dict.fromkeys(("SS", "II", "CC"), "SS"),
    **dict.fromkeys(("FF", "TT"), "FF"),
    **dict.fromkeys(("SF", "IF", "CF", "IT"), "SF"),
}
_LINK = re.compile(rf"(.+?):? ?({'|'.join(_RELATIONS)}) ?(?:([-+]?) ?(\d+(?:\.\d+)?) ?([a-zà-ú]*)\W?)?")


def schedule_in(table: Table) -> Schedule:
    paths = activity_paths(table)
    if not paths:
        raise Refusal("files.no_activities")
    paths = _without_repeats(table, paths)
    check("activities", len(paths))
    ids, keys = _ids(table, paths), _keys(table, paths)
    by_id = {ids[row]: keys[row] for row in paths}
    return Schedule("", tuple(_activity(table, row, paths[row], ids[row], by_id) for row in paths))


def _without_repeats(table: Table, paths: Paths) -> Paths:
    """An export by resource lists an activity once for each; an id on two different activities is a fault."""
    first: dict[str, int] = {}
    kept = {}
    for row, path in paths.items():
        identifier = table.text(row, *IDS)
        earlier = first.setdefault(identifier, row) if identifier else row
        if earlier == row:
            kept[row] = path
        elif (
            any(
                table.sheet.text(row, at) != table.sheet.text(earlier, at)
                for at in (table.name, table.column("start"))
            )
            or path != paths[earlier]
        ):
            raise Refusal("files.repeated_id_rows", id=identifier, first=earlier + 1, second=row + 1)
    return kept


def _ids(table: Table, paths: Paths) -> dict[int, str]:
    if table.column(*IDS) is not None:
        ids = {row: table.text(row, *IDS) or f"R{row + 1}" for row in paths}
        if len(set(ids.values())) < len(ids):
            raise Refusal("files.repeated_id", id=Counter(ids.values()).most_common(1)[0][0])
        return ids
    for at in table.columns("unique_id", "counter"):
        ids = {row: table.sheet.text(row, at) for row in paths}
        if len(set(ids.values()) - {""}) == len(ids):
            return ids
    return {row: str(row + 1) for row in paths}


def _keys(table: Table, paths: Paths) -> dict[int, str]:
    """An id lasts unless it only counts rows, as MS Project's does: inserting a task renumbers the rest."""
    unique = {row: table.text(row, "unique_id") for row in paths}
    if table.column("activity_id") is None and len(set(unique.values()) - {""}) == len(paths):
        return unique
    written = [text for row in table.rows if (text := table.text(row, *IDS))]
    numbers = [int(text) for text in written if text.isdecimal() and len(text) < 10]
    steps = [two - one for one, two in pairwise(numbers)]
    counts = (
        table.column("activity_id") is None
        and len(numbers) == len(written)
        and 2 * steps.count(1) > len(steps)
    )
    seen: Counter[str] = Counter()
    keys = {}
    for row, path in paths.items():
        place = " > ".join((*path, table.sheet.text(row, table.name)))
        seen[place] += 1
        keys[row] = ("" if counts else table.text(row, *IDS)) or f"{place} #{seen[place]}"
    return keys


def _activity(
    table: Table, row: int, wbs: tuple[str, ...], identifier: str, keys: dict[str, str]
) -> Activity:
    percent, stated = table.percent(row), table.status(row)
    began, ended = _actual(table, row, "start"), _actual(table, row, "finish")
    status: Status | None = stated
    if not status and (percent is not None or began or ended):
        status = (
            "complete" if ended or percent == 100 else "in_progress" if began or percent else "not_started"
        )
    start = began or table.day(row, "start") or table.day(row, "planned_start") or table.day(row, "date")
    finish = ended or table.day(row, "finish") or table.day(row, "planned_finish")
    duration = _days(table, row, "duration")
    kind = _kind(table, row, duration)
    if kind == "milestone":
        start, finish = start or finish, finish or start
    parts = [found[0] for at in table.columns("cost_part") if (found := table.amount(row, at))]
    code = table.text(row, "wbs")
    labels = sorted(table.columns("area", "trade", "crew"))
    return Activity(
        key=keys[identifier],
        id=identifier,
        name=table.sheet.text(row, table.name),
        wbs=wbs,
        kind=kind,
        status=status,
        start=start,
        finish=finish,
        percent=100.0 if percent is None and status == "complete" else percent,
        percent_type=_PERCENT_TYPES.get(table.text(row, "percent_type").lower()),
        # P6 exports Start and Finish as the actual dates once the status says that they happened.
        actual_start=began or (table.day(row, "start") if stated in ("in_progress", "complete") else None),
        actual_finish=ended or (table.day(row, "finish") if stated == "complete" else None),
        planned_start=table.day(row, "planned_start"),
        planned_finish=table.day(row, "planned_finish"),
        duration_days=duration,
        remaining_days=_days(table, row, "remaining"),
        float_days=_days(table, row, "float"),
        predecessors=_predecessors(str(table.sheet.cell(row, table.column("predecessors"))), keys),
        cost=table.number(row, "cost") or sum(parts) or None,
        codes=tuple((table.heading(at), text) for at in labels if (text := table.label(row, at))),
        wbs_code=code if re.search(r"\.\S", code) and " > " not in code else "",
    )


def _actual(table: Table, row: int, end: str) -> date | None:
    """From its own column, or marked with P6's A."""
    marked = table.text(row, end).upper().endswith(" A")
    return table.day(row, f"actual_{end}") or (table.day(row, end) if marked else None)


def _kind(table: Table, row: int, duration: float | None) -> Kind:
    written = table.text(row, "kind").lower()
    if "effort" in written or written in ("tt_loe", "wbs summary"):
        return "level_of_effort"
    if "mile" in written or table.yes(row, "milestone") or (duration == 0 and "dependent" not in written):
        return "milestone"
    return "task"


def _unit(name: str) -> float:
    return next(
        (days for start, days in _UNITS.items() if name.startswith(start) and not name.startswith("work")),
        1.0,
    )


def _days(table: Table, row: int, role: str) -> float | None:
    column = table.column(role)
    if not (found := table.amount(row, column)):
        return None
    heading = table.heading(column).lower()
    in_heading = re.search(r"\((\w+)\)$", heading)
    return round(found[0] * _unit(plain(found[1]) or (in_heading[1] if in_heading else "")), 4)


def _predecessors(written: str, keys: dict[str, str]) -> tuple[Relation, ...]:
    """From P6's `A100: SS 2, A110`, or MS Project's `3SS+2 days;5`."""
    relations = []
    for link in re.split(r"[;,\n]", re.sub(r"([-+]\d+),(\d+ ?[a-z])", r"\1.\2", written)):
        link = link.strip()[:100]
        if (bare := link if link in keys else link.removesuffix(".0")) in keys:
            relations.append(Relation(keys[bare]))
        elif (parts := _LINK.fullmatch(link)) and parts[1] in keys:
            lag = float(f"{parts[3] or ''}{parts[4] or 0}") * _unit(parts[5] or "")
            relations.append(
                Relation(keys[parts[1]], _RELATIONS[parts[2]], 0.0 if "%" in link else round(lag, 4))
            )
    return tuple(relations)
