"""Dates and numbers as each language writes them."""

from datetime import date

from babel.dates import format_date
from babel.numbers import format_decimal

from prompts.catalog import Language, locale_of


def day(when: date | None, language: Language, year: bool = True) -> str:
    return format_date(when, "d MMM y" if year else "d MMM", locale_of(language)) if when else "–"


def weekday(when: date, language: Language) -> str:
    return format_date(when, "EEE", locale_of(language))


def decimal(value: float, language: Language, places: int) -> str:
    """With exactly so many places."""
    return format_decimal(round(value, places), "0." + "0" * places if places else "0", locale_of(language))


def figure(value: float | None, language: Language, places: int = 1) -> str:
    """With at most so many places."""
    return (
        "–"
        if value is None
        else format_decimal(round(value, places), "0." + "#" * places, locale_of(language))
    )


def percent(value: float, language: Language) -> str:
    """A value from 0 to 100, with at most one place."""
    return f"{figure(value, language)}%"


def thousands(value: float, language: Language) -> str:
    """Rounded to a whole number, with its digits grouped."""
    return format_decimal(round(value), locale=locale_of(language))
