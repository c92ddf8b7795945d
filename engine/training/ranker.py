"""Trains the ranker, and calibrates it on projects that were left out."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from engine.matching.calibration import SURE_ERRORS, Calibration
from engine.matching.ranker import Batch, Ranker
from engine.training.lessons import Lesson, Source

FOLDS = 4
# How often a lesson is drawn. Written cases are for calibration alone.
_WEIGHTS: dict[Source, float] = {"real": 2.5, "mined": 0.3, "written": 0.0, "invented": 1.5, "synthetic": 3.0}
_CALIBRATING: dict[Source, float] = {
    "real": 1.0,
    "mined": 0.5,
    "written": 2.0,
    "invented": 0.3,
    "synthetic": 0.2,
}
_MARGIN = 0.75  # of the errors that are allowed, since a bar does less well on the next job
_LOWEST_BAR, _HIGHEST_BAR = 0.4, 0.98
_NONE_ERRORS = 0.025  # the share of linked tasks that may be called outside the schedule


@dataclass(frozen=True)
class Scored:
    """Lessons as a ranker scored them that had not seen their project."""

    lessons: Sequence[Lesson]
    scores: torch.Tensor
    uncovered: torch.Tensor
    signs: torch.Tensor
    right: torch.Tensor

    def only(self, kept: Sequence[bool]) -> "Scored":
        lessons, rows = (
            [each for each, keep in zip(self.lessons, kept, strict=True) if keep],
            torch.tensor(kept),
        )
        return Scored(lessons, self.scores[rows], self.uncovered[rows], self.signs[rows], self.right[rows])

    @property
    def linked(self) -> torch.Tensor:
        return torch.tensor([bool(lesson.right) for lesson in self.lessons])

    @torch.no_grad()
    def answers(self, calibration: Calibration) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """The first candidate's probability, that of none, and whether each of the best five is right."""
        scores, uncovered = calibration(self.scores, self.uncovered, self.signs)
        best = scores.softmax(1).topk(min(5, scores.shape[1]))
        none = uncovered.sigmoid()
        return best.values[:, 0] * (1 - none), none, self.right.gather(1, best.indices)


def _tables(ranker: Ranker, lessons: Sequence[Lesson]) -> tuple[Batch, torch.Tensor]:
    batch = ranker.batch([lesson.evidence for lesson in lessons])
    right = torch.zeros_like(batch[2])
    for number, lesson in enumerate(lessons):
        hits = [row in lesson.right for row in lesson.evidence.rows.tolist()]
        right[number, : len(hits)] = torch.tensor(hits)
    return batch, right


def _loss(said: tuple[torch.Tensor, torch.Tensor], right: torch.Tensor, linked: torch.Tensor) -> torch.Tensor:
    scores, none = said
    missed = scores.logsumexp(1) - scores.masked_fill(~right, -1e4).logsumexp(1)
    return (missed * right.any(1)).mean() + binary_cross_entropy_with_logits(none, (~linked).float())


def fit(
    ranker: Ranker, lessons: Sequence[Lesson], steps: int, rate: float, stiffness: float, seed: int = 0
) -> None:
    """`stiffness` holds the weights near where they start."""
    (features, about, real), right = _tables(ranker, lessons)
    linked = torch.tensor([bool(lesson.right) for lesson in lessons])
    weights = torch.tensor([_WEIGHTS[lesson.source] for lesson in lessons])
    start = [weight.detach().clone() for weight in ranker.parameters()]
    optimiser = torch.optim.Adam(ranker.parameters(), rate)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.02, steps)
    generator = torch.Generator().manual_seed(seed)
    for _ in range(steps):
        batch = torch.multinomial(weights, 256, replacement=True, generator=generator)
        loss = _loss(ranker(features[batch], about[batch], real[batch])[:2], right[batch], linked[batch])
        drift = sum(
            ((weight - first) ** 2).sum() for weight, first in zip(ranker.parameters(), start, strict=True)
        )
        optimiser.zero_grad()
        (loss + stiffness * drift).backward()
        optimiser.step()
        schedule.step()


def _fitted(lessons: Sequence[Lesson], seed: int) -> Ranker:
    torch.manual_seed(seed)
    sample = lessons[0].evidence
    ranker = Ranker([name for name in sample.features if name != "tie"], list(sample.about_task))
    with torch.no_grad():
        for weight in ranker.parameters():
            weight.mul_(0.2)
    features, about, real = ranker.batch([lesson.evidence for lesson in lessons[::3]])
    ranker.usual = torch.cat([features[real].mean(0), about.mean(0)])
    ranker.spread = torch.cat([features[real].std(0), about.std(0)]) + 0.1
    fit(ranker, lessons, steps=400, rate=0.02, stiffness=0.01, seed=seed)
    return ranker


def folds_of(lessons: Sequence[Lesson], seed: int) -> dict[str, int]:
    """By project. Each source is spread over the folds."""
    projects = sorted({(lesson.source, lesson.project) for lesson in lessons})
    Random(seed).shuffle(projects)
    projects.sort(key=lambda each: each[0])
    return {project: number % FOLDS for number, (_, project) in enumerate(projects)}


def left_out(lessons: Sequence[Lesson], seed: int = 0) -> Scored:
    fold_of, parts, order = folds_of(lessons, seed), [], []
    for fold in sorted(set(fold_of.values())):
        ranker = _fitted([each for each in lessons if fold_of[each.project] != fold], seed)
        batch, right = _tables(ranker, lessons)
        rows = [number for number, each in enumerate(lessons) if fold_of[each.project] == fold]
        with torch.no_grad():
            parts.append((*ranker(*(table[rows] for table in batch)), right[rows]))
        order += rows
    return Scored([lessons[row] for row in order], *map(torch.cat, zip(*parts, strict=True)))


def _lowest_bar(chances: torch.Tensor, holds: torch.Tensor) -> float:
    """`chances` fall; `holds` says of each whether it would do as the bar."""
    return float(chances[holds][-1]) if holds.any() else 1.0


def _bars(scored: Scored, calibration: Calibration) -> tuple[float, float]:
    best, none, hits = scored.answers(calibration)
    best, order = best.sort(descending=True)
    count = torch.arange(1, len(best) + 1)
    sure = _lowest_bar(best, (~hits[order, 0]).cumsum(0) <= _MARGIN * SURE_ERRORS * count)
    said = torch.where(none[order] >= best, none[order], 0)[scored.linked[order]]
    return sure, float(said.quantile(1 - _NONE_ERRORS))


def calibrate(calibration: Calibration, scored: Scored) -> None:
    """The bars are the lowest that hold on real and on written cases, with links known and without."""
    weights = torch.tensor([_CALIBRATING[lesson.source] for lesson in scored.lessons])
    optimiser, linked = torch.optim.Adam(calibration.parameters(), 0.01), scored.linked.float()
    best = scored.scores.topk(min(16, scored.scores.shape[1]))
    is_right = scored.right.gather(1, best.indices)[:, 0].float()
    for _ in range(150):
        scores, uncovered = calibration(best.values, scored.uncovered, scored.signs)
        first = scores[:, 0] - scores[:, 1:].logsumexp(1)
        losses = linked * binary_cross_entropy_with_logits(first, is_right, reduction="none")
        losses = losses + binary_cross_entropy_with_logits(-uncovered, linked, reduction="none")
        optimiser.zero_grad()
        (losses @ weights / weights.sum() + 0.01 * calibration.doubt.weight.square().sum()).backward()
        optimiser.step()
    sources = {lesson.source for lesson in scored.lessons}
    kinds = [(lesson.source, lesson.is_warm) for lesson in scored.lessons]
    bars = [
        _bars(scored.only([each == kind for each in kinds]), calibration)
        for kind in set(kinds)
        if kind[0] in (sources & {"real", "written"} or sources)
    ]
    calibration.thresholds = torch.tensor(bars).max(0).values.clamp(_LOWEST_BAR, _HIGHEST_BAR)


def train_ranker(lessons: Sequence[Lesson], scored: Scored, seed: int = 0) -> Ranker:
    ranker = _fitted(lessons, seed)
    calibrate(ranker.calibration, scored)
    return ranker
