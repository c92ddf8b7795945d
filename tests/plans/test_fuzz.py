"""Whatever comes in, a plan or a refusal comes out."""

import re
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from engine.plans.model import Calendar, ReadOptions
from engine.plans.reading import read_plan
from engine.plans.sheets.cells import Look, Merge, Sheet
from engine.plans.sheets.plans import plan_in
from engine.plans.sheets.vocabulary import VOCABULARY
from engine.refusal import Refusal
from tests.plans.samples import MSPROJECT, P6_XML, XER

quick = settings(derandomize=True, deadline=None, database=None, max_examples=150)
ODD = [
    *(
        "",
        " ",
        "0",
        "-1",
        "1e400",
        "nan",
        "²",
        "٣",
        "9" * 30,
        "1.234",
        "1,5",
        "1.2.3",
        "50%",
        "1",
        "2",
        "1.1",
        "x",
        "P",
        "R",
    ),
    *(
        "0001-01-01",
        "9999-12-31",
        "31/02/26",
        "29 Feb",
        "3/4/25",
        "Mon",
        "A > B",
        "Pour slab",
        "  Roof",
        "ROOF",
        "Total",
    ),
    *(
        '"',
        "\t",
        "\n",
        "\r",
        "\0",
        ",",
        "<",
        "&",
        "%T",
        "%E",
        "1FS+2d",
        "PT1..2H",
        "Marzo 2026",
        "mar 0000 1",
    ),
]
SHEET = """Week of 2026-03-02
ID,WBS,Task,Duration,Start,% Complete,Qty,Predecessors,M,T,W,T,F
,,,,,,,,2,3,4,5,6
1,1,Roof,4 days,02/03/2026,50%,4,,x,x,,,
2,1.1,"Set curbs, east",2,13/03/2026,0,1.5,1FS+2d,,,x,,
"""
options = st.builds(ReadOptions, expect=st.sampled_from([None, "schedule", "lookahead"]))


def check(reading):
    try:
        plan = reading()
    except Refusal as refusal:
        assert refusal.message("en")
        assert refusal.message("it")
    else:
        stored = TypeAdapter(type(plan))
        assert stored.validate_json(stored.dump_json(plan)) == plan


@pytest.mark.parametrize("file", [XER, P6_XML, MSPROJECT, SHEET], ids=["xer", "p6", "msproject", "csv"])
@quick
@given(
    st.lists(st.tuples(st.integers(0, 9999), st.sampled_from(ODD) | st.text(max_size=4)), max_size=4), options
)
def test_changed_files(file, changes, chosen):
    parts = re.split(r"([\t,\n]|<[^>]*>)", file)
    for at, text in changes:
        parts[at % len(parts)] = text
    check(lambda: read_plan("".join(parts).encode(), "", chosen))


@quick
@given(
    st.sampled_from([b"", b"ERMHDR\t", b"PK\x03\x04", b"<Project><Tasks>", b"task\n"]), st.binary(), options
)
def test_any_bytes(start, rest, chosen):
    check(lambda: read_plan(start + rest, "", chosen))


cells = st.sampled_from(ODD) | st.floats(allow_nan=False, allow_infinity=False) | st.dates()
headings = st.sampled_from([each[0] for each in VOCABULARY["headings"].values()] + ["Level"])
small = st.integers(0, 7)


@quick
@given(
    st.lists(headings, max_size=6),
    st.sampled_from([[], [*"MTWTF"], [1.0, 2.0, 3.0, 4.0, 5.0], [date(2026, 3, n) for n in range(2, 7)]]),
    st.sampled_from(["Task", "Zone", ""]),
    st.lists(st.lists(cells, max_size=12), max_size=7),
    st.dictionaries(
        small, st.dictionaries(small, st.builds(Look, st.booleans(), st.sampled_from(["", "red"]), small))
    ),
    st.lists(st.builds(Merge, small, small, small, small), max_size=2),
    options,
)
def test_any_sheet(top, grid, first, rows, looks, merges, chosen):
    check(lambda: plan_in([Sheet("", [[first, *top, *grid], *rows], looks=looks, merges=merges)], "", chosen))


@quick
@given(st.dates(date(2026, 2, 1), date(2026, 4, 1)), st.integers(0, 40))
def test_working_days_agree_with_counting_them(first, length):
    worked = Calendar(
        "", weekdays=(0, 1, 2, 3), holidays=(date(2026, 3, 9),), extra_days=(date(2026, 3, 14),)
    )
    days = [first + timedelta(n + 1) for n in range(length)]
    count = sum(
        (day.weekday() < 4 and day not in worked.holidays) or day in worked.extra_days for day in days
    )
    last = first + timedelta(length)
    assert (worked.days_between(first, last), worked.days_between(last, first)) == (count, -count)
