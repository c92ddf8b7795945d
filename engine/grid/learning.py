"""A project's own scorer: a Gaussian process over the untuned encoder's vectors and character n-grams.

For a client's objectives it starts from their descriptions. For the built-in ones it corrects the
shipped scorer.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize

Array = NDArray[Any]
_SHARPNESS, _WORDING, _NOISE = 1.5, 1.0, 1.0


@dataclass(frozen=True)
class Seen:
    """Sentences, as a project's scorer sees them."""

    vectors: Array
    ngrams: csr_matrix
    prior: Array  # what is known before any labelling: a column for each objective, and one for any


@dataclass(frozen=True)
class Learned:
    vectors: Array
    ngrams: csr_matrix
    coefficients: Array
    lessons: Array  # a hash of each agreed sentence with its labels

    @classmethod
    def fit(cls, seen: Seen, marks: Array, lessons: Array) -> Self:
        likeness = _Kernel(seen.vectors, seen.ngrams).among(seen.vectors, seen.ngrams)
        solved = np.linalg.solve(likeness + _NOISE * np.eye(len(marks)), marks - seen.prior)
        return cls(seen.vectors, seen.ngrams, solved.astype(np.float32), lessons)

    @cached_property
    def _kernel(self) -> "_Kernel":
        return _Kernel(self.vectors, self.ngrams)

    def scores(self, seen: Seen) -> Array:
        likeness = self._kernel.between(seen.vectors, seen.ngrams, self.vectors, self.ngrams)
        scores: Array = seen.prior + likeness @ self.coefficients
        return scores

    def to_bytes(self) -> bytes:
        arrays = {"vectors": self.vectors, "coefficients": self.coefficients, "lessons": self.lessons}
        arrays |= {"counts": self.ngrams.data, "buckets": self.ngrams.indices, "starts": self.ngrams.indptr}
        arrays["shape"] = np.array(self.ngrams.shape)
        return save({name: np.ascontiguousarray(array) for name, array in arrays.items()})

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        arrays = load(stored)
        ngrams = csr_matrix((arrays["counts"], arrays["buckets"], arrays["starts"]), tuple(arrays["shape"]))
        return cls(arrays["vectors"], ngrams, arrays["coefficients"], arrays["lessons"])


class _Kernel:
    """How alike sentences are, in meaning and wording, beyond what the given ones have in common."""

    def __init__(self, vectors: Array, ngrams: csr_matrix) -> None:
        self._centre = vectors.mean(0)
        uses = np.bincount(ngrams.indices, minlength=ngrams.shape[1])
        self._rarity = np.log((1 + len(vectors)) / (1 + uses)) + 1

    def between(self, vectors: Array, ngrams: csr_matrix, others: Array, other_ngrams: csr_matrix) -> Array:
        meaning = normalize(vectors - self._centre) @ normalize(others - self._centre).T
        wording = (self._weighed(ngrams) @ self._weighed(other_ngrams).T).toarray()
        likeness: Array = np.exp(_SHARPNESS * (meaning - 1)) + _WORDING * wording
        return likeness

    def among(self, vectors: Array, ngrams: csr_matrix) -> Array:
        return self.between(vectors, ngrams, vectors, ngrams)

    def _weighed(self, ngrams: csr_matrix) -> csr_matrix:
        return normalize(ngrams.log1p().multiply(self._rarity).tocsr())


def most_telling(seen: Seen, known: int, worth: Array, count: int) -> list[int]:
    """Of the sentences after the first `known`, those whose labels would remove most doubt about the rest.

    `worth` says how much each of them matters. Choosing one makes similar sentences less useful.
    """
    likeness = _Kernel(seen.vectors, seen.ngrams).among(seen.vectors, seen.ngrams)
    taught = likeness[:known, :known] + _NOISE * np.eye(known)
    across = likeness[:known, known:]
    doubt = likeness[known:, known:] - across.T @ np.linalg.solve(taught, across)
    chosen: list[int] = []
    for _ in range(min(count, len(doubt))):
        gain = worth * (worth @ doubt**2) / (doubt.diagonal() + _NOISE)
        gain[chosen] = -1
        chosen.append(best := int(gain.argmax()))
        doubt -= np.outer(doubt[best], doubt[best]) / (doubt[best, best] + _NOISE)
    return chosen
