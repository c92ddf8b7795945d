"""A fine-tuned sentence encoder, and the heads that tag a text with its package, action and trade."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Self, cast
from weakref import WeakKeyDictionary

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import softmax

from engine.models.adapters import Adapter
from engine.models.bert import Bert
from engine.models.packing import summed_states
from engine.models.pieces import Pieces
from engine.models.store import ModelStore

BASE = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SCALE = 20.0  # turns a cosine into a logit
OUTSIDE, CHATTER = "(site life)", "(chatter)"  # two classes beside the packages
MAX_TOKENS = 48
_REMEMBERED = 20_000
Floats = NDArray[np.float32]
OnProgress = Callable[[float], None]


def in_context(name: str, headings: Sequence[str]) -> str:
    return f"{name} | {' '.join(headings)}" if headings else name


def pooled(
    model: torch.nn.Module,
    tokenizer: Pieces,
    texts: Sequence[str],
    on_progress: OnProgress | None = None,
) -> torch.Tensor:
    """Unit vectors, in order."""
    return torch.nn.functional.normalize(summed_states(model, tokenizer.ids(texts, MAX_TOKENS), on_progress))


@dataclass(frozen=True)
class Encoder:
    model: Bert
    tokenizer: Pieces
    heads: dict[str, Floats]
    labels: dict[str, list[str]]  # each head's classes
    name: str  # changes with the weights, for caches
    _remembered: dict[str, Floats] = field(default_factory=dict)
    # The vectors of each open schedule's names and words, for as long as its index lives.
    lent: WeakKeyDictionary[object, dict[str, Floats]] = field(default_factory=WeakKeyDictionary)

    @classmethod
    def load(cls, store: ModelStore, adapter: Adapter | None = None) -> Self:
        adapter = adapter or Adapter.shipped("encoder")
        heads = {name: weight.numpy() for name, weight in adapter.heads.items()}
        name = hashlib.sha256(adapter.lora[max(adapter.lora)].numpy().tobytes()).hexdigest()[:12]
        return cls(*adapter.bert(store), heads, adapter.notes.get("labels", {}), name)

    @torch.inference_mode()
    def embed(self, texts: Sequence[str], on_progress: OnProgress | None = None) -> Floats:
        if not texts:
            return np.zeros((0, self.model.width), np.float32)
        return pooled(self.model, self.tokenizer, texts, on_progress).cpu().numpy()

    def embed_remembered(self, texts: Sequence[str]) -> dict[str, Floats]:
        """The field uses the same few thousand words, and a task is read again once it is confirmed."""
        found = {text: vector for text in texts if (vector := self._remembered.get(text)) is not None}
        new = [text for text in dict.fromkeys(texts) if text not in found]
        for table in self._tables() if new else ():
            found |= {text: table[text] for text in new if text in table}
        new = [text for text in new if text not in found]
        found |= zip(new, self.embed(new), strict=True)
        if len(self._remembered) > _REMEMBERED:
            self._remembered.clear()
        self._remembered.update((text, found[text]) for text in new)
        return found

    def _tables(self) -> list[dict[str, Floats]]:
        """Another thread may be adding one."""
        return [self.lent.get(owner, {}) for each in self.lent.keyrefs() if (owner := each())]

    def tag(self, head: str, vectors: Floats, scale: float = SCALE) -> Floats:
        return cast(Floats, softmax(scale * vectors @ self.heads[head].T, axis=-1))
