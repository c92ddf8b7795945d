"""Whisper, held to three languages and prompted with a schedule's words."""

import re
import zlib
from typing import Any

import numpy as np
import torch
from transformers import WhisperFeatureExtractor

from engine.models.precision import halve
from engine.models.store import ModelStore
from engine.speech.audio import RATE, Samples, windows

BASE = "openai/whisper-base"
LANGUAGES = ("en", "it", "es")
_PROMPT_TOKENS, _TOKENS_A_SECOND = 150, 9
_SILENT = 1e-3
_RUN_TOGETHER = re.compile(
    r"(?i)\b((?:level|floor|nivel|piso|piano) [1-9])(?!00%)([1-9]\d|100)%"
)  # Whisper writes "level three, fifty percent" as "level 350%".
# Whisper's own signs that it is making words up.
_NO_SPEECH, _LEAST_LOG_PROBABILITY, _MOST_COMPRESSION = 0.6, -1.2, 2.4


class Listener:
    def __init__(self, store: ModelStore, name: str = BASE) -> None:
        self._model: Any = store.base(name)
        halve(self._model.to(store.device))
        self._tokenizer: Any = store.tokenizer(name)
        self._features, self._device = WhisperFeatureExtractor(), store.device

    def _token(self, name: str) -> int:
        return int(self._tokenizer.convert_tokens_to_ids(f"<|{name}|>"))

    def transcribe(self, samples: Samples, prompt: str = "") -> str:
        """Empty for silence or noise."""
        sounding = [w for w in windows(samples) if len(w) > RATE // 4 and np.abs(w).max() > _SILENT]
        return " ".join(filter(None, (self._window(each, prompt) for each in sounding)))

    def _next(self, heard: torch.Tensor, tokens: list[int], cache: Any = None) -> tuple[torch.Tensor, Any]:
        decoder, ids = self._model.decoder, torch.tensor([tokens], device=self._device)
        step = decoder(ids, encoder_hidden_states=heard, cache=cache, use_cache=True)
        logits = decoder.embed_tokens.weight @ step.last_hidden_state[0, -1]
        return logits.log_softmax(0), step.past_key_values

    @torch.inference_mode()
    def _window(self, samples: Samples, prompt: str) -> str:
        """Decodes by hand, because `generate` encodes the sound twice to choose among 99 languages."""
        features = self._features(samples, sampling_rate=RATE, return_tensors="pt").input_features
        heard = self._model.encoder(features.to(self._device)).last_hidden_state
        start, end = self._token("startoftranscript"), self._token("endoftext")
        opening, _ = self._next(heard, [start])
        if opening[self._token("nocaptions")].exp() > _NO_SPEECH:
            return ""
        language = max(map(self._token, LANGUAGES), key=lambda token: float(opening[token]))
        hints = self._tokenizer.encode(f" {prompt}", add_special_tokens=False)[:_PROMPT_TOKENS]
        tokens = [self._token("startofprev"), *hints] if prompt else []
        tokens += [start, language, self._token("transcribe"), self._token("notimestamps")]
        said, total, cache = [], 0.0, None
        for _ in range(10 + _TOKENS_A_SECOND * len(samples) // RATE):
            chances, cache = self._next(heard, tokens, cache)
            tokens = [int(chances[: end + 1].argmax())]
            total += float(chances[tokens[0]])
            if tokens == [end]:
                break
            said += tokens
        text: str = self._tokenizer.decode(said).strip()
        looping = len(text.encode()) / len(zlib.compress(text.encode())) > _MOST_COMPRESSION
        guessed = total / (len(said) + 1) < _LEAST_LOG_PROBABILITY
        described = text.startswith(("[", "(", "*", "♪"))  # "[wind blowing]"
        return "" if looping or guessed or described else _RUN_TOGETHER.sub(r"\1, \2%", text)
