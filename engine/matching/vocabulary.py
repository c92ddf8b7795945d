"""Word-by-word comparison: the same stem, a slip of spelling, a glossary synonym, or a like meaning."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from engine.language.text import stem
from engine.language.trade_words import word_counts

Floats = NDArray[np.float32]


class Bags:
    """Many short texts as lists of word numbers, to reduce a value per word to a value per text."""

    def __init__(self, texts: Sequence[Sequence[int]]) -> None:
        # Every bag holds the placeholder 0, so that none is empty.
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
