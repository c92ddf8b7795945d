"""Which words name building work, by the lexicon's count."""

from collections import Counter, defaultdict
from functools import cache

from engine.language.text import STOP_WORDS, stem, words
from engine.lexicon.entries import glossary, packages, sequences, site_chat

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
