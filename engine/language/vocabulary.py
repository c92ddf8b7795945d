"""Looks up the words in `data/words`, which has a file for each language."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from babel.dates import get_day_names, get_month_names

from engine.language.text import fold, stems

LANGUAGES = ("en", "it", "es", "pt")
_NAMED_BY_BABEL = {"weekdays": get_day_names, "months": get_month_names}


@cache
def _file(language: str) -> dict[str, dict[str, str]]:
    return tomllib.loads(
        files("engine.language").joinpath("data", "words", f"{language}.toml").read_text("utf-8")
    )


def _entries(section: str, language: str) -> Iterator[tuple[str, str]]:
    for value, listed in _file(language).get(section, {}).items():
        yield from ((word.strip(), value) for word in listed.split(","))
    if names := _NAMED_BY_BABEL.get(section):
        for width in ("wide", "abbreviated"):
            for number, name in names(width, locale=language).items():
                yield fold(name).strip("."), str(number)


@cache
def table(section: str, language: str) -> dict[str, str]:
    """From a word to its value. Crews mix languages, so the others' words count where this has none."""
    order = [*(each for each in reversed(LANGUAGES) if each != language), language]
    return {word: value for each in order for word, value in _entries(section, each)}


@cache
def own(section: str, language: str) -> frozenset[str]:
    return frozenset(word for word, _ in _entries(section, language))


@cache
def kind(name: str) -> frozenset[str]:
    return frozenset(word for each in LANGUAGES for word, value in _entries("kinds", each) if value == name)


@cache
def kind_stems(name: str) -> frozenset[str]:
    return stems(" ".join(kind(name)))


@cache
def pattern(words: frozenset[str]) -> re.Pattern[str]:
    """Any of the words, the longest first. A figure may touch one, as in "3gg"."""
    return re.compile(
        rf"(?<![a-z])(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})(?![a-z\d])"
    )


def has(text: str, name: str) -> bool:
    return bool(pattern(kind(name)).search(fold(text).replace("’", "'")))


def find(section: str, folded: str, language: str) -> tuple[str, re.Match[str]] | None:
    """The value of the section's first word in the text, and where that is."""
    words = table(section, language)
    found = pattern(frozenset(words)).search(folded)
    return (words[found[0]], found) if found else None
