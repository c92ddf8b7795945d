"""Sets of weights side by side: how alike they rank the objectives, and where they part."""

from collections.abc import Sequence
from statistics import mean

from scipy.stats import spearmanr

Weights = Sequence[float]  # a percent for each objective
NOTABLE = 2.0  # percentage points


def as_percents(values: Sequence[float]) -> list[float]:
    whole = sum(values)
    return [100 * value / whole if whole else 0.0 for value in values]


def average(columns: Sequence[Weights]) -> list[float]:
    return [mean(row) for row in zip(*columns, strict=True)]


def rank_agreement(one: Weights, other: Weights) -> float | None:
    """Spearman's rho. Weights that are all equal rank nothing."""
    rounded = [[round(value, 6) for value in weights] for weights in (one, other)]
    return float(spearmanr(*rounded).statistic) if all(len(set(each)) > 1 for each in rounded) else None


def distance(one: Weights, other: Weights) -> float:
    """How many points out of 100 must move to turn one set of weights into the other."""
    return sum(abs(a - b) for a, b in zip(one, other, strict=True)) / 2


def widest(columns: Sequence[Weights], count: int = 3) -> list[int]:
    """The objectives on which the highest and lowest weights lie furthest apart."""
    return _greatest([max(row) - min(row) for row in zip(*columns, strict=True)], count)


def above(one: Weights, others: Sequence[Weights], count: int = 3) -> list[int]:
    """The objectives that weigh more here than in any of the others."""
    return _greatest([own - max(rest) for own, *rest in zip(one, *others, strict=True)], count)


def below(one: Weights, others: Sequence[Weights], count: int = 3) -> list[int]:
    return _greatest([min(rest) - own for own, *rest in zip(one, *others, strict=True)], count)


def _greatest(gaps: Sequence[float], count: int) -> list[int]:
    return [at for at in sorted(range(len(gaps)), key=lambda at: -gaps[at])[:count] if gaps[at] >= NOTABLE]
