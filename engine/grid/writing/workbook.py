"""The grid, its evidence and its record, followed by the sheets on which bids are scored."""

from collections.abc import Iterable, Sequence
from typing import Any

from engine.documents.workbooks import BOLD, Book, Cell, Look
from engine.grid.model import Grid
from engine.grid.writing.bids import add_bid_sheets
from engine.grid.writing.wording import evidence_for, name_of, record, rounding, section_name, status
from prompts.catalog import Language, say

_FIRST_ROW = 4  # below the title, the status and the headings, counting from 1
_PERCENT: Look = {"num_format": "0.0%"}
_TWO_PLACES: Look = {"num_format": "0.00"}


def grid_workbook(grid: Grid, title: str, language: Language) -> bytes:
    book, rows = Book(), grid.weighted

    def add_sheet(
        name: str, cells: Iterable[Sequence[Cell]], looks: dict[int, Look], widths: dict[str, int]
    ) -> Any:
        columns = [(say(f"tender.{key}", language), width) for key, width in widths.items()]
        above = title, status(grid, language)
        return book.table(say(f"tender.{name}", language), columns, cells, above=above, looks=looks)

    widths = {
        "code": 10,
        "criterion": 36,
        "weight": 9,
        "points": 8,
        "stated": 13,
        "sentences": 10,
        "group": 34,
        "description": 80,
    }
    criteria = add_sheet("grid_sheet", _weights(grid, language), {2: _PERCENT, 4: _TWO_PLACES}, widths)
    last = _FIRST_ROW + len(rows) - 1
    book.write(criteria, last, 1, say("tender.total", language), BOLD)
    criteria.write_formula(last, 2, f"=SUM(C{_FIRST_ROW}:C{last})", book.cell_format(BOLD | _PERCENT), 1)
    criteria.write_formula(last, 3, f"=SUM(D{_FIRST_ROW}:D{last})", book.cell_format(BOLD), grid.total)
    widths = {"number": 6, "page": 8, "section": 28, "sentence": 90, "code": 9, "confidence": 13, "note": 24}
    widths |= {"stance": 22, "emphasis": 10}
    add_sheet("evidence_sheet", _evidence(grid, language), {5: _TWO_PLACES}, widths)
    notes = [(heading, line) for heading, lines in record(grid, language) for line in lines]
    notes += [(say("tender.points", language), line) for line in rounding(grid, language)]
    add_sheet("record_sheet", notes, {}, {"subject": 26, "note": 130})
    scored = [
        (row, f"'{criteria.name}'!$D${number}") for number, row in enumerate(rows, _FIRST_ROW) if row.points
    ]
    add_bid_sheets(book, scored, language)
    return book.save()


def _weights(grid: Grid, language: Language) -> Iterable[Sequence[Cell]]:
    for row in grid.weighted:
        each, figures = (
            row.criterion,
            (row.tenths / 1000, row.points, row.stated, len(evidence_for(grid, row))),
        )
        yield (
            each.code,
            name_of(grid, row, language),
            *figures,
            each.group[language],
            each.description[language],
        )


def _evidence(grid: Grid, language: Language) -> Iterable[Sequence[Cell]]:
    sections = {each.key: section_name(each, language) for each in grid.sections}
    for each in grid.evidence:
        note = say("tender.corrected", language) if each.labels != each.predicted else None
        stance = each.stance and say(f"grid.stance_{each.stance}", language)
        for code, sure in each.labels.items() or [(None, None)]:
            yield (
                each.number,
                each.page,
                sections[each.section],
                each.text,
                code,
                sure,
                note,
                stance,
                each.emphasis,
            )
