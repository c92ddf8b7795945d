"""The workbook that every writer starts from, in which text stays text."""

from io import BytesIO
from typing import Any
from xml.sax.saxutils import escape

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet


class _Sheet(Worksheet):  # type: ignore[misc]
    def _write_string(self, row: int, col: int, string: str, cell_format: Any = None) -> Any:
        if string.startswith("<r>") and string.endswith("</r>"):  # XlsxWriter would save it as raw XML
            string = f"<r><t>{escape(string)}</t></r>"
        return super()._write_string(row, col, string, cell_format)


def new_workbook(saved: BytesIO) -> Workbook:
    book = Workbook(saved, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False})
    book.worksheet_class = _Sheet
    return book
