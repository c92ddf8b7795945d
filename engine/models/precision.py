"""Runs an encoder in bf16 where that is faster, which on a CPU depends on its instructions."""

import timeit
from functools import cache

import torch
from transformers import PreTrainedModel

_WORTH_IT = 0.7  # of fp32's time


@cache
def fastest(device: torch.device) -> torch.dtype:
    """Timed on this host, with one layer's product for a few messages."""
    if device.type != "cpu":
        return torch.float32

    def seconds(dtype: torch.dtype) -> float:
        tokens, weights = torch.ones(128, 384, dtype=dtype), torch.ones(1536, 384, dtype=dtype)
        return min(timeit.repeat(lambda: torch.nn.functional.linear(tokens, weights), number=1, repeat=6))

    return torch.bfloat16 if seconds(torch.bfloat16) < _WORTH_IT * seconds(torch.float32) else torch.float32


def lowered(model: PreTrainedModel, dtype: torch.dtype) -> PreTrainedModel:
    """A BERT with its layers in `dtype`. Its table of words stays as loaded, which saves a copy."""
    model.get_submodule("encoder").to(dtype)
    model.get_submodule("embeddings").register_forward_hook(lambda _module, _given, rows: rows.to(dtype))
    return model
