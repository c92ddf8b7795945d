"""A PDF's lines, with headings told by their type."""

import ctypes
import re
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, replace

import pypdfium2 as pdfium
from pypdfium2 import raw

from engine.grid.reading.limits import check
from engine.grid.reading.lines import BULLET, Line, may_be_heading, without_margins
from engine.grid.reading.sentences import clean
from engine.refusal import Refusal

_LINE = re.compile(
    "[^\\s\x02\ufffe][^\r\n\x02\ufffe]*[\x02\ufffe]?"
)  # PDFium's marks for a hyphen that ends a line
_LEAST_TEXT = 100  # a scan may still carry a stamp or a page number as text


@dataclass(frozen=True)
class _Type:
    size: int
    bold: bool


def read_pdf(data: bytes, name: str) -> tuple[list[Line], int, list[int]]:
    """The lines, the number of pages, and the pages that are only pictures."""
    pages, scanned, characters = [], [], 0
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            check("pages", len(document))
            for number in range(1, len(document) + 1):
                with closing(document[number - 1]) as page, closing(page.get_textpage()) as text:
                    characters += text.count_chars()
                    check("characters", characters)
                    pages.append(_lines(text, number))
                    if text.count_chars() < _LEAST_TEXT and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
                        scanned.append(number)
    except pdfium.PdfiumError as error:
        locked = error.err_code == raw.FPDF_ERR_PASSWORD
        raise Refusal("files.password" if locked else "files.damaged") from None
    if scanned and (
        len(scanned) == len(pages) or characters - _LEAST_TEXT * len(scanned) < 200 * len(scanned)
    ):
        raise Refusal("briefs.scanned", name=name)
    used: Counter[_Type] = Counter()
    for line, kind in (each for page in pages for each in page):
        used[kind] += len(line.text)
    body = max(used, key=used.__getitem__, default=_Type(0, False))
    return without_margins([[_marked(*each, body) for each in page] for page in pages]), len(pages), scanned


def _marked(line: Line, kind: _Type, body: _Type) -> Line:
    stands_out = kind.size > 1.15 * body.size or (kind.bold and not body.bold and line.gap)
    heading = stands_out and may_be_heading(line.text) and not BULLET.match(line.text)
    return replace(line, heading=heading and any(map(str.isalpha, line.text)))


def _lines(text: pdfium.PdfTextPage, page: int) -> list[tuple[Line, _Type]]:
    characters = "".join(
        chr(min(raw.FPDFText_GetUnicode(text, n), 0x10FFFF)) for n in range(text.count_chars())
    )
    found = [
        (written, match.start(), match.start() + len(match[0].rstrip()) - 1)
        for match in _LINE.finditer(characters)
        if (written := clean(re.sub("[\x02\ufffe]", "-", match[0])))
    ]
    boxes = [text.get_charbox(last, loose=True) for _, _, last in found]
    steps = [boxes[n - 1][1] - boxes[n][1] if n else 0 for n in range(len(boxes))]
    usual = Counter(round(step) for step in steps if step > 2).most_common(1)
    lines = []
    for n, ((written, first, last), (_, bottom, _, top)) in enumerate(zip(found, boxes, strict=True)):
        spacing = min(usual[0][0] if usual else 0, 2 * (top - bottom))
        bold = _bold(text, first) and _bold(text, last)
        gap = steps[n] > 1.25 * spacing or (n == 0 and bold)
        lines.append((Line(written, page, gap=gap, height=round(bottom)), _Type(round(top - bottom), bold)))
    return lines


def _bold(text: pdfium.PdfTextPage, position: int) -> bool:
    font = ctypes.create_string_buffer(256)
    raw.FPDFText_GetFontInfo(text, position, font, len(font), None)
    return b"bold" in font.value.lower()
