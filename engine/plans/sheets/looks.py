"""What a workbook says without values: hidden and grouped rows, fills, bold, indents, formats and merges."""

import io
import posixpath
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import IO
from xml.etree.ElementTree import Element, fromstring, iterparse

import xlrd

from engine.plans.sheets.cells import PLAIN, Look, Merge, Sheet

_WHITES = {"", "ffffff", "ffffffff", "00ffffff", "#ffffff", "transparent", "theme0", "indexed9", "indexed64"}
_BUILT_IN_FORMATS = {"1": "0", "2": "0.00", "9": "0%", "10": "0.00%"}
_REFERENCE = re.compile(r"([A-Z]{1,3})(\d+)")


def add_looks(data: bytes, sheets: dict[str, Sheet]) -> None:
    if not data.startswith(b"PK"):
        _xls(data, sheets)
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "content.xml" in archive.namelist():
            _ods(archive, sheets)
        elif "xl/workbook.xml" in archive.namelist():
            _xlsx(archive, sheets)


def _look(bold: bool, fill: str, indent: int, number_format: str) -> Look:
    fill = "" if fill.lower() in _WHITES else fill
    return Look(bold, fill, indent, number_format if re.fullmatch(r"[0.]+ ?%?", number_format) else "")


def _set(sheet: Sheet, row: int, column: int, look: Look) -> None:
    if look != PLAIN and row < len(sheet.rows) and column < len(sheet.rows[row]):
        sheet.looks.setdefault(row, {})[column] = look


def _named(element: Element) -> dict[str, str]:
    """Attributes without their namespaces."""
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def _stream(source: IO[bytes], *tags: str) -> Iterator[tuple[str, Element]]:
    for _, element in iterparse(source):
        if (tag := element.tag.rpartition("}")[2]) in tags:
            yield tag, element
            element.clear()


def _xlsx(archive: zipfile.ZipFile, sheets: dict[str, Sheet]) -> None:
    styles = (
        _xlsx_styles(fromstring(archive.read("xl/styles.xml")))
        if "xl/styles.xml" in archive.namelist()
        else {}
    )
    targets = {
        each.get("Id"): each.get("Target", "")
        for each in fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    }
    for entry in map(_named, fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")):
        if not (sheet := sheets.get(entry["name"])):
            continue
        row = -1
        with archive.open(posixpath.join("/xl", targets[entry["id"]]).lstrip("/")) as source:
            for tag, element in _stream(source, "row", "mergeCell"):
                if tag == "mergeCell":
                    corners = [
                        (int(n) - 1, _column(letters))
                        for letters, n in _REFERENCE.findall(element.attrib["ref"])
                    ]
                    sheet.merges.append(Merge(*corners[0], *corners[-1]))
                    continue
                row, column = int(element.get("r", row + 2)) - 1, -1
                if element.get("hidden") in ("1", "true"):
                    sheet.hidden_rows.add(row)
                if depth := int(element.get("outlineLevel", 0)):
                    sheet.groups[row] = depth
                for cell in element:
                    column = (
                        _column(cell.attrib["r"].rstrip("0123456789")) if "r" in cell.attrib else column + 1
                    )
                    look = styles.get(cell.get("s", "0"), PLAIN)
                    if cell.get("t") == "e":
                        look = look._replace(error=cell.findtext("{*}v", ""))
                    elif len(cell) and cell[0].tag.endswith("}f") and _lacks_result(cell):
                        look = look._replace(error=f"={cell[0].text or '…'}")
                    _set(sheet, row, column, look)


def _lacks_result(formula: Element) -> bool:
    """Programs that write workbooks do not calculate them. An empty text is a result."""
    return not formula.findtext("{*}v") and formula.get("t") not in ("str", "inlineStr")


@cache
def _column(letters: str) -> int:
    return sum(26**place * (ord(letter) - 64) for place, letter in enumerate(reversed(letters))) - 1


def _xlsx_styles(root: Element) -> dict[str, Look]:
    formats = _BUILT_IN_FORMATS | {
        each.get("numFmtId", ""): each.get("formatCode", "") for each in root.iterfind("{*}numFmts/*")
    }
    bold = {
        str(index)
        for index, font in enumerate(root.iterfind("{*}fonts/*"))
        if any(mark.get("val") not in ("0", "false") for mark in font.iterfind("{*}b"))
    }
    fills = {
        str(index): "".join(
            name + value for name, value in sorted(colour.items()) if (name, value) != ("tint", "0")
        )
        for index, fill in enumerate(root.iterfind("{*}fills/*"))
        for pattern in fill.iterfind("{*}patternFill")
        if pattern.get("patternType", "none") != "none"
        for colour in pattern.iterfind("{*}fgColor")
    }
    return {
        str(index): _look(
            style.get("fontId") in bold,
            fills.get(style.get("fillId", ""), "").removeprefix("rgb"),
            sum(int(each.get("indent", 0)) for each in style.iterfind("{*}alignment")),
            formats.get(style.get("numFmtId", ""), ""),
        )
        for index, style in enumerate(root.iterfind("{*}cellXfs/*"))
    }


def _xls(data: bytes, sheets: dict[str, Sheet]) -> None:
    book = xlrd.open_workbook(
        file_contents=data,
        formatting_info=True,
        ragged_rows=True,
        logfile=io.StringIO(),
        ignore_workbook_corruption=True,
    )
    styles = [
        _look(
            book.font_list[style.font_index].weight >= 700,
            f"indexed{fill.pattern_colour_index}" if (fill := style.background) and fill.fill_pattern else "",
            style.alignment.indent_level if style.alignment else 0,
            book.format_map[style.format_key].format_str or "",
        )
        for style in book.xf_list
    ]
    for source in book.sheets():
        if sheet := sheets.get(source.name):
            sheet.hidden_rows = {row for row, about in source.rowinfo_map.items() if about.hidden}
            sheet.groups = {row: d for row, about in source.rowinfo_map.items() if (d := about.outline_level)}
            sheet.merges = [
                Merge(top, left, below - 1, after - 1) for top, below, left, after in source.merged_cells
            ]
            for row in range(source.nrows):
                for column in range(source.row_len(row)):
                    _set(sheet, row, column, styles[source.cell_xf_index(row, column)])


def _ods(archive: zipfile.ZipFile, sheets: dict[str, Sheet]) -> None:
    styles: dict[str, Look] = {}
    with archive.open("content.xml") as source:
        for tag, element in _stream(source, "style", "table"):
            name = _named(element).get("name", "")
            if tag == "style":
                told = {key: value for part in element for key, value in _named(part).items()}
                margin = re.match(r"[\d.]+", told.get("margin-left", ""))
                indent = round(100 * float(margin[0])) if margin else 0
                styles[name] = _look(
                    told.get("font-weight") == "bold", told.get("background-color", ""), indent, ""
                )
            elif name in sheets:
                _ods_table(element, sheets[name], styles)


def _ods_table(table: Element, sheet: Sheet, styles: dict[str, Look]) -> None:
    top = 0
    depths = Counter(
        line
        for group in table.iterfind(".//{*}table-row-group")
        for line in group.iterfind(".//{*}table-row")
    )
    for line in table.iterfind(".//{*}table-row"):
        about = _named(line)
        rows = range(top, min(top + int(about.get("number-rows-repeated", 1)), len(sheet.rows)))
        top = rows.stop
        if about.get("visibility", "visible") != "visible":
            sheet.hidden_rows.update(rows)
        sheet.groups |= dict.fromkeys(rows if line in depths else (), depths[line])
        for row in rows:
            left = 0
            for cell in map(_named, line):
                look = styles.get(cell.get("style-name", ""), PLAIN)
                if cell.get("value-type") == "percentage":
                    look = look._replace(number_format="0%")
                down, across = (int(cell.get(f"number-{way}-spanned", 1)) - 1 for way in ("rows", "columns"))
                if down or across:
                    sheet.merges.append(Merge(row, left, row + down, left + across))
                after = min(left + int(cell.get("number-columns-repeated", 1)), len(sheet.rows[row]))
                for column in range(left, after):
                    _set(sheet, row, column, look)
                left = after
