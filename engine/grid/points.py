"""Rounds a grid's weights into percents and points that add up, and that treat equal weights alike."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import combinations
from math import isclose

from engine.grid.weights import TENTHS, apportion

_MOST_PLACES = 2


@dataclass(frozen=True, slots=True)
class Shares:
    tenths: dict[str, int]
    points: dict[str, float]
    remainder: str = ""  # the criterion that takes what rounding to decimals leaves over


def _tenths(weights: Mapping[str, float], pinned: Collection[str]) -> dict[str, int]:
    """A pinned weight shows as it was typed."""
    fixed = {code: round(10 * weights[code]) for code in pinned}
    free = {code: weight for code, weight in weights.items() if code not in pinned}
    if not any(free.values()) or sum(fixed.values()) > TENTHS:
        return apportion(weights, TENTHS)
    return fixed | apportion(free, TENTHS - sum(fixed.values()))


def share_out(weights: Mapping[str, float], pinned: Collection[str], total: int) -> Shares:
    """Whole points where they are fair, and otherwise as few decimals as will do. `weights` sum to 100."""
    tenths, exact = _tenths(weights, pinned), {c: w * total / 100 for c, w in weights.items() if w > 1e-6}
    tied = [(one, other) for one, other in combinations(exact, 2) if isclose(exact[one], exact[other])]

    def is_fair(points: Mapping[str, float]) -> bool:
        return (
            all(points[code] > 0 for code in exact)
            and all(isclose(points[code], exact[code]) for code in pinned if code in exact)
            and all(points[one] == points[other] for one, other in tied)
        )

    whole: dict[str, float] = dict(apportion(weights, total))
    looks_fair = all(
        whole[one] == whole[other] for one, other in combinations(exact, 2) if tenths[one] == tenths[other]
    )
    if is_fair(whole) and looks_fair:
        return Shares(tenths, whole)
    untied = exact.keys() - {code for pair in tied for code in pair}
    # The remainder shows least on a heavy criterion, and must not part equals if that can be helped.
    taker = max(
        exact,
        key=lambda code: (
            exact[code] > total / len(exact) / 2,
            code not in pinned,
            code in untied,
            exact[code],
        ),
    )
    for places in range(1, _MOST_PLACES + 1):
        units = {code: round(part * 10**places) for code, part in exact.items()}
        units = {code: max(each, 1) if places == _MOST_PLACES else each for code, each in units.items()}
        left = total * 10**places - sum(units.values())
        points = {code: (units.get(code, 0) + left * (code == taker)) / 10**places for code in weights}
        if is_fair(points):
            break
    return Shares(tenths, points, taker if left else "")
