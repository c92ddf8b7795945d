"""Trains the reader of messages: LoRA matrices on the multilingual encoder, and one linear head."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from random import Random

import torch
from torch.nn.functional import cross_entropy

from engine.language.marked import Marked, written_messages
from engine.language.tagger import HEADS, OUTPUTS, scores, tokenised
from engine.models.adapters import fingerprint
from engine.models.pieces import Tokens
from engine.models.precision import fastest
from engine.models.store import ModelStore
from engine.training.loop import optimise
from engine.training.lora import adapter_of, with_lora
from engine.training.reader_messages import Multiplier

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
STEPS = 3600
_RANK, _RATE = 32, 1.5e-3
_DRAWN, _BATCHES = 640, 20  # so many messages are sorted by length and cut into batches, to save padding
_WEIGHTS = {"intent": 0.5, "topic": 0.15, "language": 0.05, "ambiguous": 0.2, "role": 1.5, "item": 1.0}
_NONE = -100  # a target that the loss ignores
_Row = tuple[Marked, Tokens]


def is_held_aside(message: Marked) -> bool:
    """One message in twenty is kept from the training, and calibrates the chances."""
    return zlib.crc32(message.text.encode()) % 20 == 0


def _targets(message: Marked, tokens: Tokens) -> dict[str, list[int]]:
    intent, _, detail = message.label.partition(":")
    owners = [piece for piece in message.pieces for _ in piece.text]
    text, roles, items, opened = message.text, [], [], set()
    for start, end in tokens.spans:
        inked = [owners[at] for at in range(start, end) if text[at] != " "]
        piece = next((each for each in inked if each.role), inked[0]) if inked else None
        roles.append(HEADS["role"].index(piece.role) if piece else _NONE)
        if not piece or intent != "work":
            items.append(_NONE)
        else:
            items.append(0 if not piece.item else 2 if piece.item in opened else 1)
            opened.add(piece.item)
    return {
        "intent": [HEADS["intent"].index(intent)],
        "topic": [HEADS["topic"].index(detail) if intent == "question" else _NONE],
        "language": [HEADS["language"].index(message.language)],
        "ambiguous": [int(detail == "ambiguous") if intent == "work" else _NONE],
        "role": roles,
        "item": items,
    }


def _paired(
    model: torch.nn.Module, head: torch.Tensor, rows: Sequence[_Row]
) -> dict[str, tuple[torch.Tensor, torch.Tensor]]:
    """Each head's logits and targets, flat."""
    with torch.autocast(head.device.type, torch.bfloat16, fastest(head.device) == torch.bfloat16):
        logits = scores(model, head, [tokens for _, tokens in rows])
    targets, paired = [_targets(*row) for row in rows], {}
    for name, labels in HEADS.items():
        wanted = torch.nn.utils.rnn.pad_sequence([torch.tensor(each[name]) for each in targets], True, _NONE)
        paired[name] = logits[name].reshape(-1, len(labels)), wanted.flatten().to(head.device)
    return paired


@torch.no_grad()
def _calibrated(model: torch.nn.Module, head: torch.Tensor, rows: Sequence[_Row]) -> torch.Tensor:
    """The head, with each part divided by the temperature that best fits unseen messages."""
    read = [_paired(model, head, rows[start : start + 32]) for start in range(0, len(rows), 32)]
    divisors = []
    for name, labels in HEADS.items():
        logits, wanted = (torch.cat([each[name][part] for each in read]) for part in (0, 1))
        losses = {n / 10: float(cross_entropy(logits / (n / 10), wanted)) for n in range(7, 31)}
        divisors += [min(losses, key=losses.__getitem__)] * len(labels)
    return head / torch.tensor(divisors, device=head.device)[:, None]


def train_reader(store: ModelStore, out: Path, steps: int = STEPS, seed: int = 0) -> None:
    torch.manual_seed(seed)
    base, tokenizer = store.base(BASE), store.pieces(BASE)
    base_fingerprint, messages = fingerprint(base), written_messages()
    model = with_lora(base, _RANK, _RANK, ["query", "key", "value", "dense"]).to(store.device).train()
    for layer in model.modules():
        if isinstance(layer, torch.nn.Linear) and not layer.weight.requires_grad:
            layer.to(fastest(store.device))
    head = (0.02 * torch.randn(OUTPUTS, base.config.hidden_size + 1)).to(store.device).requires_grad_()
    multiplier = Multiplier([each for each in messages if not is_held_aside(each)])

    def rows_of(drawn: Sequence[Marked]) -> list[_Row]:
        rows = zip(drawn, tokenised(tokenizer, [each.text for each in drawn]), strict=True)
        return sorted(rows, key=lambda row: len(row[1].ids))

    @lru_cache(1)
    def batches(number: int) -> list[list[_Row]]:
        rng = Random(f"{seed} {number}")
        rows, size = rows_of([multiplier.draw(rng) for _ in range(_DRAWN)]), _DRAWN // _BATCHES
        return rng.sample([rows[start : start + size] for start in range(0, _DRAWN, size)], _BATCHES)

    def loss_at(step: int) -> torch.Tensor:
        rows = batches(step // _BATCHES)[step % _BATCHES]
        losses = [
            _WEIGHTS[name] * cross_entropy(logits, wanted, label_smoothing=0.02)
            for name, (logits, wanted) in _paired(model, head, rows).items()
            if (wanted != _NONE).any()
        ]
        return torch.stack(losses).sum()

    trained = [weight for weight in model.parameters() if weight.requires_grad]
    groups = [{"params": trained, "lr": _RATE}, {"params": [head], "lr": 3 * _RATE}]
    optimise(groups, loss_at, steps, out.with_suffix(".checkpoint"))
    heads = {"head": _calibrated(model.eval(), head, rows_of(list(filter(is_held_aside, messages))))}
    out.write_bytes(adapter_of(model, BASE, base_fingerprint, heads).to_bytes())
