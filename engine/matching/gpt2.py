"""The paper's GPT-2: one body, a head that judges pairs, and the language-model head."""

import re
import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import torch
from torch import nn
from torch.nn.functional import pad
from torch.nn.utils.rnn import pad_sequence
from transformers import DynamicCache, PreTrainedModel, PreTrainedTokenizerBase

from engine.models.adapters import Adapter
from engine.models.precision import halve
from engine.models.store import ModelStore
from prompts import templates

BASE = "openai-community/gpt2"
_FIELD_TOKENS = 32
_CACHED_TOKENS = 2_500  # 74 kB each in fp32
_BATCH = 32
_TOKENIZING = threading.Lock()  # `split_special_tokens` is a switch on the shared tokenizer
Tokens = tuple[int, ...]


def pair_head(width: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(width, 256), nn.LeakyReLU(0.01), nn.Linear(256, 64), nn.LeakyReLU(0.01), nn.Linear(64, 2)
    )


def with_fused_gelu(body: PreTrainedModel) -> PreTrainedModel:
    """The same function as GPT-2's own, in one operation instead of eight."""
    for block in body.get_submodule("h").children():
        block.set_submodule("mlp.act", nn.GELU("tanh"))
    return body


@dataclass(frozen=True)
class Prompter:
    """Fills the templates. Users' text is tokenised apart from the markers, so it can never act as one."""

    tokenizer: PreTrainedTokenizerBase

    def activity(self, name: str, wbs: Sequence[str]) -> Tokens:
        wbs1, wbs2 = ["", "", *wbs][-2:]
        return self._fill(templates.ACTIVITY, wbs1=wbs1, wbs2=wbs2, activity=name)

    def task(self, text: str) -> Tokens:
        return self._fill(templates.TASK, task=text)

    def subject(self, setting: str, name: str, wbs: Sequence[str]) -> Tokens:
        wbs1, wbs2 = ["", "", *wbs][-2:]
        return self._fill(templates.SUBJECT, setting=setting, wbs1=wbs1, wbs2=wbs2, activity=name)

    def steps(self, tasks: Sequence[str]) -> Tokens:
        *earlier, last = tasks
        return (
            *(token for task in earlier for token in self._fill(templates.STEP, task=task)),
            *self.task(last),
        )

    def _fill(self, template: str, **values: str) -> Tokens:
        tokens: list[int] = []
        with _TOKENIZING:
            for piece in re.findall(r"<\w+>|\{\w+\}", template):
                if piece in templates.MARKERS:
                    tokens += self.tokenizer.encode(templates.MARKERS[piece])
                elif text := " ".join(piece.format(**values).lower().split()):
                    tokens += self.tokenizer.encode(f" {text}", split_special_tokens=True)[:_FIELD_TOKENS]
        return tuple(tokens)


@dataclass(frozen=True)
class Gpt2:
    body: PreTrainedModel
    head: nn.Module
    prompter: Prompter
    vocabulary: list[int]  # the tokens that the language-model head was trained to choose among
    capitals: dict[str, str]  # the words that people do not write in lower case
    _prefixes: OrderedDict[Tokens, torch.Tensor] = field(default_factory=OrderedDict)

    @classmethod
    def load(cls, store: ModelStore, adapter: Adapter | None = None) -> Self:
        adapter = adapter or Adapter.shipped("gpt2")
        body, tokenizer = adapter.merged(store.base(adapter.base), store), store.tokenizer(adapter.base)
        head = pair_head(body.config.n_embd)
        head.load_state_dict(adapter.heads)
        halve(with_fused_gelu(body))
        vocabulary, capitals = adapter.notes["vocabulary"], {w.lower(): w for w in adapter.notes["capitals"]}
        return cls(body, head.to(store.device).eval(), Prompter(tokenizer), vocabulary, capitals)

    def as_written(self, text: str) -> str:
        written = " ".join(self.capitals.get(word, word) for word in text.split())
        return written[0].upper() + written[1:]

    @cached_property
    def _outputs(self) -> torch.Tensor:
        tokens = torch.tensor(self.vocabulary, device=self.body.device)
        return torch.as_tensor(self.body.get_input_embeddings()(tokens))

    def next_token_logits(self, hidden: torch.Tensor, extra: Sequence[int] = ()) -> torch.Tensor:
        """The language-model head, tied to the embeddings as in GPT-2, over `vocabulary` and then `extra`."""
        more = self.body.get_input_embeddings()(torch.tensor(extra, dtype=torch.long, device=hidden.device))
        return torch.cat([hidden @ self._outputs.T, hidden @ more.T], dim=-1)

    @torch.no_grad()
    def states(self, activities: Sequence[Tokens], task: Tokens) -> torch.Tensor:
        """What the head reads: the state at the task's end. Only the task is computed anew."""
        device, states = self.body.device, []
        for start in range(0, len(activities), _BATCH):
            batch = activities[start : start + _BATCH]
            lengths = torch.tensor([len(prefix) for prefix in batch], device=device)[:, None]
            longest = int(lengths.max())
            past = torch.stack(
                [pad(kv, (0, 0, 0, longest - kv.shape[-2])) for kv in self._pasts(batch)], dim=2
            )
            columns = torch.arange(longest + len(task), device=device)
            hidden = self.body(
                input_ids=torch.tensor(task, device=device).expand(len(batch), -1),
                cache=DynamicCache([(keys, values) for keys, values in past]),
                attention_mask=(columns < lengths) | (columns >= longest),
                position_ids=lengths + columns[: len(task)],
            ).last_hidden_state
            states.append(hidden[:, -1])
        return torch.cat(states)

    def _pasts(self, prefixes: Sequence[Tokens]) -> list[torch.Tensor]:
        """Each prefix's keys and values, as layer × 2 × head × token × width."""
        if missing := [prefix for prefix in dict.fromkeys(prefixes) if prefix not in self._prefixes]:
            ids = pad_sequence([torch.tensor(prefix) for prefix in missing], batch_first=True)
            cache = self.body(input_ids=ids.to(self.body.device), use_cache=True).cache
            past = torch.stack([torch.stack((layer.keys, layer.values)) for layer in cache.layers])
            for row, prefix in enumerate(missing):
                self._prefixes[prefix] = past[:, :, row, :, : len(prefix)].clone()
        for prefix in prefixes:
            self._prefixes.move_to_end(prefix)
        pasts = [self._prefixes[prefix] for prefix in prefixes]
        while sum(map(len, self._prefixes)) > _CACHED_TOKENS:
            self._prefixes.popitem(last=False)
        return pasts
