"""The fine-tuned sentence encoder, and the heads that tag a text with its package, action and trade."""

import hashlib
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Self, cast

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import softmax
from torch.nn.utils.rnn import pad_sequence
from transformers import PreTrainedTokenizerBase

from engine.models.adapters import Adapter
from engine.models.store import ModelStore

BASE = "sentence-transformers/all-MiniLM-L6-v2"
SCALE = 20.0  # turns a cosine into a logit
OUTSIDE, CHATTER = "(site life)", "(chatter)"  # two classes beside the packages
MAX_TOKENS, _ROWS_AT_ONCE = 48, 16
_REMEMBERED = 20_000
Floats = NDArray[np.float32]
OnProgress = Callable[[float], None]


def in_context(name: str, headings: Sequence[str]) -> str:
    return f"{name} | {' '.join(headings)}" if headings else name


def _packed(tokens: Sequence[list[int]]) -> list[list[int]]:
    """The texts' numbers in rows of at most `MAX_TOKENS`: the longest first, then the shortest that fit."""
    waiting, rows = deque(sorted(range(len(tokens)), key=lambda text: len(tokens[text]))), []
    while waiting:
        row, room = [], MAX_TOKENS
        while waiting and len(tokens[waiting[0]]) <= room:
            row.append(waiting.pop() if len(tokens[waiting[-1]]) <= room else waiting.popleft())
            room -= len(tokens[row[-1]])
        rows.append(row)
    return rows


def pooled(
    model: torch.nn.Module,
    tokenizer: PreTrainedTokenizerBase,
    texts: Sequence[str],
    on_progress: OnProgress | None = None,
) -> torch.Tensor:
    """Unit vectors, in order. Several texts share a row under a mask, so next to nothing is padding."""
    device = next(model.parameters()).device
    tokens = tokenizer(list(texts), truncation=True, max_length=MAX_TOKENS)["input_ids"]
    rows, sums = _packed(tokens), None
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        cells = [
            torch.tensor(
                [(token, position, text + 1) for text in row for position, token in enumerate(tokens[text])]
            )
            for row in rows[start : start + _ROWS_AT_ONCE]
        ]
        ids, positions, owners = pad_sequence(cells, batch_first=True).to(device).unbind(2)
        mask = (owners[:, :, None] == owners[:, None, :])[:, None]
        inputs = {"position_ids": positions, "token_type_ids": torch.zeros_like(ids), "attention_mask": mask}
        hidden = model(input_ids=ids, **inputs).last_hidden_state.flatten(0, 1)
        sums = hidden.new_zeros(len(texts) + 1, hidden.shape[1]) if sums is None else sums
        sums.index_add_(0, owners.flatten(), hidden)
        if on_progress:
            on_progress(min((start + _ROWS_AT_ONCE) / len(rows), 1))
    assert sums is not None
    return torch.nn.functional.normalize(sums[1:])


@dataclass(frozen=True)
class Encoder:
    model: torch.nn.Module
    tokenizer: PreTrainedTokenizerBase
    heads: dict[str, Floats]
    labels: dict[str, list[str]]  # each head's classes
    name: str  # changes with the weights, for caches
    _remembered: dict[str, Floats] = field(default_factory=dict)

    @classmethod
    def load(cls, store: ModelStore, adapter: Adapter | None = None) -> Self:
        adapter = adapter or Adapter.shipped("encoder")
        heads = {name: weight.numpy() for name, weight in adapter.heads.items()}
        name = hashlib.sha256(heads["package"].tobytes()).hexdigest()[:12]
        encoder = cls(*adapter.merged(store), heads, adapter.notes["labels"], name)
        encoder.embed(["ready"])  # a tokenizer's first call sets it up, which is not safe on two threads
        return encoder

    @torch.inference_mode()
    def embed(self, texts: Sequence[str], on_progress: OnProgress | None = None) -> Floats:
        if not texts:
            return np.zeros((0, self.heads["package"].shape[1]), np.float32)
        return pooled(self.model, self.tokenizer, texts, on_progress).cpu().numpy()

    def embed_remembered(self, texts: Sequence[str]) -> dict[str, Floats]:
        """The field uses the same few thousand words, and a task is read again once it is confirmed."""
        found = {text: vector for text in texts if (vector := self._remembered.get(text)) is not None}
        new = [text for text in dict.fromkeys(texts) if text not in found]
        found |= zip(new, self.embed(new), strict=True)
        if len(self._remembered) > _REMEMBERED:
            self._remembered.clear()
        self._remembered.update(found)
        return found

    def tag(self, head: str, vectors: Floats, scale: float = SCALE) -> Floats:
        return cast(Floats, softmax(scale * vectors @ self.heads[head].T, axis=-1))
