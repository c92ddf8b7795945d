"""The chance that a task is a real step of its activity, from how far the written lists bear it out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from scipy.special import expit, softmax

from engine.language.text import stems
from engine.suggesting.precedents import Near, shipped_precedents, telling
from engine.suggesting.subjects import Subject

_SHARPNESS = 12.0  # of the precedents' votes
# A logistic regression on model-judged tasks. docs/suggestions.md says how they were made.
_WEIGHTS = {
    "fit": 0.49,
    "agreement": 2.6,
    "support": 0.58,
    "words": -0.15,
    "carried": -0.11,
    "rarest": 0.25,
    "unheard_pairs": -0.16,
    "new_wording": -0.16,
    "nearest_precedent": 2.42,
    "source_behind": 1.16,
    "always": -3.28,
}


@dataclass(frozen=True, slots=True)
class Candidate:
    text: str
    source: Near | None = None  # none if GPT-2 wrote it


def _pairs(text: str) -> list[tuple[str, str]]:
    return list(pairwise(["<", *(word for word in text.lower().split() if word != "the"), ">"]))


@cache
def _attested() -> tuple[frozenset[str], frozenset[tuple[str, str]]]:
    """Every written task, and every two words that follow each other in one."""
    tasks = [task for each in shipped_precedents().lists for task in each.tasks]
    return frozenset(map(str.lower, tasks)), frozenset(pair for task in tasks for pair in _pairs(task))


def is_new_wording(text: str) -> bool:
    return text.lower() not in _attested()[0]


class Checker:
    def __init__(self, subject: Subject, near: Sequence[Near]) -> None:
        self._named, self._headed = stems(subject.name), stems(" ".join(subject.headings))
        self._nearest, self._votes = near[0], Counter[str]()
        for each, vote in zip(near, softmax([_SHARPNESS * each.fit for each in near]), strict=True):
            self._votes.update(dict.fromkeys(stems(" ".join(each.listed.tasks)), vote))

    def signs(self, candidate: Candidate, fit: float, agreement: float) -> dict[str, float]:
        """`fit` is its cosine with the activity, and `agreement` that with its likes in the other lists."""
        words, source = stems(candidate.text), candidate.source or self._nearest
        support = [self._votes[word] + 0.02 + 0.2 * (word in self._headed) for word in words - self._named]
        foreign, rarity = telling(candidate.text) - self._named - self._headed, shipped_precedents().rarity
        # A word of the precedent's own name, such as "gas" for other pipes, has come along with its tasks.
        carried = foreign & telling(source.listed.subject.name, *source.listed.subject.headings)
        return {
            "fit": fit,
            "agreement": agreement,
            "support": float(np.log(support or [1]).mean()),
            "words": len(words),
            "carried": max(map(rarity, carried), default=0),
            "rarest": max(map(rarity, foreign), default=0),
            "unheard_pairs": sum(pair not in _attested()[1] for pair in _pairs(candidate.text)),
            "new_wording": is_new_wording(candidate.text),
            "nearest_precedent": self._nearest.fit,
            "source_behind": source.fit - self._nearest.fit,
            "always": 1.0,
        }

    def chance(self, candidate: Candidate, fit: float, agreement: float) -> float:
        return float(
            expit(sum(_WEIGHTS[name] * sign for name, sign in self.signs(candidate, fit, agreement).items()))
        )
