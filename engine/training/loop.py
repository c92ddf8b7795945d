"""The optimisation loop that the trainers share."""

import logging
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import torch

log = logging.getLogger(__name__)
_CHECKPOINT_EVERY = 100


def optimise(
    groups: Iterable[dict[str, Any]],
    loss_at: Callable[[int], torch.Tensor],
    steps: int,
    checkpoint: Path | None = None,
    on_checkpoint: Callable[[], None] = lambda: None,
) -> None:
    """AdamW with warm-up and decay. It resumes from `checkpoint`, so `loss_at` must seed by step."""
    optimiser = torch.optim.AdamW(groups, weight_decay=0.0, betas=(0.9, 0.98), fused=True)
    weights = [weight for group in optimiser.param_groups for weight in group["params"]]
    peaks = [group["lr"] for group in optimiser.param_groups]
    first = 0
    if checkpoint and checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        first = saved["step"]
        optimiser.load_state_dict(saved["optimiser"])
        for weight, value in zip(weights, saved["weights"], strict=True):
            weight.data.copy_(value)
    losses = []
    for step in range(first, steps):
        for group, peak in zip(optimiser.param_groups, peaks, strict=True):
            group["lr"] = peak * min((step + 1) / (0.03 * steps + 1), 1.0, 1.5 * (1 - step / steps))
        loss = loss_at(step)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if (step + 1) % _CHECKPOINT_EVERY == 0 and checkpoint:
            log.info("step %d of %d, loss %.3f", step + 1, steps, sum(losses) / len(losses))
            losses.clear()
            state = {
                "step": step + 1,
                "optimiser": optimiser.state_dict(),
                "weights": [w.data for w in weights],
            }
            torch.save(state, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            on_checkpoint()
    if checkpoint:
        checkpoint.unlink(missing_ok=True)
