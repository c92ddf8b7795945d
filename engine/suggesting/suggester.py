"""GPT-2 proposes; only steps that the matcher links back to the activity are kept."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from engine.lexicon.entries import packages
from engine.matching.gpt2 import Tokens
from engine.matching.index import ScheduleIndex
from engine.matching.matcher import Matcher
from engine.matching.model import Example, Query
from engine.matching.tasks import Task, read_tasks
from engine.matching.text import normalise
from engine.suggesting.model import NoSteps, Suggestion
from engine.suggesting.ordering import positions
from engine.suggesting.placing import names_other_place, place_label
from engine.suggesting.sampling import sample

COUNT = 5
_SAME_WORDS, _SAME_MEANING = 0.6, 0.93
_CLEAR_PACKAGE = 0.4
_LEAST_FIT = 0.35  # cosine of a step and its activity


class Suggester:
    def __init__(
        self,
        matcher: Matcher,
        index: ScheduleIndex,
        examples: Sequence[Example] = (),
        learned: bytes | None = None,
    ) -> None:
        self._matcher, self._index, self._examples, self._learned = matcher, index, examples, learned
        self._generated: dict[tuple[tuple[Tokens, ...], int], list[str]] = {}  # twins share one generation

    def suggest(
        self, key: str, shown: Sequence[str] = (), seed: int = 0, count: int = COUNT
    ) -> list[Suggestion]:
        """The project's own words first, then generated steps in order. Nothing in `shown` recurs."""
        index, encoder = self._index, self._matcher.encoder
        row = index.row_of[key]
        if index.described[row].stage == "milestone" and index.activities[row].kind != "level_of_effort":
            raise NoSteps(
                "suggesting.milestone", id=index.activities[row].id, name=index.activities[row].name
            )
        planned = [example.text for example in self._examples if example.key == key]
        name, *taken = read_tasks(
            [(text, ()) for text in (index.activities[row].name, *planned, *shown)], index, encoder
        )
        chosen: list[tuple[Suggestion, Task]] = []
        for steps in (self._own_words(row), self._generate(row, seed)):
            for suggestion, task in self._linking_back(row, steps):
                echo = not suggestion.confirmed_on and task.wording <= name.wording | {"install"}
                if len(chosen) == count:
                    break
                if not echo and not any(
                    _alike(task, other) for other in [*taken, *(task for _, task in chosen)]
                ):
                    chosen.append((suggestion, task))
        if not chosen:
            return []
        order = positions(
            encoder, index.work_vectors[index.work_of[row]], np.array([task.vector for _, task in chosen])
        )
        ranked = sorted(
            zip(chosen, order, strict=True), key=lambda each: (not each[0][0].confirmed_on, each[1])
        )
        return [suggestion for (suggestion, _), _ in ranked]

    def _own_words(self, row: int) -> list[Suggestion]:
        index, twins = self._index, set(self._index.twins(row).tolist()) - {row}
        found = []
        for example in self._examples:
            if (source := index.row_of.get(example.key or "")) in twins and source is not None:
                work = _DANGLING.sub("", index.gazetteer.locate(example.text).work)
                if work and not index.ids.rows_in(example.text):
                    found.append(Suggestion(work[0].upper() + work[1:], index.activities[source].id))
        return found

    def _generate(self, row: int, seed: int) -> list[Suggestion]:
        """From the activity's name and, where it clearly is a package of the lexicon, from that too."""
        index, gpt2 = self._index, self._matcher.gpt2
        described, work = index.described[row], index.work_vectors[index.work_of[row]]
        prompts = [gpt2.prompter.activity(described.name, described.context[-1:])]
        likely = self._matcher.encoder.tag("package", work)[: len(packages())]
        if likely.max() > _CLEAR_PACKAGE and described.stage == "work":
            prompts.append(gpt2.prompter.activity(packages()[likely.argmax()].title, ()))
        key = tuple(prompts), seed
        if key not in self._generated:
            samples = sample(gpt2, prompts, seed)
            fit = self._matcher.encoder.embed([normalise(each.text) for each in samples]) @ work
            merit = {
                each.text: each.score + 2 * fits
                for each, fits in zip(samples, fit, strict=True)
                if fits > _LEAST_FIT
            }
            self._generated[key] = [
                as_written(text) for text in sorted(merit, key=merit.__getitem__, reverse=True)
            ]
        return [Suggestion(text) for text in self._generated[key] if not names_other_place(index, row, text)]

    def _linking_back(self, row: int, steps: Sequence[Suggestion]) -> Iterator[tuple[Suggestion, Task]]:
        """Each step with the place, and with a heading if only that tells the activity from its twins."""
        index = self._index
        label, heading = place_label(index, row), _telling_heading(index, row)
        for start in range(0, len(steps), 8):
            batch = steps[start : start + 8]
            texts = [" - ".join(filter(None, (step.text, f"{heading} {label}".strip()))) for step in batch]
            matches = self._matcher.match(
                index, [Query(text) for text in texts], self._examples, self._learned
            )
            tasks = read_tasks([(step.text, ()) for step in batch], index, self._matcher.encoder)
            for step, text, match, task in zip(batch, texts, matches, tasks, strict=True):
                first = index.row_of[match.candidates[0].activity.key]
                if (
                    match.verdict != "none"
                    and match.percent is None
                    and index.described[first] == index.described[row]
                ):
                    yield Suggestion(text, step.confirmed_on), task


def _telling_heading(index: ScheduleIndex, row: int) -> str:
    own = index.described[row]
    rivals = [index.described[twin] for twin in index.twins(row) if index.described[twin].place == own.place]
    rivals = [rival for rival in rivals if rival.headings != own.headings]
    for heading in reversed(index.activities[row].wbs if rivals else ()):
        work = index.gazetteer.locate(heading).work
        if normalise(work) and not any(normalise(work) in rival.headings for rival in rivals):
            return work.title() if work.isupper() else work
    return ""


def _alike(one: Task, other: Task) -> bool:
    shared = len(one.wording & other.wording) / max(len(one.wording | other.wording), 1)
    return shared >= _SAME_WORDS or float(one.vector @ other.vector) > _SAME_MEANING


_DANGLING = re.compile(r"(?:\s+(?:on|in|at|the|of|for|en|el|del|al))+$", re.IGNORECASE)


@cache
def _spellings() -> dict[str, str]:
    """The lexicon's capitals, as in "PVC", which GPT-2 was trained without."""
    inner = [word for package in packages() for step in package.steps for word in step.split()[1:]]
    return {word.lower(): word for word, _ in reversed(Counter(inner).most_common())}


def as_written(text: str) -> str:
    written = " ".join(_spellings().get(word, word) for word in text.split())
    return written[0].upper() + written[1:]
