"""A BERT for inference, from torch's own layers. Importing transformers would double the time to start.

Its weights keep transformers' names, so the same adapters fit, and a test holds the two to the same results.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

import torch
from safetensors.torch import load_file
from torch import nn
from torch.nn.functional import gelu


class States(NamedTuple):
    last_hidden_state: torch.Tensor


class _Weights(NamedTuple):
    tensors: Mapping[str, torch.Tensor]
    config: Mapping[str, Any]

    def part(self, path: str) -> nn.Module:
        weight = self.tensors[f"{path}.weight"]
        if path.endswith("_embeddings"):
            return nn.Embedding(len(weight), weight.shape[1], _weight=weight, _freeze=True)
        is_norm = path.endswith("LayerNorm")
        part = nn.LayerNorm(len(weight), self.config["layer_norm_eps"]) if is_norm else nn.Linear(1, 1)
        part.weight, part.bias = (
            nn.Parameter(each, False) for each in (weight, self.tensors[f"{path}.bias"])
        )
        if isinstance(part, nn.Linear):
            part.out_features, part.in_features = weight.shape
        return part

    def group(self, path: str, *names: str) -> nn.ModuleDict:
        return nn.ModuleDict({name: self.part(f"{path}.{name}") for name in names})


class _Layer(nn.Module):
    def __init__(self, weights: _Weights, path: str) -> None:
        super().__init__()
        self._heads: int = weights.config["num_attention_heads"]
        self.attention: Any = nn.ModuleDict(
            {
                "self": weights.group(f"{path}.attention.self", "query", "key", "value"),
                "output": weights.group(f"{path}.attention.output", "dense", "LayerNorm"),
            }
        )
        self.intermediate = weights.group(f"{path}.intermediate", "dense")
        self.output = weights.group(f"{path}.output", "dense", "LayerNorm")

    def forward(self, states: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
        query, key, value = (
            each(states).float().unflatten(2, (self._heads, -1)).transpose(1, 2)
            for each in self.attention["self"].values()
        )
        # For texts this short, the plain products take a third less time than torch's fused attention.
        likeness = torch.add(bias, query @ key.transpose(2, 3), alpha=key.shape[3] ** -0.5)
        attended, joining = (likeness.softmax(3) @ value).to(states.dtype), self.attention["output"]
        states = joining["LayerNorm"](states + joining["dense"](attended.transpose(1, 2).flatten(2)))
        widened = gelu(self.intermediate["dense"](states))
        return torch.as_tensor(self.output["LayerNorm"](states + self.output["dense"](widened)))


class Layers(nn.Module):
    def __init__(self, layers: nn.ModuleList) -> None:
        super().__init__()
        self.layer = layers

    def forward(self, states: torch.Tensor, mask: torch.Tensor, depth: int | None = None) -> torch.Tensor:
        """In fp32, whatever its own precision. With `depth`, through only so many layers."""
        states = states.to(next(self.parameters()).dtype)
        bias = torch.where(mask, 0.0, -torch.inf)
        for layer in list(self.layer)[:depth]:
            states = layer(states, bias)
        return states.float()


class Bert(nn.Module):
    def __init__(self, tensors: Mapping[str, torch.Tensor], config: Mapping[str, Any]) -> None:
        super().__init__()
        weights, self.width = _Weights(tensors, config), int(config["hidden_size"])
        tables = (f"{name}_embeddings" for name in ("word", "position", "token_type"))
        self.embeddings = weights.group("embeddings", *tables, "LayerNorm")
        paths = (f"encoder.layer.{number}" for number in range(config["num_hidden_layers"]))
        self.encoder = Layers(nn.ModuleList(_Layer(weights, path) for path in paths))

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Only the table of words stays mapped from the file, so its unused rows take no memory."""
        file, words = folder / "model.safetensors", "embeddings.word_embeddings.weight"
        tensors = {name: each.clone() for name, each in load_file(file).items() if name != words}
        return cls(
            tensors | {words: load_file(file)[words]}, json.loads((folder / "config.json").read_bytes())
        )

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def embedded(self, ids: torch.Tensor, positions: torch.Tensor) -> torch.Tensor:
        words, places, kinds, norm = self.embeddings.values()
        return torch.as_tensor(norm(words(ids) + kinds(torch.zeros_like(ids)) + places(positions)))

    def forward(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor,
        position_ids: torch.Tensor | None = None,
        token_type_ids: torch.Tensor | None = None,
    ) -> States:
        """As transformers' is called, since training uses that one. Every token is of the first type."""
        in_order = torch.arange(input_ids.shape[1], device=input_ids.device)
        states = self.embedded(input_ids, in_order if position_ids is None else position_ids)
        return States(
            self.encoder(
                states, attention_mask[:, None, None] if attention_mask.dim() == 2 else attention_mask
            )
        )
