"""The lists of tasks that GPT-2 learns to write: model-written breakdowns, and the lexicon's steps."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from engine.lexicon.entries import fill, frames, packages, sequences
from engine.matching.encoder import Encoder
from engine.matching.outline import describe
from engine.plans.model import Activity
from engine.suggesting.precedents import IN_A_PROMPT, Precedents, TaskList
from engine.suggesting.subjects import Subject, frame_of, storey_of
from engine.training.wording import Work, Writer
from engine.training.written import Breakdown, breakdowns

_JOB = 40  # breakdowns that are read as one schedule
_FROM_SEQUENCES, _MOST_STEPS = 600, 8


def _from_lexicon(writer: Writer) -> Iterator[Breakdown]:
    rng = writer.rng
    for package in packages():
        yield Breakdown(Activity("", "", package.title, package.umbrellas[:1]), package.steps[:_MOST_STEPS])
    for sequence in rng.choices(sequences(), [len(each.steps) for each in sequences()], k=_FROM_SEQUENCES):
        thing, step, named = rng.choice(sequence.objects)[0], rng.choice(sequence.steps), writer.chance(0.7)
        activity = Activity("", "", writer.name(Work(step, (thing,)), named), () if named else (thing,))
        yield Breakdown(activity, tuple(fill(text, thing) for text in step.steps))


def task_lists(seed: int = 0) -> list[TaskList]:
    """Their activities are read as the suggester reads a schedule's."""
    rng = Random(seed)
    drawn = list(_from_lexicon(Writer(rng)))
    written = [*breakdowns(), *rng.sample(drawn, len(drawn))]
    activities = [each.activity for each in written]
    described = [each for n in range(0, len(written), _JOB) for each in describe(activities[n : n + _JOB])[0]]
    return [
        TaskList(Subject(each.name, each.context, storey=storey_of(each.place)), breakdown.tasks)
        for breakdown, each in zip(written, described, strict=True)
    ]


def _hinted(listed: TaskList, writer: Writer) -> Subject:
    """With its frame or, where the tasks show none, often with one that is beside the point."""
    subject, own = listed.subject, frame_of(listed.tasks)
    frame = own or (writer.rng.choice(list(frames())) if writer.chance(0.3) else "")
    return subject if frame_of([subject.name, *subject.headings]) else replace(subject, frame=frame)


def _with_slips(subject: Subject, writer: Writer) -> Subject:
    name = writer.shortened(subject.name).lower() if writer.chance(0.04) else subject.name
    return replace(subject, name=writer.misspelt(name) if writer.chance(0.04) else name)


def chains(encoder: Encoder, precedents: Precedents, count: int, rng: Random) -> list[list[TaskList]]:
    """Each is a list after its precedents. Every list ends a chain once before any does so again."""
    writer, lists = Writer(rng), precedents.lists
    lasts = [each for _ in range(count // len(lists) + 1) for each in rng.sample(lists, len(lists))][:count]
    subjects = [_hinted(each, writer) for each in lasts]
    found = []
    for last, subject, near in zip(
        lasts, subjects, precedents.nearest(encoder, subjects, IN_A_PROMPT + 1), strict=True
    ):
        before = [each.listed for each in near if each.listed is not last][:IN_A_PROMPT]
        found.append([*reversed(before), TaskList(_with_slips(subject, writer), last.tasks)])
    return found
