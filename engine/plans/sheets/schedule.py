"""A master schedule from a sheet: an export of P6 or MS Project, or a planner's own table."""

import re
from collections import Counter
from datetime import date
from itertools import pairwise
from statistics import median

from engine.plans.limits import check
from engine.plans.model import Activity, Kind, PercentType, Relation, Schedule, Status
from engine.plans.sheets.audit import audit
from engine.plans.sheets.durations import days_of
from engine.plans.sheets.hierarchy import IDS, Paths, activity_paths
from engine.plans.sheets.logic import links_of
from engine.plans.sheets.table import Table
from engine.plans.summary_links import handed_down
from engine.refusal import Refusal

_PERCENT_TYPES: dict[str, PercentType] = {"duration": "duration", "physical": "physical", "units": "units"}


def schedule_in(table: Table) -> Schedule:
    every = activity_paths(table)
    inactive = {
        row for row in every if table.label(row, table.column("active")) and not table.yes(row, "active")
    }
    paths = _without_repeats(table, {row: path for row, path in every.items() if row not in inactive})
    if not paths:
        raise Refusal("files.no_activities")
    check("activities", len(paths))
    _note_left_out(table, every, inactive)
    ids, keys = _ids(table, paths), _keys(table, paths)
    summaries = {row: f"\0{row}" for row in table.summaries}  # no activity has such a key
    links = links_of(table, keys | summaries)
    activities = handed_down(
        [_activity(table, row, paths[row], ids[row], keys[row], links[row]) for row in paths],
        {
            key: [keys[each] for each in table.summaries[row] if each in keys]
            for row, key in summaries.items()
        },
        {key: links[row] for row, key in summaries.items()},
    )
    audit(table, paths, durations=True)
    return Schedule("", tuple(activities), warnings=table.omitted.counted())


def _note_left_out(table: Table, paths: Paths, inactive: set[int]) -> None:
    for row in table.rows:
        if row in inactive:
            table.omit("inactive", row, table.name)
        elif not (row in paths or row in table.summaries or table.sheet.text(row, table.name)):
            table.omit("nameless", row, table.sheet.filled(row)[0])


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
        else:
            table.omit("repeats", row, table.name)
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


def _count_rows(numbers: list[int]) -> bool:
    """An export that was filtered leaves small gaps, where ids that last go up in fives or tens."""
    steps = [two - one for one, two in pairwise(numbers)]
    is_filtered = bool(steps) and min(steps) > 0 and max(median(steps), numbers[0]) < 5
    return is_filtered or 2 * steps.count(1) > len(steps)


def _keys(table: Table, paths: Paths) -> dict[int, str]:
    """An id lasts unless it only counts rows, as MS Project's does: inserting a task renumbers the rest."""
    unique = {row: table.text(row, "unique_id") for row in paths}
    if table.column("activity_id") is None and len(set(unique.values()) - {""}) == len(paths):
        return unique
    written = [text for row in table.rows if (text := table.text(row, *IDS))]
    numbers = [int(text) for text in written if text.isdecimal() and len(text) < 10]
    counts = table.column("activity_id") is None and len(numbers) == len(written) and _count_rows(numbers)
    seen: Counter[str] = Counter()
    keys = {}
    for row, path in paths.items():
        place = " > ".join((*path, table.sheet.text(row, table.name)))
        seen[place] += 1
        keys[row] = ("" if counts else table.text(row, *IDS)) or f"{place} #{seen[place]}"
    return keys


def _activity(
    table: Table, row: int, wbs: tuple[str, ...], identifier: str, key: str, links: list[Relation]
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
    duration = days_of(table, row, "duration")
    kind = _kind(table, row, duration)
    if kind == "milestone":
        start, finish = start or finish, finish or start
    parts = [found[0] for at in table.columns("cost_part") if (found := table.amount(row, at))]
    code = table.text(row, "wbs")
    labels = sorted(table.columns("area", "trade", "crew"))
    return Activity(
        key=key,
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
        remaining_days=days_of(table, row, "remaining"),
        float_days=days_of(table, row, "float"),
        predecessors=tuple(links),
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
