"""Turns evidence into probabilities: a small listwise network, and a judge of whether any activity fits."""

import hashlib
import json
from collections.abc import Sequence
from typing import Self

import numpy as np
import torch
from safetensors.torch import load, save
from torch import nn
from torch.nn.utils.rnn import pad_sequence

from engine.matching.calibration import Calibration
from engine.matching.encoder import Floats
from engine.matching.evidence import Evidence
from engine.models.adapters import SHIPPED

_HIDDEN = 24
# What a piece of evidence is worth depends on these.
_KINDS_OF_SCHEDULE = ("foreign_schedule", "vague_schedule", "detailed_schedule")
_PADDING = -1e4
Batch = tuple[torch.Tensor, torch.Tensor, torch.Tensor]


class Ranker(nn.Module):
    usual: torch.Tensor
    spread: torch.Tensor

    def __init__(self, features: Sequence[str], about_task: Sequence[str], origin: str = "") -> None:
        """`origin` names the shipped ranker that this one is, or was tuned from."""
        super().__init__()
        self.features, self.about_task, self.origin = list(features), list(about_task), origin
        width = len(features) + len(about_task)
        self.linear = nn.Linear(len(features), 1, bias=False)
        self.depending = nn.Linear(len(features), len(_KINDS_OF_SCHEDULE), bias=False)
        self.own = nn.Linear(len(features), _HIDDEN)
        self.rivals = nn.Linear(width, _HIDDEN, bias=False)
        self.merit = nn.Linear(_HIDDEN, 1, bias=False)
        self.uncovered = nn.Sequential(nn.Linear(width + 1, 8), nn.Tanh(), nn.Linear(8, 1))
        self.calibration = Calibration(width + 1)
        self.register_buffer("usual", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))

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
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Each candidate's score, the log-odds that none covers the task, and the signs for calibration."""
        width = len(self.features)
        features = (features - self.usual[:width]) / self.spread[:width]
        about = (about - self.usual[width:]) / self.spread[width:]

        def favourites(scores: torch.Tensor) -> torch.Tensor:
            return torch.cat([(scores.detach().softmax(1)[..., None] * features).sum(1), about], dim=1)

        # Each candidate is scored alone, and then beside what the leading ones are like.
        kinds = about[:, [self.about_task.index(name) for name in _KINDS_OF_SCHEDULE], None]
        alone = (self.linear(features) + self.depending(features) @ kinds / 2)[..., 0]
        alone = alone.masked_fill(~real, _PADDING)
        beside = torch.tanh((self.own(features) + self.rivals(favourites(alone))[:, None]) / 3)
        scores = alone + self.merit(beside)[..., 0]
        lead = scores.detach().softmax(1).max(1, keepdim=True).values
        signs = torch.cat([favourites(scores), 4 * lead - 2], dim=1)
        return scores, 4 * self.uncovered(signs / 2)[:, 0], signs

    @torch.inference_mode()
    def judge(self, evidence: Evidence) -> tuple[Floats, float]:
        """The shortlist's calibrated scores, as log-odds, and the probability that none covers the task."""
        scores, uncovered = self.calibration(*self(*self.batch([evidence])))
        return scores[0].numpy() + evidence.features["tie"], float(uncovered.sigmoid())

    def to_bytes(self) -> bytes:
        names = json.dumps([self.features, self.about_task, self.origin]).encode()
        return save({**self.state_dict(), "names": torch.tensor(list(names), dtype=torch.uint8)})

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        tensors = load(data)
        ranker = cls(*json.loads(tensors.pop("names").numpy().tobytes()))
        ranker.load_state_dict(tensors)
        return ranker

    def tuned(self, data: bytes | None) -> Self | None:
        """A project's ranker, unless it was tuned from another release's, which had other evidence."""
        fits = data and json.loads(load(data)["names"].numpy().tobytes())[2:] == [self.origin]
        return self.from_bytes(data) if data and fits else None

    @classmethod
    def shipped(cls) -> Self:
        data = (SHIPPED / "ranker.safetensors").read_bytes()
        ranker = cls.from_bytes(data)
        ranker.origin = hashlib.sha256(data).hexdigest()[:16]
        return ranker
