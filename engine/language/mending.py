"""Holds the model's roles to what is certain, such as that a day and its month are one date."""

import re
from dataclasses import replace
from itertools import groupby, pairwise

from engine.language import vocabulary
from engine.language.model import Tagged, Word
from engine.language.place_words import PURE_KINDS, THING_KINDS
from engine.language.text import fold

_DAYS = ("started", "finished", "as_of", "start_due", "finish_due", "owed_by")
# Unlike a percent, these are never asked about.
_ONLY_IF_SURE, _SURE = ("days_left", "cleared", "slip", "same"), 2 / 3
_COST_CODE = re.compile(r"(?<!\S)[a-z]{0,8}\d{4,12}[-.]\d{1,4}(?!\S)")  # its tail is no figure
_YEAR = re.compile(r"20[1-4]\d")
_COUNT = re.compile(r"\d+ (?:of|di|de) \d+")


def mended(message: Tagged) -> Tagged:
    words, text = list(message.words), fold(message.text)
    written = [text[word.start : word.end] for word in words]
    months = vocabulary.table("months", message.language)
    for one, other in pairwise(range(len(words))):
        pair, dated = (written[one], written[other]), [n for n in (one, other) if words[n].role in _DAYS]
        is_date = any(each in months for each in pair) and any(each.isdecimal() for each in pair)
        is_taken = written[other + 1 : other + 2] == ["%"] or "place" in (words[one].role, words[other].role)
        has_its_day = any(
            w.role in _DAYS for w in (*words[max(one - 1, 0) : one], *words[other + 1 : other + 2])
        )
        if len(dated) == 1 and is_date and not is_taken and not has_its_day:
            day = words[dated[0]]
            for n in (one, other):
                words[n] = replace(words[n], role=day.role, chance=day.chance)
    for role, numbered in groupby(enumerate(list(words)), lambda each: each[1].role):
        run = [n for n, _ in numbered]
        is_guess = role in _ONLY_IF_SURE and max(words[n].chance for n in run) < _SURE
        # "Pour 3 of 8" is the third pour.
        is_place = role == "percent" and run[0] > 0 and written[run[0] - 1] in THING_KINDS | PURE_KINDS
        if is_guess or (is_place and _COUNT.fullmatch(" ".join(written[n] for n in run))):
            for n in run:
                words[n] = replace(words[n], role="")
    codes = [found.span() for found in _COST_CODE.finditer(text)]
    for n, word in enumerate(words):
        if word.role in ("percent", "quantity") and any(start <= word.start < end for start, end in codes):
            words[n] = replace(word, role="work")
    return replace(message, words=tuple(_with_reason(_with_years(words, written), written)))


def _with_years(words: list[Word], written: list[str]) -> list[Word]:
    """A year that follows a date belongs to it, unless the model is sure that it is an amount."""
    words = list(words)
    for year in (n for n in range(2, len(words)) if _YEAR.fullmatch(written[n])):
        last = year - 1 - (written[year - 1] in (",", ".", "de", "del"))
        is_date = words[last].role in _DAYS and any(map(str.isdigit, "".join(written[last - 1 : last + 1])))
        if is_date and not (words[year].role == "quantity" and words[year].chance >= _SURE):
            for n in range(last + 1, year + 1):
                words[n] = replace(words[last], start=words[n].start, end=words[n].end, opens=0)
    return words


def _with_reason(words: list[Word], written: list[str]) -> list[Word]:
    """What follows "because" is a reason, if the model has made nothing of it, or half a constraint."""
    start = next((n + 1 for n, each in enumerate(written) if each in vocabulary.kind("because")), len(words))
    end = next((n for n in range(start, len(words)) if written[n] in ",;.\n"), len(words))
    roles = {word.role for word in words[start:end]}
    if roles not in ({""}, {"reason", "blocked"}):
        return words
    return [replace(word, role="reason") if start <= n < end else word for n, word in enumerate(words)]
