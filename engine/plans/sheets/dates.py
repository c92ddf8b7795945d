"""Dates as people and spreadsheets spell them. Day or month first is decided once, for a whole table."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple, TypeVar

from engine.documents.months import MONTHS_IN_SHEETS
from engine.plans.refusals import Ambiguity
from engine.plans.sheets.cells import Cell
from engine.plans.sheets.vocabulary import VOCABULARY
from engine.plans.text import plain
from engine.refusal import Refusal


def _abbreviated(names: dict[str, int]) -> dict[str, int]:
    return {name[:length]: number for name, number in names.items() for length in range(3, len(name) + 1)}


MONTHS = _abbreviated(MONTHS_IN_SHEETS)
WEEKDAYS = _abbreviated(
    {name: n for n, names in enumerate(VOCABULARY["weekdays"].values()) for name in names}
)
_TIME = re.compile(r"(?:[ T,]|(?<=\d)t)\s?\d\d?:\d\d.*|\s\d\d?\.\d\d(?:\.\d\d)?$")
_FILLERS = {"a", "de", "del", "of", "st", "nd", "rd", "th", "o", "feira"}
Key = TypeVar("Key")
_EPOCH = date(1899, 12, 30)


class Spelling(NamedTuple):
    """A date under each order: equal where the spelling leaves no doubt, None where impossible."""

    day_first: date | None
    month_first: date | None


def spelling(cell: Cell, near: date | None = None) -> Spelling | None:
    """None if the cell is no date. A date without a year is one only if there is a date to be `near`."""
    if isinstance(cell, date):
        return Spelling(cell, cell) if cell.year > 1904 else None  # an empty formula shows as 1900
    text = cell.strip() if isinstance(cell, str) else f"{cell:f}"
    return _spelling(text, near) if 2 < len(text) < 60 else None


@lru_cache(maxsize=8192)
def _spelling(text: str, near: date | None) -> Spelling | None:
    if serial := re.fullmatch(r"([2-7]\d{4})(?:[.,]\d*)?", text):
        day = _EPOCH + timedelta(int(serial[1]))
        return Spelling(day, day)
    if compact := re.fullmatch(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:\.0*)?", text):
        text = "-".join(compact.groups())
    tokens = [each for each in re.findall(r"\d+|[a-z]+", plain(_TIME.sub("", text))) if each not in _FILLERS]
    weekday = None
    if (
        tokens and tokens[0] in WEEKDAYS and (tokens[0] not in MONTHS or len(tokens) > 3)
    ):  # "mar" is also March.
        weekday = WEEKDAYS[tokens.pop(0)]
    elif tokens and tokens[-1] in WEEKDAYS and tokens[-1] not in MONTHS:
        weekday = WEEKDAYS[tokens.pop()]
    names = [each for each in tokens if not each.isdigit()]
    if len(tokens) not in (2, 3) or len(names) > 1 or (names and names[0] not in MONTHS):
        return None
    if len(tokens) == 2 and (near is None or any(len(each) > 2 for each in tokens if each.isdigit())):
        return None
    orders = _orders(tokens)
    if orders is None:
        return None
    readings = [_date(*order, near) for order in orders]
    agreeing = [each if each and each.weekday() == weekday else None for each in readings]
    return Spelling(*(agreeing if any(agreeing) and readings[0] != readings[1] else readings))


def _orders(tokens: list[str]) -> list[tuple[str, int, int]] | None:
    """(year, month, day) with the day first, and with the month first."""
    if len(tokens[0]) == 4 and tokens[0].isdigit():
        year, first, second = tokens
        return [(year, MONTHS.get(first) or int(first), int(second))] * 2 if second.isdigit() else None
    first, second, year = [*tokens, ""][:3]
    if year and not (year.isdigit() and len(year) in (2, 4)):
        return None
    if first in MONTHS:
        return [(year, MONTHS[first], int(second))] * 2
    if second in MONTHS:
        return [(year, MONTHS[second], int(first))] * 2
    return [(year, int(second), int(first)), (year, int(first), int(second))]


def _date(year: str, month: int, day: int, near: date | None) -> date | None:
    if not year and near:
        around = (_date(f"{near.year + step:04}", month, day, None) for step in (-1, 0, 1))
        return min(filter(None, around), key=lambda each: abs(each - near), default=None)
    number = int(year) if len(year) > 2 else int(year) + (2000 if int(year) < 70 else 1900)
    try:
        return date(number, month, day) if 1904 < number < 2200 else None
    except (ValueError, OverflowError):
        return None


def swappable(cells: Mapping[Key, Cell]) -> dict[Key, date]:
    """The real dates with day and month exchanged, if the cells seem to have been opened in the wrong order.

    A spreadsheet then converts every date up to the 12th, wrongly, and leaves the others as text.
    """
    real = {key: cell for key, cell in cells.items() if isinstance(cell, date)}
    texts = [spelling(cell) for cell in cells.values() if isinstance(cell, str)] if real else []
    if any(day.day > 12 for day in real.values()) or not all(t and not all(t) for t in texts):
        return {}
    return {key: date(day.year, day.day, day.month) for key, day in real.items() if day.day != day.month}


def day_comes_first(
    spelt: Iterable[tuple[str, Spelling]], spans: Sequence[tuple[Spelling, Spelling]], told: str | None
) -> bool:
    """Decided by a date that reads one way only, else by the user, else by starts coming before finishes."""
    only_day = only_month = doubtful = ""
    for text, (by_day, by_month) in spelt:
        if by_day and by_month:
            doubtful = doubtful or (text if by_day != by_month else "")
        elif by_day:
            only_day = only_day or text
        elif by_month:
            only_month = only_month or text
    if not doubtful:
        return bool(only_day)
    if only_day and only_month and not told:
        raise Refusal("files.mixed_dates", day_first=only_day, month_first=only_month)
    if bool(only_day) != bool(only_month):
        return bool(only_day)
    if told:
        return told == "day_first"
    backwards = [
        sum((start[order] or date.min) > (finish[order] or date.max) for start, finish in spans)
        for order in (0, 1)
    ]
    if min(backwards) == 0 and max(backwards) > 1:  # A single backward row may be a typo.
        return backwards[0] == 0
    raise Ambiguity("date_order", ["day_first", "month_first"], example=doubtful)
