"""Tasks and activities as the encoders read them, drawn in batches of one job's rivals."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

import torch

from engine.language.stated import read_stated
from engine.language.text import normalise, stems
from engine.matching.encoder import SCALE, in_context
from engine.matching.outline import describe
from engine.training import written
from engine.training.outlines import Case, Detail, Job, rolled_up
from engine.training.wording import Writer

_ROLLED_UP = (0.0, 1.0, 0.5, 1.0)
_BREAKDOWNS_TOGETHER = 85
_ACTIVITIES, _NEIGHBOURS, _TASKS = 24, 4, 48


@dataclass(frozen=True)
class Pairs:
    """One job's work without its places, in the schedule's order."""

    works: list[str]
    tasks: list[list[str]]  # of each work
    right: dict[str, set[int]]  # the works of each task
    weight: float


@dataclass(frozen=True)
class Batch:
    tasks: list[str]
    works: list[str]
    right: list[list[bool]]


@cache
def _without_progress(text: str) -> str:
    return read_stated(text).task


def pairs_of(job: Job, weight: float = 1.0) -> Pairs:
    described, gazetteer = describe(job.activities)
    numbers: dict[str, int] = {}
    work_of = [numbers.setdefault(in_context(each.name, each.context), len(numbers)) for each in described]
    right: defaultdict[str, set[int]] = defaultdict(set)
    for case in job.cases:
        if case.right and (task := normalise(gazetteer.locate(_without_progress(case.text)).work)):
            right[task].update(work_of[row] for row in case.right)
    tasks: list[list[str]] = [[] for _ in numbers]
    for task, works in right.items():
        for work in works:
            tasks[work].append(task)
    return Pairs(list(numbers), tasks, dict(right), weight * len(right))


def _broken_down(rng: Random) -> list[Job]:
    """Jobs of unlike activities, since the breakdowns word the same work many times."""
    jobs, waiting = [], written.breakdowns()
    rng.shuffle(waiting)
    for start in range(0, len(waiting), _BREAKDOWNS_TOGETHER):
        some = waiting[start : start + _BREAKDOWNS_TOGETHER]
        named = [stems(each.activity.name) for each in some]
        alike = [
            frozenset(row for row, other in enumerate(named) if 2 * len(own & other) >= len(own | other))
            for own in named
        ]
        cases = [Case(task, rows) for each, rows in zip(some, alike, strict=True) for task in each.tasks]
        jobs.append(Job("breakdowns", [each.activity for each in some], cases))
    return jobs


def training_pairs(real: Sequence[Detail], with_reports: bool, seed: int = 0) -> list[Pairs]:
    rng = Random(seed)
    invented = [each for each in written.schedules() if not written.is_held_aside(each.project)]
    found = [pairs_of(rolled_up(each, share, rng)) for each in invented for share in _ROLLED_UP]
    found += [pairs_of(rolled_up(each, 1.0, rng), 2.5) for each in real for _ in range(3)]
    found += [pairs_of(job, 0.6) for _ in range(3) for job in _broken_down(rng)]
    if with_reports:
        found += [pairs_of(rolled_up(each, 0.0, rng), 0.6) for each in written.reported()]
    return [each for each in found if each.weight]


def draw(jobs: Sequence[Pairs], rng: Random) -> Batch:
    """Runs of neighbouring activities, since the step before and the step after are the hardest rivals."""
    job, writer = rng.choices(jobs, [each.weight for each in jobs])[0], Writer(rng)
    chosen: dict[int, None] = {}
    for start in rng.choices(range(len(job.works)), [len(tasks) + 0.5 for tasks in job.tasks], k=_ACTIVITIES):
        if len(chosen) < _ACTIVITIES:
            first = max(start - rng.randrange(_NEIGHBOURS), 0)
            chosen |= dict.fromkeys(range(first, min(first + _NEIGHBOURS, len(job.works))))
    asked = list(dict.fromkeys(task for work in chosen for task in job.tasks[work]))
    if not asked:
        return draw(jobs, rng)
    tasks = rng.sample(asked, min(len(asked), _TASKS))
    return Batch(
        [writer.misspelt(task) if writer.chance(0.03) else task for task in tasks],
        [job.works[work] for work in chosen],
        [[work in job.right[task] for work in chosen] for task in tasks],
    )


def contrast(batch: Batch, vectors: torch.Tensor, scale: float = SCALE) -> torch.Tensor:
    """`vectors` holds the tasks' and then the works'."""
    logits = scale * vectors[: len(batch.tasks)] @ vectors[len(batch.tasks) :].T
    right = torch.tensor(batch.right, device=vectors.device)
    return (logits.logsumexp(1) - logits.masked_fill(~right, -torch.inf).logsumexp(1)).mean()
