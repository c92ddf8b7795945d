"""Precision, recall and F1 per objective."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GroupKFold

from engine.grid.examples import Example
from engine.grid.objectives import codes
from engine.grid.scorer import Scorer
from engine.models.store import ModelStore
from engine.refusal import Refusal
from engine.training.grid import OURS, Recipe, fit
from engine.training.grid_data import read_examples

_PASS_MARK = 0.5
_TWIN_OVERLAP = 0.6
_FOLDS = 5


@dataclass(frozen=True)
class ObjectiveResult:
    code: str
    sentences: int  # that state it, by the file's labels
    precision: float
    recall: float
    f1: float
    failing: bool


@dataclass(frozen=True)
class Evaluation:
    sentences: int
    objectives: list[ObjectiveResult]  # less those that neither the file nor the scorer names
    macro_f1: float | None
    left_out: float | None  # the share of sentences with no objective that were given none


def evaluate_scorer(scorer: Scorer, sentences: Path) -> Evaluation:
    """Meaningful only for sentences that the scorer was not trained on."""
    examples = read_examples(sentences)
    return compare(examples, scorer.score([example.text for example in examples]))


def cross_validate(sentences: Path, store: ModelStore, recipe: Recipe = OURS, seed: int = 0) -> Evaluation:
    """Trains five times, and scores each sentence with the model that saw neither it nor a twin of it."""
    examples = read_examples(sentences)
    tested: list[Example] = []
    found: list[dict[str, float]] = []
    for fold in twin_folds([example.text for example in examples], seed):
        held_out = set(fold)
        rest = [example for row, example in enumerate(examples) if row not in held_out]
        scorer = Scorer(fit(rest, store, recipe, seed).to_bytes(), store)
        tested += [examples[row] for row in fold]
        found += scorer.score([examples[row].text for row in fold])
    return compare(tested, found)


def twin_folds(texts: Sequence[str], seed: int) -> list[list[int]]:
    """Briefs copy from each other, so sentences that share most of their words stay in one fold."""
    words = CountVectorizer(binary=True, token_pattern=r"\w+").fit_transform(texts)
    shared = (words @ words.T).toarray()
    sizes = shared.diagonal()
    count, families = connected_components(
        shared / (sizes[:, None] + sizes - shared).clip(1) >= _TWIN_OVERLAP
    )
    if count < _FOLDS:
        raise Refusal("scorer.too_few", count=_FOLDS)
    splits = GroupKFold(_FOLDS, shuffle=True, random_state=seed).split(texts, groups=families)
    return [fold.tolist() for _, fold in splits]


def compare(examples: Sequence[Example], found: Sequence[Collection[str]]) -> Evaluation:
    pairs = [(example.labels, labels) for example, labels in zip(examples, found, strict=True)]
    results = []
    for code in codes():
        stated = sum(code in right for right, _ in pairs)
        given = sum(code in labels for _, labels in pairs)
        hits = sum(code in right and code in labels for right, labels in pairs)
        if stated or given:
            f1 = 2 * hits / (stated + given)
            precision, recall = hits / max(given, 1), hits / max(stated, 1)
            results.append(ObjectiveResult(code, stated, precision, recall, f1, failing=f1 < _PASS_MARK))
    left_out = [float(not labels) for right, labels in pairs if not right]
    macro_f1 = mean(result.f1 for result in results) if results else None
    return Evaluation(len(pairs), results, macro_f1, mean(left_out) if left_out else None)
