"""A task's text, taken apart and embedded."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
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
_LABEL_ENDS = re.compile(r":|>| [-–|] ")
_LONGEST_LABEL = 6  # words


@dataclass(frozen=True, slots=True)
class Parts:
    text: str  # without progress words
    percent: float | None
    place: Place
    work: str  # normalised, without places
    context: str
    label: str  # the context, and what stands before a colon if the schedule has those words
    step: str  # the work without its label

    @property
    def sentence(self) -> str:
        """What the encoders read."""
        return f"{self.context} {self.work}".strip()

    @property
    def words(self) -> list[str]:
        return content_words(f"{self.work} {self.context}")[:MAX_WORDS] or ["?"]


@dataclass(frozen=True, slots=True)
class Task(Parts):
    wording: frozenset[str]  # equal for the same words in any order or inflection
    vector: Floats


def _labelled(work: str, index: ScheduleIndex) -> tuple[str, str]:
    """Tells the room, structure or trade in "Gatehouse: hang doors" from the step."""
    label, *step = map(normalise, _LABEL_ENDS.split(work, maxsplit=1))
    words = content_words(label)
    is_known = 2 * sum(word in index.words.number for word in words) > len(words)
    return (label, step[0]) if is_known and any(step) and len(words) <= _LONGEST_LABEL else ("", "")


def taken_apart(written: Written, index: ScheduleIndex) -> Parts:
    text, context = written
    stated = read_stated(text[:_MAX_CHARACTERS])
    *around, located = [index.gazetteer.locate(each) for each in (*context, stated.task)]
    place = {kind: values for each in (*around, located) for kind, values in each.place.items()}
    work = respell_task(" ".join(normalise(located.work).split()[:MAX_WORDS]), index.words.number)
    said_around = normalise(" ".join(each.work for each in around))
    label, step = _labelled(located.work, index)
    step = respell_task(step, index.words.number) or work
    return Parts(
        stated.task, stated.percent, place, work, said_around, f"{said_around} {label}".strip(), step
    )


def read_tasks(
    texts: Sequence[Written], index: ScheduleIndex, encoder: Encoder, cache: Path | None = None
) -> list[Task]:
    return embedded([taken_apart(written, index) for written in texts], encoder, cache)


def embedded(parts: Sequence[Parts], encoder: Encoder, cache: Path | None = None) -> list[Task]:
    sentences = [part.sentence for part in parts]
    vectors = (
        dict(zip(sentences, embed_cached(encoder, sentences, cache, None), strict=True))
        if cache and sentences
        else encoder.embed_remembered(sentences)
    )
    return [
        Task(
            **{field.name: getattr(part, field.name) for field in fields(part)},
            wording=frozenset(map(stem, content_words(part.work))),
            vector=vectors[part.sentence],
        )
        for part in parts
    ]
