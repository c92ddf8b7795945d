"""Judges sentences against one project's objectives, with whatever its committee has taught."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from engine.grid.criteria import built_in, described, list_key, ready_objectives
from engine.grid.learning import Array, Seen, corrections, most_telling
from engine.grid.lessons import Agreed
from engine.grid.model import STANCES, Criterion, Labels, Sentence
from engine.grid.scorer import Scorer, passing
from engine.grid.scorer_features import ngram_counts, tidy

_MOST_CANDIDATES = 1500
_SURELY_NOT, _SURELY, _WEAK = 0.2, 0.8, 0.4  # chances of an aim, and a confidence, that leave doubt
_KINDRED = 0.45  # the cosine from which an aim is grouped under a ready objective


class ProjectScorer:
    def __init__(self, criteria: Sequence[Criterion], scorer: Scorer, taught: Agreed | None = None) -> None:
        self.criteria, self._scorer, self.taught = tuple(criteria), scorer, dict(taught or {})
        self.codes, self._for_schools = [each.code for each in criteria], self.criteria == built_in()
        self.trained = self._for_schools or bool(taught)
        self.name = scorer.name if self._for_schools else f"{scorer.name}+{list_key(criteria)}"
        if taught:
            lessons = sorted((text, sorted(codes)) for text, codes in taught.items())
            self.name += f"+{hashlib.sha256(repr(lessons).encode()).hexdigest()[:12]}"

    def having(self, taught: Agreed) -> Self:
        return type(self)(self.criteria, self._scorer, taught)

    def score(self, texts: Sequence[str]) -> list[Labels]:
        return [each.labels for each in self.judge(list(map(Sentence, texts)), [""] * len(texts))]

    def judge(self, sentences: Sequence[Sentence], titles: Sequence[str]) -> list[Sentence]:
        """`titles` are those of the sentences' sections."""
        if not (texts := [each.text for each in sentences]):
            return []
        stances, as_aims = self._scorer.stances(texts, titles).numpy(), self._as_aims(texts)
        counted = as_aims * (stances[:, :1] >= 0.5)
        if self.taught:
            counted = (counted + corrections(*self._lessons, self._see(texts))).clip(0, 1)
        judged = [
            self._judged(*each)
            for each in zip(sentences, stances, as_aims, counted, self._scorer.emphases(texts), strict=True)
        ]
        return [replace(each, near=self._near(each.text)) if each.is_outside else each for each in judged]

    def _judged(
        self, sentence: Sentence, stances: Array, as_aim: Array, counted: Array, emphasis: float
    ) -> Sentence:
        labels, would = (
            passing(self.codes, row.tolist(), self._scorer.threshold) for row in (counted, as_aim)
        )
        is_aim = bool(labels) or stances[0] >= 0.5
        in_doubt = _SURELY_NOT < stances[0] < _SURELY or max(labels.values(), default=1) < _WEAK
        return replace(
            sentence,
            labels=labels,
            stance="aim" if is_aim else STANCES[1 + int(stances[1:].argmax())],
            emphasis=emphasis if is_aim else 1.0,
            doubt=(labels or would) if in_doubt else {},
            near="",
        )

    def _as_aims(self, texts: Sequence[str]) -> Array:
        if self._for_schools:
            return self._scorer.confidences(texts).numpy()
        return self._scorer.matches(texts, list(map(described, self.criteria))).numpy()

    @cached_property
    def _ready(self) -> Array:
        return self._scorer.meanings(list(map(described, ready_objectives().values()))).numpy()

    def _near(self, text: str) -> str:
        cosines = self._ready @ self._scorer.meanings([text])[0].numpy()
        return list(ready_objectives())[int(cosines.argmax())] if cosines.max() >= _KINDRED else ""

    def _untaught(self, texts: Sequence[str]) -> Array:
        return np.asarray(
            self._as_aims(texts) * (self._scorer.stances(texts, [""] * len(texts))[:, :1] >= 0.5).numpy()
        )

    @cached_property
    def _lessons(self) -> tuple[Seen, Array]:
        """The taught sentences, and how far their agreed labels are from what the scorer gave."""
        marks = np.array([[code in codes for code in self.codes] for codes in self.taught.values()])
        return self._see(list(self.taught)), marks - self._untaught(list(self.taught))

    def to_label(self, sentences: Sequence[str], agreed: Agreed, count: int) -> list[str]:
        """The sentences that would teach most. One that seems to be no aim matters less."""
        if not (pool := [text for text in dict.fromkeys(sentences) if text not in agreed]):
            return []
        likely = self._scorer.stances(pool, [""] * len(pool))[:, 0].numpy().clip(0.1, 0.5)
        kept = np.sort((-likely).argsort(stable=True)[:_MOST_CANDIDATES])
        pool = [pool[row] for row in kept]
        return [
            pool[row] for row in most_telling(self._see([*agreed, *pool]), len(agreed), likely[kept], count)
        ]

    def _see(self, texts: Sequence[str]) -> Seen:
        return Seen(self._scorer.meanings(texts).numpy(), ngram_counts(list(map(tidy, texts))))
