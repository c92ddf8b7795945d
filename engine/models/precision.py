"""Runs a model in lower precision where that is faster, which on a CPU depends on its instructions."""

import timeit
from functools import cache

import torch
from torch import nn

from engine.models.bert import Layers

_WORTH_IT = 0.7  # of fp32's time
_USUAL_TOKENS = 64  # in one call


@cache
def fastest(device: torch.device) -> torch.dtype:
    """Timed on this host, with one layer's product for a few messages."""
    if device.type != "cpu" or not torch.backends.mkldnn.is_available():
        return torch.float32

    def seconds(dtype: torch.dtype) -> float:
        tokens, weights = torch.ones(128, 384, dtype=dtype), torch.ones(1536, 384, dtype=dtype)
        return min(timeit.repeat(lambda: torch.nn.functional.linear(tokens, weights), number=1, repeat=6))

    return torch.bfloat16 if seconds(torch.bfloat16) < _WORTH_IT * seconds(torch.float32) else torch.float32


class _Packed(nn.Module):
    """A linear layer for a CPU, which keeps its weights in fp16 and sums in fp32."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        super().__init__()
        bias = None if bias is None else bias.detach().clone()  # or it keeps its whole file in memory
        self._packed = torch.ops.quantized.linear_prepack_fp16(weight.contiguous(), bias)

    def forward(self, given: torch.Tensor) -> torch.Tensor:
        return torch.as_tensor(torch.ops.quantized.linear_dynamic_fp16(given, self._packed))


class _Blocked(nn.Module):
    """A linear layer in bf16. A plain one lays out its weights for the CPU anew at every call."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self._weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), _USUAL_TOKENS)
        self._bias = layer.bias.detach()

    def forward(self, given: torch.Tensor) -> torch.Tensor:
        product = torch.ops.mkldnn._linear_pointwise(given, self._weight, self._bias, "none", [], "")
        return torch.as_tensor(product)


class Half(nn.Module):
    """A linear layer for a GPU. Only its product is in fp16, so norms and sums cannot overflow."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        super().__init__()
        self._weight, self._bias = weight.detach().half(), None if bias is None else bias.detach().half()

    def forward(self, given: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.linear(given.half(), self._weight, self._bias).float()


def halve(model: nn.Module) -> None:
    """A short text spends its time fetching weights, so half the bytes take half the time. For inference."""
    device = next(model.parameters()).device.type
    if device == "cuda" or (device == "cpu" and torch.backends.quantized.engine == "x86"):
        halved = Half if device == "cuda" else _Packed
        for name, layer in list(model.named_modules()):
            if isinstance(layer, nn.Linear):
                model.set_submodule(name, halved(layer.weight, layer.bias))
            elif type(layer).__name__ == "Conv1D":  # GPT-2's linear layer
                model.set_submodule(
                    name, halved(layer.get_parameter("weight").T, layer.get_parameter("bias"))
                )
        for kept in model.parameters():  # Otherwise they keep the whole file of weights in memory.
            kept.data = kept.data.clone()


def lower(layers: Layers) -> None:
    """Puts a BERT's layers in bf16, or else halves them."""
    if fastest(next(layers.parameters()).device) == torch.bfloat16:
        for name, layer in list(layers.bfloat16().named_modules()):
            if isinstance(layer, nn.Linear):
                layers.set_submodule(name, _Blocked(layer))
    else:
        halve(layers)
