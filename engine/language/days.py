"""Turns the words of a tagged span into a day or a period."""

import calendar
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from engine.language import vocabulary
from engine.language.amounts import in_figures, time_in
from engine.language.text import fold
from engine.language.vocabulary import has
from engine.refusal import Refusal

_NEAR = 45  # days within which only one reading of "3/4" is likely
_ISO = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
_FIGURES = re.compile(r"(?<![\d:])(\d\d?)[-/.](\d\d?)(?:[-/.](\d\d(?:\d\d)?))?(?![\d:]| ?[ap]m)")
_RANGE = re.compile(r"(?<![\d/.-])([1-9]\d?) ?[-–] ?(?=\d\d? ?[a-z]{3})")  # "5-6 Nov"
_CLOCK = re.compile(r"\d\d?(?:[:.]\d\d ?[ap]m|:\d\d| ?[ap]m\b)|(?<=\bat )\d\d?|\d[ªa] feira")
_KINDS = ("last", "next", "ago", "within", "up_to", "day", "week", "month", "time_of_day")


def monday_of(day: date) -> date:
    return day - timedelta(day.weekday())


@cache
def _known() -> frozenset[str]:
    tables = [vocabulary.table(section, "en") for section in ("offsets", "weekdays", "months")]
    phrases = frozenset[str]().union(*tables, *map(vocabulary.kind, _KINDS))
    return frozenset(word for phrase in phrases for word in phrase.split())


def _respelt(text: str) -> str:
    def nearest(word: re.Match[str]) -> str:
        near = process.extractOne(word[0], sorted(_known()), scorer=OSA.distance, score_cutoff=1)
        return near[0] if near else word[0]

    return re.sub(r"[a-z]{5,}", nearest, fold(text))


def is_only_a_day(text: str) -> bool:
    """For what follows a command, which no model reads."""
    words = re.findall(r"[^\W\d]+", re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", fold(text)))
    named = (
        set(words) - vocabulary.kind("up_to")
        or _ISO.search(text)
        or _FIGURES.search(text)
        or re.search(r"\d(?:st|nd|rd|th)", text)
    )
    return bool(named) and len(text) < 40 and set(words) <= _known() | {"this", "questa"}


def bare_weekday(text: str, language: str) -> bool:
    """Whether nothing in it says if the day is past or to come."""
    folded = _respelt(text)
    plain = not (re.search(r"\d", folded) or has(folded, "last") or has(folded, "next"))
    return plain and bool(vocabulary.find("weekdays", folded, language))


def first_of_range(text: str) -> int | None:
    """The 5 of "5-6 Nov". `days_in` gives the last day."""
    return int(found[1]) if (found := _RANGE.search(text.lower())) else None


def days_in(text: str, today: date, past: bool, language: str = "en", beginning: bool = False) -> list[date]:
    """No day, one, or the two that "3/4" may be. `past` says which way a bare weekday points.

    A week is its Friday, and a month its last day; at their `beginning`, the first.
    """
    text = _RANGE.sub("", text.lower())
    folded = _CLOCK.sub(" ", _respelt(text))
    written = _CLOCK.sub(" ", in_figures(text, language))
    if (readings := _dated(folded, written, today, past, language)) is not None:
        if not readings:
            raise Refusal("progress.no_such_day", day=text)
        nearest = sorted(set(readings), key=lambda day: abs(day - today))
        possible = [day for day in nearest if (day <= today) == past or day == today] or nearest
        clear = len(possible) > 1 and abs(possible[0] - today).days <= _NEAR < abs(possible[1] - today).days
        return possible[:1] if clear else possible
    day = _relative(folded, written, today, past, language, beginning)
    return [day] if day else []


def _dated(folded: str, written: str, today: date, past: bool, language: str) -> list[date] | None:
    """None unless it has a day of the month."""
    if iso := _ISO.search(written):
        return list(_on(int(iso[2]), int(iso[3]), int(iso[1]), today, past))
    if figures := _FIGURES.search(written):
        one, two, year = (
            int(figures[1]),
            int(figures[2]),
            2000 + int(figures[3]) % 100 if figures[3] else None,
        )
        day_first = list(_on(two, one, year, today, past))
        return (
            day_first
            if day_first and language != "en"
            else day_first + list(_on(one, two, year, today, past))
        )
    nth, full_year = re.search(r"(?<!\d)\d\d?(?!\d)", written), re.search(r"20\d\d", written)
    months = vocabulary.table("months", language)
    named = [word for word in re.findall("[a-z]+", folded) if word in months]
    if not nth or has(written[nth.end() :], "day") or (has(folded, "week") and not named):
        return None
    # In Italian and Spanish, "mar 17" is a Tuesday, and "17 mar" in March.
    if named and not (
        len(named) == 1
        and folded.lstrip().startswith(named[0])
        and named[0] in vocabulary.own("weekdays", language)
    ):
        return list(
            _on(int(months[named[-1]]), int(nth[0]), int(full_year[0]) if full_year else None, today, past)
        )
    if vocabulary.find("offsets", folded, language):
        return None
    step = -(int(nth[0]) > today.day) if past else int(int(nth[0]) < today.day)
    return list(_on((today.month + step - 1) % 12 + 1, int(nth[0]), None, today, past))


def _on(month: int, day: int, year: int | None, today: date, past: bool) -> Iterator[date]:
    days = []
    for each in [year] if year else range(today.year - 1, today.year + 2):
        with suppress(ValueError):
            days.append(date(each, month, day))
    # A day a little on the wrong side of today is a slip to point out, not a day of another year.
    likely = [each for each in days if (each - today).days * (1 if past else -1) <= _NEAR] or days
    if likely and 1990 < likely[0].year < 2200:
        yield min(likely, key=lambda each: abs(each - today))


def _relative(
    folded: str, written: str, today: date, past: bool, language: str, beginning: bool
) -> date | None:
    step = -1 if has(folded, "last") else int(has(folded, "next"))
    if weekday := vocabulary.find("weekdays", folded, language):
        back, ahead = (today.weekday() - int(weekday[0])) % 7, (int(weekday[0]) - today.weekday()) % 7
        if step and has(folded, "week"):
            return monday_of(today) + timedelta(7 * step + int(weekday[0]))
        if step:
            return today + timedelta(-(back or 7) if step < 0 else ahead or 7)
        return today + timedelta(-back if past else ahead)
    if offset := vocabulary.find("offsets", folded, language):
        return today + timedelta(int(offset[0]))
    counted = re.search(r"\d", written) or has(folded, "ago") or has(folded, "within")
    if (
        counted
        and not step
        and (has(folded, "day") or has(folded, "week"))
        and (time := time_in(written, language))
    ):
        return today + timedelta(round(time[0] * (7 if time[1] == "weeks" else 1)) * (-1 if past else 1))
    if has(folded, "week"):
        day = monday_of(today) + timedelta(7 * step + (0 if beginning else 4))
    elif has(folded, "month"):
        day = _month(today, step)[0 if beginning else 1]
    else:
        return today if has(folded, "time_of_day") else None
    return day if step else min(day, today) if past else max(day, today)


def _month(today: date, step: int) -> tuple[date, date]:
    year, month = divmod(12 * today.year + today.month - 1 + step, 12)
    return date(year, month + 1, 1), date(year, month + 1, calendar.monthrange(year, month + 1)[1])


def period_in(text: str, today: date, past: bool, language: str) -> tuple[date, date] | None:
    """The first and last day that a question asks about."""
    folded = _respelt(text)
    step = -1 if has(folded, "last") else int(has(folded, "next"))
    several = re.search(r"\d", in_figures(text, language)) or vocabulary.find("counts", folded, language)
    if several and any(has(folded, unit) for unit in ("day", "week")) and (time := time_in(text, language)):
        span = timedelta(round(time[0] * (7 if time[1] == "weeks" else 1)))
        return (today - span, today) if past or step < 0 else (today, today + span)
    if has(folded, "week") and not vocabulary.find("weekdays", folded, language):
        monday = monday_of(today) + timedelta(7 * step)
        return monday, monday + timedelta(6)
    if has(folded, "month"):
        return _month(today, step)
    if days := days_in(text, today, past, language):
        return days[0], days[0]
    if month := vocabulary.find("months", folded, language):
        ahead = (int(month[0]) - today.month) % 12
        return _month(today, ahead - 12 if past and ahead else ahead)
    return None
