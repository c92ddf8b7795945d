"""The paper's sampling from GPT-2's language-model head, with shared beginnings computed once."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import torch

from engine.matching.gpt2 import Gpt2, Tokens

TOP_K, TOP_P, SAMPLES, MAX_TOKENS = 25, 0.9, 50, 50
# A token that continues a guiding step gains `_PULL` in log-odds, and its penalty shrinks by `_LENIENCE`.
_PULL, _LENIENCE = 4.0, 0.7


@dataclass(frozen=True)
class Sample:
    text: str
    score: float  # mean log-probability of its tokens


@dataclass(frozen=True)
class _Branch:
    """The samples that have drawn the same tokens so far."""

    tokens: Tokens
    samples: int
    log_probability: float
    sees: list[int]  # its prompt's and its own places in the cache


def _draw(logits: torch.Tensor, samples: int, generator: torch.Generator) -> Counter[int]:
    best = logits.topk(TOP_K)
    chances = best.values.softmax(0)
    nucleus = chances * (chances.cumsum(0) - chances < TOP_P)
    return Counter(
        best.indices[torch.multinomial(nucleus, samples, replacement=True, generator=generator)].tolist()
    )


def _biases(guide: Mapping[Tokens, float]) -> dict[Tokens, dict[int, float]]:
    """For each beginning of a guiding step, what is added to the logits of the tokens that continue it."""
    weights: defaultdict[Tokens, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
    for tokens, weight in guide.items():
        for length, token in enumerate(tokens):
            weights[tokens[:length]][token] += weight
    return {
        start: {token: _PULL + math.log(weight / sum(nexts.values())) for token, weight in nexts.items()}
        for start, nexts in weights.items()
    }


@torch.inference_mode()
def sample(
    gpt2: Gpt2, prompts: Sequence[Tokens], guide: Mapping[Tokens, float], seed: int = 0
) -> list[Sample]:
    """The distinct results of `SAMPLES` draws, shared out among the prompts; the best first.

    All branches are one sequence under a mask, so the cache is never copied or reordered.
    """
    device, tokenizer = gpt2.body.device, gpt2.prompter.tokenizer
    generator, cache, length = torch.Generator().manual_seed(seed), None, 0
    feeds = [(_Branch((), SAMPLES // len(prompts), 0.0, []), prompt) for prompt in prompts]
    biases, extra = (
        _biases(guide),
        sorted({token for tokens in guide for token in tokens} - set(gpt2.vocabulary)),
    )
    vocabulary = [*gpt2.vocabulary, *extra]
    column_of = {token: column for column, token in enumerate(vocabulary)}
    finished: dict[str, float] = {}
    for _ in range(MAX_TOKENS):
        ids, positions, branches = [token for _, fed in feeds for token in fed], list[int](), []
        mask = torch.zeros(len(ids), length + len(ids), dtype=torch.bool)
        for branch, fed in feeds:
            sees = list(branch.sees)
            for _token in fed:
                sees.append(length + len(positions))
                mask[len(positions), sees] = True
                positions.append(len(sees) - 1)
            branches.append((branch, sees))
        output = gpt2.body(
            input_ids=torch.tensor([ids], device=device),
            position_ids=torch.tensor([positions], device=device),
            attention_mask=mask[None, None].to(device),
            cache=cache,
            use_cache=True,
        )
        ends = output.last_hidden_state[0, [sees[-1] - length for _, sees in branches]]
        cache, length, feeds = output.cache, length + len(ids), []
        for (branch, sees), raw in zip(branches, gpt2.next_token_logits(ends, extra).cpu(), strict=True):
            logits = raw.log_softmax(0)
            for token, bias in biases.get(branch.tokens, {}).items():
                logits[column_of[token]] = (1 - _LENIENCE) * logits[column_of[token]] + bias
            logits = logits.log_softmax(0)
            for column, count in _draw(logits, branch.samples, generator).items():
                token, total = vocabulary[column], branch.log_probability + float(logits[column])
                if token != tokenizer.eos_token_id:
                    feeds.append((_Branch((*branch.tokens, token), count, total, sees), (token,)))
                elif text := str(tokenizer.decode(list(branch.tokens))).strip():
                    finished[text] = max(total / (len(branch.tokens) + 1), finished.get(text, -torch.inf))
        if not feeds:
            break
    return sorted((Sample(*each) for each in finished.items()), key=lambda each: -each.score)
