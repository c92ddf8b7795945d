"""Scores sentences against one project's objectives, with whatever its committee has taught."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Self

import numpy as np

from engine.grid.criteria import list_key
from engine.grid.examples import written_examples
from engine.grid.learning import Array, Learned, Seen, most_telling
from engine.grid.model import Criterion, Labels
from engine.grid.scorer import Scorer
from engine.grid.scorer_features import Encoder, ngram_counts, tidy
from engine.models.store import ModelStore

Agreed = Mapping[str, Collection[str]]  # sentences, with the codes that they state
BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_REMEMBERED, _MOST_CANDIDATES = 20_000, 1500
# A score counts above the first value, or above the second if it is this near to the sentence's best.
_SURE, _LEAST, _OF_BEST = 0.25, 0.1, 0.85
# How sure it must be that a sentence states any aim. Labelling raises that score, for boilerplate too.
_GATE_BY_LESSONS = (0, 30, 100, 300), (0, 0.3, 0.55, 0.65)
_FOR_THE_RARE = 0.3  # the power by which an objective with few examples is raised


class BaseReader:
    """The encoder as its makers trained it. The shipped adapter would bias it towards schools."""

    def __init__(self, store: ModelStore) -> None:
        model, tokenizer = store.base(BASE)
        self._encoder = Encoder(model.to(store.device), tokenizer)
        self._vectors: OrderedDict[str, Array] = OrderedDict()
        self._reading = threading.Lock()

    def read(self, texts: Sequence[str]) -> Array:
        with self._reading:
            new = {text: self._encoder.windows(text) for text in texts if text not in self._vectors}
            if new:
                vectors = self._encoder.read([window for windows in new.values() for window in windows])
                parts = vectors.split([len(windows) for windows in new.values()])
                self._vectors.update(zip(new, (part.mean(0).numpy() for part in parts), strict=True))
            found = np.stack([self._vectors[text] for text in texts])
            while len(self._vectors) > _REMEMBERED:
                self._vectors.popitem(last=False)
            return found


class ProjectScorer:
    def __init__(
        self,
        criteria: Sequence[Criterion],
        reader: BaseReader,
        shipped: Scorer | None = None,
        stored: bytes | None = None,
    ) -> None:
        """`shipped` is for the built-in objectives, which it already knows."""
        self.criteria, self._reader, self._shipped, self.stored = tuple(criteria), reader, shipped, stored
        self.codes = [each.code for each in criteria]
        self._priors: dict[str, list[float]] = {}
        self.trained = bool(shipped or stored)
        self.name = shipped.name if shipped else f"{BASE.rpartition('/')[2]}+{list_key(criteria)}"
        self.name += f"+{hashlib.sha256(stored).hexdigest()[:12]}" if stored else ""

    def having(self, learned: Learned) -> Self:
        return type(self)(self.criteria, self._reader, self._shipped, learned.to_bytes())

    @cached_property
    def learned(self) -> Learned:
        return Learned.from_bytes(self.stored) if self.stored else self.fit({})

    def score(self, sentences: Sequence[str]) -> list[Labels]:
        return self.labels(sentences, self.learned) if sentences else []

    def labels(self, sentences: Sequence[str], learned: Learned) -> list[Labels]:
        outputs = learned.scores(self._see(sentences)).clip(0, 1)
        scores, states_any = outputs[:, :-1], outputs[:, -1:]
        if self._shipped:
            stated = scores >= self._shipped.threshold
        else:
            stated = scores >= (_OF_BEST * scores.max(1, keepdims=True)).clip(_LEAST, _SURE)
            stated &= states_any >= np.interp(len(learned.lessons), *_GATE_BY_LESSONS)
        return [
            {self.codes[at]: round(float(row[at]), 4) for at in (-row).argsort(stable=True) if passed[at]}
            if any(map(str.isalpha, text))
            else {}
            for text, row, passed in zip(sentences, scores, stated, strict=True)
        ]

    def fit(self, agreed: Agreed) -> Learned:
        examples = {**self._groundwork, **agreed}
        marks = np.array([[code in codes for code in self.codes] for codes in examples.values()], float)
        if not self._shipped:
            counts = marks.sum(0).clip(1)
            marks *= (counts.mean() / counts) ** _FOR_THE_RARE
        marks = np.column_stack([marks, marks.any(1)])
        lessons = np.array([lesson(*each) for each in agreed.items()], np.int64)
        return Learned.fit(self._see(list(examples)), marks, lessons)

    def to_label(self, sentences: Sequence[str], agreed: Agreed, count: int) -> list[str]:
        """The sentences that would teach most. One that seems to state no objective matters less."""
        if not (pool := [text for text in dict.fromkeys(sentences) if text not in agreed]):
            return []
        likely = self.fit(agreed).scores(self._see(pool))[:, -1].clip(0.1, 0.5)
        kept = np.sort((-likely).argsort(stable=True)[:_MOST_CANDIDATES])
        known, pool = list({**self._groundwork, **agreed}), [pool[row] for row in kept]
        return [pool[row] for row in most_telling(self._see(known + pool), len(known), likely[kept], count)]

    @cached_property
    def _groundwork(self) -> dict[str, set[str]]:
        """What is known without labelling: the descriptions, and boilerplate that states no aim at all."""
        boilerplate = [each.text for each in written_examples() if not each.labels][::4]
        known: dict[str, set[str]] = {text: set() for text in boilerplate}
        for each in self.criteria:
            name, description = each.name["it"], each.description["it"]
            for text in filter(None, (f"{name}. {description}", name, description)):
                known.setdefault(text, set()).add(each.code)
        return known

    def _see(self, sentences: Sequence[str]) -> Seen:
        texts, prior = [tidy(text) for text in sentences], np.zeros((len(sentences), len(self.codes) + 1))
        if self._shipped:
            new = [text for text in texts if text not in self._priors]
            for text, row in zip(new, self._shipped.confidences(new), strict=True):
                self._priors[text] = [*(row[code] for code in self.codes), max(row.values())]
            prior = np.array([self._priors[text] for text in texts])
        return Seen(self._reader.read(texts), ngram_counts(texts).astype(np.float32), prior)


def lesson(text: str, codes: Collection[str]) -> int:
    return int.from_bytes(hashlib.sha256("\n".join([text, *sorted(codes)]).encode()).digest()[:7])
