"""Which kind of building a brief is about, by how many of its sentences speak of each."""

import re
from collections.abc import Sequence
from functools import cache

from engine.grid.criteria import READY
from engine.grid.model import Evidence, Sentence
from engine.language.text import fold
from engine.language.words import spellings

_SCHOOL_SHARE, _OTHER_SHARE = 0.08, 0.03


@cache
def _signs(kind: str) -> re.Pattern[str]:
    """Each is the beginning of a word."""
    return re.compile(rf"\b(?:{'|'.join(sorted(spellings(f'objectives.{kind}_signs')))})")


def _shares(sentences: Sequence[Sentence | Evidence]) -> dict[str, float]:
    texts = [fold(each.text) for each in sentences]
    return {
        kind: sum(bool(_signs(kind).search(text)) for text in texts) / (len(texts) or 1) for kind in READY
    }


def about_a_school(sentences: Sequence[Sentence | Evidence]) -> bool:
    signs = _signs("school")
    return sum(bool(signs.search(fold(each.text))) for each in sentences) >= _SCHOOL_SHARE * len(sentences)


def fitting_set(sentences: Sequence[Sentence | Evidence]) -> str | None:
    """The ready set that fits better than the school objectives, if any does."""
    shares = _shares(sentences)
    best = max(READY, key=shares.__getitem__)
    return best if shares[best] >= _OTHER_SHARE and not about_a_school(sentences) else None
