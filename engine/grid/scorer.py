"""Says which objectives a sentence states, and how surely."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

import torch
from safetensors import SafetensorError

from engine.grid.criteria import built_in
from engine.grid.scorer_features import Encoder, directions, ngram_counts, tf_idf, tidy, waves
from engine.models.adapters import SHIPPED, Adapter
from engine.models.store import ModelStore
from engine.refusal import Refusal

WEIGHTS = SHIPPED / "grid.safetensors"
WHOLE_MODEL = "encoder/"  # prefixes the encoder's own weights, where all of them were trained
_WINDOWS_AT_ONCE = 1024


class Scorer:
    def __init__(self, weights: bytes, store: ModelStore) -> None:
        adapter = Adapter.from_bytes(weights)
        self.name = f"{adapter.base.rpartition('/')[2]}+{hashlib.sha256(weights).hexdigest()[:12]}"
        self.criteria, self.trained = built_in(), True
        self.codes: list[str] = adapter.notes["codes"]
        self.threshold: float = adapter.notes["threshold"]
        self._heads = {name: head for name, head in adapter.heads.items() if not name.startswith(WHOLE_MODEL)}
        self._encoder = _encoder(adapter, store)

    @classmethod
    def load(cls, store: ModelStore, path: Path = WEIGHTS) -> Self:
        try:
            return cls(path.read_bytes(), store)
        except (OSError, SafetensorError, KeyError) as error:
            raise Refusal("scorer.bad_weights", name=path.name) from error

    def score(self, sentences: Sequence[str]) -> list[dict[str, float]]:
        """For each sentence, the objectives that pass the threshold, the surest first."""
        return [
            {
                code: row[code]
                for code in sorted(row, key=row.__getitem__, reverse=True)
                if row[code] >= self.threshold
            }
            for row in self.confidences(sentences)
        ]

    def confidences(self, sentences: Sequence[str]) -> list[dict[str, float]]:
        """All objectives, from 0 to 1. A long sentence states whatever any stretch of it states."""
        owners, windows = self._windows(sentences)
        best = torch.zeros(len(sentences), len(self.codes))
        worded = [row for row, window in enumerate(windows) if any(map(str.isalpha, window))]
        for start in range(0, len(worded), _WINDOWS_AT_ONCE):
            rows = worded[start : start + _WINDOWS_AT_ONCE]
            texts = [windows[row] for row in rows]
            found = probabilities(self._heads, texts, self._encoder.read(texts))
            best.scatter_reduce_(0, owners[rows, None].expand_as(found), found, "amax")
        return [dict(zip(self.codes, row, strict=True)) for row in best.double().round(decimals=4).tolist()]

    def _windows(self, sentences: Sequence[str]) -> tuple[torch.Tensor, list[str]]:
        """Every window, and the position of the sentence that it comes from."""
        split = [self._encoder.windows(tidy(sentence)) for sentence in sentences]
        owners = [position for position, windows in enumerate(split) for _ in windows]
        return torch.tensor(owners, dtype=torch.long), [window for windows in split for window in windows]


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
        return Encoder(*adapter.merged(store))
    model, tokenizer = store.base(adapter.base)
    model.load_state_dict({name: adapter.heads[WHOLE_MODEL + name] for name in model.state_dict()})
    return Encoder(model.to(store.device), tokenizer)
