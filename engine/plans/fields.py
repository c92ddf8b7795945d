"""The numbers and dates that scheduling programs write into their own formats."""

import math
import re
from collections.abc import Iterable, Mapping
from datetime import date, datetime, time

from engine.plans.hours import WorkingHours
from engine.plans.model import Calendar
from engine.refusal import Refusal

_DAY = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)(?!\d)")  # P6 may leave out a leading zero
_CLOCK = re.compile(r"[\d-]{8,10}[ T]([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?")


def number(text: str | None) -> float | None:
    """P6 writes the decimal mark of the exporting computer, and never groups thousands."""
    if not text or text.isspace():
        return None
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        value = math.nan
    if not abs(value) < 1e18:
        raise Refusal("files.bad_field", value=text[:40])
    return value


def day(text: str | None) -> date | None:
    if not text or text.isspace():
        return None
    try:
        found = _DAY.match(text.strip())
        return date(*map(int, found.groups())) if found else date.fromisoformat(text.strip()[:10])
    except ValueError:
        raise Refusal("files.bad_field", value=text[:40]) from None


def time_of_day(text: str | None) -> time | None:
    """The time after a date. An odd one is no reason to refuse a schedule, so it counts as none."""
    found = _CLOCK.match((text or "").strip())
    return time(int(found[1]), int(found[2]), int(found[3] or 0)) if found else None


def moment(text: str | None) -> datetime | None:
    return datetime.combine(found, time_of_day(text) or time()) if (found := day(text)) else None


def in_days(hours: float | None, hours_per_day: float) -> float | None:
    return None if hours is None else round(hours / hours_per_day, 4)


def day_length(*hours: float | None) -> float:
    """The first of these that is a possible working day, else eight hours."""
    return next((each for each in hours if each and 0.1 <= each <= 24), 8.0)


def calendar(
    key: str, name: str, weekdays: Iterable[int], hours_per_day: float, exceptions: Mapping[date, bool]
) -> Calendar:
    """`exceptions` says whether each day is worked; only those that differ from the week are kept."""
    week = tuple(sorted(set(weekdays))) or Calendar(key).weekdays
    changed = sorted(each for each, worked in exceptions.items() if worked != (each.weekday() in week))
    holidays = tuple(each for each in changed if not exceptions[each])
    return Calendar(
        key, name, week, hours_per_day, holidays, tuple(each for each in changed if exceptions[each])
    )


def in_whole_days(key: str, name: str, hours: WorkingHours, hours_per_day: float) -> Calendar:
    week = (weekday for weekday, shifts in hours.week.items() if shifts)
    return calendar(
        key, name, week, hours_per_day, {when: bool(each) for when, each in hours.exceptions.items()}
    )
