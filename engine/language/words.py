"""Recognises the words that people type, in either language."""

from functools import cache

from engine.language.text import fold
from prompts.catalog import LANGUAGES, Language, catalog


def plain(text: str) -> str:
    return " ".join(fold(text).strip(" .!?").split())


@cache
def spellings(key: str) -> frozenset[str]:
    """The comma-separated words of a message, in every language."""
    return frozenset(plain(word) for words in catalog()[key].values() for word in words.split(","))


def means(text: str, word: str) -> bool:
    """Whether the text is one of the ways to type `word`, as listed in `words.toml`."""
    return f"words.{word}" in catalog() and plain(text) in spellings(f"words.{word}")


def first_word(text: str) -> tuple[str, str]:
    head, *rest = text.split(maxsplit=1) or [""]
    return head, "".join(rest).strip()


def language_of(code: str) -> Language:
    return next((each for each in LANGUAGES if code.lower().startswith(each)), "en")
