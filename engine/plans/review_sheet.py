"""The review workbook: each task with a drop-down of its candidates, to fix in Excel and send back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO

import xlsxwriter
from xlsxwriter.utility import xl_range_abs

from engine.documents.row_heights import row_height
from engine.plans.model import Activity
from engine.plans.sheets.cells import Sheet
from engine.plans.sheets.named_columns import find_table
from prompts.catalog import Language, say

SEPARATOR = " · "
_WIDTHS = (18, 26, 46, 52, 46, 9)
_HEADER = 2
_REFERENCE = re.compile(r"T(\d{1,12})-(\d{1,12})(?:-(\w+))?")


@dataclass(frozen=True, slots=True)
class ReviewRow:
    task: int
    text: str
    context: str
    candidates: Sequence[tuple[Activity, float]]
    verdict: str
    check: str  # tells the task from another of the same number


@dataclass(frozen=True, slots=True)
class ReviewAnswer:
    row: int
    project: int
    task: int
    link: str  # as chosen or typed
    untouched: bool  # it still holds what Tieback filled in
    text: str
    context: str
    check: str


def label_of(activity: Activity) -> str:
    return SEPARATOR.join(filter(None, (activity.id, activity.name, *activity.wbs[-1:])))[:250]


def review_workbook(project: int, title: str, rows: Sequence[ReviewRow], language: Language) -> bytes:
    """Only sure links are filled in, so that sending it back unread confirms no guess."""
    content, outside = BytesIO(), say("buttons.outside", language)
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet, lists = book.add_worksheet(say("lookaheads.sheet", language)), book.add_worksheet("Choices")
        lists.hide()
        cell = {"border": 4, "border_color": "#BBBBBB", "valign": "top", "text_wrap": True, "num_format": "@"}
        text, chance = book.add_format(cell), book.add_format(cell | {"num_format": "0%"})
        faint, to_fill = (
            book.add_format(cell | {"font_color": "#777777"}),
            book.add_format(cell | {"bg_color": "#FFF6D5"}),
        )
        heading = book.add_format({"bold": True, "bg_color": "#1F3A5F", "font_color": "white"})
        sheet.write_string(
            0,
            0,
            say("lookaheads.title", language, project=title),
            book.add_format({"bold": True, "font_size": 14}),
        )
        sheet.write_string(1, 0, say("lookaheads.instructions", language))
        for column, name in enumerate(say("lookaheads.columns", language).split("|")):
            sheet.write_string(_HEADER, column, name, heading)
            sheet.set_column(
                column,
                column,
                *((_WIDTHS[column],) if column < len(_WIDTHS) else (None, None, {"hidden": True})),
            )
        for number, row in enumerate(rows):
            at, labels = (
                _HEADER + 1 + number,
                [*(label_of(activity) for activity, _ in row.candidates), outside],
            )
            filled = labels[0] if row.verdict == "sure" else ""
            sheet.write_string(at, 0, f"T{project}-{row.task}-{row.check}", faint)
            sheet.write_string(at, 1, row.context, text)
            sheet.write_string(at, 2, row.text, text)
            sheet.write_string(at, 3, filled, text if filled else to_fill)
            sheet.write_string(at, 4, outside if row.verdict == "none" else labels[0], faint)
            sheet.write(at, 5, None if row.verdict == "none" else row.candidates[0][1], chance)
            sheet.write_string(at, 6, filled)
            sheet.set_row(at, row_height(("", row.context, row.text, labels[0], labels[0]), _WIDTHS))
            for column, label in enumerate(labels):
                lists.write_string(number, column, label)
            source = f"=Choices!{xl_range_abs(number, 0, number, len(labels) - 1)}"
            sheet.data_validation(at, 3, at, 3, {"validate": "list", "source": source, "show_error": False})
        sheet.freeze_panes(_HEADER + 1, 0)
        sheet.hide_gridlines(2)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
    return content.getvalue()


def read_review(sheets: Sequence[Sheet]) -> list[ReviewAnswer] | None:
    """None if they are no review workbook."""
    if not (table := find_table(sheets, "lookaheads.columns", required=(0, 3))):
        return None
    answers = []
    for row in table.rows:
        cells = (table.sheet.text(row, table.columns.get(column)) for column in (0, 1, 2, 3, 6))
        reference, context, text, link, filled = cells
        if (found := _REFERENCE.fullmatch(reference)) and link:
            project, task, check = found.groups("")
            answers.append(
                ReviewAnswer(row + 1, int(project), int(task), link, link == filled, text, context, check)
            )
    return answers
