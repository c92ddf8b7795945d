from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.conversation.field.linking import steps_of
from tests.support.site import shared_reader

TODAY = date(2026, 6, 2)


def read(text):
    return shared_reader().read(text, TODAY)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (
            "Slab is poured, starting block at the wash rack tomorrow, still waiting on the door frames",
            3,
        ),
        ("drywall, level 3, 70%, painting level 2, done", 2),
        ("roof is finished and paving is about half", 2),
        ("form, rebar and pour footings", 1),
        ("lvl 3 east hanging rock, about half", 1),
        ("drywall L3 50%, waiting on inspection", 1),
        ("drywall L3 blocked, still waiting on the door frames", 1),
        ("slab is poured, no cracks", 1),
        ("drywall L2 started Monday and finished today", 1),
    ],
)
def test_items_in_one_sentence(text, count):
    assert len(read(text).reports) == count


@given(st.lists(st.sampled_from(["roof 50%", "paving is done", "drywall L2 3 of 4"]), min_size=1, max_size=5))
def test_joined_reports_come_apart_again(reports):
    assert [each.text for each in read(", ".join(reports)).reports] == reports


@pytest.mark.parametrize(
    ("text", "task", "blocked"),
    [
        ("Blocked, waiting on inspection", "", "waiting on inspection"),
        ("ductwork L3 is held up by the crane", "ductwork L3", "held up by the crane"),
        ("roof 50%, on hold", "roof", "on hold"),
        ("clear blocked drain", "clear blocked drain", ""),
        ("paint waiting room", "paint waiting room", ""),
    ],
)
def test_constraints(text, task, blocked):
    [report] = read(text).reports
    assert (report.task, report.facts.blocked) == (task, blocked)


@pytest.mark.parametrize("text", ["inspection not passed", "inspection passed?", "once the frames arrived"])
def test_what_has_not_happened_lifts_nothing(text):
    assert not any(each.cleared for each in read(text).reports)


@pytest.mark.parametrize(
    "text",
    [
        "no progress on the roof",
        "sorry, painting not started",
        "no thanks",
        "It should be easy to open the gym",
        "correction of punch items",
        "should be done Friday",
    ],
)
def test_a_no_is_not_always_a_correction(text):
    assert read(text).intent != "correction"


def test_frp_panels_are_not_concrete():
    assert steps_of("FRP panels in the kitchen") == []


def test_a_question_keeps_its_place_and_week():
    asked = read("what's due next week on level 3?").asked
    assert (asked.topic, asked.subject) == ("due", "level 3")
    assert asked.days == (date(2026, 6, 8), date(2026, 6, 14))


@pytest.mark.parametrize("task", ["conduit area A", "conduit zone E"])
@pytest.mark.parametrize("progress", ["90%", "done"])
def test_an_area_keeps_its_letter_before_progress(task, progress):
    assert read(f"{task} {progress}").reports[0].task == task
