"""The workbook of activities that nobody answered for, to fill in and send back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from engine.documents.workbooks import TEXT, TO_FILL, Book, Cell
from engine.plans.model import Activity
from engine.plans.sheets.cells import Sheet
from engine.plans.sheets.named_columns import find_table
from engine.progress.outlook import Outlook
from prompts.catalog import Language, say

_WIDTHS, _HEADER = (12, 42, 30, 24, 12, 12, 8, 8, 34, 22), 2
_NAME, _FLOAT, _PERCENT, _PROGRESS, _REFERENCE = 1, 6, 7, 8, 9
_MARK = re.compile(r"U(\d{1,12})(?:\.(\d{6}))?-(.+)")


@dataclass(frozen=True, slots=True)
class StatusRow:
    row: int
    project: int
    id: str
    text: str
    name: str  # the activity's
    percent: float | None  # as it stood when the workbook was made
    made: date


def status_workbook(
    project: int, name: str, outlook: Outlook, activities: Sequence[Activity], language: Language
) -> bytes:
    book, layout = Book(), outlook.layout
    rows: list[Sequence[Cell]] = [
        (
            *(each.id, each.name, layout.area(each), layout.responsible(each), each.start, each.finish),
            *(each.float_days, outlook.position(each).values.percent, None),
            f"U{project}.{outlook.today.toordinal()}-{each.id}",
        )
        for each in sorted(activities, key=lambda each: (layout.area(each), layout.responsible(each)))
    ]
    sheet = book.table(
        say("walk.sheet", language),
        zip(say("walk.columns", language).split("|"), _WIDTHS, strict=True),
        rows,
        above=(say("walk.title", language, project=name), say("walk.instructions", language)),
        looks={_FLOAT: {"num_format": "0"}, _PERCENT: {"num_format": "0"}, _PROGRESS: TO_FILL | TEXT},
        frozen_columns=2,
        filtered=True,
    )
    choices = [say(f"buttons.{each}", language) for each in ("unchanged", "done", "blocked")]
    rule = {"validate": "list", "source": choices, "show_error": False}
    sheet.data_validation(_HEADER + 1, _PROGRESS, _HEADER + len(rows), _PROGRESS, rule)
    return book.save()


def _written(sheet: Sheet, row: int, column: int) -> str:
    """A 60% that was pasted without its format is 0.6."""
    value = sheet.cell(row, column)
    return f"{100 * value:g}%" if isinstance(value, float) and 0 < value < 1 else sheet.entry(row, column)


def read_statuses(sheets: Sequence[Sheet]) -> list[StatusRow] | None:
    """The filled-in rows, or None if the sheets are not a status workbook."""
    if not (table := find_table(sheets, "walk.columns", required=(_PROGRESS, _REFERENCE))):
        return None
    sheet, columns, rows = table.sheet, table.columns, []
    for row in table.rows:
        mark = _MARK.fullmatch(sheet.text(row, columns[_REFERENCE]))
        if mark and (text := _written(sheet, row, columns[_PROGRESS])):
            percent = sheet.text(row, columns.get(_PERCENT)).replace(",", ".")
            rows.append(
                StatusRow(
                    row + 1,
                    int(mark[1]),
                    mark[3],
                    text,
                    sheet.text(row, columns.get(_NAME)),
                    float(percent) if re.fullmatch(r"\d+(\.\d+)?", percent) else None,
                    date.fromordinal(int(mark[2] or 0) or 1),
                )
            )
    return rows
