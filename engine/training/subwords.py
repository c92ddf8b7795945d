"""Trains the matcher's subword vectors."""

from collections.abc import Sequence
from random import Random

import torch
from safetensors.torch import save

from engine.matching.subwords import BUCKETS, WIDTH, summed
from engine.training import pairs

STEPS = 14_000
_SCALE, _DROPPED = 10.0, 0.25


def train_subwords(jobs: Sequence[pairs.Pairs], steps: int = STEPS, seed: int = 0) -> bytes:
    torch.manual_seed(seed)
    table = (0.1 * torch.randn(BUCKETS, WIDTH)).requires_grad_()
    optimiser = torch.optim.SparseAdam([table], 0.012)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.1, steps)
    for step in range(steps):
        batch = pairs.draw(jobs, Random(f"subwords/{seed}/{step}"))
        optimiser.zero_grad()
        pairs.contrast(batch, summed(table, [*batch.tasks, *batch.works], _DROPPED), _SCALE).backward()
        optimiser.step()
        schedule.step()
    return save({"table": table.detach().half()})
