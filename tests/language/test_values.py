"""Tagged words into values. No model takes part."""

from datetime import date, timedelta

import pytest
from babel.dates import format_date
from hypothesis import given
from hypothesis import strategies as st

from engine.language.amounts import share_in, time_in
from engine.language.days import days_in, is_only_a_day, period_in

WEDNESDAY = date(2026, 6, 10)


@pytest.mark.parametrize(
    ("text", "language", "percent"),
    [
        ("sixty two percent", "en", 62),
        ("60 -> 70%", "en", 70),
        ("two thirds", "en", 67),
        ("3 of 8", "en", 37.5),
        ("1,200 of 4,000 lf", "en", 30),
        ("120 m2 of 480 m2", "en", 25),
        ("65", "en", 65),
        ("12,5%", "it", 12.5),
        ("ottantacinque per cento", "it", 85),
        ("tre quarti", "it", 75),
        ("metà", "it", 50),
        ("cuarenta por ciento", "es", 40),
        ("4 de 5", "es", 80),
        ("140%", "en", None),
        ("9 of 8", "en", None),
        ("40 ft", "en", None),
    ],
)
def test_shares(text, language, percent):
    share = share_in(text, language)
    assert (share and share.percent) == percent


@pytest.mark.parametrize(
    ("text", "language", "time"),
    [
        ("another week", "en", (1, "weeks")),
        ("a couple of days", "en", (2, "days")),
        ("3gg", "it", (3, "days")),
        ("half a day", "en", (0.5, "days")),
        ("semana y media", "es", (1.5, "weeks")),
    ],
)
def test_lengths_of_time(text, language, time):
    assert time_in(text, language) == time


@pytest.mark.parametrize(
    ("text", "language", "past", "day"),
    [
        ("monday", "en", True, 8),
        ("mondy", "en", False, 15),
        ("last wed", "en", True, 3),
        ("the 4th", "en", True, 4),
        ("2 days ago", "en", True, 8),
        ("at 6 this morning", "en", True, 10),
        ("end of month", "en", False, 30),
        ("next week", "en", False, 19),
        ("june third", "en", True, 3),
        ("5/6", "it", True, 5),
        ("mar 16", "it", False, 16),
        ("fra tre giorni", "it", False, 13),
        ("mañana", "es", False, 11),
        ("esta mañana", "es", True, 10),
        ("pasado mañana", "es", False, 12),
        ("día 4", "es", True, 4),
    ],
)
def test_days(text, language, past, day):
    assert days_in(text, WEDNESDAY, past, language) == [date(2026, 6, day)]


@given(
    st.dates(date(2001, 1, 1), date(2090, 1, 1)),
    st.integers(0, 300),
    st.sampled_from(["d MMM", "d MMMM", "d MMMM y", "EEEE d MMMM", "y-MM-dd"]),
    st.sampled_from(["en", "it", "es"]),
)
def test_a_past_day_reads_back_in_any_spelling(today, back, spelling, language):
    day = today - timedelta(back)
    assert days_in(format_date(day, spelling, language), today, True, language) == [day]


def test_periods():
    assert period_in("last week", WEDNESDAY, True, "en") == (date(2026, 6, 1), date(2026, 6, 7))
    assert period_in("next two weeks", WEDNESDAY, False, "en") == (WEDNESDAY, date(2026, 6, 24))
    assert period_in("luglio", WEDNESDAY, False, "it") == (date(2026, 7, 1), date(2026, 7, 31))


def test_only_a_day_makes_a_word_a_command():
    assert all(map(is_only_a_day, ["30 Jun", "up to friday", "ieri", "2026-06-30", "the 4th"]))
    assert not any(map(is_only_a_day, ["", "3", "on the roof", "cabin walls friday", "the"]))
