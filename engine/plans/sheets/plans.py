"""The plan in a file's sheets: which sheet, which column of tasks, and whether schedule or look-ahead."""

import re
from dataclasses import replace

from engine.plans.limits import check
from engine.plans.model import Lookahead, PlannedTask, ReadOptions, Schedule
from engine.plans.omissions import Omissions
from engine.plans.refusals import Ambiguity, NotAPlan
from engine.plans.sheets.cells import Sheet, column_letter
from engine.plans.sheets.dates import spelling
from engine.plans.sheets.header import STRUCTURE, TIMING, Header, find_header, heads_a_plan
from engine.plans.sheets.headings import NAMING
from engine.plans.sheets.lookahead import tasks_in
from engine.plans.sheets.schedule import schedule_in
from engine.plans.sheets.table import DATES, Table
from engine.plans.text import plain
from engine.refusal import Refusal

_SHORT_TERM = re.compile(r"look ?ahead|\b\d* ?(weeks?|weekly|wk|wla|wwp)\b|settiman|semana|last planner|takt")
_LONG_TERM = re.compile(r"\b(master|baseline|cpm|cronoprogramma|cronograma|maestro|mestre)\b")
_SAMPLE, _MOST_WEEKS = 500, 12


def plan_in(sheets: list[Sheet], title: str, options: ReadOptions) -> Schedule | Lookahead:
    omitted = Omissions()
    found = _choose_sheets(sheets, options, omitted)
    tables = [Table(s, header, _task_column(s, header, options), options, omitted) for s, header in found]
    check("activities", len(tables[0].rows) / 2)  # Half of the rows may be summaries.
    kind = options.expect or _kind(tables[0], title)
    if kind is None:
        raise Ambiguity("expect", ["schedule", "lookahead"])
    if kind == "schedule":
        if any(_dated_names(table) != _dated_names(tables[0]) for table in tables[1:]):
            raise Ambiguity("sheet", [table.sheet.name for table in tables])
        for table in tables[1:]:
            omitted.note("sheets", table.sheet.name)
        return schedule_in(tables[0])
    tasks: list[PlannedTask] = []
    for table in tables:
        tasks += _with_week(tasks_in(table), table) if len(tables) > 1 else tasks_in(table)
        check("tasks", len(tasks))
    if not tasks:
        raise Refusal("files.no_tasks")
    names = ", ".join(table.sheet.name for table in tables)
    return Lookahead(tuple(tasks), names, tables[0].heading(tables[0].name), omitted.counted())


def _dated_names(table: Table) -> list[tuple[str, ...]]:
    """Tabs that agree on these are views of one schedule."""
    columns = (table.name, *table.columns(*DATES, "percent", "duration", "activity_id"))
    return [tuple(table.sheet.text(row, at) for at in columns) for row in table.rows]


def links_in(sheets: list[Sheet]) -> list[tuple[str, str]]:
    for sheet in sheets:
        roles = header.roles if (header := find_header(sheet)) else {}
        ids = roles.get("activity_id") or roles.get("id")
        if header and (tasks := header.naming) and ids:
            pairs = {
                row: (sheet.text(row, tasks[0]), sheet.text(row, ids[0]))
                for row in range(header.body, len(sheet.rows))
            }
            for row, pair in pairs.items():
                if any(pair) and not all(pair):
                    raise Refusal("files.half_a_link", row=row + 1)
            return [pair for pair in pairs.values() if all(pair)]
    raise Refusal("files.no_links")


def _with_week(tasks: list[PlannedTask], table: Table) -> list[PlannedTask]:
    first = min(filter(None, table.header.grid.days.values()), default=None) if table.header.grid else None
    return [replace(task, week=task.week or first) for task in tasks]


def _choose_sheets(
    sheets: list[Sheet], options: ReadOptions, omitted: Omissions
) -> list[tuple[Sheet, Header]]:
    """One sheet, or several with the same columns: a tab for each week or area."""
    if options.sheet is not None and len(sheets) > 1:
        names = [sheet.name for sheet in sheets if sheet.rows]
        sheets = [
            sheet for sheet in sheets if sheet.name.strip().casefold() == options.sheet.strip().casefold()
        ]
        if not sheets:
            raise Ambiguity("sheet", names)
    told = bool(options.expect or options.task_column)
    found = [
        (sheet, header)
        for sheet in sheets
        if (header := find_header(sheet)) and heads_a_plan(sheet, header, told)
    ]
    if not found:
        return [_without_headings(sheets, options)]
    if options.sheet is None and all(sheet.hidden for sheet, _ in found):
        if options.expect == "lookahead" or options.task_column:
            return [_without_headings(sheets, options)]
        raise NotAPlan("files.only_hidden", sheet=found[0][0].name)
    plans = [sheet.name for sheet, _ in found]
    for preferred in (
        lambda sheet, _: not sheet.hidden,
        lambda sheet, header: any(_wordy(sheet, header, at) for at in header.naming or header.headings),
        lambda _, header: bool(header.grid or header.roles.keys() & TIMING),
        lambda sheet, _: (options.expect != "schedule") == bool(_SHORT_TERM.search(plain(sheet.name))),
        lambda sheet, _: sheet.name in ("TASK", "Task_Table"),
    ):
        found = [each for each in found if preferred(*each)] or found
    if len({frozenset(header.roles) for _, header in found}) > 1:
        raise Ambiguity("sheet", [sheet.name for sheet, _ in found])
    for name in plans:
        if all(sheet.name != name for sheet, _ in found):
            omitted.note("sheets", name)
    return found


def _without_headings(sheets: list[Sheet], options: ReadOptions) -> tuple[Sheet, Header]:
    filled = [sheet for sheet in sheets if sheet.rows and not sheet.hidden]
    if options.expect == "schedule":
        raise NotAPlan("files.no_headings")
    if not filled or not (options.expect or options.task_column):
        raise NotAPlan
    if len(filled) > 1:
        raise Ambiguity("sheet", [sheet.name for sheet in filled])
    sheet = filled[0]
    top = next((row for row in range(len(sheet.rows)) if len(sheet.filled(row)) > 1), None)
    if top is None:
        return sheet, Header(0, 0, {}, {}, None, 0)
    return sheet, Header(top, top + 1, {at: sheet.text(top, at) for at in sheet.filled(top)}, {}, None, 0)


def _wordy(sheet: Sheet, header: Header, column: int) -> list[str]:
    """The first cells of a column that hold words, rather than codes, numbers or dates."""
    cells = (
        sheet.cell(row, column) for row in range(header.body, min(len(sheet.rows), header.body + _SAMPLE))
    )
    return [
        cell
        for cell in cells
        if isinstance(cell, str)
        and re.search(r"[^\W\d_]{3}", cell)
        and not re.fullmatch(r"\S*\d|\d+ \w+\??", cell[:40])
        and not spelling(cell)
    ]


def _task_column(sheet: Sheet, header: Header, options: ReadOptions) -> int | None:
    width = min(max(map(len, sheet.rows)), 200)
    labels = {at: header.headings.get(at) or column_letter(at) for at in range(width)}
    if options.task_column:
        for names in (labels, {at: column_letter(at) for at in labels}):
            for at, label in names.items():
                if label.casefold() == options.task_column.strip().casefold():
                    return at
    named = header.naming
    taken = {at for columns in header.roles.values() for at in columns} | set(
        header.grid.days if header.grid else ()
    )
    counted = named or [at for at in labels if at not in taken or at in header.roles.get("counter", ())]
    texts = {at: _wordy(sheet, header, at) for at in counted}
    most = max((len(set(each)) for each in texts.values()), default=0)
    candidates = [at for at in counted if 2 * len(set(texts[at])) > most]
    if named and not options.task_column:
        best = next((role for role in NAMING if {*candidates} & {*header.roles.get(role, ())}), "")
        exported = [at for at in header.roles.get("activity_name", ()) if texts[at]]
        candidates = exported[:1] or [at for at in candidates if at in header.roles[best]] or named[:1]
    if not candidates:
        if header.grid and "area" in header.roles:
            return None
        raise Refusal("files.no_tasks")
    if len(candidates) == 1 and not options.task_column:
        return candidates[0]
    repeated = len({labels[at] for at in candidates}) < len(candidates)
    raise Ambiguity("task_column", [column_letter(at) if repeated else labels[at] for at in candidates])


def _kind(table: Table, title: str) -> str | None:
    """Weighs what the columns, the titles and the span of the dates say. None if they cancel out."""
    sheet, roles = table.sheet, {role for role in table.header.roles if table.column(role) is not None}
    above = [str(cell) for row in sheet.rows[: table.header.row] for cell in row if cell]
    titles = " | ".join(map(plain, [title, sheet.name, *above[:50]]))
    days = [day for role in DATES for row in table.rows if (day := table.day(row, role))]
    span = (max(days) - min(days)).days if days else None
    charted = list(filter(None, table.header.grid.days.values())) if table.header.grid else []
    # A column for each week, over months, is how a master schedule is charted.
    is_long = len(charted) > _MOST_WEEKS and (max(charted) - min(charted)).days >= 7 * (len(charted) - 1)
    ids = [text for row in table.rows if (text := table.text(row, "activity_id", "id"))]
    identified = len(set(ids)) > 0.7 * len(table.rows)
    heading = plain(table.heading(table.name)).split()
    exported = table.name in table.header.roles.get("activity_name", ()) or heading in (
        ["name"],
        ["nome"],
        ["nombre"],
    )
    schedule_signs = [
        (3, roles & STRUCTURE),
        (2, "float" in roles),
        (2, "predecessors" in roles),
        (2, exported and identified),
        (3, exported and "duration" in roles),
        (1, identified),
        (3, span is not None and span > 150),
        (2, is_long),
        (2, _LONG_TERM.search(titles)),
        (2, identified and len(table.rows) > 1000),
    ]
    lookahead_signs = [
        (5, _SHORT_TERM.search(titles)),
        (3, (table.header.grid and not is_long) or "week" in roles),
        (2, roles & {"constraint", "reason", "done"}),
        (2, "crew" in roles),
        (1, roles & {"quantity", "quantity_done"}),
        (1, roles & {"trade", "area"}),
        (1, not exported and (span is None or span <= 70)),
        (1, not identified),
    ]
    for_schedule = sum(weight for weight, present in schedule_signs if present)
    for_lookahead = sum(weight for weight, present in lookahead_signs if present)
    if not table.rows and table.header.roles.keys() & STRUCTURE:
        return "schedule"
    return (
        None if for_schedule == for_lookahead else "schedule" if for_schedule > for_lookahead else "lookahead"
    )
