"""Whether a base model is on this host, loads, and is the one that the shipped weights were trained on."""

from engine.models.adapters import Adapter, fingerprint
from engine.models.store import ModelStore
from engine.refusal import Refusal
from engine.speech import whisper


def base_models() -> dict[str, str | None]:
    """Each model's name, and the fingerprint that its adapter expects. Whisper has no adapter."""
    adapters = map(Adapter.shipped, ("encoder", "gpt2", "grid", "reader"))
    return {**{adapter.base: adapter.fingerprint for adapter in adapters}, whisper.BASE: None}


def check(store: ModelStore, name: str, expected: str | None) -> None:
    """Uses only what is on this host, and never downloads."""
    if not (folder := store.find(name)):
        raise Refusal("doctor.model_missing", name=name)
    in_cache = folder.parent.name == "snapshots"
    whole = folder.parent.parent if in_cache else folder
    try:
        model, tokenizer = store.base(name), store.tokenizer(name)
    except Refusal:
        raise Refusal("doctor.model_damaged", name=name, folder=whole) from None
    if len(tokenizer) < model.config.vocab_size / 2:  # without its files, a tokenizer loads empty
        raise Refusal("doctor.model_damaged", name=name, folder=whole)
    if expected and fingerprint(model) != expected:
        raise Refusal("doctor.model_other", name=name, folder=whole)
