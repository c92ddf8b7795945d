"""A PDF's lines, with headings and footnotes told by their type."""

import ctypes
import math
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, takewhile

import pypdfium2 as pdfium
from pypdfium2 import raw

from engine.grid.reading.limits import check
from engine.grid.reading.lines import BULLET, Line, as_row, may_be_heading, without_margins
from engine.grid.reading.pdf_rows import Piece, rows_in
from engine.grid.reading.sentences import clean
from engine.refusal import Refusal

_LINE = re.compile(
    "[^\\s\0\x02\ufffe][^\r\n\x02\ufffe]*[\x02\ufffe]?"
)  # PDFium's marks for a hyphen that ends a line
_MAY_BE_MARK = re.compile(r"(?:(?<=[^\W\d]{3})|(?<=[.,;:)”»]))(\d{1,3})\b(\s*)")
_FOOTNOTE = re.compile(r"\(?(?:\d{1,3}|\*+)\)?\.? ?[^\W\d]")
_MARKER = re.compile(r"\W|o|\(?\w{1,2}[.)]|\d{1,2}(?:\.\d{1,2})*\.?")
_ZLIB = (b"x\x9c", b"x\xda", b"x\x01")  # how a compressed stream begins
_SMALL = 0.95  # of the body's type
_LEAST_TEXT = 100  # a scan may still carry a stamp or a page number as text


@dataclass(frozen=True)
class _Type:
    size: float
    bold: bool


def read_pdf(data: bytes, name: str) -> tuple[list[Line], int, list[int]]:
    """The lines, the number of pages, and the pages that are only pictures."""
    if _has_holes(data):
        raise Refusal("files.damaged")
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
    small = {id(line) for page in pages for line, kind in page if kind.size < _SMALL * body.size}
    marked = [_marked(page, body) for page in pages]
    return _without_footnotes(without_margins(marked), small), len(pages), scanned


def _has_holes(data: bytes) -> bool:
    """PDFium reads a damaged page as a shorter one. Sloppy writers also fail zlib, but leave no zeros."""
    objects = (each.partition(b"stream") for each in data.split(b"endstream"))
    streams = (body.lstrip(b"\r\n") for head, _, body in objects if b"/BitsPerComponent" not in head)
    return any(each.startswith(_ZLIB) and bytes(16) in each and not _inflates(each) for each in streams)


def _inflates(stream: bytes) -> bool:
    """A piece at a time, since the result may be huge."""
    inflater = zlib.decompressobj()
    try:
        while inflater.decompress(stream, 2**22) and not inflater.eof:
            stream = inflater.unconsumed_tail
    except zlib.error:
        return False
    return inflater.eof


def _marked(page: Sequence[tuple[Line, _Type]], body: _Type) -> list[Line]:
    def is_heading(line: Line, kind: _Type) -> bool:
        stands_out = kind.size > 1.15 * body.size or (kind.bold and not body.bold and line.gap)
        is_plain = not (line.row or BULLET.match(line.text)) and any(map(str.isalpha, line.text))
        return stands_out and is_plain and may_be_heading(line.text)

    return [replace(line, heading=True) if is_heading(line, kind) else line for line, kind in page]


def _without_footnotes(lines: Sequence[Line], small: set[int]) -> list[Line]:
    """They are the small print that ends a page, from its first numbered line. Word's are not read either."""
    dropped: set[int] = set()
    for _, page in groupby(lines, lambda line: line.page):
        lowest_first = sorted(page, key=lambda line: line.height)
        foot = list(takewhile(lambda line: id(line) in small, lowest_first))
        numbered = [at for at, line in enumerate(foot) if _FOOTNOTE.match(line.text)]
        if numbered and len(foot) < len(lowest_first):
            dropped.update(map(id, foot[: numbered[-1] + 1]))
    return [line for line in lines if id(line) not in dropped]


def _characters(text: pdfium.PdfTextPage) -> str:
    """With a null in place of each footnote's mark: small digits after a word, but not after a unit."""
    read = "".join(chr(min(raw.FPDFText_GetUnicode(text, n), 0x10FFFF)) for n in range(text.count_chars()))

    def unmarked(found: re.Match[str]) -> str:
        if _size(text, found.start()) >= 0.8 * _size(text, found.start() - 1):
            return found[0]
        # PDFium breaks the line after raised text, even where the line goes on.
        goes_on = (
            found.end() < len(read) and text.get_charbox(found.end())[0] > text.get_charbox(found.start())[0]
        )
        return "\0" * len(found[1]) + (" " * len(found[2]) if goes_on else found[2])

    return _MAY_BE_MARK.sub(unmarked, read)


def _written(characters: str) -> str:
    return clean(re.sub("[\x02\ufffe]", "-", characters))


def _pieces(text: pdfium.PdfTextPage, line: re.Match[str], number: int) -> Iterator[Piece]:
    """A gap parts cells if it is wider than the line's spaces, and follows no bullet or number of a list."""
    words = [
        (line.start() + each.start(), line.start() + each.end()) for each in re.finditer(r"\S+", line[0])
    ]
    boxes = [
        (text.get_charbox(start, loose=True), text.get_charbox(end - 1, loose=True)) for start, end in words
    ]
    gaps = [after[0][0] - before[1][2] for before, after in pairwise(boxes)]
    size = _size(text, line.start())
    wide = max(0.7 * size, 2 * min(gaps) if len(gaps) > 3 else 0)
    is_listed = _MARKER.fullmatch(line.string[slice(*words[0])])
    cuts = [
        at for at, gap in enumerate(gaps, 1) if gap > wide and not (at == 1 and is_listed and gap < 3 * size)
    ]
    for first, end in pairwise([0, *cuts, len(words)]):
        written = _written(line.string[words[first][0] : words[end - 1][1]])
        yield Piece(written, number, boxes[first][0][0], boxes[end - 1][1][2], boxes[first][0][1], size)


def _lines(text: pdfium.PdfTextPage, page: int) -> list[tuple[Line, _Type]]:
    found = [match for match in _LINE.finditer(_characters(text)) if _written(match[0])]
    lasts = [match.start() + len(match[0].rstrip().rstrip("\0")) - 1 for match in found]
    boxes = [text.get_charbox(last, loose=True) for last in lasts]
    steps = [boxes[n - 1][1] - boxes[n][1] if n else 0 for n in range(len(boxes))]
    usual = Counter(round(step) for step in steps if step > 2).most_common(1)
    lines = {}
    for n, (match, last, (_, bottom, _, _)) in enumerate(zip(found, lasts, boxes, strict=True)):
        size = _size(text, last)
        spacing = min(usual[0][0] if usual else 0, 2.2 * size)
        bold = _bold(text, match.start()) and _bold(text, last)
        gap = steps[n] > 1.25 * spacing or (n == 0 and bold)
        lines[n] = Line(_written(match[0]), page, gap=gap, height=round(bottom)), _Type(round(size, 1), bold)
    for cells in rows_in([piece for n, match in enumerate(found) for piece in _pieces(text, match, n)]):
        first, *rest = numbers = sorted({piece.line for cell in cells for piece in cell})
        texts = [" ".join(piece.text for piece in cell) for cell in cells]
        if lines.keys() >= set(numbers) and (row := as_row(texts, page, lines[first][0].height)):
            lines[first] = row, lines[first][1]
            for number in rest:
                del lines[number]
    return list(lines.values())


def _size(text: pdfium.PdfTextPage, position: int) -> float:
    """In points. Some writers set every font at size 1, and scale it."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text, position, matrix)
    return float(raw.FPDFText_GetFontSize(text, position)) * math.hypot(matrix.c, matrix.d)


def _bold(text: pdfium.PdfTextPage, position: int) -> bool:
    font = ctypes.create_string_buffer(256)
    raw.FPDFText_GetFontInfo(text, position, font, len(font), None)
    return b"bold" in font.value.lower()
