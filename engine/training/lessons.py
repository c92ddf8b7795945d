"""What the ranker learns from: the evidence for tasks that the encoders never saw, and the right answers."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Literal

import numpy as np

from engine.matching.evidence import Evidence
from engine.matching.index import ScheduleIndex
from engine.matching.judges import Judges
from engine.matching.matcher import Matcher
from engine.matching.model import Example, Query
from engine.matching.outline import describe
from engine.matching.wordings import WordingModel
from engine.models.store import ModelStore
from engine.training import written
from engine.training.outlines import Case, Detail, Job, rolled_up
from engine.training.projects import Project
from engine.training.real import linked, mined
from engine.training.wording import is_held_aside

log = logging.getLogger(__name__)
Source = Literal["real", "mined", "written", "invented", "synthetic"]
PROJECTS = 24
_TASKS, _FOLDS, _MISSING = 100, 5, 0.07


@dataclass(frozen=True)
class Lesson:
    evidence: Evidence
    right: frozenset[int]  # none if the schedule does not cover the task
    project: str = ""
    source: Source = "real"
    is_warm: bool = False  # whether some of the project's links were known


def lessons_of(
    matcher: Matcher,
    index: ScheduleIndex,
    cases: Sequence[tuple[Query, frozenset[int]]],
    known: Sequence[Example],
) -> list[Lesson]:
    weighed = matcher.weigh(index, [query for query, _ in cases], matcher.memory(index, known))
    return [
        Lesson(replace(evidence, everywhere={}), right, is_warm=bool(known))
        for (_, evidence), (_, right) in zip(weighed, cases, strict=True)
    ]


def _asked(
    matcher: Matcher, index: ScheduleIndex, cases: Sequence[Case], known: Sequence[Case] = ()
) -> list[Lesson]:
    links = [
        Example(case.text, index.activities[min(case.right)].key) for case in known if len(case.right) == 1
    ]
    return lessons_of(matcher, index, [(Query(case.text), case.right) for case in cases], links)


def _hides_its_stage(lesson: Lesson) -> bool:
    """A task that speaks of neither supply nor paperwork is field work, whichever line it was written for."""
    stages = lesson.evidence.features["other_stage"][np.isin(lesson.evidence.rows, list(lesson.right))]
    return bool(len(stages) and stages.min() > 0.5)


def _marked(lessons: Sequence[Lesson], project: str, source: Source) -> list[Lesson]:
    log.info("%s: %d lessons", project, len(lessons))
    fair = [lesson for lesson in lessons if source in ("real", "written") or not _hides_its_stage(lesson)]
    return [replace(lesson, project=project, source=source) for lesson in fair]


def from_links(matcher: Matcher, job: Job, source: Source) -> list[Lesson]:
    """Every case twice: with no link known, and with four fifths of them."""
    index = matcher.index(job.activities)
    lessons = _asked(matcher, index, job.cases)
    for fold in range(_FOLDS):
        known = [case for number, case in enumerate(job.cases) if number % _FOLDS != fold]
        lessons += _asked(matcher, index, job.cases[fold::_FOLDS], known)
    return _marked(lessons, job.project, source)


def _with_gaps(job: Job, rng: Random) -> Job:
    """Without some of its work, whose tasks then belong to no activity."""
    names = [each.name for each in describe(job.activities)[0]]
    missing = {name for name in dict.fromkeys(names) if rng.random() < _MISSING}
    return _only(job, [row for row, name in enumerate(names) if name not in missing])


def _only(job: Job, kept: Sequence[int]) -> Job:
    row_of = {row: number for number, row in enumerate(kept)}
    cases = [Case(case.text, frozenset(row_of[r] for r in case.right if r in row_of)) for case in job.cases]
    return Job(job.project, [job.activities[row] for row in kept], cases)


def _on_a_few_lines(matcher: Matcher, job: Job, rng: Random) -> list[Lesson]:
    """On a short schedule, some activity always stands out, whether or not it fits."""
    rows = sorted({row for case in job.cases for row in case.right})
    small = _only(job, sorted(rng.sample(rows, min(rng.randint(3, 14), len(rows)))))
    cases = rng.sample(small.cases, len(small.cases))
    asked = [case for case in cases if case.right][:20] + [case for case in cases if not case.right][:12]
    return _asked(matcher, matcher.index(small.activities), asked)


def _sharing_words(detail: Detail, rng: Random) -> Detail:
    """The written wordings avoid their activity's words, which real tasks often use."""

    def retold(wording: str, name: str) -> str:
        kept = " ".join(word for word in name.lower().split() if rng.random() < 0.7)
        return rng.choice((wording, f"{kept} {wording}", f"{wording}, {kept}"))

    wordings = zip(detail.wordings, detail.activities, strict=True)
    return replace(detail, wordings=[[retold(text, a.name) for text in texts] for texts, a in wordings])


def from_outline(matcher: Matcher, detail: Detail, source: Source, seed: int = 0) -> list[Lesson]:
    """From a coarse master schedule and from a finer one."""
    rng, lessons = Random(f"{seed}/{detail.project}"), []
    detail = _sharing_words(detail, rng)
    for share in (1.0, rng.choice((0.0, 0.5)) if source == "invented" else 0.7):
        job = rolled_up(detail, share, rng)
        job = _with_gaps(job, rng) if share < 1 else job
        index, cases = matcher.index(job.activities), rng.sample(job.cases, len(job.cases))
        cold, warm = _TASKS * 2 // 3, _TASKS
        lessons += _asked(matcher, index, cases[:cold])
        lessons += _asked(matcher, index, cases[cold:warm], cases[warm:][: rng.choice((30, 80, 200))])
    return _marked([*lessons, *_on_a_few_lines(matcher, job, rng)], detail.project, source)


def from_lexicon(matcher: Matcher, number: int, seed: int = 0) -> list[Lesson]:
    rng = Random(f"ranker/{seed}/{number}")
    project = Project(rng, held_aside=True)
    cases = [project.case() for _ in range(_TASKS)]
    # Confirmed links use the other wordings: a repeated wording needs no ranker.
    project.writer.held_aside = False
    earlier = [project.case() for _ in range(rng.choice((0, 0, 30, 100, 200)))]
    lessons = _asked(matcher, matcher.index(project.activities), cases, earlier)
    project.writer.held_aside = True
    job = Job("", project.activities, [project.case() for _ in range(6 * _TASKS)])
    lessons += _on_a_few_lines(matcher, job, rng)
    return _marked(lessons, f"synthetic {number}", "synthetic")


def own_lessons(matcher: Matcher, projects: int = PROJECTS, seed: int = 0) -> Iterator[Lesson]:
    """From so many synthetic projects, and as many of the invented schedules that are held aside."""
    for number in range(projects):
        yield from from_lexicon(matcher, number, seed)
    for detail in [each for each in written.schedules() if written.is_held_aside(each.project)][:projects]:
        yield from from_outline(matcher, detail, "invented", seed)


def all_lessons(
    store: ModelStore,
    mine: Sequence[Path],
    real: Path | None,
    calibrating: Path | None,
    projects: int,
    seed: int,
) -> list[Lesson]:
    """The schedules to mine must be others than the encoders learned from."""
    wordings = WordingModel(store.cache, keep=lambda wording: not is_held_aside(wording))
    matcher = Matcher(store, replace(Judges.load(store), wordings=wordings))
    lessons = [lesson for detail in mined(mine) for lesson in from_outline(matcher, detail, "mined", seed)]
    folders: dict[Source, Path | None] = {"real": real, "written": calibrating}
    for source, folder in folders.items():
        for job in linked(folder) if folder else ():
            lessons += from_links(matcher, job, source)
    return [*lessons, *own_lessons(matcher, projects, seed)]
