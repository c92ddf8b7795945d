"""The drafted look-ahead: a row for each task, and a day grid to fill in."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from io import BytesIO

import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from engine.documents.row_heights import row_height
from engine.plans.model import Activity
from prompts.catalog import Language, say

_WIDTHS = (13, 34, 52, 22, 13)
_HEADER = 3


@dataclass(frozen=True, slots=True)
class DraftRow:
    activity: Activity
    task: str  # empty where nothing could be suggested
    source: str


def draft_workbook(project: str, days: Sequence[date], rows: Sequence[DraftRow], language: Language) -> bytes:
    content = BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet(say("suggesting.sheet", language))
        heading = {
            "bold": True,
            "bg_color": "#1F3A5F",
            "font_color": "white",
            "valign": "vcenter",
            "text_wrap": True,
        }
        left, centred = (
            book.add_format(heading),
            book.add_format(heading | {"align": "center", "num_format": "d/m"}),
        )
        sheet.write_string(
            0,
            0,
            say("suggesting.title", language, project=project),
            book.add_format({"bold": True, "font_size": 14}),
        )
        sheet.write_string(
            1, 0, say("suggesting.instructions", language), book.add_format({"font_color": "#555555"})
        )
        for column, (name, width) in enumerate(
            zip(say("suggesting.columns", language).split("|"), _WIDTHS, strict=True)
        ):
            sheet.write_string(_HEADER, column, name, left)
            sheet.set_column(column, column, width)
        grid, weekdays = len(_WIDTHS), say("suggesting.weekdays", language).split()
        sheet.set_column(grid, grid + len(days) - 1, 5.5)
        dated = book.add_format(
            heading | {"align": "center", "num_format": say("suggesting.day_format", language)}
        )
        for column, day in enumerate(days, grid):
            sheet.write_string(_HEADER - 1, column, weekdays[day.weekday()], centred)
            sheet.write_datetime(_HEADER, column, day, dated)
        sheet.set_row(_HEADER, 30)

        lines = {"border": 4, "border_color": "#BBBBBB", "valign": "top"}
        tops = {True: lines | {"top": 1, "top_color": "#1F3A5F"}, False: lines}
        text = {
            first: book.add_format(top | {"text_wrap": True, "num_format": "@"})
            for first, top in tops.items()
        }
        mark = {first: book.add_format(top | {"align": "center"}) for first, top in tops.items()}
        scheduled, weekend = (
            book.add_format({"bg_color": "#DCEBF7"}),
            book.add_format({"bg_color": "#EEEEEE"}),
        )
        for number, row in enumerate(rows):
            at, activity = _HEADER + 1 + number, row.activity
            first = number == 0 or rows[number - 1].activity != activity
            texts = activity.id, activity.name, row.task, row.source
            sheet.set_row(at, row_height(texts, _WIDTHS))
            for column, value in enumerate(texts):
                sheet.write_string(at, column, value, text[first])
            sheet.write_row(at, grid - 1, [None] * (len(days) + 1), mark[first])
            # Conditional shading, because a plain fill would read back as a planned day.
            within = [
                c
                for c, day in enumerate(days, grid)
                if activity.start and activity.start <= day <= (activity.finish or day)
            ]
            if within:
                rule = {
                    "type": "formula",
                    "criteria": f"=WEEKDAY({xl_rowcol_to_cell(_HEADER, within[0], True)},2)<6",
                    "format": scheduled,
                }
                sheet.conditional_format(at, within[0], at, within[-1], rule)
        last = _HEADER + len(rows), grid + len(days) - 1
        rule = {
            "type": "formula",
            "criteria": f"=WEEKDAY({xl_rowcol_to_cell(_HEADER, grid, True)},2)>5",
            "format": weekend,
        }
        sheet.conditional_format(_HEADER + 1, grid, *last, rule)
        sheet.freeze_panes(_HEADER + 1, 3)
        sheet.hide_gridlines(2)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(_HEADER - 1, _HEADER)
    return content.getvalue()
