"""A task's text, taken apart and embedded."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.matching.encoder import Encoder, Floats
from engine.matching.index import ScheduleIndex
from engine.matching.places import Place
from engine.matching.spelling import respell_task
from engine.matching.text import normalise, stem
from engine.matching.vocabulary import content_words
from engine.progress.stated import read_stated

MAX_WORDS, _MAX_CHARACTERS = 40, 1_000


@dataclass(frozen=True, slots=True)
class Task:
    text: str  # without progress words
    percent: float | None
    place: Place
    work: str  # normalised, without places
    context: str
    wording: frozenset[str]  # equal for the same words in any order or inflection
    vector: Floats


def read_tasks(
    texts: Sequence[tuple[str, tuple[str, ...]]], index: ScheduleIndex, encoder: Encoder
) -> list[Task]:
    """From each task's text and its sheet's context."""
    parts = []
    for text, context in texts:
        stated = read_stated(text[:_MAX_CHARACTERS])
        *around, located = [index.gazetteer.locate(each) for each in (*context, stated.task)]
        place = {kind: values for each in (*around, located) for kind, values in each.place.items()}
        work = respell_task(" ".join(normalise(located.work).split()[:MAX_WORDS]), index.words.number)
        parts.append(
            (stated.task, stated.percent, place, work, normalise(" ".join(each.work for each in around)))
        )
    vectors = encoder.embed([f"{context} {work}".strip() for *_, work, context in parts])
    return [
        Task(*part, frozenset(map(stem, content_words(part[3]))), vector)
        for part, vector in zip(parts, vectors, strict=True)
    ]
