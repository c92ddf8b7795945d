"""Finds base models, on Hugging Face or in the user's folder, and picks the device."""

import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from safetensors import SafetensorError

from engine.models.pieces import Pieces
from engine.refusal import Refusal

if TYPE_CHECKING:
    import torch
    from transformers import PreTrainedModel, PreTrainedTokenizerBase

    from engine.models.bert import Bert

_WEIGHTS = "model.safetensors"
# The shipped adapters fit these revisions, whatever the hub holds later.
REVISIONS = {
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "openai-community/gpt2": "607a30d783dfa663caf39e06633721c8d4cfcd7e",
    "openai/whisper-base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "google-bert/bert-base-multilingual-cased": "3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
}


@dataclass(frozen=True)
class ModelStore:
    folder: Path | None = None  # holds `owner/name` folders, for a host without the hub
    device_name: str | None = None
    cache: Path | None = None  # for what can be computed again
    # Shared by the copies of a model, since the multilingual one's take 250 MB.
    _pieces: dict[str, Pieces] = field(default_factory=dict, compare=False, init=False)

    @cached_property
    def device(self) -> "torch.device":
        """A card that nobody named gives way to the CPU if this build of torch cannot use it."""
        import torch

        name = self.device_name or ("cuda" if torch.cuda.is_available() else "cpu")
        try:
            ones = torch.ones(8, 8, device=name)
            (ones @ ones).softmax(0).cpu()  # Only real work shows whether there are kernels for the card.
        except (RuntimeError, AssertionError) as error:
            if self.device_name:
                raise Refusal("models.bad_device", name=name) from error
            logging.getLogger(__name__).warning("The GPU cannot be used, so the CPU is: %s", error)
            return torch.device("cpu")
        return ones.device

    @contextmanager
    def _reading(self, name: str) -> Iterator[Path]:
        os.environ.setdefault("HF_HUB_VERBOSITY", "error")
        try:
            yield self.locate(name)
        except (OSError, ValueError, KeyError, SafetensorError) as error:
            raise Refusal("models.unavailable", name=name) from error

    def base(self, name: str) -> "PreTrainedModel":
        """A fresh fp32 copy of transformers' headless model, on the CPU."""
        import torch
        from transformers import AutoModel
        from transformers.utils import logging as chatter

        chatter.set_verbosity_error()
        chatter.disable_progress_bar()
        with self._reading(name) as folder:
            model: PreTrainedModel = AutoModel.from_pretrained(
                folder, dtype=torch.float32, use_safetensors=True
            )
        model.pooler = None  # type: ignore[assignment]  # Nothing reads a BERT's.
        return model

    def tokenizer(self, name: str) -> "PreTrainedTokenizerBase":
        from transformers import AutoTokenizer

        with self._reading(name) as folder:
            return AutoTokenizer.from_pretrained(folder)

    def bert(self, name: str) -> "Bert":
        from engine.models.bert import Bert

        with self._reading(name) as folder:
            return Bert.read(folder)

    def pieces(self, name: str) -> Pieces:
        if name not in self._pieces:
            with self._reading(name) as folder:
                self._pieces[name] = Pieces(folder)
        return self._pieces[name]

    def find(self, name: str) -> Path | None:
        """The model's folder, if it is on this host."""
        from huggingface_hub import try_to_load_from_cache

        if self.folder and (self.folder / name).is_dir():
            return self.folder / name
        weights = try_to_load_from_cache(name, _WEIGHTS, revision=REVISIONS.get(name))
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
    snapshot_download(name, revision=REVISIONS.get(name), allow_patterns=small_files, local_dir=folder)
    return Path(hf_hub_download(name, _WEIGHTS, revision=REVISIONS.get(name), local_dir=folder)).parent
