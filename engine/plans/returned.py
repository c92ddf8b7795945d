"""Finds the table of one of Tieback's own workbooks in a file that was sent back."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.plans.reading import read_sheets
from engine.plans.sheets.cells import Sheet
from engine.refusal import Refusal
from prompts.catalog import catalog

_LARGEST_BYTES, _HEADER_WITHIN = 20 * 2**20, 20


@dataclass(frozen=True, slots=True)
class Table:
    sheet: Sheet
    rows: range  # those under the headings
    columns: dict[int, int]  # from where Tieback wrote a column to where it is now


def sheets_in(data: bytes) -> list[Sheet]:
    """None at all if the file cannot be such a workbook."""
    try:
        return read_sheets(data) if len(data) < _LARGEST_BYTES and not data.startswith(b"ERMHDR") else []
    except Refusal:
        return []


def find_table(sheets: Sequence[Sheet], headings_key: str, required: Sequence[int]) -> Table | None:
    """By the headings in a message, in either language, so the columns may have moved."""
    for sheet in sheets:
        for row, cells in enumerate(sheet.rows[:_HEADER_WITHIN]):
            found = [sheet.text(row, column).casefold() for column in range(len(cells))]
            for headings in catalog()[headings_key].values():
                names = enumerate(headings.casefold().split("|"))
                columns = {written: found.index(name) for written, name in names if name in found}
                if all(column in columns for column in required):
                    return Table(sheet, range(row + 1, len(sheet.rows)), columns)
    return None
