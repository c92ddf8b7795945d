"""Finds the table of a sheet that is no plan, by headings that the messages give in every language."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.plans.sheets.cells import Sheet
from engine.plans.text import plain
from prompts.catalog import catalog

_HEADER_WITHIN = 50


@dataclass(frozen=True, slots=True)
class Table:
    sheet: Sheet
    rows: range  # those under the headings
    columns: dict[int, int]  # from where Tieback wrote a column to where it is now


def _top_rows(sheets: Sequence[Sheet]) -> Iterator[tuple[Sheet, int, dict[str, int]]]:
    """Each row that may be a header, with the column of each of its texts."""
    for sheet in sheets:
        for row, cells in enumerate(sheet.rows[:_HEADER_WITHIN]):
            yield sheet, row, {plain(str(cells[column])): column for column in reversed(sheet.filled(row))}


def find_table(sheets: Sequence[Sheet], headings_key: str, required: Sequence[int]) -> Table | None:
    """Finds a table that Tieback wrote by the headings in a message, even if its columns have moved."""
    for sheet, row, found in _top_rows(sheets):
        for headings in catalog()[headings_key].values():
            names = enumerate(map(plain, headings.split("|")))
            columns = {written: found[name] for written, name in names if name in found}
            if all(column in columns for column in required):
                return Table(sheet, range(row + 1, len(sheet.rows)), columns)
    return None


def headers(sheets: Sequence[Sheet], *roles: str) -> Iterator[tuple[Sheet, int, dict[str, int]]]:
    """Each row that may be a header, with the columns that it has of those named."""
    names = [
        (role, plain(word))
        for role in roles
        for words in catalog()[f"briefs.column_{role}"].values()
        for word in reversed(words.split(", "))
    ]
    for sheet, row, found in _top_rows(sheets):
        yield sheet, row, {role: found[name] for role, name in names if name in found}
