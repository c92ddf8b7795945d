"""Retrains a project's scorer on agreed labels, and measures how new objectives are learned."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from random import Random

from engine.grid.criteria import built_in
from engine.grid.examples import Example
from engine.grid.lessons import Agreed
from engine.grid.project_scorer import ProjectScorer
from engine.grid.scorer import Scorer
from engine.refusal import Refusal
from engine.training.grid_evaluation import compare, twin_folds

FEWEST = 10
_SIZES = (0, 100, 300)


@dataclass(frozen=True)
class Retraining:
    before: float
    after: float
    scorer: ProjectScorer | None  # None if the new scorer did not beat the one in use


@dataclass(frozen=True)
class Point:
    labelled: int
    chosen: float | None  # macro-F1 when Tieback picks the sentences to label
    random: float | None


def retrain(scorer: ProjectScorer, agreed: Agreed) -> Retraining:
    """Each sentence is held aside in turn, with its twins, from both the present scorer and the new one."""
    texts = list(agreed)
    if len(texts) < FEWEST:
        raise Refusal("labelling.too_few", count=len(texts), fewest=FEWEST)
    right: list[Collection[str]] = []
    old: list[Collection[str]] = []
    new: list[Collection[str]] = []
    for fold in twin_folds(texts, seed=0):
        aside = [texts[row] for row in fold]
        rest = {text: codes for text, codes in agreed.items() if text not in aside}
        earlier = {text: codes for text, codes in rest.items() if text in scorer.taught}
        right += [agreed[text] for text in aside]
        old += scorer.having(earlier).score(aside)
        new += scorer.having(rest).score(aside)
    before, after = _f1(right, old), _f1(right, new)
    return Retraining(before, after, scorer.having(agreed) if after > before else None)


def _f1(right: Sequence[Collection[str]], found: Sequence[Collection[str]]) -> float:
    """Over all labels together, as a few dozen sentences say little about any one objective."""
    hits = sum(len(set(one) & set(other)) for one, other in zip(right, found, strict=True))
    return 2 * hits / max(sum(map(len, [*right, *found])), 1)


def learning_curve(examples: Sequence[Example], shipped: Scorer, seed: int) -> list[Point]:
    """Treats the school objectives as a client's own. Labels come only from outside the tested fold."""
    criteria = [replace(each, group=each.name) for each in built_in()]
    scorer, texts = ProjectScorer(criteria, shipped), [each.text for each in examples]
    folds = twin_folds(texts, seed)
    sizes = [size for size in _SIZES if size <= len(texts) - max(map(len, folds))]
    found: dict[tuple[int, bool], list[Collection[str]]] = {}
    for fold in folds:
        aside = set(fold)
        pool = {each.text: each.labels for row, each in enumerate(examples) if row not in aside}
        orders = {
            True: scorer.to_label(list(pool), {}, sizes[-1]),
            False: Random(seed).sample(list(pool), len(pool)),
        }
        for size in sizes:
            for chosen, order in orders.items():
                taught = scorer.having({text: pool[text] for text in order[:size]})
                labels = taught.score([texts[row] for row in fold])
                found.setdefault((size, chosen), []).extend(labels)
    tested = [examples[row] for fold in folds for row in fold]
    return [
        Point(size, *(compare(tested, found[size, chosen]).macro_f1 for chosen in (True, False)))
        for size in sizes
    ]
