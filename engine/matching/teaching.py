"""Which unlinked task to ask about first. Needs no model."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer

from engine.language.places import Gazetteer
from engine.language.text import stems

_MOST = 500  # tasks of either kind, so that each question of a long review is quick
_ALIKE = 0.5  # the cosine of shared words below which one task says nothing of another


@lru_cache(maxsize=4 * _MOST)
def _work_in(gazetteer: Gazetteer, text: str) -> frozenset[str]:
    return stems(gazetteer.locate(text).work)


def most_telling(waiting: Sequence[str], linked: Sequence[str], gazetteer: Gazetteer) -> int:
    """The task whose link would teach most about the waiting ones that no link speaks for. Else the first."""
    waiting, linked = waiting[:_MOST], linked[:_MOST]
    vectors = HashingVectorizer(analyzer=partial(_work_in, gazetteer)).transform([*waiting, *linked])
    likeness = np.maximum((vectors @ vectors[: len(waiting)].T).toarray() - _ALIKE, 0)
    known = likeness[len(waiting) :].max(axis=0, initial=0)
    return int(np.maximum(likeness[: len(waiting)] - known, 0).sum(axis=1).round(3).argmax())
