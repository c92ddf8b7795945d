"""Suggests an activity's tasks: GPT-2 writes them, and the schedule and its progress say which remain."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from engine.language.reader import Reader
from engine.language.text import normalise, stem, stems
from engine.matching.index import ScheduleIndex
from engine.matching.matcher import Matcher
from engine.matching.model import Example
from engine.suggesting.checking import Candidate
from engine.suggesting.generating import write
from engine.suggesting.model import NoSteps, Suggestion, Wanted
from engine.suggesting.neighbours import subject_of, without_theirs
from engine.suggesting.own_words import from_twins, work_in
from engine.suggesting.placing import names_other_place, place_label
from engine.suggesting.precedents import IN_A_PROMPT, prompt_for, shipped_precedents
from engine.suggesting.steps import Step, distinct, judged, ranked, read_steps, spanning
from engine.suggesting.subjects import Subject

DRAWS = 3  # lists for each subject
_COMPETING, _VOTING = 6, 20  # precedents
_MOST_OWN = 3  # the newest; more would be the same step in other words
_LONG = 10  # working days
_SAME_STAGE = 0.6  # the cosine from which a task is taken for a generated step's stage of the work


class Suggester:
    def __init__(
        self,
        matcher: Matcher,
        reader: Callable[[], Reader],
        index: ScheduleIndex,
        examples: Sequence[Example] = (),
        seed: int = 0,
    ) -> None:
        """The reader is only asked for where the project has words of its own."""
        self._gpt2, self._encoder, self._reader = matcher.gpt2, matcher.encoder, reader
        self._index, self._examples, self._seed = index, examples, seed
        self._steps: dict[Subject, list[Step]] = {}

    def check(self, wanted: Wanted) -> None:
        activity = wanted.activity
        stage = self._index.described[self._index.row_of[activity.key]].stage
        if stage == "milestone" and activity.kind != "level_of_effort":
            raise NoSteps("suggesting.milestone", id=activity.id, name=activity.name)
        if wanted.percent >= 100:
            raise NoSteps("suggesting.finished", id=activity.id, name=activity.name)

    def suggest(self, wanted: Sequence[Wanted]) -> Iterator[list[Suggestion]]:
        """For each in turn: the project's own words, and then generated steps in the order of the work."""
        subjects = [self._subject(each) for each in wanted]
        new = [subject for subject in dict.fromkeys(subjects) if subject not in self._steps]
        written = self._written(new, DRAWS)
        for each, subject in zip(wanted, subjects, strict=True):
            if subject not in self._steps:
                self._steps[subject] = next(written)
            yield self._chosen(each, subject)

    def orders(self, wanted: Wanted, texts: Sequence[str]) -> list[float]:
        """Where other tasks of an activity stand among those just suggested for it."""
        steps = self._steps[self._subject(wanted)]
        return [_nearest(task, steps).order for task in self._read(texts)]

    def _written(self, subjects: Sequence[Subject], draws: int) -> Iterator[list[Step]]:
        """GPT-2's lists compete with the nearest precedents as they stand."""
        if not subjects:
            return
        nearest = shipped_precedents().nearest(self._encoder, subjects, _VOTING)
        prompts = [
            prompt_for(self._gpt2.prompter, s, near[:IN_A_PROMPT])
            for s, near in zip(subjects, nearest, strict=True)
        ]
        for subject, near, written in zip(
            subjects, nearest, write(self._gpt2, prompts, draws, self._seed), strict=True
        ):
            lists = [[Candidate(text) for text in one] for one in written]
            lists += [
                [Candidate(task[0].upper() + task[1:], one) for task in one.listed.tasks]
                for one in near[:_COMPETING]
            ]
            yield ranked(subject, judged(self._encoder, subject, near, lists))

    def _subject(self, wanted: Wanted) -> Subject:
        return subject_of(self._encoder, self._index, self._index.row_of[wanted.activity.key])

    def _read(self, texts: Sequence[str]) -> list[Step]:
        return read_steps(self._encoder, [work_in(self._index, text) for text in texts])

    def _chosen(self, wanted: Wanted, subject: Subject) -> list[Suggestion]:
        index, key, steps = self._index, wanted.activity.key, self._steps[subject]
        row, label = index.row_of[key], place_label(index, index.row_of[key])
        label = f" - {label}" if label else ""
        planned = [example.text for example in self._examples if example.key == key]
        taken = self._read([*planned, *(text.removesuffix(label) for text in wanted.shown)])
        reached = max(
            [wanted.percent / 100, *(_reached(task, steps) for task in self._read(wanted.finished))]
        )

        def remaining(offered: Sequence[Step]) -> list[Step]:
            def is_taken(step: Step) -> bool:
                return any(step.is_like(each) or step.words <= each.words for each in taken)

            return [step for step in offered if step.span[1] > reached and not is_taken(step)]

        def here(offered: Sequence[Step]) -> list[Step]:
            return without_theirs(
                self._encoder, index, row, [s for s in offered if not names_other_place(index, row, s.text)]
            )

        sources = dict(islice(from_twins(index, row, self._examples, self._reader), 4 * _MOST_OWN))
        echo = stems(subject.name) | {stem("install")}
        own = [replace(each, span=_nearest(each, steps).span) for each in self._read(list(sources))]
        own = distinct(remaining([each for each in own if not each.words <= echo]))[
            : min(_MOST_OWN, wanted.count)
        ]
        taken += own
        room = wanted.count - len(own)
        if wanted.shown and (wanted.activity.duration_days or _LONG) >= _LONG:
            stages = [step for step in here(steps) if not step.is_spare and step.span[1] > reached]
            details = distinct([*stages, *here(self._details(subject, stages))])
            generated = sorted(remaining(details), key=lambda step: step.span[0])[:room]
        else:
            generated = spanning(remaining(here(steps)), room, 1 - reached)
        return [Suggestion(s.text + label, s.order, sources.get(s.text, "")) for s in (*own, *generated)]

    def _details(self, whole: Subject, stages: Sequence[Step]) -> list[Step]:
        """Each stage's own steps, within its span."""
        subjects = [Subject(normalise(each.text), (whole.name,), storey=whole.storey) for each in stages]
        details = []
        for stage, steps in zip(stages, self._written(subjects, 1), strict=True):
            start, width = stage.span[0], stage.span[1] - stage.span[0]
            details += [
                replace(step, span=(start + width * step.span[0], start + width * step.span[1]))
                for step in steps
                if not step.is_spare
            ]
        return details


def _nearest(task: Step, steps: Sequence[Step]) -> Step:
    return max(steps, key=lambda step: float(step.vector @ task.vector), default=task)


def _reached(finished: Step, steps: Sequence[Step]) -> float:
    """What comes before a finished task is done too."""
    step = _nearest(finished, steps)
    return step.span[0] if step.vector @ finished.vector >= _SAME_STAGE else 0
