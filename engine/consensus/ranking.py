"""Ranks bids by the aggregative-compensatory method, in exact fractions, so that a half rounds up."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import floor
from statistics import mean

from engine.consensus.model import Agenda, Marks, Rules


@dataclass(frozen=True, slots=True)
class Placed:
    bid: int  # its position in the agenda
    means: list[Fraction]
    raw: Fraction
    score: Fraction  # after whatever rescaling it took part in
    rank: int | None  # None below the threshold. Equal scores share a rank.


def _exact(value: float) -> Fraction:
    return Fraction(str(value))


def _rounded(value: Fraction, places: int | None, rules: Rules) -> Fraction:
    if places is None:
        return value
    return Fraction(floor(value * 10**places + (0 if rules.truncate else Fraction(1, 2))), 10**places)


def rank(agenda: Agenda, members: Collection[Marks]) -> list[Placed]:
    """The best first. A bid that falls at a threshold before the rescaling sets no best coefficient."""
    rules, points, threshold = agenda.rules, list(map(_exact, agenda.weights)), _exact(agenda.rules.threshold)

    def coefficient(value: Fraction) -> Fraction:
        return _rounded(value, rules.coefficient_decimals, rules)

    def total(coefficients: Sequence[Fraction]) -> Fraction:
        parts = (most * part for most, part in zip(points, coefficients, strict=True))
        return _rounded(sum(parts, Fraction()), rules.decimals, rules)

    flat = [coefficient(mean(_exact(marks[item].value) for marks in members)) for item in range(agenda.size)]
    means = [flat[start : start + len(points)] for start in range(0, len(flat), len(points))]
    raw = list(map(total, means))
    scores = {bid: score for bid, score in enumerate(raw) if not rules.threshold_first or score >= threshold}
    if rules.rescaling:
        best = [max(column) or Fraction(1) for column in zip(*(means[bid] for bid in scores), strict=True)]
        scores = {
            bid: total([coefficient(own / top) for own, top in zip(means[bid], best, strict=True)])
            for bid in scores
        }
    if rules.rescaling == 2 and (highest := max(scores.values(), default=0)):
        scores = {
            bid: _rounded(each * sum(points) / highest, rules.decimals, rules) for bid, each in scores.items()
        }
    admitted = {bid: score for bid, score in scores.items() if rules.threshold_first or score >= threshold}
    ranks = {bid: 1 + sum(other > score for other in admitted.values()) for bid, score in admitted.items()}
    placed = [
        Placed(bid, means[bid], raw[bid], scores.get(bid, raw[bid]), ranks.get(bid))
        for bid in range(len(raw))
    ]
    return sorted(placed, key=lambda each: (each.rank is None, -each.score))
