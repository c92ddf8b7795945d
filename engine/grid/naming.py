"""Finds the criteria that people name, by code or in the criteria's own words."""

import re
from functools import lru_cache

import simplemma
from rapidfuzz.distance import Prefix

from engine.grid import codes as typed
from engine.grid.criteria import ready_objectives
from engine.grid.model import Grid, Row
from engine.language.text import plain_words, stem
from engine.language.words import plain, spellings

_CODE = re.compile(r"([A-Za-z]{1,3})\.?(\d{1,3})\b\)?")
_GROUP = re.compile(r"(?i)\b(?:grupp?o|group)\s+(\w)\b")
_SAME_FAMILY = 6  # opening letters that "sustainable" and "sustainability" must share


def leading_codes(grid: Grid, text: str) -> tuple[list[str], str]:
    return typed.leading_codes((each.code for each in grid.criteria if "+" not in each.code), text)


def row_code(grid: Grid, code: str) -> str:
    """A merged criterion answers to the code of any of its parts."""
    return next((row.criterion.code for row in grid.rows if code in row.codes), code)


def rows_coded(grid: Grid, text: str) -> list[list[Row]] | None:
    """For each code or group letter in the text, its rows. None if it has neither."""
    found = [
        [row for row in grid.rows if any(c.upper().startswith(f"{letter.upper()}.") for c in row.codes)]
        for letter in _GROUP.findall(text)
    ]
    codes = [code for each in _CODE.finditer(text) for code in leading_codes(grid, each[0])[0] or [""]]
    # A client's own code may be a plain word, a letter or a number. It is taken only at the end.
    codes += [] if found else leading_codes(grid, text.strip(" ?").rpartition(" ")[2])[0]
    return found + [[row for row in grid.rows if code in row.codes] for code in dict.fromkeys(codes)] or None


@lru_cache(maxsize=4096)
def _stems(text: str) -> frozenset[str]:
    words = {word for word in plain_words(text) if len(word) > 2} - spellings("grid.filler_words")
    # The stemmer knows only English endings, so Italian words go to their dictionary form first.
    return frozenset(stem(plain(simplemma.lemmatize(word, lang="it"))) for word in words)


def _among(word: str, stems: frozenset[str]) -> bool:
    return word in stems or any(Prefix.similarity(word, each) >= _SAME_FAMILY for each in stems)


def names_another(grid: Grid, word: str) -> bool:
    """Whether it is in the name of a ready objective, and nowhere in this grid's criteria."""
    ready = _stems(" ".join(name for each in ready_objectives().values() for name in each.name.values()))
    return any(_among(each, ready) for each in _stems(word)) and not rows_named(grid, word)


def rows_named(grid: Grid, text: str, by_description: bool = True) -> list[Row]:
    """Those whose name or group, or else whose description, has every one of the words.

    One shared word is not enough: seismic safety is not "Safety and supervision".
    """
    if not (asked := _stems(text)):
        return []

    def has_all(row: Row, *parts: str) -> bool:
        wordings = [
            words
            for each in (row.criterion, *row.parts)
            for part in parts
            for words in getattr(each, part).values()
        ]
        own = _stems(" ".join(wordings))
        return all(_among(word, own) for word in asked)

    for parts in (("name",), ("group",), ("name", "group", "description"))[: 2 + by_description]:
        if rows := [row for row in grid.rows if has_all(row, *parts)]:
            return rows
    return []
