from itertools import combinations
from random import Random

import pytest

from engine.grid.points import share_out


def test_whole_points_stay_whole_where_they_are_fair():
    shares = share_out({"A": 50.4, "B": 30.1, "C": 19.5}, (), 70)
    assert (shares.points, shares.remainder) == ({"A": 35, "B": 21, "C": 14}, "")


def test_equal_weights_get_equal_points_and_the_remainder_is_named():
    shares = share_out({"A": 50.5, "B": 16.5, "C": 16.5, "D": 16.5}, (), 70)
    assert len({shares.points[code] for code in "BCD"}) == 1 and shares.remainder == "A"
    thirds = share_out(dict.fromkeys("ABC", 100 / 3), (), 100)
    assert (thirds.points, thirds.remainder) == ({"A": 33.34, "B": 33.33, "C": 33.33}, "A")


def test_pinned_points_keep_their_decimals():
    assert share_out({"A": 100 * 7.5 / 70, "B": 100 * 62.5 / 70}, {"A"}, 70).points == {"A": 7.5, "B": 62.5}


def test_points_add_up_and_none_is_zero():
    rng = Random(0)
    for _ in range(500):
        parts = [rng.choice((1, 2, 2, 30 * rng.random())) for _ in range(rng.randint(1, 30))]
        weights, total = (
            {f"C{n}": 100 * part / sum(parts) for n, part in enumerate(parts)},
            rng.randint(20, 100),
        )
        shares = share_out(weights, (), total)
        assert sum(shares.points.values()) == pytest.approx(total) and sum(shares.tenths.values()) == 1000
        assert min(shares.points.values()) > 0
        for one, other in combinations(weights.keys() - {shares.remainder}, 2):
            assert weights[one] != weights[other] or shares.points[one] == shares.points[other]
