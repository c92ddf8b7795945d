"""Lines of a document, and the clearing away of what is not its text: headers, footers and contents."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.grid.reading.abbreviations import abbreviated

BULLET = re.compile(r"(?:[•▪◦●○■□►➢✓·\ue000-\uf8ff]\s*|(?:[-*–—o]|\(?[a-z]\)|[a-z]\.|\(?\d{1,2}\))\s+)")
NUMBERED = re.compile(
    r"(?:(?i:art\.?|articolo|capitolo|chapter|parte|sezione|section)\s+)?(\d{1,2}(?:\.\d{1,2})*)[.)]?\s+(?:[-–]\s+)?(?=[A-ZÀ-Ý])"
)
_PAGE_NUMBER = re.compile(
    r"(?i)[-–\s]*(?:(?:pag(?:ina|e)?|p)\.?\s*)?\d{1,4}(?:\s*(?:/|di|of)\s*\d{1,4})?[-–\s]*"
)
_CONTENTS = re.compile(r"(?i)(?:indice(?: generale)?|sommario|(?:table of )?contents|index):?")
_LEADER = re.compile(r"(?:[._·] ?){4}\s?\d{1,3}$")
_ENTRY = re.compile(r"(?<![Aa]rt\.)[\s.](\d{1,3})$")
_EDGE, _LONGEST_HEADING, _LONGEST_ROW = 3, 110, 600


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    page: int | None = None
    heading: bool = False
    gap: bool = False  # space above it, as between paragraphs
    listed: bool = False  # it opens an item of a list
    cell: bool = False  # it is a table's cell, or a paragraph in one
    height: int = 0  # on its page, where that is known
    row: bool = False  # it is a table's whole row, and one sentence


def as_row(cells: Sequence[str], page: int | None = None, height: int = 0) -> Line | None:
    """None for a table that only frames running text."""
    filled = list(filter(None, cells))
    is_row = len(filled) > 1 and sum(map(len, filled)) <= _LONGEST_ROW
    return Line(" – ".join(filled), page, gap=True, cell=True, height=height, row=True) if is_row else None


def without_margins(pages: Sequence[Sequence[Line]]) -> list[Line]:
    """Drops page numbers, and what recurs at the top or the bottom of the pages."""

    def edges(page: Sequence[Line]) -> list[Line]:
        ordered = sorted(page, key=lambda line: line.height)
        return ordered[:_EDGE] + ordered[-_EDGE:]

    def shape(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text), line.height

    seen = Counter(each for page in pages for each in set(map(shape, edges(page))))
    often = max(2, min(len(pages) // 3, 4))
    kept = []
    for page in pages:
        margins = {id(e) for e in edges(page) if seen[shape(e)] >= often or _PAGE_NUMBER.fullmatch(e.text)}
        kept += [line for line in page if id(line) not in margins]
    return kept


def without_contents(lines: Sequence[Line]) -> list[Line]:
    """An entry has dots before its page or, under a title such as "Indice", just the page."""
    dropped = {position for position, line in enumerate(lines) if _LEADER.search(line.text)}
    last, page, entries = None, 0, set[str]()
    for position, line in enumerate(lines):
        if _CONTENTS.fullmatch(line.text):
            last, page = position, 0
            dropped.add(position)
        elif last is None or position - last > 2 or line.text.casefold() in entries:
            last = None  # the text has begun
        elif (entry := _ENTRY.search(line.text)) and int(entry[1]) >= page:
            dropped.update(range(last, position + 1))  # an entry may wrap
            entries.add(line.text[: entry.start()].rstrip(". ").casefold())
            last, page = position, int(entry[1])
    return [line for position, line in enumerate(lines) if position not in dropped]


def may_be_heading(text: str) -> bool:
    return len(text) <= _LONGEST_HEADING and not text.endswith((".", ";", ",")) and not text[0].islower()


def with_headings(lines: Sequence[Line]) -> list[Line]:
    """Where no style marks them, headings are short, stand alone, and are numbered or in capitals."""
    shouting = sum(line.text.isupper() for line in lines) > len(lines) / 2
    depths = [found[1].count(".") if (found := NUMBERED.match(line.text)) else None for line in lines]
    marked: list[Line] = []
    for position, line in enumerate(lines):
        before = marked[-1] if marked else Line(".")
        after = lines[position + 1] if position + 1 < len(lines) else None
        # After "n." comes a law's number, and not a section's.
        runs_on = before.text.endswith(".") and abbreviated(before.text[-30:-1]) and not line.gap
        ended = before.page != line.page or before.text.endswith(".")
        alone = line.gap or before.heading or (ended and not runs_on)
        if depths[position] is None:
            looks = line.text.isupper() and not shouting and not re.search(r"€|\d{3}", line.text)
        else:  # numbered like its neighbour, it is an item of a list
            beside = depths[max(position - 1, 0) : position] + depths[position + 1 : position + 2]
            looks = depths[position] not in beside and not before.text.endswith(":")
        heading = looks and alone and not (line.listed or line.cell) and may_be_heading(line.text)
        marked.append(
            replace(line, heading=True) if heading and after and not after.text[0].islower() else line
        )
    return marked
