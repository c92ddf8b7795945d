"""LoRA matrices beside a model's weights, to be trained and then kept as an adapter."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

import torch
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from transformers import GPT2Model

from engine.models.adapters import Adapter
from engine.models.store import ModelStore


def with_lora(model: Any, rank: int, alpha: int, modules: Sequence[str]) -> PeftModel:
    transposed = isinstance(model, GPT2Model)
    config = LoraConfig(r=rank, lora_alpha=alpha, target_modules=list(modules), fan_in_fan_out=transposed)
    return cast(PeftModel, get_peft_model(model, config))


def adapter_of(
    model: PeftModel,
    base: str,
    base_fingerprint: str,
    heads: Mapping[str, torch.Tensor] | None = None,
    notes: Mapping[str, Any] | None = None,
) -> Adapter:
    config = cast(LoraConfig, model.peft_config["default"])
    lora = get_peft_model_state_dict(model, save_embedding_layers=False)
    shape = config.r, config.lora_alpha, sorted(config.target_modules or ())
    return Adapter(base, base_fingerprint, *shape, lora, dict(heads or {}), dict(notes or {}))


def attached(adapter: Adapter, store: ModelStore) -> PeftModel:
    """The base model with this adapter beside its weights, ready to train further."""
    adapted = with_lora(store.base(adapter.base), adapter.rank, adapter.alpha, adapter.modules)
    set_peft_model_state_dict(adapted, dict(adapter.lora))
    return adapted.to(store.device)
