"""Reads a sentence once, for its stance, its emphasis, the school objectives and its meaning."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import Self

import torch
from cachetools import LRUCache
from safetensors import SafetensorError

from engine.grid.model import EMPHASES, STANCES, Labels
from engine.grid.scorer_features import (
    Encoder,
    directions,
    match_signs,
    meanings,
    ngram_counts,
    tf_idf,
    tidy,
    waves,
)
from engine.models.adapters import SHIPPED, Adapter
from engine.models.precision import lower
from engine.models.store import ModelStore
from engine.refusal import Refusal

WEIGHTS = SHIPPED / "grid.safetensors"
WHOLE_MODEL = "encoder/"  # prefixes the encoder's own weights, where all of them were trained
_AT_ONCE, _REMEMBERED = 1024, 20_000
# The weights of the encoder, the sentence's n-grams and its section's title; and a lean towards keeping aims.
_OF_ENCODER, _OF_WORDS, _OF_TITLE, _FOR_AIMS = 0.8, 0.5, 0.7, 0.0


@dataclass(frozen=True, slots=True)
class _Read:
    vectors: torch.Tensor  # of its windows
    confidences: torch.Tensor  # of the school objectives, were it an aim


class Scorer:
    def __init__(self, weights: bytes, store: ModelStore) -> None:
        adapter = Adapter.from_bytes(weights)
        self.name = f"{adapter.base.rpartition('/')[2]}+{hashlib.sha256(weights).hexdigest()[:12]}"
        self.codes: list[str] = adapter.notes["codes"]
        self.threshold: float = adapter.notes["threshold"]
        self.frame_words = frozenset[str](adapter.notes.get("frame", ()))
        self._heads = {name: head for name, head in adapter.heads.items() if not name.startswith(WHOLE_MODEL)}
        self._encoder, self._lock = _encoder(adapter, store), Lock()
        self._remembered = LRUCache[str, _Read](_REMEMBERED)

    @classmethod
    def load(cls, store: ModelStore, path: Path = WEIGHTS) -> Self:
        try:
            return cls(path.read_bytes(), store)
        except (OSError, SafetensorError, KeyError) as error:
            raise Refusal("scorer.bad_weights", name=path.name) from error

    def score(self, sentences: Sequence[str]) -> list[Labels]:
        """The school objectives that each aim states, the surest first."""
        if not sentences:
            return []
        stances = self.stances(sentences, [""] * len(sentences))
        rows = self.confidences(sentences) * (stances[:, :1] >= 0.5)
        return [passing(self.codes, row, self.threshold) for row in rows.tolist()]

    def confidences(self, sentences: Sequence[str]) -> torch.Tensor:
        return torch.stack([each.confidences for each in self._read(sentences)])

    def meanings(self, texts: Sequence[str]) -> torch.Tensor:
        return meanings(self._heads, self._vectors(texts))

    def matches(self, sentences: Sequence[str], descriptions: Sequence[str]) -> torch.Tensor:
        """The chance that each sentence, were it an aim, asks for each of these."""
        cosines = self.meanings(sentences) @ self.meanings(descriptions).T
        said, listed = list(map(tidy, sentences)), list(map(tidy, descriptions))
        signs = match_signs(cosines, said, listed, self._heads["rarity"])
        return (signs @ self._heads["match"][:-1] + self._heads["match"][-1]).sigmoid()

    def stances(self, sentences: Sequence[str], titles: Sequence[str]) -> torch.Tensor:
        """The chance of each of `STANCES`. For the paper's model, every sentence is an aim."""
        aim = torch.eye(len(STANCES))[0]
        if "stance" not in self._heads:
            return aim.expand(len(sentences), -1)
        logits = _OF_ENCODER * self._logits("stance", sentences) + _OF_WORDS * self._sway(
            "stance_words", sentences
        )
        logits += _OF_TITLE * self._sway("stance_titles", titles) + _FOR_AIMS * aim
        is_worded = torch.tensor([[any(map(str.isalpha, text))] for text in sentences])
        return torch.where(is_worded, logits.softmax(1), aim.flip(0))

    def emphases(self, sentences: Sequence[str]) -> list[float]:
        logits = _OF_ENCODER * self._logits("emphasis", sentences) + _OF_WORDS * self._sway(
            "emphasis_words", sentences
        )
        return [list(EMPHASES.values())[best] for best in logits.argmax(1).tolist()]

    def topics(self, question: str) -> list[float]:
        """The chance of each of `TOPICS`."""
        return self._logits("topic", [question])[0].softmax(0).tolist()

    def forget(self) -> None:
        with self._lock:
            self._remembered.clear()

    def _vectors(self, texts: Sequence[str]) -> torch.Tensor:
        return torch.stack([each.vectors.mean(0) for each in self._read(texts)])

    def _logits(self, head: str, texts: Sequence[str]) -> torch.Tensor:
        """A long sentence is an aim if any stretch of it is one."""
        weights, origin = self._heads[head], self._heads["origin"]
        found = [(each.vectors - origin) @ weights[:, :-1].T + weights[:, -1] for each in self._read(texts)]
        return torch.stack(
            [each[each.softmax(1)[:, 0].argmax()] if head == "stance" else each.mean(0) for each in found]
        )

    def _sway(self, head: str, texts: Sequence[str]) -> torch.Tensor:
        wording = tf_idf(ngram_counts(list(map(tidy, texts))), self._heads["rarity"])
        return torch.from_numpy(wording @ self._heads[head].numpy()).float()

    def _read(self, sentences: Sequence[str]) -> list[_Read]:
        texts = list(map(tidy, sentences))
        with self._lock:
            known = {text: self._remembered[text] for text in texts if text in self._remembered}
        new = [text for text in dict.fromkeys(texts) if text not in known]
        for start in range(0, len(new), _AT_ONCE):
            known |= zip(
                new[start : start + _AT_ONCE], self._read_anew(new[start : start + _AT_ONCE]), strict=True
            )
        with self._lock:
            self._remembered.update(known)
        return [known[text] for text in texts]

    def _read_anew(self, texts: Sequence[str]) -> list[_Read]:
        """A long sentence states whatever any stretch of it states."""
        split = [self._encoder.windows(text) for text in texts]
        windows, sizes = [window for each in split for window in each], list(map(len, split))
        vectors = self._encoder.read(windows)
        is_worded = torch.tensor([[any(map(str.isalpha, window))] for window in windows])
        found = probabilities(self._heads, windows, vectors) * is_worded
        return [
            _Read(v.clone(), p.amax(0)) for v, p in zip(vectors.split(sizes), found.split(sizes), strict=True)
        ]


def passing(codes: Sequence[str], confidences: Sequence[float], threshold: float) -> Labels:
    """The surest first."""
    ranked = sorted(zip(codes, confidences, strict=True), key=lambda each: -each[1])
    return {code: round(sure, 4) for code, sure in ranked if sure >= threshold}


def probabilities(
    heads: Mapping[str, torch.Tensor], texts: Sequence[str], vectors: torch.Tensor
) -> torch.Tensor:
    if "linear" in heads:  # the paper's model
        return (vectors @ heads["linear"].T + heads["bias"]).sigmoid()
    meaning = waves(directions(vectors, heads["centre"]), heads["frequencies"]) @ heads["waves"]
    wording = tf_idf(ngram_counts(texts), heads["rarity"]) @ heads["ngrams"].numpy()
    outputs = meaning + torch.from_numpy(wording).float() + heads["bias"]
    scores, states_any = outputs[:, :-1], outputs[:, -1:]
    slope, rivalry, offset, gate_slope, gate_middle = heads["calibration"]
    # An unfamiliar style lowers all of a sentence's scores, so each is also judged against the best.
    which: torch.Tensor = (
        slope * scores + rivalry * (scores - scores.amax(1, keepdim=True)) + offset
    ).sigmoid()
    gate: torch.Tensor = (gate_slope * (states_any - gate_middle)).sigmoid()
    return which * gate


def _encoder(adapter: Adapter, store: ModelStore) -> Encoder:
    if adapter.lora:
        tuned, tokenizer = adapter.bert(store)
        lower(tuned.encoder)
        return Encoder(tuned, tokenizer)
    model = store.base(adapter.base)
    model.load_state_dict({name: adapter.heads[WHOLE_MODEL + name] for name in model.state_dict()})
    return Encoder(model.to(store.device), store.pieces(adapter.base))
