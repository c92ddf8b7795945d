"""Fine-tunes an encoder under a layer with one sigmoid output per objective."""

import random
from collections.abc import Sequence

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch.nn.functional import binary_cross_entropy_with_logits

from engine.grid.scorer_features import Encoder
from engine.training.loop import optimise

_TOKEN_DROPOUT = 0.15
_HEAD_RATE = 5e-3


def tune(
    encoder: Encoder,
    texts: Sequence[str],
    truth: torch.Tensor,
    epochs: int,
    batch: int,
    rate: float,
    seed: int,
) -> None:
    """Trains the adapter. The layer starts from a logistic regression, so that a few epochs are enough."""
    frozen = encoder.read(texts)
    centre, spread = frozen.mean(0), frozen.std(0).mean() * frozen.shape[1] ** 0.5
    boost = ((1 - truth).sum(0) / truth.sum(0)).sqrt()  # rare objectives count for more
    head = _regression((frozen - centre) / spread, truth, boost)
    token_ids = encoder.tokenizer(list(texts))["input_ids"]
    chance = random.Random(seed)
    batches = [rows for _ in range(epochs) for rows in _like_lengths(token_ids, batch, chance)]

    def loss_at(step: int) -> torch.Tensor:
        vectors = encoder.pool([_thinned(token_ids[row], chance) for row in batches[step]])
        logits = head((vectors - centre) / spread)
        return binary_cross_entropy_with_logits(logits, truth[batches[step]], pos_weight=boost)

    adapters = [weight for weight in encoder.model.parameters() if weight.requires_grad]
    groups = [{"params": adapters, "lr": rate}, {"params": list(head.parameters()), "lr": _HEAD_RATE}]
    optimise(groups, loss_at, len(batches))


def tune_plainly(
    encoder: Encoder,
    token_ids: Sequence[list[int]],
    truth: torch.Tensor,
    epochs: int,
    batch: int,
    rate: float,
) -> torch.nn.Linear:
    """The paper's way: every weight trains, under a layer that starts at random."""
    head = torch.nn.Linear(encoder.pool(token_ids[:1]).shape[1], truth.shape[1])
    batches = [rows for _ in range(epochs) for rows in torch.randperm(len(truth)).split(batch)]

    def loss_at(step: int) -> torch.Tensor:
        logits = head(encoder.pool([token_ids[row] for row in batches[step]]))
        return binary_cross_entropy_with_logits(logits, truth[batches[step]])

    encoder.model.train()
    optimise(
        [{"params": [*encoder.model.parameters(), *head.parameters()], "lr": rate}], loss_at, len(batches)
    )
    return head


def _regression(vectors: torch.Tensor, truth: torch.Tensor, boost: torch.Tensor) -> torch.nn.Linear:
    fits = [
        LogisticRegression(C=0.3, class_weight={0: 1.0, 1: weight}).fit(vectors.numpy(), column.int().numpy())
        for column, weight in zip(truth.T, boost.tolist(), strict=True)
    ]
    head = torch.nn.Linear(vectors.shape[1], truth.shape[1])
    head.weight.data = torch.from_numpy(np.concatenate([fit.coef_ for fit in fits])).float()
    head.bias.data = torch.from_numpy(np.concatenate([fit.intercept_ for fit in fits])).float()
    return head


def _like_lengths(token_ids: Sequence[list[int]], size: int, chance: random.Random) -> list[list[int]]:
    order = sorted(range(len(token_ids)), key=lambda row: len(token_ids[row]) * chance.uniform(0.9, 1.1))
    batches = [order[start : start + size] for start in range(0, len(order), size)]
    chance.shuffle(batches)
    return batches


def _thinned(ids: list[int], chance: random.Random) -> list[int]:
    """Dropping tokens keeps the model from leaning on one word, and costs less than dropout inside it."""
    if len(ids) < 10:
        return ids
    return [ids[0], *(token for token in ids[1:-1] if chance.random() >= _TOKEN_DROPOUT), ids[-1]]
