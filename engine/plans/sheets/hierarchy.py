"""Which rows of a schedule are activities, and the WBS path of each, however the sheet shows levels."""

import re
from collections import Counter
from itertools import pairwise

from engine.plans.limits import check
from engine.plans.outline import leaves, leaves_under
from engine.plans.sheets.table import Table, distinct
from engine.plans.sheets.totals import total_rows
from engine.plans.text import plain

Paths = dict[int, tuple[str, ...]]

_OUTLINE_NUMBER = re.compile(r"\w{1,4}(\.\d{1,5})*\.?")
_SEPARATOR = re.compile(r" [>›»] ")
_DEEPEST = 1e9
IDS = ("activity_id", "id")


def activity_paths(table: Table) -> Paths:
    totals = total_rows(table)
    named = [row for row in table.rows if table.sheet.text(row, table.name) and row not in totals]
    if named and named[0] == table.rows[0]:  # Otherwise the unnamed rows are WBS bands.
        named = sorted({*named, *(row for row in table.rows if _is_nameless_activity(table, row))})
    ways = (
        _by_written_path,
        _by_level,
        _by_outline_number,
        _by_grouping,
        _by_bands,
        _by_indent,
        _by_wbs_column,
    )
    paths = next((found for way in ways if (found := way(table, named))), None) or dict.fromkeys(named, ())
    if not any(paths.values()):
        areas = sorted(table.columns("area"))
        paths = {row: distinct(table.place(row, at) for at in areas) for row in paths}
    check("wbs_depth", max(map(len, paths.values()), default=0))
    return {row: path for row, path in paths.items() if not table.yes(row, "summary")}


def _is_nameless_activity(table: Table, row: int) -> bool:
    if table.sheet.text(row, table.name) or not re.fullmatch(r"[^\s\d]*\d\S*", table.text(row, *IDS)):
        return False
    return bool(table.day(row, "start") or table.day(row, "finish"))


def _nest(table: Table, depths: dict[int, float], names: dict[int, str] | None = None) -> Paths:
    rows = list(depths)
    outline = [(depths[row], (names or {}).get(row) or table.sheet.text(row, table.name)) for row in rows]
    if outline and outline[0][0] == 0 and all(depth > 0 for depth, _ in outline[1:]):
        outline[0] = (0, "")  # the project's own row
    paths = {rows[at]: path for at, path in leaves(outline)}
    under = leaves_under([depth for depth, _ in outline])
    table.summaries = {rows[at]: [rows[leaf] for leaf in below] for at, below in under.items()}
    return paths


def _by_written_path(table: Table, rows: list[int]) -> Paths:
    if len(levels := table.columns("wbs_level")) > 1:
        return {row: tuple(filter(None, (table.label(row, at) for at in levels))) for row in rows}
    for at in table.columns("wbs", "wbs_name"):
        if any(_SEPARATOR.search(table.sheet.text(row, at)) for row in rows):
            return {row: tuple(filter(None, _SEPARATOR.split(table.label(row, at)))) for row in rows}
    return {}


def _by_level(table: Table, rows: list[int]) -> Paths:
    floors = [at for at in table.columns("area") if plain(table.heading(at)) in ("level", "livello", "nivel")]
    for at in table.columns("outline_level") + floors:
        written = {row: table.sheet.text(row, at) for row in rows}
        levels = {
            row: float(text.replace(",", "."))
            for row, text in written.items()
            if re.fullmatch(r"\d\d?([.,]0+)?", text)
        }
        if len(set(levels.values())) > 1 and (
            at not in floors or (len(levels) == len(rows) and _is_outline(table, levels))
        ):
            return _nest(table, {row: levels.get(row, _DEEPEST) for row in rows})
    return {}


def _spans(table: Table, outer: int, inner: int) -> bool | None:
    """None where there are no dates to tell by."""
    ends = ((outer, "start"), (inner, "start"), (inner, "finish"), (outer, "finish"))
    known = [day for row, end in ends if (day := table.day(row, end))]
    return known == sorted(known) if len(known) > 1 else None


def _is_outline(table: Table, levels: dict[int, float]) -> bool:
    """A "Level" is a floor, unless each row before a deeper one spans it, as a summary does."""
    for one, two in pairwise(levels):
        if levels[two] > levels[one] and (levels[two] > levels[one] + 1 or not _spans(table, one, two)):
            return False
    first, second = list(levels.values())[:2]
    return second > first


def _by_grouping(table: Table, rows: list[int]) -> Paths:
    """A summary stands above or below its group. Rows that were only folded away have none to span them."""
    depths = {row: 1.0 + table.sheet.groups.get(row, 0) for row in rows}
    for ordered in (depths, dict(reversed(depths.items()))):
        steps = [(one, two) for one, two in pairwise(ordered) if ordered[two] > ordered[one]]
        is_headed = steps and next(iter(ordered.values())) == min(depths.values())
        if is_headed and sum(_spans(table, *step) is not False for step in steps) > 0.8 * len(steps):
            return dict(sorted(_nest(table, ordered).items()))
    return {}


def _by_outline_number(table: Table, rows: list[int]) -> Paths:
    """1, 1.1, 1.1.1: each row has a number of its own, and a summary's is the start of its children's."""
    for at in table.columns("wbs", *IDS, "counter"):
        codes = {
            row: text.rstrip(".")
            for row in rows
            if _OUTLINE_NUMBER.fullmatch(text := table.sheet.text(row, at)[:99])
        }
        codes = {row: re.sub(r"(?<=\d)\.0$", "", code) for row, code in codes.items()}
        known = set(codes.values())
        parents = [code.rpartition(".")[0] for code in codes.values() if "." in code]
        if len(known) >= 0.9 * len(rows) and sum(parent in known for parent in parents) > 0.8 * len(parents):
            if at in table.columns("wbs") and all(table.text(row, "activity_id") for row in rows):
                continue  # P6 gives no id to a summary, so these are the codes of the activities' nodes
            depths = {
                row: _DEEPEST if row not in codes else codes[row].count(".") + (codes[row] != "0")
                for row in rows
            }
            return _nest(table, depths)
    return {}


def _indent(table: Table, row: int, column: int | None) -> int:
    cell = table.sheet.cell(row, column)
    spaces = len(cell) - len(cell.lstrip()) if isinstance(cell, str) else 0
    return spaces + 2 * table.sheet.look(row, column).indent


def _by_bands(table: Table, rows: list[int]) -> Paths:
    """A P6 layout: a WBS band has its name where activities have their id, or a name and no id."""
    ids, sheet = table.column(*IDS), table.sheet
    if ids is None:
        return _by_bare_rows(table, rows)
    activities = {row for row in rows if sheet.text(row, ids)}
    bands, last = {}, max(activities, default=0)
    for row in table.rows:
        if row not in activities:
            at = next(
                (at for at in (table.name, ids, *table.columns("wbs_name", "wbs")) if sheet.text(row, at)),
                None,
            )
            if at is not None and any(map(str.isalpha, sheet.text(row, at))) and row < last:
                bands[row] = at
    if not bands or min(bands) > min(activities):
        return {}
    indents = {row: _indent(table, row, at) for row, at in bands.items()}
    depths = {row: float(indents.get(row, _DEEPEST)) for row in sorted({*activities, *bands})}
    if len(set(indents.values())) == 1:
        depths = _stacked(depths, set(bands))
    paths = _nest(table, depths, {row: sheet.text(row, at) for row, at in bands.items()})
    return {row: path for row, path in paths.items() if row in activities}


def _stacked(depths: dict[int, float], bands: set[int]) -> dict[int, float]:
    """Without indents, bands in a run nest, and a later run replaces as many levels as it has."""
    stacked, run, deepest = dict(depths), [], 0
    for row in depths:
        if row in bands:
            run.append(row)
        elif run:
            deepest = max(deepest, len(run))
            stacked |= {band: deepest - back for back, band in enumerate(reversed(run))}
            run = []
    return stacked


def _by_bare_rows(table: Table, rows: list[int]) -> Paths:
    """Without ids, a row that has only a name heads the dated rows below it."""
    bands = {row for row in rows if len(table.sheet.filled(row)) == 1}
    if not rows or rows[0] not in bands or len(bands) > len(rows) / 2 or _by_indent(table, rows):
        return {}
    return _nest(table, _stacked(dict.fromkeys(rows, _DEEPEST), bands))


def _by_indent(table: Table, rows: list[int]) -> Paths:
    depths = {row: 1.0 + _indent(table, row, table.name) for row in rows}
    shallowest = min(depths.values(), default=0)
    deliberate = sum(depth >= shallowest + 2 for depth in depths.values()) >= 0.4 * len(rows)
    return _nest(table, depths) if deliberate and rows and depths[rows[0]] == shallowest else {}


def _by_wbs_column(table: Table, rows: list[int]) -> Paths:
    """A name for each activity's node, or a code such as TOWER.2.1 and perhaps the name of its last part."""
    at = table.column("wbs", "wbs_name", "wbs_level")
    codes = {row: table.label(row, at) for row in rows}
    written = set(codes.values()) - {""}
    roots = Counter(code.partition(".")[0] for code in written if re.search(r"\.\S", code))
    numbered = all(_OUTLINE_NUMBER.fullmatch(code[:99]) for code in written)
    # The first part is the project's id; rows pasted from another update have another.
    rooted = max(roots.values(), default=0) > (0.99 if numbered else 0.6) * len(written - roots.keys())
    names = {codes[row]: table.label(row, table.column("wbs_name")) for row in rows}
    if not (numbered or rooted):
        return {row: distinct([names[code] or code]) for row, code in codes.items()}
    paths = {}
    for code in written:
        parts = code.split(".")
        check("wbs_depth", len(parts))
        paths[code] = tuple(
            names.get(".".join(parts[: end + 1])) or parts[end] for end in range(rooted, len(parts))
        )
    if table.column("wbs_name") is None:
        # Where each row has a number of its own, the last part numbers the activity and is no heading.
        end = -1 if numbered and len(written) == len(rows) else None
        return {row: paths.get(code, ())[:end] for row, code in codes.items()}
    # The sheet names only the levels that hold activities. Its areas stand in for the others.
    found, areas = {}, sorted(table.columns("area"))
    for row, code in codes.items():
        named = [part for part in paths.get(code, ()) if not part.isdigit()]
        found[row] = distinct([*named[:-1], *(table.place(row, at) for at in areas), *named[-1:]])
    return found
