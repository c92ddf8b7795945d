"""Words one piece of work as a planner or the field might, from the lexicon."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from random import Random

from engine.language.text import normalise, stem
from engine.language.trade_words import content_words
from engine.lexicon.entries import Package, Wordings, fill, glossary, site_chat

_NAME_FRAMES = ("Install {}", "Installation of {}", "{} Works", "{} Installation", "Furnish & Install {}")
_GLUE = (" - ", ": ", " > ", "_", ", ", " ")


def is_held_aside(wording: str) -> bool:
    """One wording in twelve is kept from the models, so that the ranker sees how they do on new text."""
    return zlib.crc32(wording.encode()) % 12 == 0


@cache
def _share(wordings: Wordings, held_aside: bool) -> Wordings:
    return tuple(wording for wording in wordings if is_held_aside(wording) == held_aside) or wordings


@cache
def _synonyms() -> tuple[re.Pattern[str], dict[str, Wordings]]:
    terms = {term.lower(): others for term, others in glossary()["terms"].items()}
    longest_first = sorted(map(re.escape, terms), key=len, reverse=True)
    return re.compile(rf"\b({'|'.join(longest_first)})s?\b", re.IGNORECASE), terms


@cache
def _short_forms() -> dict[str, list[str]]:
    forms = defaultdict(list)
    for short, long in glossary()["abbreviations"].items():
        forms[long[0].lower()].append(short)
    return dict(forms)


@cache
def _spellings(package: Package) -> frozenset[frozenset[str]]:
    return frozenset(frozenset(map(stem, content_words(normalise(name)))) for name in package.names)


def distinct(chosen: Iterable[Package]) -> list[Package]:
    """Without any that shares a name with an earlier one: neither is a wrong answer for the other."""
    kept: list[Package] = []
    seen: set[frozenset[str]] = set()
    for package in chosen:
        if not seen & _spellings(package):
            kept.append(package)
            seen |= _spellings(package)
    return kept


@dataclass(frozen=True)
class Work:
    package: Package
    thing: Wordings = ()  # the object of a sequence's step


class Writer:
    def __init__(self, rng: Random, held_aside: bool = False) -> None:
        self.rng = rng
        self.held_aside = held_aside

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, wordings: Wordings) -> str:
        return self.rng.choice(_share(wordings, self.held_aside))

    def name(self, work: Work, with_thing: bool = True) -> str:
        """The activity's name. Without its thing, it relies on a WBS heading to say what is built."""
        package = work.package
        name = self.pick(package.names)
        if work.thing:
            thing = work.thing[0] if self.chance(0.7) else self.rng.choice(work.thing[:-2] or work.thing)
            name = fill(name, thing.title() if with_thing else "")
        elif package.action == "install" and len(name.split()) < 3 and self.chance(0.25):
            name = name if "nstall" in name else self.rng.choice(_NAME_FRAMES).format(name)
        return self.shortened(name) if self.chance(0.12) else name

    def task(self, work: Work) -> str:
        """What the field writes: a sub-step, slang, or the planner's name said loosely."""
        package, roll = work.package, self.rng.random()
        if roll < 0.1:
            return self._foreign(work)
        if roll < 0.25:
            text = self.reworded(self.name(work).lower())
        elif roll < 0.35:
            text = (
                self.pick(package.wordings) + self.rng.choice((", ", " and ")) + self.pick(package.wordings)
            )
        else:
            text = self.pick(package.wordings)
        if work.thing:
            thing = self.rng.choice(work.thing[:-2] or work.thing)
            named = "{}" in text or roll < 0.25
            text = fill(text.replace("{}", thing, 1), "") if named else self.glued(thing, text)
        return self.reworded(text) if self.chance(0.1) else text

    def _foreign(self, work: Work) -> str:
        wordings = work.package.foreign_wordings
        text = self.pick(wordings)
        if not work.thing:
            return text
        thing = work.thing[-2 if wordings.index(text) < 0.64 * len(wordings) else -1]  # Spanish comes first
        return fill(text, thing) if "{}" in text else f"{text} {thing}"

    def glued(self, label: str, text: str) -> str:
        if self.chance(0.6):
            return label + self.rng.choice(_GLUE) + text
        return text + self.rng.choice((" ", " ", " at ", " - ", ", ", " in ", " for ")) + label

    def reworded(self, text: str) -> str:
        pattern, terms = _synonyms()
        return pattern.sub(lambda term: self.rng.choice(terms[term[1].lower()][:4]), text, count=1)

    def shortened(self, name: str) -> str:
        """Abbreviated as a planner does to fit a column, also in ways that the glossary lacks."""

        def short(word: str) -> str:
            if word.lower() in _short_forms():
                return self.rng.choice(_short_forms()[word.lower()]).title()
            return word[: self.rng.randint(4, 6)] if len(word) > 7 and self.chance(0.6) else word

        return " ".join(map(short, name.split()))

    def misspelt(self, text: str) -> str:
        def slip(word: str) -> str:
            at = self.rng.randrange(1, len(word) - 1)
            head, letter, tail = word[:at], word[at], word[at + 1 :]
            vowel = self.rng.choice("aeiou") if letter in "aeiou" else letter * 2
            return self.rng.choice((head + tail, head + tail[0] + letter + tail[1:], head + vowel + tail))

        return " ".join(
            slip(w) if len(w) > 4 and w.isalpha() and self.chance(0.5) else w for w in text.split()
        )

    def crew(self, work: Work) -> str:
        return self.rng.choice(glossary()["crews"].get(work.package.trade) or ("crew", "sub", "GC"))

    def chat(self, section: str) -> str:
        """A line of `frames`, `outside` or `chatter`."""
        return self.pick(site_chat()[section][self.rng.choices(("en", "es", "it"), (16, 3, 1))[0]])

    def messy(self, text: str, work: Work) -> str:
        """As it arrives: perhaps with the crew in front, typing slips, or chat around it."""
        text = self.crew(work) + self.rng.choice(_GLUE) + text if self.chance(0.08) else text
        text = self.misspelt(text) if self.chance(0.1) else text
        return self.chat("frames").replace("{}", text) if self.chance(0.18) else text
