"""Joins wrapped lines into paragraphs, and cuts those into sentences."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from engine.grid.model import Sentence
from engine.grid.reading.abbreviations import abbreviated
from engine.grid.reading.lines import BULLET, NUMBERED, Line

_LEADS_ON = re.compile(
    r"(?i)(?:[,'’(]|\b(?:a|ad|al|all[aeo]|ai|agli|and|at|by|che|con|da|dal|dall[aeo]|de[il]|degli|dell[aeo]|di"
    r"|e|ed|for|from|gli|i|il|in|l[aeo]|nel|nell[aeo]|o|of|on|or|per|su|sul|sull[aeo]|the|to|tra|un|un[ao]|with))$"
)
_STOP = re.compile(r"[.!?…][\"”»)]? (?=[\"“«(]?[A-ZÀ-Ý])")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b-\u200f\ufeff\ufffe\uffff\ud800-\udfff]")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_WORD = re.compile(r"[^\W\d]{2,}")
_WIDEST_WRAP = 160


def clean(text: str) -> str:
    text = " ".join(_INVISIBLE.sub("", text).translate(_LIGATURES).split())
    return unicodedata.normalize("NFC", re.sub("\xad$", "-", text).replace("\xad", ""))


def identity(text: str) -> str:
    """The same for repeats that differ only in capitals, accents, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", text.casefold()))


def sentences_in(lines: Sequence[Line]) -> tuple[list[str], list[Sentence]]:
    """The headings, and the sentences under them."""
    headings, sentences = [""], []
    compounds = set(re.findall(r"\b\w+-\w+", " ".join(line.text for line in lines).lower()))
    for paragraph in _paragraphs(lines):
        first = paragraph[0]
        if first.heading:
            headings.append(" ".join(line.text for line in paragraph)[:200])
            continue
        if first.row:
            sentences += (
                [Sentence(first.text, first.page, len(headings) - 1)] if _WORD.search(first.text) else []
            )
            continue
        parts = [_run_on(line.text, after.text, compounds) for line, after in pairwise(paragraph)]
        parts.append(paragraph[-1].text)
        text, ends = "".join(parts), list(accumulate(map(len, parts)))
        marker = BULLET.match(text) or re.match(r"\d{1,2}(?:\.\d{1,2})*\.\s+", text)
        for start, end in pairwise([marker.end() if marker else 0, *_stops(text), len(text)]):
            said = text[start:end].strip()
            if len(_WORD.findall(said)) >= (1 if marker or first.listed else 2):
                sentences.append(Sentence(said, paragraph[bisect_right(ends, start)].page, len(headings) - 1))
    return headings, sentences


def _paragraphs(lines: Sequence[Line]) -> Iterator[list[Line]]:
    lengths = sorted(len(line.text) for line in lines)
    width = lengths[len(lengths) * 9 // 10] if lengths else 0
    paragraph: list[Line] = []
    for line in lines:
        if paragraph and not _continues(paragraph[-1], line, width):
            yield paragraph
            paragraph = []
        paragraph.append(line)
    if paragraph:
        yield paragraph


def _continues(before: Line, line: Line, width: int) -> bool:
    if before.row:
        return False
    if before.heading or line.heading:
        wraps = not line.gap and line.page == before.page and not NUMBERED.match(line.text)
        return before.heading and line.heading and wraps
    tail = before.text[-30:]
    open_ended = bool(_LEADS_ON.search(tail)) or (tail.endswith(".") and abbreviated(tail[:-1]))
    # "o" is Word's second-level bullet, and Italian for "or".
    bullet = BULLET.match(line.text) and (not line.text.startswith("o ") or tail.endswith((":", ";", ".")))
    if line.listed or line.cell or (bullet and not (open_ended and line.text[0].isalnum())):
        return False
    if tail.endswith((".", "!", "?", ";", ":")) and not open_ended:
        return not line.gap and line.text[0].islower() and len(before.text) > 0.8 * width
    if open_ended or line.text[0].islower():
        return True
    full = len(before.text) + len(line.text.split()[0]) >= 0.85 * width and width <= _WIDEST_WRAP
    return full and not line.gap and not (NUMBERED.match(line.text) and NUMBERED.match(before.text))


def _run_on(text: str, following: str, compounds: set[str]) -> str:
    """A line as it joins the next. Its hyphen stays where the document has that compound elsewhere."""
    if not (broken := re.search(r"\w+-$", text[-40:])):
        return f"{text} "
    compound = (broken[0] + re.split(r"\W", following, maxsplit=1)[0]).lower()
    return text if compound in compounds or not following[0].islower() else text[:-1]


def _stops(text: str) -> list[int]:
    return [
        stop.end()
        for stop in _STOP.finditer(text)
        if not (stop[0] == ". " and abbreviated(text[max(stop.start() - 30, 0) : stop.start()]))
    ]
