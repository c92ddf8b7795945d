"""The paper's tables for one schedule and its confirmed links, five-fold."""

import logging
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch

from engine.language.stated import read_stated
from engine.matching.index import ScheduleIndex
from engine.matching.matcher import Matcher
from engine.matching.model import Example, Query
from engine.matching.paper import FOR_FIVE_ANSWERS, FOR_ONE_ANSWER, Paper, Scored

log = logging.getLogger(__name__)
FOLDS = 5
CANDIDATE_COUNTS = (5, 10, 15, 20, 25)
Case = tuple[str, frozenset[str]]  # a task, and the keys that it is linked to


@dataclass(frozen=True)
class Measure:
    precision: float
    recall: float
    f1: float

    def __str__(self) -> str:
        return f"{self.precision:.3f} / {self.recall:.3f} / {self.f1:.3f}"

    @classmethod
    def of(cls, right: int, answered: int, wanted: int) -> "Measure":
        ratios = right / (answered or 1), right / (wanted or 1), 2 * right / (answered + wanted or 1)
        return cls(*(round(ratio, 3) for ratio in ratios))


@dataclass(frozen=True)
class Row:
    name: str
    top1: Measure
    top5: Measure
    ms_per_task_per_activity: float | None = None


def cases_of(examples: Sequence[Example]) -> list[Case]:
    """A task with several links is one case, so that it never stands on both sides of a fold."""
    keys: defaultdict[str, set[str]] = defaultdict(set)
    for example in examples:
        if example.key:
            keys[example.text].add(example.key)
    return [(text, frozenset(linked)) for text, linked in keys.items()]


def _folds(cases: Sequence[Case]) -> Iterator[tuple[Sequence[Case], list[Example]]]:
    for fold in range(min(FOLDS, len(cases))):
        known = (case for number, case in enumerate(cases) if number % FOLDS != fold)
        yield cases[fold::FOLDS], [Example(text, key) for text, keys in known for key in sorted(keys)]


def _measure(answers: Sequence[tuple[Case, Sequence[str]]], top: int) -> Measure:
    """Precision counts the answered tasks, recall all of them."""
    right = sum(bool(keys.intersection(answer[:top])) for (_, keys), answer in answers)
    return Measure.of(right, sum(bool(answer) for _, answer in answers), len(answers))


def default_rows(matcher: Matcher, index: ScheduleIndex, cases: Sequence[Case]) -> list[Row]:
    rows = []
    for name, folds in (("default, no links known", [(cases, [])]), ("default", list(_folds(cases)))):
        answers, seconds = list[tuple[Case, list[str]]](), 0.0
        for tested, known in folds:
            matcher.memory(index, known)
            start = time.perf_counter()
            matches = matcher.match(index, [Query(text) for text, _ in tested], known)
            seconds += time.perf_counter() - start
            found = ([c.activity.key for c in m.candidates] if m.verdict != "none" else [] for m in matches)
            answers += zip(tested, found, strict=True)
        rows.append(
            Row(
                name, _measure(answers, 1), _measure(answers, 5), _pace(seconds, cases, len(index.activities))
            )
        )
    return rows


def _pace(seconds: float, cases: Sequence[Case], activities: int) -> float:
    return round(1000 * seconds / len(cases) / activities, 4)


def paper_rows(paper: Paper, cases: Sequence[Case], pipeline: str) -> tuple[Row, list[Row]]:
    """The pipeline's row and, where distance feeds the transformer, a row for each candidate count."""
    log.info("Running %s", pipeline)
    paper.score([cases[0][0]], "distance" if "distance" in pipeline else "location")  # training is not timed
    scored, seconds = list[tuple[Case, Scored]](), 0.0
    for tested, known in _folds(cases):
        head = paper.head_for(known) if "transformer" in pipeline else None
        start = time.perf_counter()
        scored += zip(
            tested, paper.score([read_stated(text).task for text, _ in tested], pipeline, head), strict=True
        )
        seconds += time.perf_counter() - start

    def measure(top: int, candidates: int | None) -> Measure:
        answers = [
            (case, [paper.activities[row].key for row in each.answers(candidates)]) for case, each in scored
        ]
        return _measure(answers, top)

    staged = pipeline.endswith("distance+transformer")
    top1, top5 = (
        measure(1, FOR_ONE_ANSWER if staged else None),
        measure(5, FOR_FIVE_ANSWERS if staged else None),
    )
    counts = [
        Row(f"{pipeline}, {count}", measure(1, count), measure(5, count))
        for count in CANDIDATE_COUNTS
        if staged
    ]
    return Row(pipeline, top1, top5, _pace(seconds, cases, len(paper.activities))), counts


def pairwise(paper: Paper, cases: Sequence[Case]) -> dict[str, Measure]:
    """GPT-2 alone, on each link and two random other activities."""
    row_of = {activity.key: row for row, activity in enumerate(paper.activities)}
    said, true = [], []
    for tested, known in _folds(cases):
        head = paper.head_for(known)
        for text, keys in tested:
            states, related = paper.pairs(text, row_of[min(keys)])
            said.append(head(states).argmax(1))
            true.append(related)
    judged, related = torch.cat(said), torch.cat(true)
    return {
        name: Measure.of(
            int(((judged == label) & (related == label)).sum()),
            int((judged == label).sum()),
            int((related == label).sum()),
        )
        for name, label in (("related", 1), ("unrelated", 0))
    }
