"""Trains the cross-encoder on each task beside the wrong activities that the encoder likes best."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import torch

from engine.matching.cross import Pair, read_alone, read_together, upper_layers
from engine.matching.encoder import BASE, Encoder
from engine.training import pairs
from engine.training.loop import optimise
from engine.training.lora import adapter_of, with_lora

STEPS = 1600
_TASKS, _RIVALS = 16, 4


class _Readings:
    """The encoder does not change, so each text is read once."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self.alone: dict[str, torch.Tensor] = {}
        self._vectors: dict[str, torch.Tensor] = {}

    def vectors(self, texts: Sequence[str]) -> torch.Tensor:
        new = [text for text in dict.fromkeys(texts) if text not in self.alone]
        self.alone |= read_alone(self._encoder, new)
        self._vectors |= zip(new, torch.from_numpy(self._encoder.embed(new)), strict=True)
        return torch.stack([self._vectors[text] for text in texts])


def _lists(jobs: Sequence[pairs.Pairs], readings: _Readings, rng: Random) -> list[Pair]:
    """For each task, its activity and then its rivals."""
    found: list[Pair] = []
    while len(found) < _TASKS * (1 + _RIVALS):
        job = rng.choices(jobs, [each.weight for each in jobs])[0]
        tasks = rng.choices(list(job.right), k=_TASKS // 4)
        for task, likeness in zip(
            tasks, readings.vectors(tasks) @ readings.vectors(job.works).T, strict=True
        ):
            right = max(job.right[task], key=lambda work: float(likeness[work]))
            wrong = [
                work for work in likeness.argsort(descending=True).tolist() if work not in job.right[task]
            ]
            if len(wrong) >= 2 * _RIVALS:
                rivals = [*wrong[:2], *rng.sample(wrong[2 : 3 * _RIVALS], _RIVALS - 2)]
                found += [(task, job.works[work]) for work in (right, *rivals)]
    return found


def train_cross(
    encoder: Encoder, jobs: Sequence[pairs.Pairs], output: Path, steps: int, seed: int = 0
) -> None:
    torch.manual_seed(seed)
    layers = with_lora(upper_layers(encoder), 48, 48, ("query", "key", "value", "dense")).eval()
    width, readings = encoder.model.width, _Readings(encoder)
    heads = {"sides": torch.zeros(2, width), "verdict": torch.zeros(2 * width)}
    heads = {name: weight.to(encoder.model.device).requires_grad_() for name, weight in heads.items()}

    def loss_at(step: int) -> torch.Tensor:
        listed = _lists(jobs, readings, Random(f"cross/{seed}/{step}"))
        logits = read_together(layers, heads, readings.alone, listed).view(-1, 1 + _RIVALS)
        return -logits.log_softmax(1)[:, 0].mean()

    groups = [
        {"params": [weight for weight in layers.parameters() if weight.requires_grad], "lr": 1e-3},
        {"params": list(heads.values()), "lr": 2e-3},
    ]
    optimise(groups, loss_at, steps, output.with_suffix(".checkpoint"))
    output.write_bytes(adapter_of(layers, BASE, encoder.name, heads).to_bytes())
