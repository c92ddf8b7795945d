"""CSV and its relatives. The separator is the one under which the headings make most sense."""

import csv
import io
from itertools import islice

from engine.plans.limits import check
from engine.plans.model import ReadOptions
from engine.plans.refusals import NotAPlan
from engine.plans.sheets.cells import Cell, Sheet
from engine.plans.sheets.header import SEARCHED_ROWS, Header, find_header, heads_a_plan
from engine.plans.text import decode
from engine.refusal import Refusal

_DELIMITERS = ",;\t|"


def read_delimited(data: bytes, options: ReadOptions) -> Sheet:
    text = decode(data, options.encoding).rstrip("\x00\x1a")
    if text[:4].lower() == "sep=":  # a hint for Excel, which does not show it as a row
        text = text.partition("\n")[2]
    delimiter, header, width, is_plan = _layout(
        text[:100_000], told=bool(options.expect or options.task_column)
    )
    check("rows", max(text.count("\n"), text.count("\r")))
    check("cells", text.count(delimiter))
    rows: list[list[Cell]] = []
    try:
        for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True):
            # In a list of one column, nobody quotes the commas of a sentence.
            rows.append([delimiter.join(row).rstrip(delimiter)] if width == 1 else list(row))
    except csv.Error:
        if not is_plan:
            raise NotAPlan from None
        raise Refusal("files.bad_quote", row=len(rows) + 1) from None
    sheet = Sheet("", rows, delimiter=delimiter)
    widest = max(map(len, rows), default=0)
    check("columns", widest)
    check("cells", widest * len(rows))
    if is_plan and width > 1:
        _check_widths(sheet, header, width, ends_a_line=text.endswith(("\n", "\r")))
    return sheet


def _layout(opening: str, told: bool) -> tuple[str, int, int, bool]:
    """The separator, the row of headings, the number of columns, and whether it is a plan at all."""
    found = []
    for delimiter in _DELIMITERS:
        reader = csv.reader(io.StringIO(opening, newline=""), delimiter=delimiter)
        sheet = Sheet("", [list(row) for row in islice(reader, SEARCHED_ROWS)])
        widths = [len(row) for row in sheet.rows if row] or [1]
        if (header := find_header(sheet)) and not _is_prose(sheet, header):
            width = max(len(row) for row in sheet.rows[header.row : header.body])
            found.append(
                ((header.score, width), delimiter, header.row, width, heads_a_plan(sheet, header, told))
            )
        else:
            regular = len(set(widths[-10:])) == 1
            found.append(((0, widths[-1] * regular), delimiter, 0, widths[-1] if regular else 1, told))
    return max(found, key=lambda each: each[0])[1:]


def _is_prose(sheet: Sheet, header: Header) -> bool:
    """A sentence with commas in it, or a table within a Markdown page."""
    cells = sheet.rows[header.row]
    if len(cells) > 2 and cells[0] == cells[-1] == "" and "--" in str(sheet.cell(header.row + 1, 1)):
        return True
    above = [sum(len(str(cell).strip()) for cell in row) for row in sheet.rows[: header.row]]
    widths = [len(row) for row in sheet.rows[header.body :] if row]
    irregular = len(cells) > 1 and 2 * widths.count(len(cells)) < len(widths)
    unconvincing = header.score < 4 and (sum(above) > 300 or 2 * len(header.roles) <= len(cells))
    return (irregular or not widths) and (unconvincing or sum(above) > 1500)


def _check_widths(sheet: Sheet, header: int, width: int, ends_a_line: bool) -> None:
    """A stray separator moves every later value into the wrong column, and a short last row was cut."""
    body = [row for row in range(header + 1, len(sheet.rows)) if sheet.filled(row)]
    for row in body:
        if sheet.filled(row)[-1] >= width:
            raise Refusal("files.ragged_row", row=row + 1, delimiter=sheet.delimiter.replace("\t", "tab"))
    short = [row for row in body if len(sheet.rows[row]) < width]
    if not ends_a_line and len(body) > 2 and short == [len(sheet.rows) - 1] and len(sheet.rows[-1]) > 1:
        raise Refusal("files.truncated")
