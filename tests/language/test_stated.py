import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.language.stated import read_stated


@pytest.mark.parametrize(
    ("text", "percent", "task"),
    [
        ("lvl 3 east hanging rock, about half", 50, "lvl 3 east hanging rock"),
        ("stair rails 60% done", 60, "stair rails"),
        ("intonaco al 37,5%", 37.5, "intonaco"),
        ("parapet cap is at seventy-five percent", 75, "parapet cap"),
        ("2 of 8 balconies coated", 25, "balconies coated"),
        ("lobby tile 3/4 done", 75, "lobby tile"),
        ("ramp paving two thirds of the way", 67, "ramp paving"),
        ("fine grade 40%", 40, "fine grade"),
        ("mailboxes done", 100, "mailboxes"),
        ("the landing is poured", 100, "the landing is poured"),
        ("massetto finito", 100, "massetto"),
        ("haven't started the soffits", 0, "the soffits"),
        ("soffits, 20% left", 80, "soffits, left"),
    ],
)
def test_progress_is_read_and_cut_out(text, percent, task):
    stated = read_stated(text)
    assert (stated.percent, stated.task) == (percent, task)


@pytest.mark.parametrize(
    "text",
    [
        "lay the drain at 1% slope",
        "subgrade passed at 98% proctor",
        "supplier wants 25% up front",
        "soffits not done yet",
        "soffits almost finished",
        "soffits done except the corner",
        "soffits should be 80% by Friday",
        "will be done tomorrow",
        "are the soffits done?",
        'hang 3/4" plywood',
        "frame the half wall",
        "paint a third floor corridor",
        "pour 2 of 4 on Monday",
        "3 of 5 guys showed",
        "Complete punch list",
        "protect finished floors",
        "finish drywall",
        "pour is delayed",
        "the landing is cracked",
        "soffits 140%",
    ],
)
def test_nothing_is_invented(text):
    assert read_stated(text).percent is None
    assert read_stated(text).task == text


@given(st.integers(0, 40), st.integers(1, 40))
def test_counts(done, more):
    assert read_stated(f"{done} of {done + more} frames set").percent == pytest.approx(
        100 * done / (done + more), abs=0.06
    )


@given(
    st.text(max_size=80) | st.from_regex(r"([0-9,.%/ ]|of|done|half|not|per cent|٣){0,14}", fullmatch=True)
)
def test_any_text_gives_a_percent_in_range_or_none(text):
    percent = read_stated(text).percent
    assert percent is None or 0 <= percent <= 100
