"""What a question about the grid asks, and of which criteria."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from engine.grid.criteria import described
from engine.grid.model import TOPICS, Evidence, Grid, Row, Topic
from engine.grid.naming import names_another, rows_coded, rows_named
from engine.language.text import fold
from engine.language.words import spellings

if TYPE_CHECKING:
    from engine.grid.scorer import Scorer

_LIKELY = 0.65
_OF_A_SUBJECT: tuple[Topic, ...] = ("weight", "why", "meaning")
_MEANT, _UNRELATED, _KINDRED = 0.38, 0.25, 0.5  # cosines: two with a criterion, and one with an aim


@dataclass(frozen=True, slots=True)
class Subject:
    words: str
    rows: list[Row]  # none if it is not in the grid
    outside: list[Evidence]  # then, the brief's aims that speak of it


def topic_of(scorer: "Scorer", text: str) -> Topic | None:
    """None where the model is unsure, as it must be of a lone word."""
    chances = dict(zip(TOPICS, scorer.topics(text), strict=True))
    topic = max(chances, key=chances.__getitem__)
    # These three are answered from the same subject, so a doubt among them is harmless.
    chance = sum(chances[each] for each in _OF_A_SUBJECT) if topic in _OF_A_SUBJECT else chances[topic]
    return topic if chance >= _LIKELY and len(text.split()) > 1 else None


def _phrases(scorer: "Scorer", text: str) -> Iterator[str]:
    """The stretches between "and" and "or", without the asking words at their ends."""
    joints, frame = spellings("grid.joining_words"), scorer.frame_words | spellings("grid.filler_words")
    spans: list[list[tuple[int, int]]] = [[]]
    for word in re.finditer(r"[^\W\d]+", fold(text)):
        if word[0] in joints:
            spans.append([])
        elif word[0] not in frame:
            spans[-1].append(word.span())
    return (text[each[0][0] : each[-1][1]] for each in spans if each)


def _meant(scorer: "Scorer", grid: Grid, words: str) -> list[Row]:
    """The nearest criterion or group."""
    listed, meaning = (
        scorer.meanings([described(row.criterion) for row in grid.rows]),
        scorer.meanings([words])[0],
    )
    # A word may turn the subject into another, as "seismic" does with "safety".
    strange = [word for word in words.split() if names_another(grid, word)]
    if strange and (scorer.meanings(strange) @ listed.T).amax(1).min() < _UNRELATED:
        return []
    groups = [row.criterion.group for row in grid.rows]
    choices = [[at] for at in range(len(groups))] + [
        [at for at, each in enumerate(groups) if each == own] for own in groups
    ]
    fits = [float(listed[each].sum(0) @ meaning / listed[each].sum(0).norm()) for each in choices]
    return [grid.rows[at] for at in choices[fits.index(max(fits))]] if max(fits) >= _MEANT else []


def _outside(scorer: "Scorer", grid: Grid, words: str) -> list[Evidence]:
    if not (aims := [each for each in grid.evidence if each.stance == "aim" and not each.labels]):
        return []
    cosines = scorer.meanings([each.text for each in aims]) @ scorer.meanings([words])[0]
    return [each for each, near in zip(aims, cosines.tolist(), strict=True) if near >= _KINDRED]


def subjects_of(scorer: "Scorer", grid: Grid, text: str) -> list[Subject]:
    coded = rows_coded(grid, text)
    found = [Subject("", rows, []) for rows in coded or ()]
    for words in () if coded and (len(coded) > 1 or not _compares(text)) else _phrases(scorer, text):
        rows = rows_named(grid, words, by_description=False) or _meant(scorer, grid, words)
        # A word of a description may be all that is known of a subject, if it points to one criterion.
        rows = rows or (said if len(said := rows_named(grid, words)) == 1 else [])
        if (rows or not coded) and not any(rows and rows == each.rows for each in found):
            found.append(Subject(words, rows, [] if rows else _outside(scorer, grid, words)))
    return found


def _compares(text: str) -> bool:
    return bool(set(fold(text).split()) & spellings("grid.joining_words"))
