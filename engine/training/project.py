"""Fine-tunes the ranker on one project's links, and keeps it only if it wins on links held aside."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from random import Random

import torch

from engine.matching.index import ScheduleIndex
from engine.matching.matcher import Matcher
from engine.matching.model import Example, Query
from engine.matching.ranker import Ranker
from engine.refusal import Refusal
from engine.training.lessons import Lesson, lessons_of
from engine.training.ranker import fit

FEWEST_TASKS, _MOST_TASKS, _FOLDS = 40, 3_000, 5
_HELD_ASIDE = 0.3


@dataclass(frozen=True)
class Outcome:
    held_aside: int
    right_before: int  # of the tasks held aside, those whose first candidate is right
    right_after: int
    learned: bytes | None  # None if the new ranker did not beat the one in use


def _lessons(
    matcher: Matcher, index: ScheduleIndex, tasks: dict[Query, list[Example]], known: Sequence[Example]
) -> list[Lesson]:
    cases = [
        (query, frozenset(index.row_of[e.key] for e in links if e.key)) for query, links in tasks.items()
    ]
    return lessons_of(matcher, index, cases, known)


@torch.no_grad()
def _marks(ranker: Ranker, lessons: Sequence[Lesson]) -> tuple[int, float]:
    """How many come first, and the summed log-probability of the right answers."""
    scores, *_ = ranker(*ranker.batch([lesson.evidence for lesson in lessons]))
    first, likelihood = 0, 0.0
    for lesson, row in zip(lessons, scores.softmax(1), strict=True):
        right = [n for n, activity in enumerate(lesson.evidence.rows.tolist()) if activity in lesson.right]
        first += int(row.argmax()) in right
        likelihood += float(row[right].sum().clamp(min=1e-4).log())
    return first, likelihood


def train_project(
    matcher: Matcher, index: ScheduleIndex, examples: Sequence[Example], learned: bytes | None = None
) -> Outcome:
    """`learned` is what the project uses now, which the new ranker has to beat."""
    tasks: dict[Query, list[Example]] = {}
    for example in examples:
        if example.key is None or example.key in index.row_of:
            tasks.setdefault(Query(example.text, example.context), []).append(example)
    if len(tasks) < FEWEST_TASKS:
        raise Refusal("training.too_few", count=len(tasks), fewest=FEWEST_TASKS)
    # A task's side of the split never changes, so that the ranker in use was not trained on what tests it.
    queries = list(tasks)[:_MOST_TASKS]
    tested = {q: tasks[q] for q in queries if Random(q.text).random() < _HELD_ASIDE}
    training = [q for q in queries if q not in tested]
    lessons = []
    for fold in range(_FOLDS):  # a task must not see its own link among the evidence
        known = [e for number, q in enumerate(training) if number % _FOLDS != fold for e in tasks[q]]
        lessons += _lessons(matcher, index, {q: tasks[q] for q in training[fold::_FOLDS]}, known)
    held_aside = [
        each
        for each in _lessons(matcher, index, tested, [e for q in training for e in tasks[q]])
        if each.right
    ]
    if not held_aside or not lessons:
        raise Refusal("training.too_few", count=len(held_aside), fewest=FEWEST_TASKS)
    tuned = deepcopy(matcher.ranker)
    fit(tuned, lessons, steps=120, rate=0.01, stiffness=20 / len(lessons))
    before, after = (
        _marks(matcher.ranker.tuned(learned) or matcher.ranker, held_aside),
        _marks(tuned, held_aside),
    )
    wins = after[0] > before[0] and after[1] > before[1]
    return Outcome(len(held_aside), before[0], after[0], tuned.to_bytes() if wins else None)
