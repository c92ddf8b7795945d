"""Paths from a list of rows in which depth says what belongs to what."""

from collections.abc import Iterator, Sequence

from engine.plans.limits import check


def leaves(rows: Sequence[tuple[float, str]]) -> Iterator[tuple[int, tuple[str, ...]]]:
    """For (depth, name) rows: the position and path of each one that the next does not nest under."""
    above: list[tuple[float, str]] = []
    for position, (depth, name) in enumerate(rows):
        while above and above[-1][0] >= depth:
            above.pop()
        if position + 1 < len(rows) and rows[position + 1][0] > depth:
            above.append((depth, name))
            check("wbs_depth", len(above))
        else:
            yield position, tuple(parent for _, parent in above if parent)


def leaves_under(depths: Sequence[float]) -> dict[int, list[int]]:
    """For the position of each row that others nest under, those of its leaves at any depth."""
    under: dict[int, list[int]] = {}
    above: list[int] = []
    for position, depth in enumerate(depths):
        while above and depths[above[-1]] >= depth:
            above.pop()
        if position + 1 < len(depths) and depths[position + 1] > depth:
            above.append(position)
            under[position] = []
        else:
            for summary in above:
                under[summary].append(position)
    return under
