from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.language.model import Facts
from engine.language.places import Gazetteer
from engine.refusal import Refusal
from tests.support.site import shared_reader

WEDNESDAY = date(2026, 6, 10)


def read_report(text, today):
    reading = shared_reader().read(text, today)
    if reading.fault:
        raise reading.fault
    [report] = reading.reports
    return report


def june(day):
    return date(2026, 6, day)


@pytest.mark.parametrize(
    ("text", "task", "facts"),
    [
        ("drywall L3 started Monday", "drywall L3", Facts(under_way=True, started=june(8))),
        ("drywall L3 finished yesterday", "drywall L3", Facts(100, finished=june(9))),
        ("drywall started Monday finished yesterday", "drywall", Facts(100, True, june(8), june(9))),
        ("drywall started and finished 3 Jun", "drywall", Facts(100, True, june(3), june(3))),
        ("drywall level 3 June 4 done", "drywall level 3", Facts(100, finished=june(4))),
        ("drywall started 6/3", "drywall", Facts(under_way=True, started=june(3))),
        ("roof needs another week", "roof", Facts(under_way=True, remaining=1, remaining_unit="weeks")),
        ("roof started Jun 2, 40%, 3 days left", "roof", Facts(40, True, june(2), remaining=3)),
        (
            "intonaco iniziato lunedì, al 40%, mancano 3 giorni",
            "intonaco",
            Facts(40, True, june(8), remaining=3),
        ),
        ("curb 1,200 of 4,000 LF", "curb", Facts(30, quantity=4000, quantity_done=1200, unit="lf")),
        ("curb 120 lf done", "curb", Facts(quantity_done=120, unit="lf")),
        ("curb another 40 feet today", "curb", Facts(quantity_done=40, adds=True, unit="lf")),
        ("drywall 60% done, finishing Friday", "drywall", Facts(60, promised=june(12))),
        ("paint not done because no primer", "paint", Facts(reason="no primer")),
        ("it's done", "", Facts(100)),
        ("70%", "", Facts(70)),
    ],
)
def test_what_a_message_states(text, task, facts):
    report = read_report(text, WEDNESDAY)
    assert (report.task, report.facts) == (task, facts)


@pytest.mark.parametrize(
    "text",
    ["slab pouring Thursday", "slab will be done Thursday", "slab done by Thursday", "slab done tomorrow",
     "slab 50% by Thursday", "getto solaio giovedì", "starting slab tomorrow"],
)  # fmt: skip
def test_a_commitment_is_never_progress(text):
    facts = read_report(text, WEDNESDAY).facts
    assert facts.promised == june(11) and not facts.is_progress


@pytest.mark.parametrize(
    "text",
    ["hang 5/8 board", "cure 7 days", "pour 3 of 8 level 2",
     "paint on the 4th floor", "drywall 2 weeks behind", "set 20 ft light poles"],
)  # fmt: skip
def test_other_figures_stay_in_the_task(text):
    report = read_report(text, WEDNESDAY)
    assert (report.task, report.facts) == (text, Facts())


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("roof finished Jun 30", "future_day"),
        ("roof finished Feb 30", "no_such_day"),
        ("roof started 9 Jun, finished 2 Jun", "finish_before_start"),
    ],
)
def test_a_doubtful_day_is_refused(text, key):
    with pytest.raises(Refusal) as refused:
        read_report(text, WEDNESDAY)
    assert refused.value.key == f"progress.{key}"


@given(
    st.dates(date(2001, 1, 1), date(2090, 1, 1)),
    st.integers(0, 300),
    st.sampled_from(["%b %d", "%d %B", "%F"]),
)
def test_a_past_day_reads_back_in_any_spelling(today, back, spelling):
    day = today - timedelta(back)
    assert read_report(f"roof finished {day.strftime(spelling)}", today).facts.finished == day


WORDS = (
    "roof started finished done not by Friday yesterday tomorrow 3 40% of 8 lf days left more , ? Jun 6/3 and"
)


@given(st.lists(st.sampled_from(WORDS.split()), max_size=9))
def test_no_actual_date_is_ever_in_the_future(words):
    for report in shared_reader().read(" ".join(words), WEDNESDAY).reports:
        days = [day for facts in (report.facts, *report.others) for day in (facts.started, facts.finished)]
        assert all(day <= WEDNESDAY for day in (report.day, *days) if day)


@given(
    st.text(max_size=80)
    | st.lists(st.sampled_from([*WORDS.split(), "\n", "9" * 30, "İ", "½", "0/0"])).map(" ".join)
)
def test_no_text_crashes_the_reader_or_the_place_parser(text):
    for intent in (None, "work", "followup", "correction", "question"):
        assert shared_reader().read(text, WEDNESDAY, intent).text == text
    assert all(0 <= start < end <= len(text) for start, end, _ in Gazetteer().locate(text).spans)


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("roof started 5/6/2026", Facts(under_way=True, started=date(2026, 5, 6))),
        ("roof done thursday", Facts(promised=june(11))),
        ("roof 100% done, 3 days left", Facts(under_way=True, remaining=3)),
    ],
)
def test_two_readings_are_both_kept(text, other):
    report = read_report(text, WEDNESDAY)
    assert report.others and other in (report.facts, *report.others)


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("bldg 1 north framing 30%, south 70%", {"building": {"1"}, "side": {"south"}}),
        ("bldg 2 paint L2 done, L3 half", {"building": {"2"}, "level": {"3"}}),
    ],
)
def test_a_second_place_keeps_the_rest_of_the_first(text, place):
    _, second = shared_reader().read(text, WEDNESDAY).reports
    assert Gazetteer().locate(second.task).place == place


@pytest.mark.parametrize("day", ["4 Mar 2025", "March 4, 2025", "4 March 2025", "Mar 4 2025"])
def test_a_date_keeps_its_year(day):
    report = read_report(f"roof 80%, started {day}", WEDNESDAY)
    assert (report.task, report.facts.percent, report.facts.started) == ("roof", 80, date(2025, 3, 4))
