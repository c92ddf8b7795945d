"""Runs a model in lower precision where that is faster, which on a CPU depends on its instructions."""

import timeit
from functools import cache

import torch
from torch import nn
from transformers import PreTrainedModel
from transformers.pytorch_utils import Conv1D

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


class _Halved(nn.Module):
    """A linear layer that keeps its weights in fp16 and sums in fp32."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        super().__init__()
        self._packed = torch.ops.quantized.linear_prepack_fp16(weight.contiguous(), bias)

    def forward(self, given: torch.Tensor) -> torch.Tensor:
        return torch.as_tensor(torch.ops.quantized.linear_dynamic_fp16(given, self._packed))


def halve(model: nn.Module) -> None:
    """A short text spends its time fetching weights, so half the bytes take half the time. For inference."""
    if next(model.parameters()).device.type != "cpu" or torch.backends.quantized.engine != "x86":
        return
    for name, layer in list(model.named_modules()):
        if isinstance(layer, nn.Linear | Conv1D):
            weight = layer.weight if isinstance(layer, nn.Linear) else layer.weight.T
            model.set_submodule(name, _Halved(weight, layer.bias))


def lower(model: PreTrainedModel) -> None:
    """Puts a BERT's layers in bf16, or else halves them. Its table of words stays, which saves a copy."""
    if fastest(model.device) == torch.float32:
        halve(model)
        return
    model.get_submodule("encoder").bfloat16()
    model.get_submodule("embeddings").register_forward_hook(lambda _module, _given, rows: rows.bfloat16())
