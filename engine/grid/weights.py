"""The paper's formula, and rounding that keeps the sum."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction

from engine.documents.formats import decimal, figure
from engine.grid.model import Evidence, Grid, Labels, Row, Sentence
from prompts.catalog import Language

TENTHS = 1000


def summed(labels: Iterable[Labels]) -> Labels:
    sums: Labels = defaultdict(float)
    for sentence in labels:
        for code, confidence in sentence.items():
            sums[code] += confidence
    return dict(sums)


def gains(sentences: Iterable[Sentence | Evidence]) -> Labels:
    """Each objective's summed confidence, with each sentence's emphasis."""
    return summed({code: sure * each.emphasis for code, sure in each.labels.items()} for each in sentences)


def percents(sums: Mapping[str, float]) -> dict[str, float]:
    """An objective's summed confidence over the sum for all objectives."""
    whole = sum(sums.values())
    return {code: 100 * part / whole if whole else 0.0 for code, part in sums.items()}


def apportion(weights: Mapping[str, float], total: int) -> dict[str, int]:
    """Whole numbers that sum to `total`, by largest remainder. Ties go to the heavier, then earlier."""
    whole = sum(map(Fraction, weights.values()))
    if not whole:
        return dict.fromkeys(weights, 0)
    quotas = {key: Fraction(weight) * total / whole for key, weight in weights.items()}
    shares = {key: int(quota) for key, quota in quotas.items()}
    neediest = sorted(quotas, key=lambda key: (shares[key] - quotas[key], -quotas[key]))
    for key in neediest[: total - sum(shares.values())]:
        shares[key] += 1
    return shares


def by_group(grid: Grid, language: Language) -> dict[str, list[Row]]:
    """The heaviest group first. A group weighs what its rows show, so both lists add up."""
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in grid.weighted:
        groups[row.criterion.group[language]].append(row)
    return dict(sorted(groups.items(), key=lambda group: -sum(row.tenths for row in group[1])))


def points_shown(points: float, language: Language) -> str:
    return figure(points, language, 2)


def shown(tenths: int, language: Language) -> str:
    return f"{decimal(tenths / 10, language, 1)}%"
