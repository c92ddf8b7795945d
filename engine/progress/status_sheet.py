"""The workbook of activities that nobody answered for, to fill in and send back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from io import BytesIO

import xlsxwriter

from engine.documents.row_heights import row_height
from engine.plans.model import Activity
from engine.plans.sheets.cells import Sheet
from engine.plans.sheets.named_columns import find_table
from engine.progress.outlook import Outlook
from prompts.catalog import Language, say

_WIDTHS, _HEADER = (12, 42, 30, 24, 12, 12, 8, 8, 34, 22), 2
_NAME, _PERCENT, _PROGRESS, _REFERENCE = 1, 7, 8, 9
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
    content, layout = BytesIO(), outlook.layout
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet(say("walk.sheet", language))
        cell = {"border": 4, "border_color": "#BBBBBB", "valign": "top"}
        text = book.add_format(cell | {"text_wrap": True, "num_format": "@"})
        to_fill = book.add_format(cell | {"num_format": "@", "bg_color": "#FFF6D5"})
        day, number = (
            book.add_format(cell | {"num_format": "d mmm yyyy"}),
            book.add_format(cell | {"num_format": "0"}),
        )
        heading = book.add_format({"bold": True, "bg_color": "#1F3A5F", "font_color": "white"})
        sheet.write_string(
            0, 0, say("walk.title", language, project=name), book.add_format({"bold": True, "font_size": 14})
        )
        sheet.write_string(1, 0, say("walk.instructions", language))
        for column, label in enumerate(say("walk.columns", language).split("|")):
            sheet.write_string(_HEADER, column, label, heading)
            sheet.set_column(column, column, _WIDTHS[column])
        ordered = sorted(activities, key=lambda each: (layout.area(each), layout.responsible(each)))
        for row, each in enumerate(ordered, _HEADER + 1):
            texts = each.id, each.name, layout.area(each), layout.responsible(each)
            sheet.set_row(row, row_height(texts, _WIDTHS))
            for column, words in enumerate(texts):
                sheet.write_string(row, column, words, text)
            sheet.write_row(row, 4, (each.start, each.finish), day)
            sheet.write_row(row, 6, (each.float_days, outlook.position(each).values.percent), number)
            sheet.write_blank(row, _PROGRESS, None, to_fill)
            sheet.write_string(row, _REFERENCE, f"U{project}.{outlook.today.toordinal()}-{each.id}", text)
        last, choices = (
            _HEADER + len(ordered),
            [say(f"buttons.{each}", language) for each in ("unchanged", "done", "blocked")],
        )
        sheet.data_validation(
            _HEADER + 1,
            _PROGRESS,
            last,
            _PROGRESS,
            {"validate": "list", "source": choices, "show_error": False},
        )
        sheet.autofilter(_HEADER, 0, last, _REFERENCE)
        sheet.freeze_panes(_HEADER + 1, 2)
        sheet.hide_gridlines(2)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
    return content.getvalue()


def _written(sheet: Sheet, row: int, column: int) -> str:
    """A 60% that was pasted without its format is 0.6."""
    value = sheet.cell(row, column)
    return f"{100 * value:g}%" if isinstance(value, float) and 0 < value < 1 else sheet.entry(row, column)


def read_statuses(sheets: Sequence[Sheet]) -> list[StatusRow] | None:
    """None if they are no such workbook."""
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
