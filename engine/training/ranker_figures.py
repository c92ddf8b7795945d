"""How the ranker, its calibration and its bars do on projects that set none of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from engine.matching.calibration import Calibration
from engine.matching.model import Verdict
from engine.training.lessons import Lesson
from engine.training.ranker import Scored, calibrate, folds_of


@dataclass(frozen=True)
class Answer:
    lesson: Lesson
    probability: float
    verdict: Verdict
    hits: list[bool]  # of the best five


def answers(scored: Scored, seed: int = 0) -> list[Answer]:
    fold_of, found = folds_of(scored.lessons, seed), []
    for fold in sorted(set(fold_of.values())):
        calibration = Calibration(scored.signs.shape[1])
        calibrate(calibration, scored.only([fold_of[each.project] != fold for each in scored.lessons]))
        tested = scored.only([fold_of[each.project] == fold for each in scored.lessons])
        columns = (column.tolist() for column in tested.answers(calibration))
        found += [
            Answer(lesson, best, calibration.bars.verdict(best, none), hits)
            for lesson, best, none, hits in zip(tested.lessons, *columns, strict=True)
        ]
    return found


def _calibration_error(found: Sequence[Answer]) -> float:
    """Over ten bins, for tasks with at most one right activity."""
    single = [each for each in found if len(each.lesson.right) <= 1]
    gaps: defaultdict[int, float] = defaultdict(float)
    for each in single:
        gaps[min(int(each.probability * 10), 9)] += each.probability - each.hits[0]
    return sum(map(abs, gaps.values())) / (len(single) or 1)


def figures(found: Sequence[Answer]) -> dict[str, float]:
    linked = [each for each in found if each.lesson.right]
    shares = {
        "top1": [each.hits[0] for each in linked],
        "top5": [any(each.hits) for each in linked],
        "sure_precision": [each.hits[0] for each in found if each.verdict == "sure"],
        "sure_share": [each.verdict == "sure" for each in linked],
        "none_found": [each.verdict == "none" for each in found if not each.lesson.right],
        "none_wrong": [each.verdict == "none" for each in linked],
    }
    means = {name: fmean(flags) for name, flags in shares.items() if flags}
    return {
        name: round(value, 3)
        for name, value in (means | {"calibration_error": _calibration_error(found)}).items()
    }


def by_source(scored: Scored, seed: int = 0) -> dict[str, dict[str, float]]:
    groups = defaultdict(list)
    for each in answers(scored, seed):
        groups[each.lesson.source + (", links known" if each.lesson.is_warm else "")].append(each)
    return {name: figures(groups[name]) for name in sorted(groups)}
