"""The way in: a file's bytes, recognised by their content, or a pasted paragraph."""

import hashlib
import re
from functools import partial
from pathlib import PurePath

from engine.documents.apart import GIGABYTE, apart
from engine.grid.model import Brief, Sentence, Source
from engine.grid.reading.limits import check
from engine.grid.reading.lines import Line, with_headings, without_contents
from engine.grid.reading.prose import PARAGRAPH, paragraph_odds
from engine.grid.reading.sentences import clean, sentences_in
from engine.grid.reading.text import read_markdown, read_text
from engine.plans import archive
from engine.plans.limits import MEGABYTE
from engine.plans.refusals import NotAPlan
from engine.plans.text import decode
from engine.refusal import Refusal

_OTHER_FORMATS = (
    b"PK\x03\x04",
    b"\xd0\xcf\x11\xe0",
    b"{\\rtf",
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"ERMHDR",
    b"<?xml",
)
_SECONDS = 60
_MARKDOWN, _SHEETS = (".md", ".markdown"), (".csv", ".tsv", ".xer", ".xml", ".mpx")


def _is_pdf(data: bytes) -> bool:
    return b"%PDF-" in data[:1024] and not data.startswith(b"PK\x03\x04")


def _is_word(data: bytes) -> bool:
    """A search of the bytes is not enough, because a workbook or a zip may embed a Word file."""
    return data.startswith(b"PK\x03\x04") and b"word/document" in data and archive.is_document(data)


def _is_odt(data: bytes) -> bool:
    """The format puts its type first in the zip, and does not compress it."""
    return data.startswith(b"PK\x03\x04") and b"mimetypeapplication/vnd.oasis.opendocument.text" in data[:200]


def is_brief(data: bytes, name: str) -> bool:
    """A document or prose, rather than a schedule or a list of tasks."""
    suffix = PurePath(name).suffix.lower()
    if _is_pdf(data) or _is_word(data) or _is_odt(data) or suffix in (*_MARKDOWN, ".doc", ".odt", ".rtf"):
        return True
    if suffix in _SHEETS or data.startswith(_OTHER_FORMATS):
        return False
    try:
        opening = decode(data[:50_000], None)
    except NotAPlan:
        return False
    return not opening.lstrip().startswith("<") and paragraph_odds(opening) > PARAGRAPH


def read_brief(data: bytes, name: str) -> Brief:
    check("megabytes", len(data) / MEGABYTE)
    unreadable = Refusal("briefs.too_complex", name=name)
    return apart(partial(_read, data, name), GIGABYTE, _SECONDS, unreadable, unreadable)


def _read(data: bytes, name: str) -> Brief:
    pages, scanned = None, list[int]()
    if _is_pdf(data):
        from engine.grid.reading.pdf import read_pdf

        lines, pages, scanned = read_pdf(data, name)
    elif _is_word(data) or _is_odt(data):
        from engine.grid.reading.odt import read_odt
        from engine.grid.reading.word import read_word

        lines = read_odt(data) if _is_odt(data) else read_word(data)
        check("characters", sum(len(line.text) for line in lines))
    else:
        text = _decoded(data, name)
        marked = PurePath(name).suffix.lower() in _MARKDOWN or re.search(r"(?m)^#{1,4} \w", text)
        lines = read_markdown(text) if marked else read_text(text)
    source = Source(clean(name) or "–", hashlib.sha256(data).hexdigest(), pages, tuple(scanned))
    return _brief(source, with_headings(without_contents(lines)))


def read_paragraph(text: str) -> Brief:
    lines = read_text(text.replace("\f", "\n"))
    return _brief(Source("", hashlib.sha256(text.encode()).hexdigest()), lines)


def read_lines(data: bytes, name: str) -> Brief:
    """Each line that is not blank is one sentence."""
    check("megabytes", len(data) / MEGABYTE)
    lines = [clean(line) for line in re.split(r"\r\n?|\n", _decoded(data, name)) if line.strip()]
    check("sentences", len(lines))
    if not lines:
        raise Refusal("files.empty")
    return Brief(Source(name, hashlib.sha256(data).hexdigest()), ("",), tuple(map(Sentence, lines)))


def _decoded(data: bytes, name: str) -> str:
    check("characters", len(data) / 4)
    if not data:
        raise Refusal("files.empty")
    if _is_pdf(data) or data.startswith(_OTHER_FORMATS):
        raise Refusal("briefs.other_format", name=name)
    try:
        text = decode(data, None)
    except NotAPlan:
        raise Refusal("briefs.other_format", name=name) from None
    check("characters", len(text))
    check("lines", len(text.splitlines()))
    return text


def _brief(source: Source, lines: list[Line]) -> Brief:
    headings, sentences = sentences_in(lines)
    check("sentences", len(sentences))
    if not sentences:
        raise Refusal("briefs.no_sentences")
    return Brief(source, tuple(headings), tuple(sentences))
