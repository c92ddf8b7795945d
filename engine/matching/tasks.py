"""A task's text, taken apart and embedded."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.language.places import Place
from engine.language.stated import read_stated
from engine.language.text import normalise, stem
from engine.language.trade_words import content_words
from engine.matching.encoder import Encoder, Floats
from engine.matching.index import ScheduleIndex
from engine.matching.spelling import respell_task
from engine.matching.vector_cache import embed_cached

MAX_WORDS, _MAX_CHARACTERS = 40, 1_000
Written = tuple[str, tuple[str, ...]]  # a task's text, and its sheet's context


@dataclass(frozen=True, slots=True)
class Task:
    text: str  # without progress words
    percent: float | None
    place: Place
    work: str  # normalised, without places
    context: str
    wording: frozenset[str]  # equal for the same words in any order or inflection
    vector: Floats


def _taken_apart(written: Written, index: ScheduleIndex) -> tuple[str, float | None, Place, str, str]:
    text, context = written
    stated = read_stated(text[:_MAX_CHARACTERS])
    *around, located = [index.gazetteer.locate(each) for each in (*context, stated.task)]
    place = {kind: values for each in (*around, located) for kind, values in each.place.items()}
    work = respell_task(" ".join(normalise(located.work).split()[:MAX_WORDS]), index.words.number)
    return stated.task, stated.percent, place, work, normalise(" ".join(each.work for each in around))


def _sentence(work: str, context: str) -> str:
    return f"{context} {work}".strip()


def sentence_of(written: Written, index: ScheduleIndex) -> str:
    """What the encoder reads of a task."""
    return _sentence(*_taken_apart(written, index)[3:])


def read_tasks(
    texts: Sequence[Written], index: ScheduleIndex, encoder: Encoder, cache: Path | None = None
) -> list[Task]:
    parts = [_taken_apart(written, index) for written in texts]
    sentences = [_sentence(*part[3:]) for part in parts]
    vectors = (
        dict(zip(sentences, embed_cached(encoder, sentences, cache, None), strict=True))
        if cache and sentences
        else encoder.embed_remembered(sentences)
    )
    return [
        Task(*part, frozenset(map(stem, content_words(part[3]))), vectors[sentence])
        for part, sentence in zip(parts, sentences, strict=True)
    ]
