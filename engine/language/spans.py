"""Groups a message's tagged words into spans, and its spans into items."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from engine.language import vocabulary
from engine.language.model import Tagged, Word
from engine.language.text import cut, fold

NAMING = ("work", "place", "crew")
_MAY_OPEN = 0.03
_CODE = re.compile(r"(?i)(?<!\S)(?:(?:#|id:? ?)\d[\w.-]*|[a-z][a-z.-]*\d[\w.-]*\w)")


@dataclass(frozen=True, slots=True)
class Span:
    role: str
    start: int
    end: int
    text: str
    chance: float


def spans_of(text: str, words: Sequence[Word]) -> Iterator[Span]:
    for role, run in groupby(words, lambda word: "" if text[word.start] == "\n" else word.role):
        own = list(run)
        start, end = own[0].start, own[-1].end
        if role and (re.search(r"\w", text[start:end]) or role == "done"):
            yield Span(role, start, end, text[start:end], max(word.chance for word in own))


@dataclass(frozen=True)
class Item:
    message: Tagged
    start: int
    end: int
    spans: tuple[Span, ...]

    @property
    def text(self) -> str:
        return self.message.text[self.start : self.end].strip(" ,;\n-–—*•/")

    def all(self, *roles: str) -> list[Span]:
        return [span for span in self.spans if span.role in roles]

    def first(self, *roles: str) -> Span | None:
        return next(iter(self.all(*roles)), None)

    def words(self, *roles: str) -> str:
        return " ".join(span.text for span in self.all(*roles))

    def phrase(self, role: str) -> str:
        """The clause of the role's last span, from the words that lead up to it: "waiting on the frames"."""
        if not (spans := self.all(role)):
            return ""
        text, last = self.message.text, spans[-1]
        earlier = max((span.end for span in self.all(*NAMING) if span.end <= last.start), default=self.start)
        clause = last.start - len(re.split(r"[,;.:!\n]", text[earlier : last.start])[-1])
        waiting = vocabulary.pattern(vocabulary.kind("waiting")).search(fold(text), clause, last.start)
        first = min(span.start for span in spans if span.start >= clause)
        return text[min(first, waiting.start()) if waiting else first : last.end]

    def task(self) -> str:
        """From the first word that names the work to the last, without the news between them."""
        text, news = self.message.text, [span for span in self.spans if not _names_work(span)]
        kept = [(span.start, span.end) for span in self.spans if span not in news]
        codes = (found.span() for found in _CODE.finditer(text, self.start, self.end))
        kept += [(a, b) for a, b in codes if not any(span.start < b and a < span.end for span in news)]
        parts, position = [], None
        for start, end in sorted(kept):
            if position is not None and any(position <= span.start < start for span in news):
                parts.append(" ")
                position = start
            parts.append(text[start if position is None else position : end])
            position = max(position or 0, end)
        return cut("".join(parts), [])


def _names_work(span: Span) -> bool:
    """The verb of "slab is poured" says which work is finished, where "slab is done" does not."""
    if span.role == "done":
        words = set(re.findall(r"[a-z]{3,}", fold(span.text)))
        return bool(words) and words.isdisjoint(vocabulary.kind("finished"))
    return span.role in NAMING


def whole(message: Tagged) -> Item:
    return Item(message, 0, len(message.text), tuple(spans_of(message.text, message.words)))


def items_of(message: Tagged) -> list[Item]:
    """Cuts a line where the model opens an item. One that names no work stays with the one before."""
    words = [word for word in message.words if word.role != "note"]
    cuts = sorted(
        {
            0,
            *_between_works(words),
            *_other_waits(message.text, words),
            *(n for n, word in enumerate(words) if word.opens > 0.5),
        }
    )
    groups: list[list[Word]] = []
    for start, end in pairwise([*cuts, len(words)]):
        run = words[start:end]
        if groups and not _is_apart(groups[-1], run):
            groups[-1] += run
        else:
            groups.append(run)
    inside = ([word for word in group if word.role or not word.outside] for group in groups)
    found = [Item(message, g[0].start, g[-1].end, tuple(spans_of(message.text, g))) for g in inside if g]
    return [item for item in found if item.spans]


def _roles(words: Sequence[Word]) -> set[str]:
    return {word.role for word in words} - {""}


def _between_works(words: Sequence[Word]) -> Iterator[int]:
    """The likeliest cut between two pieces of work that each have news, even where the model doubts it."""
    runs = [
        [n for n, _ in run]
        for role, run in groupby(enumerate(words), lambda each: each[1].role)
        if role == "work"
    ]
    start = 0
    for number, (one, other) in enumerate(pairwise(runs), 2):
        at = max(range(one[-1] + 1, other[0] + 1), key=lambda n: words[n].opens)
        sides = words[start:at], words[at : runs[number][0] if number < len(runs) else None]
        if words[at].opens > 0.5 or (
            words[at].opens > _MAY_OPEN and all(_roles(s) - {*NAMING} for s in sides)
        ):
            start = at
            yield at


def _other_waits(text: str, words: Sequence[Word]) -> Iterator[int]:
    """After news of other work, ", still waiting on the frames" is about the frames."""
    if (wait := next((n for n, word in enumerate(words) if word.role == "blocked"), None)) is not None:
        for n in range(max(wait - 4, 1), wait):
            opening = text[words[n - 1].start : words[n].end]
            if (
                opening.startswith(",")
                and vocabulary.has(opening, "besides")
                and "idle" not in _roles(words[:n])
            ):
                yield n


def _is_apart(before: Sequence[Word], run: Sequence[Word]) -> bool:
    """ "L2 done, L3 50%" has news of two places, and a wait or a delivery may be an item of its own."""
    first, second = _roles(before), _roles(run)
    if "work" in first and "work" in second:
        return True
    has_news = bool(first - {*NAMING})
    return (
        has_news
        and "work" in first
        and bool(second & {"blocked", "cleared"} or ("place" in first & second and second - {*NAMING}))
    )
