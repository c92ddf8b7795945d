"""The grid, its evidence and its record, followed by the sheets on which bids are scored."""

import io
from collections.abc import Iterable, Sequence

from xlsxwriter import Workbook

from engine.documents.row_heights import LINE, row_height
from engine.grid.model import Grid
from engine.grid.writing.bids import add_bid_sheets
from engine.grid.writing.wording import record, section_name, status
from prompts.catalog import Language, say

_FIRST_ROW = 4  # below the title, the status and the headings, counting from 1


def grid_workbook(grid: Grid, title: str, language: Language) -> bytes:
    saved = io.BytesIO()
    book = Workbook(saved, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False})
    bold = book.add_format({"bold": True})
    head = book.add_format({"bold": True, "bg_color": "#E3EBF3", "text_wrap": True, "valign": "top"})

    def add_sheet(name: str, columns: dict[str, tuple[int, str]], rows: Iterable[Sequence[object]]) -> None:
        sheet = book.add_worksheet(say(f"tender.{name}", language))
        sheet.write_string(0, 0, title, bold)
        sheet.write_string(1, 0, status(grid, language))
        looks = []
        for column, (key, (width, number)) in enumerate(columns.items()):
            sheet.set_column(column, column, width)
            sheet.write_string(2, column, say(f"tender.{key}", language), head)
            align = "left" if number == "@" else "center"
            looks.append(
                book.add_format({"text_wrap": True, "valign": "top", "align": align, "num_format": number})
            )
        sheet.set_row(2, 2 * LINE)
        widths = [width for width, _ in columns.values()]
        for row, cells in enumerate(rows, _FIRST_ROW - 1):
            sheet.set_row(row, row_height((cell if isinstance(cell, str) else "" for cell in cells), widths))
            for column, cell in enumerate(cells):
                write = sheet.write_string if isinstance(cell, str) else sheet.write
                write(row, column, cell, looks[column])
        sheet.freeze_panes(3, 0)
        sheet.set_landscape()
        sheet.set_paper(9)
        sheet.fit_to_pages(1, 0)

    rows, sections = grid.weighted, {each.key: section_name(each, language) for each in grid.sections}
    add_sheet(
        "grid_sheet",
        {"code": (10, "@"), "criterion": (36, "@"), "weight": (9, "0.0%"), "points": (8, "0")}
        | {"stated": (13, "0.00"), "group": (34, "@"), "description": (80, "@")},
        [
            (
                c.code,
                c.name[language],
                r.tenths / 1000,
                r.points,
                r.stated,
                c.group[language],
                c.description[language],
            )
            for r, c in ((row, row.criterion) for row in rows)
        ],
    )
    criteria, last = book.worksheets()[0], _FIRST_ROW + len(rows) - 1
    criteria.write_string(last, 1, say("tender.total", language), bold)
    criteria.write_formula(
        last, 2, f"=SUM(C{_FIRST_ROW}:C{last})", book.add_format({"bold": True, "num_format": "0.0%"}), 1
    )
    criteria.write_formula(last, 3, f"=SUM(D{_FIRST_ROW}:D{last})", bold, grid.total)
    corrected = say("tender.corrected", language)
    add_sheet(
        "evidence_sheet",
        {"number": (6, "0"), "page": (7, "0"), "section": (28, "@"), "sentence": (90, "@")}
        | {"code": (9, "@"), "confidence": (12, "0.00"), "note": (24, "@")},
        [
            (
                e.number,
                e.page,
                sections[e.section],
                e.text,
                code,
                sure,
                corrected if e.labels != e.predicted else None,
            )
            for e in grid.evidence
            for code, sure in e.labels.items() or [(None, None)]
        ],
    )
    add_sheet(
        "record_sheet",
        {"subject": (26, "@"), "note": (130, "@")},
        [(heading, line) for heading, lines in record(grid, language) for line in lines],
    )
    scored = [
        (row, f"'{criteria.name}'!$D${number}") for number, row in enumerate(rows, _FIRST_ROW) if row.points
    ]
    add_bid_sheets(book, scored, language)
    book.close()
    return saved.getvalue()
