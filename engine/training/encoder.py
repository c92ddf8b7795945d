"""Fine-tunes the matcher's two sentence encoders."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import torch
from torch.nn.functional import cross_entropy, normalize

from engine.language.text import normalise
from engine.lexicon.entries import packages, sequences
from engine.matching.encoder import BASE, CHATTER, MULTILINGUAL, OUTSIDE, SCALE, pooled
from engine.models.adapters import Adapter, fingerprint
from engine.models.store import ModelStore
from engine.training import lexicon_batches, pairs
from engine.training.loop import optimise
from engine.training.lora import adapter_of, attached, with_lora

LEXICON_STEPS, STEPS, MULTILINGUAL_STEPS = 2400, 4400, 3800
_LAYERS = ("query", "key", "value", "dense")
_NO_LABEL = -100
_KEPT, _KEPT_MULTILINGUAL = 0.6, 0.8  # of what the links changed
_LEXICON_EVERY = 5  # steps, so that the heads keep up with the encoder


def _untrained(store: ModelStore) -> Adapter:
    """Each package's head starts as the meaning of its names."""
    base, tokenizer = store.base(BASE), store.pieces(BASE)
    base_fingerprint = fingerprint(base)
    every_step = [*packages(), *(step for sequence in sequences() for step in sequence.steps)]
    labels = {
        "package": [*(package.title for package in packages()), OUTSIDE, CHATTER],
        "action": sorted({package.action for package in every_step}),
        "trade": sorted({package.trade for package in packages()}),
    }
    with torch.no_grad():
        described = [normalise(" ".join(package.names[:4])) for package in packages()]
        start = pooled(base, tokenizer, [*described, "site meeting safety rental", "hello thanks"])
    heads = {head: torch.zeros(len(classes), start.shape[1]) for head, classes in labels.items()}
    model = with_lora(base, 48, 48, (*_LAYERS, "word_embeddings"))
    return adapter_of(model, BASE, base_fingerprint, {**heads, "package": start}, {"labels": labels})


def tune(
    store: ModelStore, start: Adapter, jobs: Sequence[pairs.Pairs], steps: int, checkpoint: Path, seed: int
) -> Adapter:
    """On the jobs' links, with some of the lexicon; without jobs, on the lexicon alone."""
    model, tokenizer = attached(start, store), store.pieces(BASE)
    # A checkpoint holds the weights by position, so their order must not vary.
    heads = {
        head: start.heads[head].to(store.device).clone().requires_grad_() for head in sorted(start.heads)
    }
    labels: dict[str, list[str]] = start.notes["labels"]
    numbers = {head: {label: i for i, label in enumerate(classes)} for head, classes in labels.items()}
    batches = lexicon_batches.Batches()

    def loss_at(step: int) -> torch.Tensor:
        rng = Random(f"{seed}/{step}")
        if step % 100 == 0:
            batches.note_rivals(heads["package"])
        if jobs and step % _LEXICON_EVERY:
            links = pairs.draw(jobs, rng)
            return pairs.contrast(links, pooled(model, tokenizer, [*links.tasks, *links.works]))
        batch = batches.draw(rng)
        vectors = pooled(model, tokenizer, batch.texts)
        loss = lexicon_batches.contrast(batch, vectors)
        for head, share in (("package", 0.7), ("action", 0.25), ("trade", 0.1)):
            wanted = [numbers[head].get(row.get(head, ""), _NO_LABEL) for row in batch.labels]
            logits = SCALE * vectors @ trained(head).T
            summed = cross_entropy(logits, torch.tensor(wanted, device=logits.device), reduction="sum")
            loss = loss + share * summed / len(wanted)
        return loss

    def trained(head: str) -> torch.Tensor:
        return normalize(heads[head]) if head == "package" else heads[head]

    lora = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    pace = 0.6 if jobs else 1.0
    groups = [
        {"params": [weight for name, weight in lora.items() if "embedding" not in name], "lr": pace * 1e-3},
        {"params": [weight for name, weight in lora.items() if "embedding_A" in name], "lr": pace * 1.5e-4},
        {"params": list(heads.values()), "lr": pace * 2e-3},
    ]
    optimise(groups, loss_at, steps, checkpoint)
    return adapter_of(model, BASE, start.fingerprint, {head: trained(head) for head in heads}, start.notes)


def blended(start: Adapter, end: Adapter) -> Adapter:
    """Weights part of the way to the tuned ones do better on new jobs than either end."""
    lora = {name: weight.cpu().lerp(end.lora[name].cpu(), _KEPT) for name, weight in start.lora.items()}
    heads = {name: start.heads[name].lerp(weight.cpu(), _KEPT) for name, weight in end.heads.items()}
    return replace(end, lora=lora, heads=heads | {"package": normalize(heads["package"])})


def train_encoder(
    store: ModelStore, jobs: Sequence[pairs.Pairs], output: Path, steps: int = STEPS, seed: int = 0
) -> None:
    """The lexicon first, and then the links. The first stage's result is kept until the second ends."""
    torch.manual_seed(seed)
    first, checkpoint = output.with_suffix(".lexicon"), output.with_suffix(".checkpoint")
    if not first.exists():
        lexicon_steps = max(steps * LEXICON_STEPS // STEPS, 1)
        first.write_bytes(tune(store, _untrained(store), (), lexicon_steps, checkpoint, seed).to_bytes())
    start = Adapter.from_bytes(first.read_bytes())
    output.write_bytes(blended(start, tune(store, start, jobs, steps, checkpoint, seed)).to_bytes())
    first.unlink()


def train_multilingual(
    store: ModelStore, jobs: Sequence[pairs.Pairs], output: Path, steps: int, seed: int = 0
) -> None:
    torch.manual_seed(seed)
    base, tokenizer = store.base(MULTILINGUAL), store.pieces(MULTILINGUAL)
    base_fingerprint = fingerprint(base)
    model = with_lora(base, 32, 32, _LAYERS).to(store.device).eval()

    def loss_at(step: int) -> torch.Tensor:
        links = pairs.draw(jobs, Random(f"multilingual/{seed}/{step}"))
        return pairs.contrast(links, pooled(model, tokenizer, [*links.tasks, *links.works]))

    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimise([{"params": weights, "lr": 1.5e-3}], loss_at, steps, output.with_suffix(".checkpoint"))
    tuned = adapter_of(model, MULTILINGUAL, base_fingerprint)
    lora = {
        name: weight * (_KEPT_MULTILINGUAL if "lora_B" in name else 1) for name, weight in tuned.lora.items()
    }
    output.write_bytes(replace(tuned, lora=lora).to_bytes())
