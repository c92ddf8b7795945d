"""An OpenDocument text's paragraphs, without its notes, comments, contents and deleted text."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

from lxml import etree

from engine.grid.reading.limits import check
from engine.grid.reading.lines import Line, as_row, may_be_heading
from engine.grid.reading.sentences import clean
from engine.plans.limits import MEGABYTE
from engine.refusal import Refusal

_NOT_TEXT = ("{*}note", "{*}annotation", "{*}table-of-content", "{*}tracked-changes")
_SPACES = {"s": " ", "tab": " ", "line-break": "\n"}


def _name(element: Any) -> str:
    return str(etree.QName(element).localname)


def read_odt(data: bytes) -> list[Line]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check("markup", archive.getinfo("content.xml").file_size / MEGABYTE)
            parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
            root = etree.fromstring(archive.read("content.xml"), parser)
    except (zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, KeyError, EOFError, RuntimeError):
        raise Refusal("files.damaged") from None
    etree.strip_elements(root, *_NOT_TEXT, etree.Entity, with_tail=False)
    check("lines", sum(1 for _ in root.iter("{*}p", "{*}h")))
    for space in root.iter(*(f"{{*}}{name}" for name in _SPACES)):
        space.text = _SPACES[_name(space)]
    bold = set(root.xpath("//*[*/@*[local-name()='font-weight']='bold']/@*[local-name()='name']"))  # type: ignore[arg-type]
    return [line for body in root.iter("{*}body") for line in _lines(body, bold)]


def _lines(parent: Any, bold: set[Any]) -> Iterator[Line]:
    for element in parent:
        if _name(element) == "table-row" and (row := as_row([_text(cell) for cell in element])):
            yield row
        elif _name(element) not in ("p", "h"):
            yield from _lines(element, bold)
        elif parts := list(filter(None, map(clean, "".join(element.itertext()).split("\n")))):
            listed, cell = _name(parent) == "list-item", _name(parent) == "table-cell"
            stands_out = (
                _is_bold(element, bold) and not (listed or cell or parts[1:]) and may_be_heading(parts[0])
            )
            heading = _name(element) == "h" or "Title" in element.attrib.values() or stands_out
            for n, part in enumerate(parts):
                yield Line(part, None, heading, not n, listed and not n, cell and not n)


def _text(cell: Any) -> str:
    return clean(" ".join("".join(each.itertext()) for each in cell))


def _is_bold(paragraph: Any, bold: set[Any]) -> bool:
    spans = (
        [paragraph] if (paragraph.text or "").strip() or len(paragraph) != 1 else [paragraph, paragraph[0]]
    )
    return any(bold.intersection(each.attrib.values()) and not (each.tail or "").strip() for each in spans)
