"""Turns the ranker's scores into probabilities that hold on a new job, and those into a verdict."""

from dataclasses import dataclass

import torch
from torch import nn

from engine.matching.model import Record, Verdict

SURE_ERRORS = 0.04  # the share of sure answers that may be wrong
_PRIOR = 20  # sure answers that a project is credited with, so that one slip changes little


@dataclass(frozen=True)
class Bars:
    sure: float
    none: float

    def verdict(self, best: float, none: float) -> Verdict:
        return "sure" if best >= self.sure else "none" if none >= max(self.none, best) else "ask"


def tightened(bar: float, record: Record) -> float:
    """Sure answers that are overruled twice as often as they should be may have a quarter of the doubt."""
    errors = (record.overruled + _PRIOR * SURE_ERRORS) / (record.kept + record.overruled + _PRIOR)
    return max(bar, 1 - (1 - bar) * (SURE_ERRORS / errors) ** 2)


class Calibration(nn.Module):
    """Flattens the scores where such tasks and favourites were often wrong on new jobs. The order stays."""

    thresholds: torch.Tensor

    def __init__(self, signs: int) -> None:
        super().__init__()
        self.doubt = nn.Linear(signs + 1, 2)
        nn.init.zeros_(self.doubt.weight)
        nn.init.zeros_(self.doubt.bias)
        self.register_buffer("thresholds", torch.ones(2))

    @property
    def bars(self) -> Bars:
        return Bars(*self.thresholds.tolist())

    def forward(
        self, scores: torch.Tensor, uncovered: torch.Tensor, signs: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        sharpness, shift = self.doubt(torch.column_stack([signs, uncovered])).T
        return scores * (sharpness / 2).exp()[:, None], uncovered + shift
