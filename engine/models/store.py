"""Finds base models, on Hugging Face or in the user's folder, and picks the device."""

import os
import shutil
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from engine.refusal import Refusal

if TYPE_CHECKING:
    import torch
    from transformers import PreTrainedModel, PreTrainedTokenizerBase

_WEIGHTS = "model.safetensors"


@dataclass(frozen=True)
class ModelStore:
    folder: Path | None = None  # holds `owner/name` folders, for a host without the hub
    device_name: str | None = None
    cache: Path | None = None  # for what can be computed again
    # Shared by the copies of a model, since the multilingual one takes 250 MB.
    _tokenizers: dict[str, "PreTrainedTokenizerBase"] = field(default_factory=dict, compare=False, init=False)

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
        from safetensors import SafetensorError
        from transformers import AutoModel, AutoTokenizer
        from transformers.utils import logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            source = self.locate(name)
            model = AutoModel.from_pretrained(source, dtype=torch.float32, use_safetensors=True)
            model.pooler = None  # Nothing reads a BERT's.
            if name not in self._tokenizers:
                self._tokenizers[name] = AutoTokenizer.from_pretrained(source)
            return model.eval(), self._tokenizers[name]
        except (OSError, ValueError, SafetensorError) as error:
            raise Refusal("models.unavailable", name=name) from error

    def find(self, name: str) -> Path | None:
        """The model's folder, if it is on this host."""
        from huggingface_hub import try_to_load_from_cache

        if self.folder and (self.folder / name).is_dir():
            return self.folder / name
        weights = try_to_load_from_cache(name, _WEIGHTS)
        return Path(weights).parent if isinstance(weights, str) else None

    def locate(self, name: str) -> Path:
        """The hub is asked only for what is not on disk, so a start needs no network."""
        return self.find(name) or _download(name)

    def fetch(self, name: str) -> None:
        """Downloads into the user's folder, if any. The model gets its final name only once complete."""
        if not self.folder:
            self.locate(name)
        elif not (target := self.folder / name).is_dir():
            target.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=target.parent, prefix=".fetching-") as scratch:
                fetched = Path(scratch, target.name)
                if cached := self.find(name):
                    shutil.copytree(cached, fetched)
                else:
                    _download(name, fetched)
                fetched.rename(target)


def _download(name: str, folder: Path | None = None) -> Path:
    from huggingface_hub import hf_hub_download, snapshot_download

    # The weights come last: their presence means that the download finished.
    small_files = ["config.json", "*token*.json", "vocab.*", "merges.txt"]
    snapshot_download(name, allow_patterns=small_files, local_dir=folder)
    return Path(hf_hub_download(name, _WEIGHTS, local_dir=folder)).parent
