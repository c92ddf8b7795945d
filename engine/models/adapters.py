"""A trained model as one safetensors file: fp16 LoRA matrices, heads, and the base model's fingerprint."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any, Self, TypeVar

import torch
from safetensors.torch import load, save

from engine.models.bert import Bert
from engine.models.pieces import Pieces
from engine.models.store import ModelStore
from engine.refusal import Refusal

SHIPPED = Path(str(files("engine") / "weights"))
Model = TypeVar("Model", bound=torch.nn.Module)


def fingerprint(model: torch.nn.Module) -> str:
    """A hash of a sample of every weight matrix. A pooler is left out: some checkpoints have none."""
    digest = hashlib.sha256()
    for name, weight in sorted(model.named_parameters()):
        if weight.dim() == 2 and "pooler" not in name:
            digest.update(weight.detach().flatten()[:: weight.numel() // 251 + 1].cpu().numpy().tobytes())
    return digest.hexdigest()[:16]


@dataclass(frozen=True)
class Adapter:
    base: str
    fingerprint: str
    rank: int
    alpha: int
    modules: list[str]
    lora: dict[str, torch.Tensor]
    heads: dict[str, torch.Tensor] = field(default_factory=dict)
    notes: dict[str, Any] = field(default_factory=dict)  # thresholds, labels and the like

    def to_bytes(self) -> bytes:
        groups = {"lora": self.lora, "heads": self.heads}
        tensors = {
            f"{group}/{name}": tensor.detach().cpu().half().contiguous()
            for group, members in groups.items()
            for name, tensor in members.items()
        }
        about = json.dumps({name: value for name, value in vars(self).items() if name not in groups})
        return save({**tensors, "about": torch.tensor(list(about.encode()), dtype=torch.uint8)})

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        tensors = load(data)
        about = json.loads(tensors.pop("about").numpy().tobytes())
        groups: dict[str, dict[str, torch.Tensor]] = {"lora": {}, "heads": {}}
        for path, tensor in tensors.items():
            group, name = path.split("/", 1)
            groups[group][name] = tensor.float()
        return cls(**about, lora=groups["lora"], heads=groups["heads"])

    @classmethod
    def shipped(cls, name: str) -> Self:
        return cls.from_bytes((SHIPPED / f"{name}.safetensors").read_bytes())

    @torch.no_grad()
    def fold_into(self, model: torch.nn.Module) -> None:
        """It then costs nothing extra to run."""
        for name, down in self.lora.items():
            if found := re.fullmatch(r"base_model\.model\.(.+)\.lora_(embedding_)?A(\.weight)?", name):
                layer, up = (
                    model.get_submodule(found[1]),
                    self.lora[name[: name.rindex("A")] + "B" + (found[3] or "")],
                )
                weight = layer.get_parameter("weight")
                left, right = (up, down) if isinstance(layer, torch.nn.Linear) else (down.T, up.T)
                weight.data = torch.addmm(
                    weight, left.to(weight), right.to(weight), alpha=self.alpha / self.rank
                )

    def merged(self, model: Model, store: ModelStore) -> Model:
        """Folds it into `model`, which must be a fresh copy of its base."""
        if fingerprint(model) != self.fingerprint:
            raise Refusal("models.other_base", name=self.base)
        self.fold_into(model)
        return model.to(store.device).eval().requires_grad_(False)

    def bert(self, store: ModelStore) -> tuple[Bert, Pieces]:
        return self.merged(store.bert(self.base), store), store.pieces(self.base)
