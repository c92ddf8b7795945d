"""A fastText classifier of the lexicon's wordings: it knows rare slang by heart, and shrugs at spelling."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from scipy.special import softmax

from engine.language.text import normalise
from engine.lexicon.entries import packages
from engine.matching.encoder import Floats
from engine.matching.fasttext_cache import trained

_SETTINGS = {
    "dim": 48,
    "epoch": 12,
    "lr": 1.0,
    "loss": "ns",
    "neg": 15,
    "minn": 4,
    "maxn": 4,
    "bucket": 50_000,
}


class WordingModel:
    def __init__(self, cache: Path | None, keep: Callable[[str], bool] = bool) -> None:
        """It trains in seconds, so it is built on first use rather than shipped."""
        lines = [
            f"__label__{number} {normalise(text)}"
            for number, p in enumerate(packages())
            for text in filter(keep, (*p.names, *p.wordings, *p.foreign_names, *p.foreign_wordings))
        ]
        self._model = trained("supervised", lines, cache, **_SETTINGS)
        self._packages = self._model.get_output_matrix()

    def embed(self, texts: Sequence[str]) -> Floats:
        """Unit vectors whose product is the overlap of two texts' distributions over the packages."""
        vectors = np.array([self._model.get_sentence_vector(text) for text in texts])
        return np.asarray(np.sqrt(softmax(vectors @ self._packages.T, axis=1)), np.float32)
