"""Mends slips of the thumb, and words that one side writes apart and the other together."""

from collections.abc import Collection
from functools import cache, lru_cache

import simplemma
from rapidfuzz import process
from rapidfuzz.distance import OSA

from engine.language.trade_words import word_counts

_COMMON = 4  # uses in the lexicon


def _uses(word: str) -> int:
    work, chat = word_counts()
    return work[word] + chat[word]


@cache
def _common_words(initial: str) -> list[str]:
    return [word for word, count in word_counts()[0].items() if count >= _COMMON and word[0] == initial]


@lru_cache(maxsize=50_000)
def _near(word: str) -> list[tuple[str, int]]:
    """The trade's words that this may be a slip for, and how many edits away each is."""
    if len(word) < 4 or not word.isalpha() or _uses(word):
        return []
    edits = 2 if len(word) > 6 and not simplemma.is_known(word, lang="en") else 1
    found = process.extract(word, _common_words(word[0]), scorer=OSA.distance, score_cutoff=edits, limit=None)
    return [(other, int(distance)) for other, distance, _ in found]


def foreign_share(words: Collection[str]) -> float:
    """How many of the words are not English: other languages, brands and private abbreviations."""
    return sum(not simplemma.is_known(word, lang="en") for word in words) / (len(words) or 1)


def respell_name(text: str) -> str:
    """Mends a planner's typos. An unknown word may be a name, so only long, close ones are changed."""

    def mended(word: str) -> str:
        near = [other for other, edits in _near(word) if edits == 1 and len(word) > 5]
        return max(near, key=_uses) if near and not simplemma.is_known(word, lang="en") else word

    return " ".join(map(mended, text.split()))


def respell_task(text: str, own: Collection[str]) -> str:
    """`own` holds the schedule's words, which are preferred. A real word gives way only to one of them."""
    words, result = text.split(), []
    while words:
        word = words.pop(0)
        if words and len(word) > 2 and word + words[0] in own:
            result += [word, words[0], word + words.pop(0)]
        elif word in own:
            result.append(word)
        elif halves := next(
            (
                (word[:n], word[n:])
                for n in range(3, len(word) - 2)
                if word[:n] in own and word[n:] in own and _uses(word) < _COMMON
            ),
            None,
        ):
            result += halves
        else:
            near = [each for each in _near(word) if each[0] in own or not simplemma.is_known(word, lang="en")]
            best = min(
                near,
                key=lambda each: (each[1] - (0.5 if each[0] in own else 0), -_uses(each[0])),
                default=(word, 0),
            )
            result.append(best[0])
    return " ".join(result)
