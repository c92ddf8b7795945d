"""Vectors of runs of letters, learned from links. They know rare slang in any language by heart."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self
from zlib import crc32

import numpy as np
import torch
from safetensors.torch import load_file
from torch.nn.functional import dropout, embedding_bag, normalize

from engine.matching.encoder import Floats
from engine.models.adapters import SHIPPED

BUCKETS, WIDTH = 40_000, 64
_HEADINGS = 0.4  # of the weight of a word in the name


@lru_cache(maxsize=100_000)
def _runs(word: str) -> list[int]:
    marked = f"<{word}>"
    runs = (marked[start : start + size] for size in (4, 5) for start in range(len(marked) - size + 1))
    return [crc32(run.encode()) % BUCKETS for run in dict.fromkeys([marked, *runs])]


def summed(table: torch.Tensor, texts: Sequence[str], dropped: float = 0.0) -> torch.Tensor:
    """Unit vectors. Each text is a task, or a name with its headings after a bar."""
    runs, weights, starts = list[int](), list[float](), []
    for text in texts:
        starts.append(len(runs))
        name, _, headings = text.partition(" | ")
        for words, weight in ((name, 1.0), (headings, _HEADINGS)):
            for found in map(_runs, words.split()):
                runs += found
                weights += [weight / len(found) ** 0.5] * len(found)
    rows, kept = torch.from_numpy(np.array(runs, np.int64)), dropout(torch.tensor(weights), dropped)
    return normalize(
        embedding_bag(rows, table, torch.tensor(starts), mode="sum", sparse=True, per_sample_weights=kept)
    )


@dataclass(frozen=True)
class Subwords:
    table: torch.Tensor

    @classmethod
    def shipped(cls) -> Self:
        return cls(load_file(SHIPPED / "subwords.safetensors")["table"].float())

    def embed(self, texts: Sequence[str]) -> Floats:
        return summed(self.table, texts).numpy()
