"""Finds the criteria that people name, by code or in plain words."""

import re

from engine.grid import codes as typed
from engine.grid.model import Criterion, Grid, Row
from engine.language.words import plain, spellings

_CODE = re.compile(r"([A-Za-z]{1,3})\.?(\d{1,3})\b\)?")
_STEM = 6


def leading_codes(grid: Grid, text: str) -> tuple[list[str], str]:
    return typed.leading_codes((each.code for each in grid.criteria if "+" not in each.code), text)


def row_code(grid: Grid, code: str) -> str:
    """A merged criterion answers to the code of any of its parts."""
    return next((row.criterion.code for row in grid.rows if code in row.codes), code)


def _stems(text: str) -> set[str]:
    words = set(re.findall(r"[^\W\d]{3,}", plain(text))) - spellings("grid.filler_words")
    return {word.rstrip("aeios")[:_STEM] for word in words}


def rows_named(grid: Grid, text: str) -> list[Row]:
    """By their codes, else those that best fit the words. A word counts most in a name or a group."""
    codes = {code for found in _CODE.finditer(text) for code in leading_codes(grid, found[0])[0]}
    # A client's own code may be a plain word, a letter or a number. It is taken only at the end.
    codes |= set(leading_codes(grid, text.strip(" ?").rpartition(" ")[2])[0])
    if codes or _CODE.search(text):
        return [row for row in grid.rows if codes & set(row.codes)]
    asked = _stems(text)
    asked |= {
        stem
        for row in grid.rows
        for stem in _stems(" ".join(row.criterion.name.values()))
        if len(stem) > 4 and stem in plain(text)
    }

    def fit(criterion: Criterion) -> int:
        name, group, description = (
            _stems(" ".join(each.values()))
            for each in (criterion.name, criterion.group, criterion.description)
        )
        return sum(4 if stem in name else 3 if stem in group else stem in description for stem in asked)

    fits = [max(map(fit, (row.criterion, *row.parts))) for row in grid.rows]
    return [row for row, each in zip(grid.rows, fits, strict=True) if each and each == max(fits)]
