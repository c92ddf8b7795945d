"""Trains the ranker on synthetic projects, worded with the part of the lexicon that the encoder never saw."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from engine.matching.encoder import Encoder
from engine.matching.evidence import Evidence
from engine.matching.index import ScheduleIndex
from engine.matching.matcher import Matcher
from engine.matching.model import Example, Query
from engine.matching.ranker import Ranker
from engine.matching.wordings import WordingModel
from engine.models.store import ModelStore
from engine.training.projects import Project
from engine.training.wording import is_held_aside

log = logging.getLogger(__name__)
PROJECTS, _TASKS = 80, 130


@dataclass(frozen=True)
class Lesson:
    evidence: Evidence
    right: frozenset[int]  # none if the schedule does not cover the task


def lessons_of(
    matcher: Matcher,
    index: ScheduleIndex,
    cases: Sequence[tuple[Query, frozenset[int]]],
    known: Sequence[Example],
) -> list[Lesson]:
    weighed = matcher.weigh(index, [query for query, _ in cases], matcher.memory(index, known))
    return [
        Lesson(replace(evidence, everywhere={}), right)
        for (_, evidence), (_, right) in zip(weighed, cases, strict=True)
    ]


def synthetic_lessons(matcher: Matcher, projects: int = PROJECTS, seed: int = 0) -> list[Lesson]:
    lessons = []
    for number in range(projects):
        rng = Random(f"ranker/{seed}/{number}")
        project = Project(rng, held_aside=True)
        index = matcher.index(project.activities)
        cases = [project.case() for _ in range(_TASKS)]
        # Confirmed links use the other wordings: a repeated wording needs no ranker.
        project.writer.held_aside = False
        earlier = [project.case() for _ in range(rng.choice((0, 0, 30, 100, 200)))]
        known = [Example(c.text, project.activities[min(c.right)].key) for c in earlier if len(c.right) == 1]
        lessons += lessons_of(matcher, index, [(Query(case.text), case.right) for case in cases], known)
        log.info("project %d of %d", number + 1, projects)
    return lessons


def fit(
    ranker: Ranker, lessons: Sequence[Lesson], steps: int, rate: float, stiffness: float, seed: int = 0
) -> None:
    """`stiffness` holds the weights near where they start."""
    features, about, real = ranker.batch([lesson.evidence for lesson in lessons])
    right = torch.zeros_like(real)
    for number, lesson in enumerate(lessons):
        hits = [row in lesson.right for row in lesson.evidence.rows.tolist()]
        right[number, : len(hits)] = torch.tensor(hits)
    uncovered = torch.tensor([not lesson.right for lesson in lessons]).float()
    start = [weight.detach().clone() for weight in ranker.parameters()]
    optimiser = torch.optim.Adam(ranker.parameters(), rate)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.02, steps)
    generator = torch.Generator().manual_seed(seed)
    for _ in range(steps):
        batch = torch.randperm(len(lessons), generator=generator)[:256]
        scores, none = ranker(features[batch], about[batch], real[batch])
        missed = scores.logsumexp(1) - scores.masked_fill(~right[batch], -1e4).logsumexp(1)
        loss = (missed * right[batch].any(1)).mean() + binary_cross_entropy_with_logits(
            none, uncovered[batch]
        )
        drift = sum(
            ((weight - first) ** 2).sum() for weight, first in zip(ranker.parameters(), start, strict=True)
        )
        optimiser.zero_grad()
        (loss + stiffness * drift).backward()
        optimiser.step()
        schedule.step()


def train_ranker(lessons: Sequence[Lesson], seed: int = 0, stiffness: float = 5e-3) -> Ranker:
    torch.manual_seed(seed)
    sample = lessons[0].evidence
    ranker = Ranker([name for name in sample.features if name != "tie"], list(sample.about_task))
    with torch.no_grad():
        for weight in ranker.parameters():
            weight.mul_(0.2)
    fit(ranker, lessons, 800, 0.02, stiffness, seed)
    return ranker


def rebuild(store: ModelStore, projects: int = PROJECTS, seed: int = 0) -> Ranker:
    wordings = WordingModel(store.cache, keep=lambda wording: not is_held_aside(wording))
    matcher = Matcher(store, Encoder.load(store), wordings, Ranker([], []))
    return train_ranker(synthetic_lessons(matcher, projects, seed), seed)
