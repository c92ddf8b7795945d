"""Turns the words of a tagged span into a percent, a quantity or a length of time."""

import re
from dataclasses import dataclass
from typing import Literal

from text_to_num import alpha2digit

from engine.language import vocabulary
from engine.language.text import fold

_FIGURE = re.compile(
    r"(?<![\d.,])(?<!\bm)(?:(\d{1,3}(?:[.,]\d{3}){1,2})(?!\d)|(\d{1,9}(?:[.,]\d\d?)?)(?!\d))"
)


@dataclass(frozen=True, slots=True)
class Share:
    percent: float
    done: float | None = None  # where it was counted
    total: float | None = None


def in_figures(text: str, language: str) -> str:
    """Folded, with its number words as figures and its word for percent as the sign."""
    signed = vocabulary.pattern(vocabulary.kind("percent")).sub("%", text.lower())
    for each in dict.fromkeys((language, "en")):
        signed = alpha2digit(signed, each, threshold=0)
    return fold(signed)


def _value(figure: re.Match[str]) -> float:
    return float(re.sub(r"\D", "", figure[1]) if figure[1] else figure[2].replace(",", "."))


def numbers_in(text: str, language: str) -> list[float]:
    return [_value(each) for each in _FIGURE.finditer(in_figures(text, language))]


def unit_of(text: str, language: str = "en") -> str:
    found = vocabulary.find("units", fold(text), language)
    return found[0] if found else ""


def share_in(text: str, language: str, bare: bool = True) -> Share | None:
    """ "60%", "two thirds" or "3 of 8". Of a range or a change, the last figure. `bare` lets "60" count."""
    written = in_figures(text, language)
    if "%" not in written and (fraction := vocabulary.find("fractions", fold(text), language)):
        parts = numbers_in(text[: fraction[1].start()], language) or [1]
        if parts[-1] < int(fraction[0]):
            return Share(round(100 * parts[-1] / int(fraction[0])))
    figures = list(_FIGURE.finditer(written))
    if signed := [each for each in figures if written[each.end() :].lstrip().startswith("%")]:
        return Share(_value(signed[-1])) if _value(signed[-1]) <= 100 else None
    if len(figures) > 1:
        between, (done, total) = written[figures[-2].end() : figures[-1].start()], map(_value, figures[-2:])
        if between.strip() == "/" or vocabulary.has(between, "of"):
            percent = 100.0 if done == total else min(round(100 * done / (total or 1), 1), 99.9)
            return Share(percent, done, total) if 0 < total >= done else None
    is_percent = bare and figures and _value(figures[-1]) <= 100 and not unit_of(text, language)
    return Share(_value(figures[-1])) if is_percent else None


def time_in(text: str, language: str) -> tuple[float, Literal["days", "weeks"]] | None:
    """Hours count as half a day, and of "three or four days" the longer."""
    folded, written = fold(text), numbers_in(text, language)
    counted, half = (
        vocabulary.find("counts", folded, language),
        vocabulary.find("fractions", folded, language),
    )
    if vocabulary.has(text, "hour"):
        return 0.5, "days"
    count = max([*written, float(counted[0]) if counted else 0])
    if half and half[0] == "2":  # "half a day" is less than one, and "a day and a half" more
        count = 0.5 if not folded[: half[1].start()].strip() else (count or 1) + 0.5
    if vocabulary.has(text, "month"):
        return 4 * (count or 1), "weeks"
    if vocabulary.has(text, "week"):
        return count or 1, "weeks"
    return (count, "days") if 0 < count < 1000 else None
