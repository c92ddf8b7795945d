"""The review workbook: each task with a drop-down of its candidates, to fix in Excel and send back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from xlsxwriter.utility import xl_range_abs

from engine.documents.workbooks import FAINT, HIDDEN, TO_FILL, Book, Cell
from engine.plans.model import Activity
from engine.plans.sheets.cells import Sheet
from engine.plans.sheets.named_columns import find_table
from prompts.catalog import Language, say

SEPARATOR = " · "
_WIDTHS = (18, 26, 46, 52, 46, 9, HIDDEN)
_FIRST_ROW, _LINK = 3, 3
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
    book, outside = Book(), say("buttons.outside", language)
    choices = [[*(label_of(activity) for activity, _ in row.candidates), outside] for row in rows]
    cells: list[Sequence[Cell]] = []
    for row, labels in zip(rows, choices, strict=True):
        filled = labels[0] if row.verdict == "sure" else ""
        guess = (outside, None) if row.verdict == "none" else (labels[0], row.candidates[0][1])
        cells.append((f"T{project}-{row.task}-{row.check}", row.context, row.text, filled, *guess, filled))
    sheet = book.table(
        say("lookaheads.sheet", language),
        zip(say("lookaheads.columns", language).split("|"), _WIDTHS, strict=True),
        cells,
        above=(say("lookaheads.title", language, project=title), say("lookaheads.instructions", language)),
        looks={0: FAINT, 4: FAINT, 5: {"num_format": "0%"}},
    )
    lists = book.sheet("Choices")
    lists.hide()
    for number, (row, labels) in enumerate(zip(rows, choices, strict=True)):
        at = _FIRST_ROW + number
        if row.verdict != "sure":
            book.write(sheet, at, _LINK, "", TO_FILL)
        for column, label in enumerate(labels):
            book.write(lists, number, column, label)
        source = f"=Choices!{xl_range_abs(number, 0, number, len(labels) - 1)}"
        sheet.data_validation(
            at, _LINK, at, _LINK, {"validate": "list", "source": source, "show_error": False}
        )
    return book.save()


def read_review(sheets: Sequence[Sheet]) -> list[ReviewAnswer] | None:
    """The filled-in rows, or None if the sheets are not a review workbook."""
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
