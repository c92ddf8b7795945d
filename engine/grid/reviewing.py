"""What a client should look at before publishing: aims that the grid leaves out, and doubtful sentences."""

from collections import defaultdict
from dataclasses import dataclass

from engine.grid.criteria import ready_objectives
from engine.grid.model import Criterion, Evidence, Grid

_MOST_DOUBTS, _LEAST_SWAY = 5, 0.005


@dataclass(frozen=True, slots=True)
class Outside:
    criterion: Criterion | None  # a ready objective that would take them in
    aims: tuple[Evidence, ...]


def outside(grid: Grid) -> list[Outside]:
    """The weightiest group first. Those that nothing ready would take in come last."""
    groups = defaultdict(list)
    for each in sorted(grid.evidence, key=lambda each: -each.emphasis):
        if each.stance == "aim" and not each.labels:
            groups[ready_objectives().get(each.near) and each.near].append(each)
    ordered = sorted(groups, key=lambda near: (not near, -sum(each.emphasis for each in groups[near])))
    return [Outside(ready_objectives().get(near or ""), tuple(groups[near])) for near in ordered]


def doubtful(grid: Grid) -> list[Evidence]:
    """Those that would move the grid most, if they were read the other way."""
    rows = {code for row in grid.rows if not row.pin for code in row.codes}
    whole = sum(row.stated for row in grid.rows) or 1

    def sway(each: Evidence) -> float:
        return each.emphasis * sum(code in rows for code in each.doubt) / whole

    ranked = sorted(grid.evidence, key=lambda each: (-sway(each), -sum(each.doubt.values())))
    return [each for each in ranked[:_MOST_DOUBTS] if sway(each) >= _LEAST_SWAY]
