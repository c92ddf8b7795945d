"""A sheet's cells and how they look, whatever program saved them. Rows and columns count from 0."""

from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from engine.plans.text import plain, tidy

Cell = str | float | date
_TOTALS = ("total", "totale", "sum", "somma")


class Look(NamedTuple):
    bold: bool = False
    fill: str = ""  # blank for none or white; otherwise only good for comparing
    indent: int = 0
    number_format: str = ""
    error: str = ""  # such as #REF!, or the formula if it has no stored result; the cell itself is blank


class Merge(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int


PLAIN = Look()


@dataclass
class Sheet:
    name: str
    rows: list[list[Cell]]
    hidden: bool = False
    hidden_rows: set[int] = field(default_factory=set)
    groups: dict[int, int] = field(default_factory=dict)  # how deep each grouped row is
    looks: dict[int, dict[int, Look]] = field(default_factory=dict)  # by row, then column
    merges: list[Merge] = field(default_factory=list)
    delimiter: str = ""  # of a CSV file

    def cell(self, row: int, column: int | None) -> Cell:
        if column is None or not 0 <= row < len(self.rows) or column >= len(self.rows[row]):
            return ""
        return self.rows[row][column]

    def text(self, row: int, column: int | None) -> str:
        """The cell as it is shown, so that the ids 0010 and 1.10 stay as they were typed."""
        value = self.cell(row, column)
        if isinstance(value, str):
            return tidy(value) if value else ""
        if isinstance(value, date):
            return value.isoformat()
        shown = self.look(row, column).number_format
        if shown and set(shown) <= {"0", "."}:
            padded = f"{value:0{len(shown)}.{len(shown.partition('.')[2])}f}"
            if float(padded) == value:
                return padded
        return f"{value:.15g}"

    def entry(self, row: int, column: int | None) -> str:
        """An answer that someone filled in: a percent keeps its sign, and a failed formula is no blank."""
        value, look = self.cell(row, column), self.look(row, column)
        if isinstance(value, float) and "%" in look.number_format:
            return f"{100 * value:.10g}%"
        return look.error or self.text(row, column)

    def is_total(self, row: int) -> bool:
        return any(plain(cell) in _TOTALS for cell in self.rows[row] if isinstance(cell, str))

    def look(self, row: int, column: int | None) -> Look:
        return PLAIN if column is None or row not in self.looks else self.looks[row].get(column, PLAIN)

    def filled(self, row: int) -> list[int]:
        """The columns in which this row holds something."""
        return [column for column, value in enumerate(self.rows[row]) if not is_blank(value)]


def is_blank(value: Cell) -> bool:
    return isinstance(value, str) and not value.strip()


def column_letter(column: int) -> str:
    before, last = divmod(column, 26)
    return (column_letter(before - 1) if before else "") + chr(ord("A") + last)
