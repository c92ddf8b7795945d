"""Batches of the lexicon's work, each task with its hardest rivals."""

from collections import defaultdict
from dataclasses import dataclass, field
from random import Random

import torch
from torch.nn.functional import normalize

from engine.language.stated import read_stated
from engine.language.text import normalise
from engine.lexicon.entries import Package, glossary, packages, sequences
from engine.matching.encoder import CHATTER, OUTSIDE, SCALE, in_context
from engine.training.wording import Work, Writer, distinct


@dataclass
class Batch:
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


class Batches:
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

    def draw(self, rng: Random) -> Batch:
        writer, batch = Writer(rng), Batch()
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

    def _add_activity(self, batch: Batch, writer: Writer, work: Work, works: list[Work], place: str) -> None:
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


def contrast(batch: Batch, vectors: torch.Tensor) -> torch.Tensor:
    """Each right activity against the wrong ones: a task may belong both to its package and to a lump."""
    logits = SCALE * vectors[list(batch.tasks)] @ vectors[list(batch.activities)].T
    covered = [[work in covers for covers in batch.activities.values()] for work in batch.tasks.values()]
    right = torch.tensor(covered, device=vectors.device)
    wrong = logits.masked_fill(right, -torch.inf).logsumexp(1, keepdim=True)
    return torch.nn.functional.softplus(wrong - logits)[right].mean()
