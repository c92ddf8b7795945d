"""The tables of an XER, opened in a spreadsheet: each on a sheet of its name, or all on one."""

from collections import defaultdict
from collections.abc import Sequence

from engine.plans.model import ReadOptions
from engine.plans.p6 import Row, Tables
from engine.plans.sheets.cells import Sheet
from engine.plans.sheets.dates import day_comes_first, spelling

_TELLING = {"task_id", "task_code", "task_name"}  # P6's own spreadsheet export has no task_id
_NAMES_WITHIN = 3  # rows


def raw_tables(sheets: Sequence[Sheet], options: ReadOptions) -> Tables | None:
    """None unless one of them is P6's table of activities."""
    tables: Tables = defaultdict(list)
    for sheet in sheets:
        if any(_holds_fields(sheet, row) for row in range(min(len(sheet.rows), _NAMES_WITHIN))):
            _add(tables, sheet)
    if not tables["TASK"] or not all(row["task_id"] for row in tables["TASK"]):
        return None
    _with_iso_dates(tables, options)
    return tables


def _holds_fields(sheet: Sheet, row: int) -> bool:
    cells = [str(cell).strip().lower() for cell in sheet.rows[row][:200]]
    ids = sum(cell.endswith("_id") for cell in cells) + sheet.name.isupper()
    return cells[:1] in (["ermhdr"], ["%t"], ["%f"]) or ids > 1


def _add(tables: Tables, sheet: Sheet) -> None:
    table, fields = sheet.name.strip().upper(), list[str]()
    for row, cells in enumerate(sheet.rows):
        mark = str(sheet.cell(row, 0))
        if mark == "%T":
            table, fields = sheet.text(row, 1), []
        elif mark == "%F" or (not fields and mark != "ERMHDR" and _holds_fields(sheet, row)):
            fields = [str(cell).strip().lower() for cell in cells]
            table = "TASK" if set(fields) >= _TELLING else table
        elif fields and mark != "%E" and sheet.filled(row):
            # Notes and calendars are longer than a name may be.
            texts = (cell if isinstance(cell, str) else sheet.text(row, at) for at, cell in enumerate(cells))
            tables[table].append(Row(zip(fields, texts, strict=False)))


def _with_iso_dates(tables: Tables, options: ReadOptions) -> None:
    rows = (*tables["TASK"], *tables["PROJECT"])
    dated = [
        (row, field, found)
        for row in rows
        for field, text in row.items()
        if field.endswith("_date") and text[4:5] != "-" and (found := spelling(text))
    ]
    order = 0 if day_comes_first(((row[f], found) for row, f, found in dated), [], options.date_order) else 1
    for row, field, found in dated:
        row[field] = str(found[order] or found[1 - order])
