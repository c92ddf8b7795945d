"""The drafted look-ahead: a row for each task, and a day grid to fill in."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from xlsxwriter.utility import xl_rowcol_to_cell

from engine.documents.formats import weekday
from engine.documents.workbooks import HEADING, RULE_ABOVE, SCHEDULED, WEEKEND, Book, Look
from engine.plans.model import Activity
from prompts.catalog import Language, say

_WIDTHS = (13, 34, 52, 22, 13)
_HEADER = 3
_DAY_HEADING: Look = HEADING | {"num_format": "d mmm"}


@dataclass(frozen=True, slots=True)
class DraftRow:
    activity: Activity
    task: str  # empty where nothing could be suggested
    source: str


def draft_workbook(project: str, days: Sequence[date], rows: Sequence[DraftRow], language: Language) -> bytes:
    book, first_day, last_day = Book(), len(_WIDTHS), len(_WIDTHS) + len(days) - 1
    cells = [
        (row.activity.id, row.activity.name, row.task, row.source, None, *[None] * len(days)) for row in rows
    ]
    sheet = book.table(
        say("suggesting.sheet", language),
        zip(say("suggesting.columns", language).split("|"), _WIDTHS, strict=True),
        cells,
        above=(
            say("suggesting.title", language, project=project),
            say("suggesting.instructions", language),
            "",
        ),
        frozen_columns=3,
    )
    sheet.set_column(first_day, last_day, 6.5)
    sheet.repeat_rows(_HEADER - 1, _HEADER)
    for column, day in enumerate(days, first_day):
        book.write(sheet, _HEADER - 1, column, weekday(day, language), _DAY_HEADING)
        book.write(sheet, _HEADER, column, day, _DAY_HEADING)

    def shade(top: int, left: int, bottom: int, right: int, weekdays: str, look: Look) -> None:
        """The shading is conditional, because a plain fill would read back as a planned day."""
        test = f"=WEEKDAY({xl_rowcol_to_cell(_HEADER, left, True)},2){weekdays}"
        rule = {"type": "formula", "criteria": test, "format": book.format(look)}
        sheet.conditional_format(top, left, bottom, right, rule)

    for number, row in enumerate(rows):
        at, start, finish = _HEADER + 1 + number, row.activity.start, row.activity.finish
        if number == 0 or rows[number - 1].activity != row.activity:
            for column, value in enumerate(cells[number]):
                book.write(sheet, at, column, value, RULE_ABOVE)
        if within := [
            c for c, day in enumerate(days, first_day) if start and start <= day <= (finish or day)
        ]:
            shade(at, within[0], at, within[-1], "<6", SCHEDULED)
    shade(_HEADER + 1, first_day, _HEADER + len(rows), last_day, ">5", WEEKEND)
    return book.save()
