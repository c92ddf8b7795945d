"""The drafted look-ahead: a row for each task, with its proposed days marked in a grid."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import Literal

from xlsxwriter.utility import xl_rowcol_to_cell

from engine.documents.formats import day, weekday
from engine.documents.workbooks import HEADING, RULE_ABOVE, SCHEDULED, TO_FILL, WEEKEND, Book, Cell, Look
from engine.progress.constraints import Constraint
from engine.suggesting.drafting import DraftRow
from prompts.catalog import Language, say

Split = Literal["trade", "area"]
_WIDTHS = (12, 32, 40, 19, 9, 20, 11, 11)
_CREW, _HEADER, _DAY_WIDTH, _WEEKS_A_PAGE = 4, 3, 2.7, 6
_DAY: Look = {"align": "center"}
_DAY_HEADING: Look = HEADING | {"num_format": "d mmm", "rotation": 90, "valign": "vcenter"}


def _trade(row: DraftRow, language: Language) -> str:
    return row.responsible or say(f"trades.{row.trade.replace(' ', '_')}", language)


def _constraint(constraint: Constraint, language: Language) -> str:
    facts = constraint.mention.facts
    owed = ", ".join(
        filter(None, (facts.owner, day(facts.owed_by, language, year=False) if facts.owed_by else ""))
    )
    return f"{constraint.cause} ({owed})" if owed else constraint.cause


def _source(row: DraftRow, language: Language) -> str:
    if not row.suggestion:
        return "" if row.task == row.activity.name else say("suggesting.source_linked", language)
    source = row.suggestion.confirmed_on
    return say("suggesting.source_own" if source else "suggesting.source_model", language, id=source)


def _cells(row: DraftRow, language: Language) -> list[Cell]:
    held = "\n".join(_constraint(each, language) for each in row.constraints)
    texts = (
        row.activity.id,
        row.activity.name,
        row.task,
        _trade(row, language),
        row.crew,
        held,
        _source(row, language),
    )
    return [*(text or None for text in texts), None]


def _add_sheet(
    book: Book, name: str, title: str, days: Sequence[date], rows: Sequence[DraftRow], language: Language
) -> None:
    first_day, last_day = len(_WIDTHS), len(_WIDTHS) + len(days) - 1
    cells = [_cells(row, language) for row in rows]
    sheet = book.table(
        name,
        zip(say("suggesting.columns", language).split("|"), _WIDTHS, strict=True),
        cells,
        above=(title, say("suggesting.instructions", language), ""),
        frozen_columns=3,
    )
    sheet.set_column(first_day, last_day, _DAY_WIDTH)
    sheet.set_row(_HEADER, 42)
    sheet.repeat_rows(0, _HEADER)
    sheet.repeat_columns(0, 2)
    sheet.fit_to_pages(-(-len(days) // (7 * _WEEKS_A_PAGE)), 0)
    sheet.set_margins(0.4, 0.4, 0.5, 0.6)
    sheet.set_footer("&L&A&R&P / &N")
    for column, each in enumerate(days, first_day):
        book.write(sheet, _HEADER - 1, column, weekday(each, language)[0].upper(), HEADING)
        book.write(sheet, _HEADER, column, each, _DAY_HEADING)

    def shade(top: int, left: int, bottom: int, right: int, weekdays: str, look: Look) -> None:
        """The shading is conditional, because a plain fill would read back as a planned day."""
        test = f"=WEEKDAY({xl_rowcol_to_cell(_HEADER, left, True)},2){weekdays}"
        rule = {"type": "formula", "criteria": test, "format": book.format(look)}
        sheet.conditional_format(top, left, bottom, right, rule)

    for number, row in enumerate(rows):
        at, start, finish = _HEADER + 1 + number, row.activity.start, row.activity.finish
        rule = RULE_ABOVE if number == 0 or rows[number - 1].activity != row.activity else {}
        for column, value in enumerate(cells[number]):
            book.write(sheet, at, column, value, rule | (TO_FILL if column == _CREW else {}))
        for column, each in enumerate(days, first_day):
            book.write(sheet, at, column, "X" if each in row.days else None, rule | _DAY)
        if within := [
            c for c, each in enumerate(days, first_day) if start and start <= each <= (finish or each)
        ]:
            shade(at, within[0], at, within[-1], "<6", SCHEDULED)
    shade(_HEADER + 1, first_day, _HEADER + len(rows), last_day, ">5", WEEKEND)


def draft_workbook(
    project: str,
    days: Sequence[date],
    rows: Sequence[DraftRow],
    language: Language,
    split: Split | None = None,
) -> bytes:
    """One sheet, or one for each trade or area."""
    book, groups = Book(), defaultdict(list)
    for row in rows:
        groups[_trade(row, language) if split == "trade" else row.area if split else ""].append(row)
    dates = {"first": day(days[0], language), "last": day(days[-1], language)}
    title = say("suggesting.title", language, project=project, **dates)
    for number, group in enumerate(sorted(groups, key=str.casefold), 1):
        # Excel wants a short name of plain characters, and no two alike.
        words = " ".join(re.findall(r"[^\W_]+", group)) or say("suggesting.sheet", language)
        name = f"{number} {words}"[:31].strip() if split else words
        _add_sheet(book, name, f"{title} · {group}" if group else title, days, groups[group], language)
    return book.save()
