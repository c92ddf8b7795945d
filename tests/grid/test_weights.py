import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.grid.editing import settle
from engine.grid.model import Edit
from engine.grid.weights import apportion, by_group, percents
from engine.refusal import Refusal
from tests.grid.samples import draft_of

SENTENCES = (
    ("Aule flessibili.", 1, {"O.1": 0.8, "O.2": 0.4}),
    ("Lavoro di gruppo.", 1, {"L.1": 0.6}),
    ("AULE  FLESSIBILI", 2, {"O.1": 0.8, "O.2": 0.4}),
    ("Luce naturale.", 2, {"F.1": 0.2}),
)
FIRST_SECTION = f"{'ab' * 8}/1"


def weights(*edits):
    *earlier, new = edits or [None]
    return {
        r.criterion.code: r.tenths / 10 for r in settle(draft_of(*SENTENCES, edits=earlier), new).weighted
    }


def pin(code, amount):
    return Edit("pin", (code,), amount=amount, reason="because")


def test_the_worked_example_of_the_paper():
    sums = {
        "A.1": 0.40,
        "B.1": 0.05,
        "E.2": 0.72,
        "L.1": 1.66,
        "L.2": 0.72,
        "O.1": 0.98,
        "O.2": 0.91,
        "P.1": 0.10,
    }
    published = [7.18, 0.95, 12.98, 29.96, 13.00, 17.63, 16.46, 1.84]
    assert list(percents(sums).values()) == pytest.approx(published, abs=0.1)


@given(st.lists(st.floats(0, 500), min_size=1, max_size=30).filter(any), st.integers(1, 1000))
def test_whole_shares_keep_the_sum_and_stay_within_one_of_the_exact(parts, total):
    shares = apportion(dict(enumerate(parts)), total)
    assert sum(shares.values()) == total
    assert all(abs(shares[n] - total * (part / sum(parts))) < 1 + 1e-9 for n, part in enumerate(parts))


def test_a_repeat_counts_once_even_when_its_first_section_is_excluded():
    assert weights() == {"O.1": 40, "L.1": 30, "O.2": 20, "F.1": 10}
    assert weights(Edit("exclude", targets=(FIRST_SECTION,))) == {"O.1": 57.1, "O.2": 28.6, "F.1": 14.3}
    assert [(s.handle, s.tenths) for s in settle(draft_of(*SENTENCES)).sections] == [("1", 900), ("2", 100)]


def test_a_correction_replaces_the_labels_and_is_certain():
    corrected = Edit("label", ("A.1",), ("Aule flessibili.",))
    assert weights(corrected) == {"A.1": 55.6, "L.1": 33.3, "F.1": 11.1}


def test_the_others_rescale_around_a_pin():
    assert weights(pin("O.1", 10)) == {"L.1": 45, "O.2": 30, "F.1": 15, "O.1": 10}
    assert weights(pin("O.1", 10), Edit("unpin", ("O.1",))) == weights()


def test_merging_dropping_and_adding():
    merge, drop = Edit("merge", ("O.1", "O.2")), Edit("drop", ("O.2",))
    assert weights(merge) == {"O.1+O.2": 60, "L.1": 30, "F.1": 10}
    assert weights(drop) == {"O.1": 50, "L.1": 37.5, "F.1": 12.5}
    assert (
        weights(merge, Edit("restore", ("O.1+O.2",))) == weights(drop, Edit("restore", ("O.2",))) == weights()
    )
    added = Edit("add", ("X.1",), amount=50, name="BIM")
    assert weights(added) == {"X.1": 50, "O.1": 20, "L.1": 15, "O.2": 10, "F.1": 5}


@pytest.mark.parametrize(
    ("edits", "key"),
    [
        ([pin("O.1", 60), pin("L.1", 50)], "pins_over"),
        ([Edit("drop", ("O.1", "O.2", "F.1")), pin("L.1", 50)], "nothing_left"),
        ([Edit("pin", ("O.1",), amount=5)], "how_pin"),
        ([pin("O.1", 10), Edit("merge", ("O.1", "O.2"))], "unpin_first"),
        ([Edit("drop", ("O.1",)), pin("O.1", 10)], "not_a_row"),
        ([Edit("total", amount=0)], "how_total"),
    ],
)
def test_an_edit_that_cannot_hold_is_refused(edits, key):
    with pytest.raises(Refusal) as refused:
        weights(*edits)
    assert refused.value.key == f"grid.{key}"


CODES = st.lists(
    st.sampled_from(["O.1", "O.2", "L.1", "F.1", "A.1", "O.1+O.2"]), min_size=1, max_size=3, unique=True
)
EDITS = st.builds(
    Edit,
    st.sampled_from(["pin", "unpin", "merge", "drop", "restore", "total", "label"]),
    CODES.map(tuple),
    st.just(("Luce naturale.",)),
    st.integers(0, 100),
    reason=st.just("because"),
)


@given(st.lists(EDITS, max_size=8))
def test_after_any_edits_all_that_is_shown_adds_up(edits):
    grid = settle(draft_of(*SENTENCES, edits=edits))
    assert sum(row.tenths for rows in by_group(grid, "it").values() for row in rows) == 1000
    assert sum(row.points for row in grid.weighted) == grid.total
    assert all(row.tenths == 10 * row.pin.amount for row in grid.rows if row.pin)
    parts = [code for row in grid.rows for code in row.codes]
    assert len(parts) == len(set(parts))
    assert len(grid.edits) + grid.lapsed == len(edits)
