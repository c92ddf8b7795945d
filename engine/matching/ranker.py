"""Turns evidence into probabilities: a small listwise network, and a judge of whether any activity fits."""

import json
from collections.abc import Sequence
from typing import Self

import numpy as np
import torch
from safetensors.torch import load, save
from torch import nn
from torch.nn.utils.rnn import pad_sequence

from engine.matching.evidence import Evidence
from engine.models.adapters import SHIPPED

_HIDDEN = 24
_PADDING = -1e4
Batch = tuple[torch.Tensor, torch.Tensor, torch.Tensor]


class Ranker(nn.Module):
    def __init__(self, features: Sequence[str], about_task: Sequence[str]) -> None:
        super().__init__()
        self.features, self.about_task = list(features), list(about_task)
        width = len(features) + len(about_task)
        self.linear = nn.Linear(len(features), 1, bias=False)
        self.network = nn.Sequential(nn.Linear(width, _HIDDEN), nn.Tanh(), nn.Linear(_HIDDEN, 1, bias=False))
        self.uncovered = nn.Sequential(nn.Linear(width + 1, 8), nn.Tanh(), nn.Linear(8, 1))

    def batch(self, evidence: Sequence[Evidence]) -> Batch:
        """Features by task and candidate, features by task, and which candidates are real."""
        tables = [
            torch.from_numpy(np.stack([each.features[name] for name in self.features], 1))
            for each in evidence
        ]
        about = torch.tensor([[each.about_task[name] for name in self.about_task] for each in evidence])
        real = pad_sequence([torch.ones(len(table), dtype=torch.bool) for table in tables], batch_first=True)
        return pad_sequence(tables, batch_first=True), about, real

    def forward(
        self, features: torch.Tensor, about: torch.Tensor, real: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Each candidate's score, and the log-odds that none of them covers the task."""
        both = torch.cat([features, about[:, None].expand(-1, features.shape[1], -1)], dim=2)
        scores = (5 * self.linear(features) + self.network(2 * both))[..., 0].masked_fill(~real, _PADDING)
        likely = (scores.detach().softmax(1)[..., None] * both).sum(1)
        best = scores.detach().max(1, keepdim=True).values / 10
        return scores, 4 * self.uncovered(2 * torch.cat([likely, best], dim=1))[:, 0]

    def to_bytes(self) -> bytes:
        names = json.dumps([self.features, self.about_task]).encode()
        return save({**self.state_dict(), "names": torch.tensor(list(names), dtype=torch.uint8)})

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        tensors = load(data)
        ranker = cls(*json.loads(tensors.pop("names").numpy().tobytes()))
        ranker.load_state_dict(tensors)
        return ranker

    @classmethod
    def shipped(cls) -> Self:
        return cls.from_bytes((SHIPPED / "ranker.safetensors").read_bytes())
