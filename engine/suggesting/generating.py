"""GPT-2 writes several lists of tasks for each prompt, all in one batch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import torch
from torch.nn.functional import scaled_dot_product_attention
from torch.nn.utils.rnn import pad_sequence

from engine.matching.gpt2 import Gpt2, Tokens

TOP_K, TOP_P = 25, 0.9  # the paper's
_TEMPERATURE, _MOST_TOKENS = 0.7, 52
_LISTS_AT_ONCE = 36  # each token of each holds 74 kB


@dataclass(frozen=True)
class _Past:
    """Keys and values with room for what is to come. The library's cache is copied for every token."""

    cells: torch.Tensor  # layer × 2 × list × head × token × width
    real: torch.Tensor  # list × token; the prompts are padded on the left

    def only(self, rows: torch.Tensor) -> "_Past":
        return _Past(self.cells[:, :, rows], self.real[rows])

    def read(self, body: Any, tokens: torch.Tensor, at: int) -> torch.Tensor:
        """Stores the tokens from column `at`, and gives each list's last state."""
        end, heads = at + tokens.shape[1], body.config.n_head
        columns, real = torch.arange(end, device=tokens.device), self.real[:, :end]
        sees = (real[:, None] & (columns < columns[at:, None])) | (columns == columns[at:, None])
        states = body.wte(tokens) + body.wpe((real.cumsum(1)[:, at:] - 1).clamp(min=0))
        for block, cells in zip(body.h, self.cells, strict=True):
            mixed = block.attn.c_attn(block.ln_1(states)).unflatten(2, (3, heads, -1)).permute(2, 0, 3, 1, 4)
            cells[:, :, :, at:end] = mixed[1:]
            attended = scaled_dot_product_attention(
                mixed[0], cells[0, :, :, :end], cells[1, :, :, :end], sees[:, None]
            )
            states = states + block.attn.c_proj(attended.transpose(1, 2).flatten(2))
            states = states + block.mlp(block.ln_2(states))
        return torch.as_tensor(body.ln_f(states[:, -1]))


def _dice(prompts: Sequence[Tokens], draws: int, seed: int) -> torch.Tensor:
    """A number for each token of each list, whatever else is in the batch. Zero takes the likeliest token."""
    generators = [torch.Generator().manual_seed(hash((seed, prompt)) % 2**63) for prompt in prompts]
    dice = torch.stack([torch.rand(draws, _MOST_TOKENS, generator=each) for each in generators])
    dice[:, 0] = 0
    return dice.flatten(0, 1)


def _drawn(logits: torch.Tensor, dice: torch.Tensor) -> torch.Tensor:
    best = logits.topk(TOP_K)
    chances = (best.values / _TEMPERATURE).softmax(1)
    nucleus = (chances * (chances.cumsum(1) - chances < TOP_P)).cumsum(1)
    return best.indices.gather(1, (nucleus < dice[:, None] * nucleus[:, -1:]).sum(1, keepdim=True))


@torch.inference_mode()
def _continued(gpt2: Gpt2, prompts: Sequence[Tokens], draws: int, seed: int) -> list[list[int]]:
    """Each list's tokens."""
    body, device, config = gpt2.body, gpt2.body.device, gpt2.body.config
    padded = pad_sequence([torch.tensor(each, device=device) for each in prompts], True, -1, "left")
    width, real = padded.shape[1], torch.nn.functional.pad(padded >= 0, (0, _MOST_TOKENS), value=True)
    shape = config.n_layer, 2, len(prompts), config.n_head, real.shape[1], config.n_embd // config.n_head
    past = _Past(torch.empty(shape, device=device), real)
    owners = torch.arange(len(prompts), device=device).repeat_interleave(draws)
    states, past = past.read(body, padded.clamp(min=0), 0)[owners], past.only(owners)
    # A list may use its own prompt's words, however rare.
    extra = sorted({token for each in prompts for token in each} - set(gpt2.vocabulary))
    vocabulary = torch.tensor([*gpt2.vocabulary, *extra], device=device)
    foreign = (padded[:, :, None] != vocabulary[len(gpt2.vocabulary) :]).all(1)[owners]
    dice, rows = _dice(prompts, draws, seed).to(device), torch.arange(len(owners), device=device)
    lists: list[list[int]] = [[] for _ in owners]
    ended = torch.zeros_like(rows, dtype=torch.bool)
    for step in range(_MOST_TOKENS):
        logits = gpt2.next_token_logits(states, extra)
        logits[:, len(gpt2.vocabulary) :].masked_fill_(foreign[rows], -torch.inf)
        tokens = vocabulary[_drawn(logits, dice[rows, step])]
        for row, token in zip(rows[~ended].tolist(), tokens[~ended, 0].tolist(), strict=True):
            lists[row].append(token)
        ended |= tokens[:, 0] == gpt2.prompter.tokenizer.eos_token_id
        if ended.all():
            break
        if len(rows) > draws and 3 * ended.sum() > len(rows):  # dropping lists copies the rest
            rows, tokens, past, ended = rows[~ended], tokens[~ended], past.only(~ended), ended[~ended]
        states = past.read(body, tokens, width + step)
    return lists


def _tasks(gpt2: Gpt2, drawn: list[int], ends: Tokens) -> Iterator[str]:
    """A task that was cut short has no end, and is left out."""
    stops = [at for at, token in enumerate(drawn) if token in ends]
    for start, stop in pairwise([-1, *stops]):
        if text := str(gpt2.prompter.tokenizer.decode(drawn[start + 1 : stop])).strip():
            yield gpt2.as_written(text)


def write(gpt2: Gpt2, prompts: Sequence[Tokens], draws: int, seed: int = 0) -> Iterator[list[list[str]]]:
    """For each prompt in turn, the likeliest list, and then sampled ones."""
    ends, size = gpt2.prompter.steps(["", ""]), _LISTS_AT_ONCE // draws
    for start in range(0, len(prompts), size):
        lists = [
            list(_tasks(gpt2, each, ends))
            for each in _continued(gpt2, prompts[start : start + size], draws, seed)
        ]
        yield from (lists[n : n + draws] for n in range(0, len(lists), draws))
