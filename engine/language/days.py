"""Days as people write them, in English, Italian and Spanish. Texts here are folded."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from engine.documents.months import MONTHS_IN_CHAT
from engine.refusal import Refusal


def _numbered(names: str, first: int) -> dict[str, int]:
    return {name: n for n, group in enumerate(names.split(), first) for name in group.split("|")}


_WEEKDAYS = _numbered(
    "monday|mon|lunedi|lunes tuesday|tues|tue|martedi|martes wednesday|weds|wed|mercoledi|miercoles"
    " thursday|thurs|thur|thu|giovedi|jueves friday|fri|venerdi|viernes saturday|sabato|sabado"
    " sunday|domenica|domingo",
    0,
)
_OFFSETS = _numbered(
    "day_before_yesterday|l'altro_ieri|anteayer yesterday|yday|last_night|ieri|ayer|anoche"
    " today|this_morning|this_afternoon|tonight|oggi|stamattina|hoy|esta_manana"
    " tomorrow|tmrw|domani|manana day_after_tomorrow|dopodomani|pasado_manana",
    -2,
)
_WEEKS = _numbered(
    "last_week|settimana_scorsa|scorsa_settimana|semana_pasada"
    " this_week|end_of_week|end_of_the_week|questa_settimana|esta_semana"
    " next_week|settimana_prossima|prossima_settimana|proxima_semana",
    -1,
)
_MONTH, _NTH = "|".join(MONTHS_IN_CHAT), "(?:st|nd|rd|th)"
_PLACES = r"level|lvl|floor|zone|area|building|bldg|piano|unit|phase"
_NO_PLACE = "".join(rf"(?<!{word} )" for word in _PLACES.split("|"))
DAY = re.compile(
    r"(?:\b(?:on|by|as of|since|for|the|il|la|entro|da|al|el|para|desde) ){0,4}(?<![\w/.-])(?:"
    r"(?P<iso>\d{4}-\d\d-\d\d)"
    rf"|(?:(?:{'|'.join(_WEEKDAYS)}),? )?(?:"
    rf"{_NO_PLACE}(?P<d>\d\d?){_NTH}?(?: of | de |[ -])(?P<m>{_MONTH})(?! \d\d?\b)"
    rf"|(?P<m2>{_MONTH})\.? (?P<d2>\d\d?){_NTH}?(?!\d| ?%)"
    r")(?:,?[ -](?P<y>20\d\d))?"
    # "5/8" is a board and "3/4" a pipe, unless a year follows or a word before makes it a day.
    r"|(?P<full>\d\d?[/.]\d\d?[/.](?:20)?\d\d)"
    r"|(?:^|(?<=\bon )|(?<=\bby )|(?<=\bil )|(?<=\bel )"
    r"|(?<=started )|(?<=finished )|(?<=completed ))"
    r"(?P<short>\d\d?/\d\d?)(?=$|[,;.]| (?:and|finish\w+|now)\b)"
    rf"|(?<=the )(?P<nth>\d\d?){_NTH}(?=$|[,;.])(?<!on the \d..)"
    r"|(?P<ago>\d\d?) (?:days? ago|giorni fa)"
    rf"|(?P<named>{'|'.join([*_OFFSETS, *_WEEKS]).replace('_', ' ')})"
    rf"|(?:(?P<which>last|next|this) )?(?P<weekday>{'|'.join(_WEEKDAYS)})"
    r"(?: (?P<quale>scors.|prossim.|pasado))?"
    r")(?: (?:morning|afternoon|night|mattina))?(?![\w/]|'s)"
)
_NEAR = 45  # days within which only one reading of "3/4" is likely


def monday_of(day: date) -> date:
    return day - timedelta(day.weekday())


def resolve(found: re.Match[str], today: date, past: bool, beginning: bool = False) -> date:
    """`past` says which way a bare weekday points. A week is its Friday; its `beginning`, Monday."""
    if name := found["named"]:
        if (offset := _OFFSETS.get(name.replace(" ", "_"))) is not None:
            return today + timedelta(offset)
        weeks = _WEEKS[name.replace(" ", "_")]
        day = monday_of(today) + timedelta(7 * weeks + (0 if beginning else 4))
        return day if weeks else min(day, today) if past else max(day, today)
    if found["ago"]:
        return today - timedelta(int(found["ago"]))
    if found["weekday"]:
        return _weekday(_WEEKDAYS[found["weekday"]], found["which"] or found["quale"] or "", today, past)
    readings = sorted(set(_readings(found, today, past)), key=lambda day: abs(day - today))
    if not readings:
        raise Refusal("progress.no_such_day", day=found[0])
    possible = [day for day in readings if not past or day <= today] or readings
    if len(possible) > 1 and not abs(possible[0] - today).days <= _NEAR < abs(possible[1] - today).days:
        raise Refusal("progress.which_day", day=found["full"] or found["short"])
    return possible[0]


def _weekday(weekday: int, which: str, today: date, past: bool) -> date:
    back, ahead = (today.weekday() - weekday) % 7, (weekday - today.weekday()) % 7
    if which.startswith(("last", "scors", "pasado")):
        return today - timedelta(back or 7)
    if which.startswith(("next", "prossim")):
        return today + timedelta(ahead or 7)
    return today - timedelta(back) if past else today + timedelta(ahead)


def _readings(found: re.Match[str], today: date, past: bool) -> Iterator[date]:
    year: int | None = None
    if found["iso"]:
        year, *parts = map(int, found["iso"].split("-"))
        pairs = [(parts[0], parts[1])]
    elif figures := found["full"] or found["short"]:
        one, two, *rest = map(int, re.split(r"[/.]", figures))
        year, pairs = 2000 + rest[0] % 100 if rest else None, [(one, two), (two, one)]
    elif found["nth"]:
        nth = int(found["nth"])
        step = -(nth > today.day) if past else int(nth < today.day)
        pairs = [((today.month + step - 1) % 12 + 1, nth)]
    else:
        year = int(found["y"]) if found["y"] else None
        pairs = [(MONTHS_IN_CHAT[found["m"] or found["m2"]], int(found["d"] or found["d2"]))]
    for month, day in pairs:
        days = []
        for each in [year] if year else range(today.year - 1, today.year + 2):
            with suppress(ValueError):
                days.append(date(each, month, day))
        # A past day a little ahead of today is a slip to point out, not a day of last year.
        likely = [each for each in days if not past or (each - today).days <= _NEAR] or days
        if likely and 1990 < likely[0].year < 2200:
            yield min(likely, key=lambda each: abs(each - today))
