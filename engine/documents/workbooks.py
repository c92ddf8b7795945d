"""The one style of every workbook: fonts, colours, headings, cells, row heights and page set-up."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from io import BytesIO
from typing import Any

from xlsxwriter import Workbook

Cell = str | float | date | None
Look = dict[str, object]  # XlsxWriter's format properties

_NAVY = "#1F3A5F"
_CELL: Look = {"border": 1, "border_color": "#D9D9D9", "valign": "top", "align": "center", "text_wrap": True}
_TITLE: Look = {"bold": True, "font_size": 14}
TEXT: Look = {"align": "left", "num_format": "@"}
HEADING: Look = {"bold": True, "bg_color": _NAVY, "font_color": "white", "align": "center"}
BOLD: Look = {"bold": True}
FAINT: Look = {"font_color": "#777777"}
TO_FILL: Look = {"bg_color": "#FFF6D5"}
RULE_ABOVE: Look = {"top_color": _NAVY}
SCHEDULED: Look = {"bg_color": "#DCEBF7"}
WEEKEND: Look = {"bg_color": "#EEEEEE"}
_BY_TYPE: dict[type, Look] = {
    str: TEXT,
    date: {"num_format": "d mmm yyyy"},
    datetime: {"num_format": "d mmm yyyy hh:mm"},
}
HIDDEN = 0  # the width of a hidden column
_LINE, _TALLEST = 15.5, 409  # points
_A4 = 9


class Book:
    """Its sheets are XlsxWriter's own, so callers add their drop-downs and formulas to them directly."""

    def __init__(self) -> None:
        self._content = BytesIO()
        self._book = Workbook(self._content, {"in_memory": True})
        self._formats: dict[frozenset[tuple[str, object]], Any] = {}

    def save(self) -> bytes:
        self._book.close()
        return self._content.getvalue()

    def format(self, look: Look) -> Any:
        key = frozenset(look.items())
        if key not in self._formats:
            self._formats[key] = self._book.add_format(look)
        return self._formats[key]

    def cell_format(self, look: Look | None = None) -> Any:
        return self.format(_CELL | (look or {}))

    def sheet(self, name: str) -> Any:
        sheet = self._book.add_worksheet(name)
        sheet.hide_gridlines(2)
        sheet.set_landscape()
        sheet.set_paper(_A4)
        sheet.fit_to_pages(1, 0)
        return sheet

    def write(self, sheet: Any, row: int, column: int, value: Cell, look: Look | None = None) -> None:
        """Text is always written as text, so that a user's words never become a formula or a link."""
        write = sheet.write_string if isinstance(value, str) else sheet.write
        write(row, column, value, self.cell_format(_BY_TYPE.get(type(value), {}) | (look or {})))

    def headings(self, sheet: Any, row: int, columns: Sequence[tuple[str, int]]) -> None:
        """`columns` has each heading with its width."""
        for column, (heading, width) in enumerate(columns):
            sheet.set_column(column, column, width or None, None, {"hidden": width == HIDDEN})
            self.write(sheet, row, column, heading, HEADING)
        sheet.set_row(row, _height(columns))

    def table(
        self,
        name: str,
        columns: Iterable[tuple[str, int]],
        rows: Iterable[Sequence[Cell]],
        *,
        above: Sequence[str] = (),
        looks: Mapping[int, Look] | None = None,
        frozen_columns: int = 0,
        filtered: bool = False,
    ) -> Any:
        """A sheet with the title and notes in `above`, then headings and rows. `looks` is by column."""
        sheet, columns, header = self.sheet(name), list(columns), len(above)
        for row, line in enumerate(above):
            sheet.write_string(row, 0, line, None if row else self.format(_TITLE))
        self.headings(sheet, header, columns)
        widths, row = [width for _, width in columns], header
        for row, cells in enumerate(rows, header + 1):
            sheet.set_row(row, _height(zip(cells, widths, strict=False)))
            for column, value in enumerate(cells):
                self.write(sheet, row, column, value, looks.get(column) if looks else None)
        if filtered:
            sheet.autofilter(header, 0, row, len(columns) - 1)
        sheet.freeze_panes(header + 1, frozen_columns)
        sheet.repeat_rows(header)
        return sheet


def _height(cells: Iterable[tuple[Cell, int]]) -> float:
    """LibreOffice does not grow a row to fit its wrapped text, so each row is given a height."""
    lines = (
        sum(len(textwrap.wrap(line, width - 2)) for line in cell.splitlines())
        for cell, width in cells
        if isinstance(cell, str) and width != HIDDEN
    )
    return min(_LINE * max([1, *lines]), _TALLEST)
