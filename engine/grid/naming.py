"""Finds the criteria that people name, by code or in plain words."""

import re

import simplemma
from rapidfuzz.distance import Prefix

from engine.grid import codes as typed
from engine.grid.model import Criterion, Grid, Row
from engine.language.text import stem
from engine.language.words import plain, spellings

_QUESTIONS, _LONGEST_QUESTION = ("why", "groups", "least", "top", "weight"), 16
_CODE = re.compile(r"([A-Za-z]{1,3})\.?(\d{1,3})\b\)?")
_SAME_FAMILY = 6  # opening letters that "sustainable" and "sustainability" must share


def leading_codes(grid: Grid, text: str) -> tuple[list[str], str]:
    return typed.leading_codes((each.code for each in grid.criteria if "+" not in each.code), text)


def row_code(grid: Grid, code: str) -> str:
    """A merged criterion answers to the code of any of its parts."""
    return next((row.criterion.code for row in grid.rows if code in row.codes), code)


def _stems(text: str) -> set[str]:
    words = set(re.findall(r"[^\W\d]{3,}", plain(text))) - spellings("grid.filler_words")
    # The stemmer knows only English endings, so Italian words go to their dictionary form first.
    return {stem(plain(simplemma.lemmatize(word, lang="it"))) for word in words}


def _among(word: str, stems: set[str]) -> bool:
    return word in stems or any(Prefix.similarity(word, each) >= _SAME_FAMILY for each in stems)


def rows_named(grid: Grid, text: str) -> list[Row]:
    """By their codes, else those that best fit the words. A word counts most in a name or a group."""
    codes = {code for found in _CODE.finditer(text) for code in leading_codes(grid, found[0])[0]}
    # A client's own code may be a plain word, a letter or a number. It is taken only at the end.
    codes |= set(leading_codes(grid, text.strip(" ?").rpartition(" ")[2])[0])
    if codes or _CODE.search(text):
        return [row for row in grid.rows if codes & set(row.codes)]
    asked = _stems(text)
    # A word of a name may stand inside a longer one, as "light" does in "daylight".
    named = {each for row in grid.rows for each in _stems(" ".join(row.criterion.name.values()))}
    asked |= {each for each in named if len(each) > 4 and each in plain(text) and not _among(each, asked)}

    def fit(criterion: Criterion) -> int:
        name, group, description = (
            _stems(" ".join(each.values()))
            for each in (criterion.name, criterion.group, criterion.description)
        )
        return sum(
            4 if _among(word, name) else 3 if _among(word, group) else _among(word, description)
            for word in asked
        )

    fits = [max(map(fit, (row.criterion, *row.parts))) for row in grid.rows]
    return [row for row, each in zip(grid.rows, fits, strict=True) if each and each == max(fits)]


def question_kind(text: str) -> str | None:
    """A brief may speak of what weighs most, too: a question is short, and asks or opens with its cue."""
    words = re.findall(r"\w+", plain(text))
    said = f" {' '.join(words)} "
    for kind in _QUESTIONS if len(words) <= _LONGEST_QUESTION else ():
        for cue in spellings(f"grid.{kind}_cues"):
            if said.startswith(f" {cue} ") or (
                f" {cue} " in said and (text.endswith("?") or len(words) <= 5)
            ):
                return kind
    return None
