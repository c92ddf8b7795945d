"""Ranks the lists of tasks for one subject: the best leads, and the others' tasks are spares."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from engine.language.text import STOP_WORDS, normalise, stem, stems
from engine.matching.encoder import Encoder, Floats, in_context
from engine.suggesting.checking import Candidate, Checker
from engine.suggesting.precedents import Near, telling
from engine.suggesting.subjects import Subject

_SAME_WORDS, _SAME_MEANING = 0.6, 0.93
_LIKELY, _OF_THE_BEST, _POSSIBLE = 0.75, 0.85, 0.3  # chances
_FULL_LIST, _ENOUGH, _WORTH_ADDING = 6, 4, 0.7
_RELATED, _REPEATING = 0.65, 1.5  # past this cosine with a chosen step, a spare loses so much


@dataclass(frozen=True, slots=True)
class Step:
    text: str
    words: frozenset[str]
    vector: Floats
    span: tuple[float, float] = (0, 1)  # of the activity's course
    fit: float = 0.0
    chance: float = 0.0  # that it is a real step
    is_spare: bool = False

    @property
    def order(self) -> float:
        return sum(self.span) / 2

    def is_like(self, other: "Step") -> bool:
        shared = len(self.words & other.words) / max(len(self.words | other.words), 1)
        return shared >= _SAME_WORDS or float(self.vector @ other.vector) > _SAME_MEANING


def read_steps(encoder: Encoder, texts: Sequence[str]) -> list[Step]:
    vectors = encoder.embed_remembered([normalise(text) for text in texts])
    return [Step(text, stems(text), vectors[normalise(text)]) for text in texts]


def distinct(steps: Iterable[Step]) -> list[Step]:
    kept: list[Step] = []
    for step in steps:
        if not any(map(step.is_like, kept)):
            kept.append(step)
    return kept


def _stutters(text: str) -> bool:
    said = [stem(word) for word in text.lower().split() if word not in STOP_WORDS]
    return len(said) < 2 or len(set(said)) < len(said)


def judged(
    encoder: Encoder, subject: Subject, near: Sequence[Near], lists: Sequence[Sequence[Candidate]]
) -> list[list[Step]]:
    """Each list's steps, with their places in the work and their chances."""
    work, lists = (
        in_context(subject.name, subject.headings),
        [[c for c in one if not _stutters(c.text)] for one in lists],
    )
    vectors = encoder.embed_remembered([work, *(normalise(c.text) for one in lists for c in one)])
    checker = Checker(subject, near)
    read = [distinct(read_steps(encoder, [each.text for each in one])) for one in lists]
    tables = {number: np.array([each.vector for each in one]) for number, one in enumerate(read) if one}

    def steps_of(number: int) -> Iterator[Step]:
        own, candidates = read[number], {each.text: each for each in lists[number]}
        for at, step in enumerate(own):
            # What several lists agree on is seldom a slip.
            others = [
                float((table @ step.vector).max()) for other, table in tables.items() if other != number
            ]
            span, fit = (at / len(own), (at + 1) / len(own)), float(step.vector @ vectors[work])
            yield replace(
                step,
                span=span,
                fit=fit,
                chance=checker.chance(candidates[step.text], fit, fmean(others or [0.5])),
            )

    return [list(steps_of(number)) for number in range(len(lists))]


def ranked(subject: Subject, lists: Sequence[Sequence[Step]]) -> list[Step]:
    """The likely steps of the best list, in its order, and then the spares, the best first."""
    best, *others = sorted(
        lists, key=lambda one: -sum(step.chance for step in one) / max(len(one), _FULL_LIST)
    )
    bar = min(_LIKELY, _OF_THE_BEST * max((step.chance for step in best), default=0))
    main, rest = (
        [step for step in best if step.chance >= bar],
        [step for one in (best, *others) for step in one],
    )
    spares = sorted((replace(step, is_spare=True) for step in rest), key=lambda step: -step.chance)
    echo = stems(subject.name) | {stem("install")}
    return distinct(step for step in (*main, *spares) if step.chance >= _POSSIBLE and not step.words <= echo)


def spanning(steps: Sequence[Step], count: int, left: float) -> list[Step]:
    """Up to so many, in order. Spares fill a short list; a long one loses what it would miss least."""
    kept, spares = ([step for step in steps if step.is_spare == flag] for flag in (False, True))

    def adds(spare: Step) -> float:
        repeats = max((float(spare.vector @ step.vector) for step in kept), default=0)
        return spare.chance - _REPEATING * max(repeats - _RELATED, 0)

    # With a share `left` of the work, a full list would only say its last steps twice.
    while spares and len(kept) < min(count, max(round(count * left), 2)):
        best = max(range(len(spares)), key=lambda at: adds(spares[at]))
        if len(kept) >= _ENOUGH and adds(spares[best]) < _WORTH_ADDING:
            break
        kept.append(spares.pop(best))
    kept.sort(key=lambda step: step.order)
    while len(kept) > count:
        edges = [-0.3, *(step.order for step in kept), 1.3]
        worth = [
            after - before + step.chance for before, step, after in zip(edges, kept, edges[2:], strict=False)
        ]
        uses = Counter(word for step in kept for word in telling(step.text))
        repeats = [fmean([uses[word] > 1 for word in telling(step.text)] or [0]) for step in kept]
        del kept[int(np.argmin(np.subtract(worth, repeats)))]
    return kept
