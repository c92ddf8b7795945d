"""Finds base models, on Hugging Face or in the user's folder, and picks the device."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from engine.refusal import Refusal

if TYPE_CHECKING:
    import torch
    from transformers import PreTrainedModel, PreTrainedTokenizerBase


@dataclass(frozen=True)
class ModelStore:
    folder: Path | None = None  # holds `owner/name` folders, for a host without the hub
    device_name: str | None = None
    cache: Path | None = None  # for what can be computed again

    @cached_property
    def device(self) -> "torch.device":
        import torch

        name = self.device_name or ("cuda" if torch.cuda.is_available() else "cpu")
        try:
            return torch.empty(0, device=name).device
        except (RuntimeError, AssertionError) as error:
            raise Refusal("models.bad_device", name=name) from error

    def base(self, name: str) -> tuple["PreTrainedModel", "PreTrainedTokenizerBase"]:
        """A fresh fp32 copy of the headless model, on the CPU, and its tokenizer."""
        os.environ.setdefault("HF_HUB_VERBOSITY", "error")
        import torch
        from transformers import AutoModel, AutoTokenizer
        from transformers.utils import logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            source = self.locate(name)
            model = AutoModel.from_pretrained(source, dtype=torch.float32, use_safetensors=True)
            return model.eval(), AutoTokenizer.from_pretrained(source)
        except (OSError, ValueError) as error:
            raise Refusal("models.unavailable", name=name) from error

    def locate(self, name: str) -> Path:
        """The model's folder. The hub is asked only for what is not on disk, so a start needs no network."""
        from huggingface_hub import hf_hub_download, snapshot_download, try_to_load_from_cache

        if self.folder and (self.folder / name).is_dir():
            return self.folder / name
        weights = try_to_load_from_cache(name, "model.safetensors")
        if not isinstance(weights, str):
            # The weights come last: their presence means that the download finished.
            snapshot_download(name, allow_patterns=["config.json", "*token*.json", "vocab.*", "merges.txt"])
            weights = hf_hub_download(name, "model.safetensors")
        return Path(weights).parent
