"""A Word file's paragraphs, those in tables and text boxes too, as they read with changes accepted."""

import io
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import docx
from docx.opc.exceptions import OpcError
from docx.oxml.ns import qn
from lxml import etree

from engine.grid.reading.limits import check
from engine.grid.reading.lines import Line, as_row, may_be_heading
from engine.grid.reading.sentences import clean
from engine.plans.limits import MEGABYTE
from engine.refusal import Refusal

_P, _T, _PAGE = qn("w:p"), qn("w:t"), qn("w:lastRenderedPageBreak")
_SPACES = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:noBreakHyphen"): "-"}
_COPIES = ("{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback", qn("w:moveFrom"))
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    OpcError,
    etree.XMLSyntaxError,
    KeyError,
    ValueError,
    EOFError,
    RuntimeError,
)


def read_word(data: bytes) -> list[Line]:
    """Pages are known only where Word noted them when it saved."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            sizes = {member.filename: member.file_size / MEGABYTE for member in archive.infolist()}
        check("unzipped", sum(sizes.values()))
        check("markup", sum(size for name, size in sizes.items() if name.endswith((".xml", ".rels"))))
        document = docx.Document(io.BytesIO(data))
        styles = {style.style_id: (style.name or "").lower() for style in document.styles}
    except _DAMAGE:
        raise Refusal("files.damaged") from None
    body = document.element.body
    etree.strip_elements(body, *_COPIES)
    check("lines", body.xpath("count(.//w:p)"))
    paged, page, lines = next(body.iter(_PAGE), None) is not None, 1, []
    rows, last_row = _rows(body), None
    for paragraph in body.iter(_P):
        own = [e for e in paragraph.iter(_T, _PAGE, *_SPACES) if next(e.iterancestors(_P)) is paragraph]
        text, tags = _text(own), [e.tag for e in own]
        starts = page + tags[: tags.index(_T) if _T in tags else 0].count(_PAGE)
        page += tags.count(_PAGE)
        style = styles.get(paragraph.style, "")
        if row := rows.get(paragraph):
            lines += [] if row is last_row else [replace(row, page=starts if paged else None)]
            last_row = row
        elif (parts := list(filter(None, map(clean, text.split("\n"))))) and not style.startswith("toc"):
            listed = style.startswith("list") or _has(paragraph, "numPr")
            cell = paragraph.getparent().tag == qn("w:tc")
            styled = style.startswith(("heading", "title")) or _has(paragraph, "outlineLvl[@w:val<9]")
            heading = styled or (
                not (listed or cell) and may_be_heading(parts[0]) and len(parts) == 1 and _bold(paragraph)
            )
            lines += [
                Line(part, starts if paged else None, heading, not n, listed and not n, cell and not n)
                for n, part in enumerate(parts)
            ]
    return lines


def _rows(body: Any) -> dict[Any, Line]:
    """For each paragraph of a table's row, that row. A row that holds a table is only a frame."""
    rows: dict[Any, Line] = {}
    for row in body.xpath(".//w:tr[not(.//w:tbl)]"):
        cells = [
            " ".join(_text(each.iter(_T, *_SPACES)) for each in cell.iter(_P))
            for cell in row.iter(qn("w:tc"))
        ]
        if line := as_row(list(map(clean, cells))):
            rows |= dict.fromkeys(row.iter(_P), line)
    return rows


def _text(elements: Iterable[Any]) -> str:
    return "".join(each.text or "" if each.tag == _T else _SPACES.get(each.tag, "") for each in elements)


def _has(paragraph: Any, setting: str) -> bool:
    return bool(paragraph.xpath(f"w:pPr/w:{setting}"))


def _bold(paragraph: Any) -> bool:
    runs = paragraph.xpath("w:r[normalize-space(w:t)]")
    return bool(runs) and all(run.xpath("w:rPr/w:b[not(@w:val='0' or @w:val='false')]") for run in runs)
