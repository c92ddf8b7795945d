"""Goes over the rows that were read, for cells and columns that gave nothing."""

from collections.abc import Callable, Collection
from functools import partial

from engine.plans.sheets.durations import days_of
from engine.plans.sheets.table import SPANS, Table, is_filler


def audit(table: Table, rows: Collection[int], durations: bool) -> None:
    """`durations` says whether the plan keeps them."""
    readers: dict[str, Callable[[int], object]] = {
        **{role: partial(table.day, role=role) for span in SPANS for role in span},
        **{role: partial(table.number, role=role) for role in ("cost", "quantity", "quantity_done")},
        **{r: partial(days_of, table, role=r) for r in ("duration", "remaining", "float") if durations},
        "percent": lambda row: table.status(row) or table.percent(row),
        "status": table.status,
    }
    for role, read in readers.items():
        column = table.column(role)
        for at in table.columns(role)[:1] if column is None else [column]:
            for row in rows:
                if error := table.sheet.look(row, at).error:
                    table.omit("formulas" if error.startswith("=") else "cells", row, at, error)
                elif _says_something(table.sheet.text(row, at)) and read(row) is None:
                    table.omit("cells", row, at)
    for first, last in SPANS:
        for row in rows:
            if (start := table.day(row, first)) and (finish := table.day(row, last)) and finish < start:
                table.omit("backwards", row, table.name)
    _unknown_columns(table, rows)


def _says_something(text: str) -> bool:
    return text.startswith("#") or not is_filler(text)


def _unknown_columns(table: Table, rows: Collection[int]) -> None:
    header = table.header
    known = {table.name, *(at for each in header.roles.values() for at in each)}
    known |= set(header.grid.days if header.grid else ())
    for at, heading in header.headings.items():
        if at not in known and any(table.sheet.cell(row, at) for row in rows):
            table.omitted.note("columns", f"“{heading}”")
