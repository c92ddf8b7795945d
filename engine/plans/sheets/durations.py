"""Durations and lags as scheduling programs and people spell them, in working days."""

import re

from engine.plans.sheets.table import Table
from engine.plans.sheets.vocabulary import VOCABULARY
from engine.plans.text import plain

_DAYS_IN = {
    "minute": 1 / 480,
    "hour": 1 / 8,
    "day": 1.0,
    "week": 5.0,
    "month": 20.0,
    "year": 240.0,
    "elapsed_minute": 1 / 1440,
    "elapsed_hour": 1 / 24,
    "elapsed_week": 7.0,
    "elapsed_month": 30.0,
}
_UNITS = {word: _DAYS_IN[unit] for unit, words in VOCABULARY["units"].items() for word in words}
_PART = r"(\d+(?:[.,]\d+)?) ?([^\W\d]+(?: [^\W\d]+)?)?\.?[ ,]*"
_ISO = re.compile(
    r"(?i)([-+]?)P(-?)(?:([\d.]+)W)?(?:([\d.]+)D)?(?:T(?:([\d.]+)H)?(?:([\d.]+)M)?(?:[\d.]+S)?)?"
)


def _unit(words: str, usual: float) -> float | None:
    """Of "working days" and the like, one word is the unit."""
    said = plain(words).split()
    return next((_UNITS[word] for word in ("".join(said), *said) if word in _UNITS), None) if said else usual


def days_in(text: str, usual: float = 1.0) -> float | None:
    """From "-2 wks", "1d 4h" or "P3D". A bare number is in the `usual` unit."""
    text = text.strip(" ?*")
    if (iso := _ISO.fullmatch(text)) and any(iso.groups()[2:]):
        sizes = zip(iso.groups()[2:], ("week", "day", "hour", "minute"), strict=True)
        parts = [(size, _DAYS_IN[unit]) for size, unit in sizes if re.fullmatch(r"\d+(\.\d+)?", size or "")]
        return round(sum(float(size) * unit for size, unit in parts) * (-1 if "-" in text else 1), 4)
    sign, rest = (-1 if text.startswith(("-", "−")) else 1), text.lstrip("+-− ")
    total, at = 0.0, 0
    for part in re.finditer(_PART, rest):
        if part.start() != at or (unit := _unit(part[2] or "", usual)) is None:
            return None
        total, at = total + float(part[1].replace(",", ".")) * unit, part.end()
    return round(sign * total, 4) if rest and at == len(rest) else None


def days_of(table: Table, row: int, role: str) -> float | None:
    """A heading may give the unit, as "Duration (h)" and P6's "target_drtn_hr_cnt" do."""
    column = table.column(role)
    usual = next((_UNITS[word] for word in plain(table.heading(column)).split()[::-1] if word in _UNITS), 1.0)
    if not (found := table.amount(row, column)):
        return days_in(table.sheet.text(row, column)[:50], usual)
    unit = _unit(found[1], usual)
    return None if unit is None else round(found[0] * unit, 4)
