"""What a committee teaches: a Gaussian process over meaning and n-grams, which corrects the scorer."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize

Array = NDArray[Any]
_SHARPNESS, _WORDING, _NOISE = 3.0, 1.0, 0.7


@dataclass(frozen=True)
class Seen:
    """Sentences, as a project's scorer sees them."""

    meanings: Array
    ngrams: csr_matrix


def _likeness(these: Seen, known: Seen) -> Array:
    """In meaning, and in the wording that the known sentences do not all share."""
    uses = np.bincount(known.ngrams.indices, minlength=known.ngrams.shape[1])
    rarity = np.log((1 + len(known.meanings)) / (1 + uses)) + 1
    own, theirs = (normalize(each.ngrams.log1p().multiply(rarity).tocsr()) for each in (these, known))
    return np.asarray(
        np.exp(_SHARPNESS * (these.meanings @ known.meanings.T - 1)) + _WORDING * (own @ theirs.T).toarray()
    )


def corrections(taught: Seen, errors: Array, seen: Seen) -> Array:
    """What to add to the confidences of new sentences, given the errors on those taught."""
    solved = np.linalg.solve(_likeness(taught, taught) + _NOISE * np.eye(len(errors)), errors)
    return np.asarray(_likeness(seen, taught) @ solved)


def most_telling(seen: Seen, known: int, worth: Array, count: int) -> list[int]:
    """Of the sentences after the first `known`, those whose labels would remove most doubt about the rest.

    `worth` says how much each of them matters. Choosing one makes similar sentences less useful.
    """
    likeness = _likeness(seen, seen)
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
