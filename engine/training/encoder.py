"""Fine-tunes the sentence encoder on the lexicon, with each task's hardest rivals in its batch."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import torch
from torch.nn.functional import cross_entropy, normalize

from engine.language.stated import read_stated
from engine.language.text import normalise
from engine.lexicon.entries import Package, glossary, packages, sequences
from engine.matching.encoder import BASE, CHATTER, OUTSIDE, SCALE, in_context, pooled
from engine.models.adapters import Adapter, fingerprint, with_lora
from engine.models.store import ModelStore
from engine.training.loop import optimise
from engine.training.wording import Work, Writer, distinct

STEPS = 2400
_MODULES = ("query", "key", "value", "dense", "word_embeddings")
_NO_LABEL = -100


@dataclass
class _Batch:
    texts: list[str] = field(default_factory=list)
    labels: list[dict[str, str]] = field(default_factory=list)
    tasks: dict[int, object] = field(default_factory=dict)  # a row, and the work that it names
    activities: dict[int, set[object]] = field(default_factory=dict)  # a row, and the works that it covers

    def add(self, text: str, **labels: str) -> int:
        self.texts.append(text)
        self.labels.append(labels)
        return len(self.texts) - 1


def _labels(work: Work) -> dict[str, str]:
    package = work.package
    known = {} if work.thing else {"package": package.title, "trade": package.trade}
    return {"action": package.action, **known}


class _Batches:
    def __init__(self) -> None:
        self.lumps: defaultdict[str, list[Package]] = defaultdict(list)
        for package in packages():
            for lump in package.lumps:
                self.lumps[lump].append(package)
        self.places = [(name, *others) for name, others in glossary()["places"].items()]
        self.terms = [(term, *others) for term, others in glossary()["terms"].items()] + self.places
        self.rivals: dict[Package, list[Package]] = {}

    def note_rivals(self, prototypes: torch.Tensor) -> None:
        """The packages that the model now finds most alike."""
        vectors = normalize(prototypes.detach()[: len(packages())])
        nearest = (vectors @ vectors.T).topk(12).indices.tolist()
        self.rivals = {p: [packages()[i] for i in row] for p, row in zip(packages(), nearest, strict=True)}

    def draw(self, rng: Random) -> _Batch:
        writer, batch = Writer(rng), _Batch()
        places = rng.sample(self.places, 3)
        # Packages and sequences overlap, so one batch holds only one of the two.
        works = self._sequence_works(rng) if writer.chance(0.22) else self._package_works(rng)
        for work in works:
            place = rng.choice(places) if writer.chance(0.2) else None
            self._add_activity(batch, writer, work, works, place[0] if place else "")
            for _ in range(2):
                text = writer.task(work)
                text = writer.glued(rng.choice(place), text) if place and writer.chance(0.6) else text
                text = normalise(read_stated(writer.messy(text, work)).task)
                batch.tasks[batch.add(text, **_labels(work))] = work
        for term in rng.sample(self.terms, 6):
            batch.activities[batch.add(normalise(term[0]))] = {term}
            batch.tasks[batch.add(normalise(rng.choice(term[1:])))] = term
        for section, label in (("outside", OUTSIDE), ("outside", OUTSIDE), ("chatter", CHATTER)):
            batch.add(normalise(writer.chat(section)), package=label)
        return batch

    def _package_works(self, rng: Random) -> list[Work]:
        chosen = [rival for p in rng.sample(packages(), 10) for rival in [p, *rng.sample(self.rivals[p], 3)]]
        return [Work(package) for package in distinct(chosen)]

    def _sequence_works(self, rng: Random) -> list[Work]:
        works = []
        for sequence in rng.choices(sequences(), [len(s.steps) for s in sequences()], k=3):
            steps = rng.sample(sequence.steps, min(len(sequence.steps), 5))
            works += [Work(step, thing) for thing in rng.sample(sequence.objects, 2) for step in steps]
        return list(dict.fromkeys(works))

    def _add_activity(self, batch: _Batch, writer: Writer, work: Work, works: list[Work], place: str) -> None:
        package, rng = work.package, writer.rng
        covers: set[object] = {work}
        labels, headings = _labels(work), [place] if place else []
        if work.thing and writer.chance(0.4):
            name, headings = writer.name(work, with_thing=False), [*headings, work.thing[0]]
        elif package.lumps and writer.chance(0.2):
            name, labels = rng.choice(package.lumps), {}
            covers |= {other for other in works if other.package in self.lumps[name]}
        elif package.foreign_names and writer.chance(0.06):
            name = rng.choice(package.foreign_names)
        else:
            name = writer.name(work)
            headings += [rng.choice(package.umbrellas)] if package.umbrellas and writer.chance(0.4) else []
        name = writer.misspelt(name) if writer.chance(0.03) else name
        text = in_context(normalise(name), [normalise(heading) for heading in headings])
        batch.activities[batch.add(text, **labels)] = covers


def _contrast(batch: _Batch, vectors: torch.Tensor) -> torch.Tensor:
    """Each right activity against the wrong ones: a task may belong both to its package and to a lump."""
    logits = SCALE * vectors[list(batch.tasks)] @ vectors[list(batch.activities)].T
    covered = [[work in covers for covers in batch.activities.values()] for work in batch.tasks.values()]
    right = torch.tensor(covered, device=vectors.device)
    wrong = logits.masked_fill(right, -torch.inf).logsumexp(1, keepdim=True)
    return torch.nn.functional.softplus(wrong - logits)[right].mean()


def train_encoder(store: ModelStore, output: Path, steps: int = STEPS, seed: int = 0) -> None:
    torch.manual_seed(seed)
    base, tokenizer = store.base(BASE)
    base.pooler = None  # type: ignore[assignment]
    base_fingerprint = fingerprint(base)
    every_step = [*packages(), *(step for sequence in sequences() for step in sequence.steps)]
    labels = {
        "package": [*(package.title for package in packages()), OUTSIDE, CHATTER],
        "action": sorted({package.action for package in every_step}),
        "trade": sorted({package.trade for package in packages()}),
    }
    numbers = {head: {label: i for i, label in enumerate(classes)} for head, classes in labels.items()}
    model = with_lora(base, 48, 48, _MODULES).to(store.device).eval()
    with torch.no_grad():
        described = [normalise(" ".join(package.names[:4])) for package in packages()]
        start = pooled(model, tokenizer, [*described, "site meeting safety rental", "hello thanks"])
    heads = {head: torch.zeros(len(classes), start.shape[1]).to(start) for head, classes in labels.items()}
    heads["package"] += start
    for head in heads.values():
        head.requires_grad_()
    batches = _Batches()

    def loss_at(step: int) -> torch.Tensor:
        if step % 100 == 0:
            batches.note_rivals(heads["package"])
        batch = batches.draw(Random(f"{seed}/{step}"))
        vectors = pooled(model, tokenizer, batch.texts)
        loss = _contrast(batch, vectors)
        for head, share in (("package", 0.7), ("action", 0.25), ("trade", 0.1)):
            wanted = [numbers[head].get(row.get(head, ""), _NO_LABEL) for row in batch.labels]
            logits = SCALE * vectors @ trained(head).T
            summed = cross_entropy(logits, torch.tensor(wanted, device=logits.device), reduction="sum")
            loss = loss + share * summed / len(wanted)
        return loss

    def trained(head: str) -> torch.Tensor:
        return normalize(heads[head]) if head == "package" else heads[head]

    def save() -> None:
        final = {head: trained(head) for head in heads}
        output.write_bytes(Adapter.of(model, BASE, base_fingerprint, final, {"labels": labels}).to_bytes())

    lora = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    groups = [
        {"params": [weight for name, weight in lora.items() if "embedding" not in name], "lr": 1e-3},
        {"params": [weight for name, weight in lora.items() if "embedding_A" in name], "lr": 1.5e-4},
        {"params": list(heads.values()), "lr": 2e-3},
    ]
    optimise(groups, loss_at, steps, output.with_suffix(".checkpoint"), save)
    save()
