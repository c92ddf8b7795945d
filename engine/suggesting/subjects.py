"""What the generator is told of an activity: its words without places, and what the job says about it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

from engine.language.place_words import ANY_BASEMENT
from engine.language.places import Place
from engine.language.text import normalise, stem
from engine.lexicon.entries import frames
from engine.matching.gpt2 import Prompter, Tokens


@dataclass(frozen=True, slots=True)
class Subject:
    """Equal for work that repeats across floors, which is then generated once."""

    name: str
    headings: tuple[str, ...] = ()
    frame: str = ""  # of its building, where its own words do not say
    storey: str = ""

    def tokens(self, prompter: Prompter) -> Tokens:
        return prompter.subject(f"{self.frame} {self.storey}", self.name, self.headings)


def storey_of(place: Place) -> str:
    """A first floor is on the ground in some countries and above it in others, so it says nothing."""
    levels = place.get("level", frozenset())
    if any(level == ANY_BASEMENT or level.startswith("-") for level in levels):
        return "basement"
    if any(level.isdigit() and int(level) > 1 for level in levels):
        return "upper"
    return "roof" if "roof" in levels else "ground" if "0" in levels else ""


def _stemmed(text: str) -> str:
    return f" {' '.join(map(stem, normalise(text).split()))} "


@cache
def _signs() -> list[tuple[str, str]]:
    return [(frame, _stemmed(sign)) for frame, signs in frames().items() for sign in signs]


@lru_cache(maxsize=50_000)
def _frames_named(text: str) -> frozenset[str]:
    said = _stemmed(text)
    return frozenset(frame for frame, sign in _signs() if sign in said)


def frame_of(texts: Iterable[str]) -> str:
    """The kind of structure that most of the texts speak of, if any does."""
    votes = Counter(frame for text in texts for frame in sorted(_frames_named(text)))
    return max(votes, key=votes.__getitem__, default="")
