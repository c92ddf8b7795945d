"""The paper's distance stage: the cosine of mean fastText vectors."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import simplemma
from sklearn.preprocessing import normalize

from engine.language.text import words
from engine.lexicon.entries import packages
from engine.matching.encoder import Floats
from engine.matching.fasttext_cache import trained
from engine.plans.model import Activity

DIMENSIONS = 320
_MOST_PHRASES = 3_000  # training time grows with the text, and a schedule repeats itself


def _phrase(text: str) -> str:
    return " ".join(simplemma.lemmatize(word, lang="en").lower() for word in words(text))


class Distance:
    """Trained on this schedule's phrases, and on the lexicon's names beside their steps."""

    def __init__(self, activities: Sequence[Activity], cache: Path | None) -> None:
        phrases = [_phrase(" ".join((*activity.wbs[-2:], activity.name))) for activity in activities]
        own = list(dict.fromkeys(phrases))
        lexicon = [
            _phrase(f"{name} {step}")
            for p in packages()
            for name, step in zip(p.names, p.steps, strict=False)
        ]
        lines = own[:: len(own) // _MOST_PHRASES + 1] + lexicon
        self._model = trained(
            "skipgram", lines, cache, dim=DIMENSIONS, bucket=10_000, minCount=1, epoch=10, t=1e-3, lr=0.1
        )
        self._vectors = self._embed(phrases)

    def _embed(self, phrases: Sequence[str]) -> Floats:
        return np.asarray(
            normalize([self._model.get_sentence_vector(phrase) for phrase in phrases]), np.float32
        )

    def cosines(self, task: str) -> Floats:
        return np.asarray(self._vectors @ self._embed([_phrase(task)])[0])
