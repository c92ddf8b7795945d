"""One spelling for the words of tasks and activities."""

import re
import unicodedata
from functools import cache, lru_cache

from engine.lexicon.entries import glossary

_TOKEN = re.compile(r"[^\W\d_]+(?:[/&.][^\W\d_]+)*|\d+(?:(?:st|nd|rd|th)\b)?")
_JOINT = re.compile(r"[/&.]")
STOP_WORDS = frozenset(
    """a al all an and are as at be by con da de dei del della di e el en for from il in including is it la
    las le los no of on or our para per s t the this to un una we with work works y
    alla ao com das degli delle do dos em foi foram gli na nas nel nella nos sul sulla um uma""".split()
)


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    return " " if character == "_" else unicodedata.normalize("NFKD", character)[0].lower()[0]


def fold(text: str) -> str:
    """Lower case without accents. The length is kept, so spans found here apply to the original."""
    return text.lower().replace("_", " ") if text.isascii() else "".join(map(_plain, text))


def plain_words(text: str) -> list[str]:
    """As they were typed, but for capitals and accents."""
    return re.findall(r"[^\W\d]+", fold(text))


@cache
def _abbreviations() -> dict[str, list[str]]:
    return {short: re.findall(r"\w+", fold(long[0])) for short, long in glossary()["abbreviations"].items()}


def words(text: str) -> list[str]:
    """The text's words, with the trade's abbreviations written out."""
    expansions = _abbreviations()
    found: list[str] = []
    for token in _TOKEN.findall(fold(text)):
        parts = [token] if token in expansions else _JOINT.split(token)
        if token.replace(".", "") in expansions:
            parts = [token.replace(".", "")]
        for part in parts:
            found += expansions.get(part, [part])
    return found


def normalise(text: str) -> str:
    return " ".join(words(text))


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """A rough stem that brings "framing", "framed" and "frames" together."""
    for ending in ("ations", "ation", "ings", "ing", "ies", "ed", "es", "s", "y", "e"):
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            word = word.removesuffix(ending)
            break
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


def stems(text: str) -> frozenset[str]:
    return frozenset(stem(word) for word in words(text) if word not in STOP_WORDS)


def cut(text: str, spans: list[tuple[int, int]]) -> str:
    """The text without the spans, and without the punctuation that they leave stranded."""
    kept, position = [], 0
    for start, end in sorted(spans):
        kept.append(text[position:start])
        position = max(position, end)
    rest = " ".join(" ".join([*kept, text[position:]]).split())
    rest = re.sub(r"\(\W*\)", "", rest)
    rest = re.sub(r" ?([,;:])(?: ?[,;:.])*", r"\1", rest)
    return rest.strip(" ,;:.!-–—>_/&@")
