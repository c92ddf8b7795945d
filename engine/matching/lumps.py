"""Which packages a coarse activity, such as "Fit-out", takes in."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from engine.language.text import normalise
from engine.lexicon.entries import packages
from engine.matching.encoder import Encoder, Floats
from engine.matching.vector_cache import embed_cached

_UNLIKE, _ALIKE = 0.7, 0.9  # cosines of an activity's name and a lump's
_AT_ONCE = 2_048


class Lumps:
    def __init__(self, encoder: Encoder, cache: Path | None) -> None:
        members: defaultdict[str, set[int]] = defaultdict(set)
        for number, package in enumerate(packages()):
            for lump in (*package.lumps, *package.umbrellas):
                members[normalise(lump)].add(number)
        self._vectors = embed_cached(encoder, list(members), cache and cache / "lumps.safetensors", None)
        cells = np.array([(row, package) for row, held in enumerate(members.values()) for package in held])
        shape = len(members), len(encoder.labels["package"])
        self._members = csr_array((np.ones(len(cells), np.float32), tuple(cells.T)), shape)

    def taken_in(self, names: Floats) -> Floats:
        """How far each name includes each package, from 0 to 1."""
        return np.concatenate(
            [self._taken_in(names[n : n + _AT_ONCE]) for n in range(0, len(names), _AT_ONCE)]
        )

    def _taken_in(self, names: Floats) -> Floats:
        likeness = np.clip((names @ self._vectors.T - _UNLIKE) / (_ALIKE - _UNLIKE), 0, 1)
        return np.asarray(np.minimum(likeness @ self._members, 1), np.float32)
