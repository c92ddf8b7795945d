"""Word-by-word comparison: the same stem, a slip of spelling, a glossary synonym, or a like meaning."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from engine.lexicon.entries import glossary, packages, sequences, site_chat
from engine.matching.text import STOP_WORDS, stem, words

Floats = NDArray[np.float32]
_LONGEST_TERM = 4


def content_words(text: str) -> list[str]:
    """Of a normalised text, each once."""
    return list(dict.fromkeys(word for word in text.split() if word not in STOP_WORDS and len(word) > 1))


@cache
def _terms() -> dict[tuple[str, ...], list[str]]:
    meanings = defaultdict(list)
    for section in ("terms", "places"):
        for term, synonyms in glossary()[section].items():
            for wording in (term, *synonyms):
                meanings[tuple(map(stem, words(wording)))].append(term)
    return dict(meanings)


def terms_in(text: str) -> list[str]:
    """The glossary's entries that a normalised text names, longest match first."""
    stems, found, start = [stem(word) for word in text.split()], [], 0
    while start < len(stems):
        ends = range(min(start + _LONGEST_TERM, len(stems)), start, -1)
        end = next((end for end in ends if tuple(stems[start:end]) in _terms()), start + 1)
        found += _terms().get(tuple(stems[start:end]), [])
        start = end
    return list(dict.fromkeys(found))


@cache
def word_counts() -> tuple[Counter[str], Counter[str]]:
    """How often each word is used to name work, and in the chat around it."""
    steps = [*packages(), *(step for sequence in sequences() for step in sequence.steps)]
    work = [text for p in steps for text in (*p.names, *p.wordings, *p.foreign_wordings, *p.foreign_names)]
    work += [text for s in sequences() for synonyms in s.objects for text in synonyms]
    work += [text for part in glossary().values() for key, more in part.items() for text in (key, *more)]
    chat = [
        text
        for part in ("frames", "chatter", "outside")
        for texts in site_chat()[part].values()
        for text in texts
    ]
    return Counter(words(" ".join(work))), Counter(words(" ".join(chat)))


def substance(word: str) -> float:
    """Near 0 for "tomorrow" and "hey", near 1 for a word that names work."""
    work, chat = word_counts()
    return (work[word] + 1) / (work[word] + 1 + 4 * chat[word])


@cache
def _small_talk() -> frozenset[str]:
    return frozenset(word for lines in site_chat()["chatter"].values() for word in words(" ".join(lines)))


def is_small_talk(text: str) -> bool:
    """Whether a normalised text has only the words of greetings and thanks."""
    return all(word in _small_talk() and substance(word) < 0.6 for word in content_words(text))


class Bags:
    """Many short texts as lists of word numbers, to reduce a value per word to a value per text."""

    def __init__(self, texts: Sequence[Sequence[int]]) -> None:
        # Number 0 is no word; it keeps every bag from being empty.
        self.words = np.array([number for text in texts for number in (0, *text)], np.intp)
        self.starts = np.cumsum([0, *(len(text) + 1 for text in texts[:-1])])

    def best(self, by_word: Floats) -> Floats:
        return np.maximum.reduceat(by_word[..., self.words], self.starts, axis=-1)

    def total(self, by_word: Floats) -> Floats:
        return np.add.reduceat(by_word[self.words], self.starts)


class Vocabulary:
    """The words, or the glossary terms, of one schedule's names and WBS paths."""

    def __init__(
        self, names: Sequence[Sequence[str]], paths: Sequence[Sequence[str]], uses: Counter[str]
    ) -> None:
        self.words = ["", *sorted({word for text in (*names, *paths) for word in text})]
        self.number = {word: number for number, word in enumerate(self.words)}
        self.stems = [stem(word) for word in self.words]
        self.names = Bags([[self.number[word] for word in text] for text in names])
        self.paths = Bags([[self.number[word] for word in text] for text in paths])
        most = math.log(len(names) + len(paths) + 2)
        rarity = [max(1 - math.log(uses[word] or 1) / most, 0.05) for word in self.words[1:]]
        self.rarity = np.array([0, *rarity], np.float32)
        self.name_weights = self.names.total(self.rarity) + 1e-6

    def same(self, asked: Sequence[str]) -> Floats:
        likeness = np.zeros((len(asked), len(self.words)), np.float32)
        for row, word in enumerate(asked):
            likeness[row, self.number.get(word, 0)] = word in self.number
        return likeness

    def spelt_alike(self, asked: Sequence[str]) -> Floats:
        """1 for the same stem; less for a slip, and little if the word is itself one of the trade."""
        stems = [stem(word) for word in asked]
        ratio = process.cdist(stems, self.stems, scorer=OSA.normalized_similarity, score_cutoff=0.66)
        trusted = np.array(
            [[word in self.number or word_counts()[0][word] > 2 or word.isdigit()] for word in asked]
        )
        likeness = np.where(ratio == 1, 1, ratio * np.where(trusted, 0.4 * (ratio > 0.78), 1)).astype(
            np.float32
        )
        for row, word in enumerate(asked):
            # A planner cuts words short, as in "Sprink" and "Secur".
            for clipped in (word[:length] for length in range(4, len(word) - 1)):
                if clipped in self.number and word_counts()[0][clipped] < 10:
                    likeness[row, self.number[clipped]] = 0.9
        return likeness
