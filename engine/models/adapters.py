"""A trained model as one safetensors file: fp16 LoRA matrices, heads, and the base model's fingerprint."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any, Self, cast

import torch
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from safetensors.torch import load, save
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from engine.models.store import ModelStore
from engine.refusal import Refusal

SHIPPED = Path(str(files("engine") / "weights"))


def fingerprint(model: torch.nn.Module) -> str:
    """A hash of a sample of every weight matrix. A pooler is left out: some checkpoints have none."""
    digest = hashlib.sha256()
    for name, weight in sorted(model.named_parameters()):
        if weight.dim() == 2 and "pooler" not in name:
            digest.update(weight.detach().flatten()[:: weight.numel() // 251 + 1].cpu().numpy().tobytes())
    return digest.hexdigest()[:16]


def with_lora(model: Any, rank: int, alpha: int, modules: Sequence[str]) -> PeftModel:
    transposed = model.config.model_type == "gpt2"
    config = LoraConfig(r=rank, lora_alpha=alpha, target_modules=list(modules), fan_in_fan_out=transposed)
    return cast(PeftModel, get_peft_model(model, config))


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

    @classmethod
    def of(
        cls,
        model: PeftModel,
        base: str,
        base_fingerprint: str,
        heads: Mapping[str, torch.Tensor] | None = None,
        notes: Mapping[str, Any] | None = None,
    ) -> Self:
        config = cast(LoraConfig, model.peft_config["default"])
        lora = get_peft_model_state_dict(model, save_embedding_layers=False)
        shape = config.r, config.lora_alpha, sorted(config.target_modules or ())
        return cls(base, base_fingerprint, *shape, lora, dict(heads or {}), dict(notes or {}))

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

    def attach(self, store: ModelStore) -> tuple[PeftModel, PreTrainedTokenizerBase]:
        """The base model with this adapter beside its weights, ready to train further."""
        model, tokenizer = store.base(self.base)
        if fingerprint(model) != self.fingerprint:
            raise Refusal("models.other_base", name=self.base)
        adapted = with_lora(model, self.rank, self.alpha, self.modules)
        set_peft_model_state_dict(adapted, dict(self.lora))
        return adapted.to(store.device), tokenizer

    def merged(self, store: ModelStore) -> tuple[PreTrainedModel, PreTrainedTokenizerBase]:
        """The base model with this adapter folded in, which costs nothing extra to run."""
        adapted, tokenizer = self.attach(store)
        return adapted.merge_and_unload().eval().requires_grad_(False), tokenizer
