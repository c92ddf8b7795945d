"""GPT-2 proposes; only steps that the matcher links back to the activity are kept."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from engine.language.text import STOP_WORDS, normalise, stem
from engine.lexicon.entries import packages
from engine.matching.index import ScheduleIndex
from engine.matching.matcher import Matcher
from engine.matching.model import Example, Match, Query
from engine.matching.tasks import Task, read_tasks
from engine.suggesting.guide import Guide, guide_for
from engine.suggesting.model import NoSteps, Suggestion
from engine.suggesting.placing import names_other_place, place_labels
from engine.suggesting.sampling import sample

COUNT, _MOST_TRIED, _LEAST_LINKING = 5, 12, 0.25
_MOST_OWN = 3  # the newest; more would be the same step in other words
_KNOWN_WORK = 0.5  # under this fit to any work of the lexicon, most steps prove wrong
_SAME_WORDS, _SAME_MEANING = 0.6, 0.93
_LEAST_FIT, _FIT_WEIGHT = 0.2, 1.0  # of the cosine of a step and its activity
_LEAST_SCORE, _NEW_WORDING = -1.2, 0.1  # what a wording that no guide holds must score, and its weight


class Suggester:
    def __init__(
        self,
        matcher: Matcher,
        index: ScheduleIndex,
        examples: Sequence[Example] = (),
        learned: bytes | None = None,
    ) -> None:
        self._matcher, self._index, self._examples, self._learned = matcher, index, examples, learned
        self._generated: dict[tuple[int, int], tuple[Guide, list[str]]] = {}  # twins share one generation

    def suggest(
        self, key: str, shown: Sequence[str] = (), seed: int = 0, count: int = COUNT
    ) -> list[Suggestion]:
        """The project's own words first, then generated steps in order. Nothing in `shown` recurs."""
        index, row = self._index, self._index.row_of[key]
        activity = index.activities[row]
        if index.described[row].stage == "milestone" and activity.kind != "level_of_effort":
            raise NoSteps("suggesting.milestone", id=activity.id, name=activity.name)
        guide, generated = self._generate(row, seed)
        here = [Suggestion(text) for text in generated if not names_other_place(index, row, text)]
        here = here if guide.fit >= _KNOWN_WORK else []
        planned = [example.text for example in self._examples if example.key == key]
        steps = [*self._own_words(row), *here]
        name, *read = self._read([activity.name, *planned, *shown, *(step.text for step in steps)])
        taken, tasks = (
            read[: len(planned) + len(shown)],
            dict(zip(steps, read[len(planned) + len(shown) :], strict=True)),
        )
        fresh = [
            step
            for step, task in tasks.items()
            if (step.confirmed_on or not task.wording <= name.wording | {stem("install")})
            and not any(_alike(task, other) for other in taken)
        ]
        label, linking_back = self._linking_back(row, fresh[:_MOST_TRIED], count)
        chosen: list[Suggestion] = []
        for step in linking_back:
            if len(chosen) < count and not any(_alike(tasks[step], tasks[other]) for other in chosen):
                chosen.append(step)
        chosen.sort(key=lambda step: (not step.confirmed_on, guide.position(tasks[step].vector)))
        return [replace(step, text=_labelled(step, label)) for step in chosen]

    def _read(self, texts: Sequence[str]) -> list[Task]:
        return read_tasks([(text, ()) for text in texts], self._index, self._matcher.encoder)

    def _own_words(self, row: int) -> list[Suggestion]:
        index, twins = self._index, set(self._index.twins(row).tolist()) - {row}
        found = []
        for example in self._examples:
            if (source := index.row_of.get(example.key or "")) in twins and source is not None:
                work = _DANGLING.sub("", index.gazetteer.locate(_SIDE.sub("", example.text)).work)
                if work and not index.ids.rows_in(example.text):
                    found.append(Suggestion(work[0].upper() + work[1:], index.activities[source].id))
        return found[:_MOST_OWN]

    def _generate(self, row: int, seed: int) -> tuple[Guide, list[str]]:
        """From the activity's name and, where it clearly is a package of the lexicon, from that too."""
        index, encoder, gpt2 = self._index, self._matcher.encoder, self._matcher.gpt2
        key = int(index.work_of[row]), seed
        if key not in self._generated:
            described, work = index.described[row], index.work_vectors[key[0]]
            guide = guide_for(encoder, described, index.name_vectors[index.name_of[row]], work)
            prompts = [gpt2.prompter.activity(described.name, described.context[-1:])]
            prompts += [gpt2.prompter.activity(guide.package.title, ())] if guide.package else []
            steering = {gpt2.prompter.task(text): weight for text, weight in guide.steps.items()}
            samples = [each for each in sample(gpt2, prompts, steering, seed) if not _stutters(each.text)]
            fit = encoder.embed([normalise(each.text) for each in samples]) @ work
            known = {text.lower(): weight for text, weight in guide.steps.items()}
            merit = {
                each.text: each.score + _FIT_WEIGHT * fits + math.log(known.get(each.text, _NEW_WORDING))
                for each, fits in zip(samples, fit, strict=True)
                if fits > _LEAST_FIT and (each.text in known or each.score > _LEAST_SCORE)
            }
            self._generated[key] = (
                guide,
                list(map(as_written, sorted(merit, key=merit.__getitem__, reverse=True))),
            )
        return self._generated[key]

    def _linking_back(
        self, row: int, steps: Sequence[Suggestion], wanted: int
    ) -> tuple[str, list[Suggestion]]:
        """The shortest label with which enough steps lead the matcher to this activity, and those steps."""
        best: tuple[str, list[Suggestion]] = "", []
        for label in place_labels(self._index, row):
            queries = [Query(_labelled(step, label)) for step in steps]
            matches = self._matcher.match(self._index, queries, self._examples, self._learned, limit=1)
            found = [step for step, match in zip(steps, matches, strict=True) if self._finds(match, row)]
            best = max(best, (label, found), key=lambda each: len(each[1]))
            if len(found) >= wanted:
                break
        # If nearly all steps match other activities, the work was misjudged and the rest are suspect too.
        trusted = len(best[1]) >= _LEAST_LINKING * len(steps)
        return best[0], [step for step in best[1] if trusted or step.confirmed_on]

    def _finds(self, match: Match, row: int) -> bool:
        """Whether the matcher finds the activity, or a copy that differs only in its id."""
        first = self._index.described[self._index.row_of[match.candidates[0].activity.key]]
        return match.verdict != "none" and match.percent is None and first == self._index.described[row]


def _labelled(step: Suggestion, label: str) -> str:
    return f"{step.text} - {label}" if label else step.text


def _stutters(text: str) -> bool:
    stems = [stem(word) for word in text.split() if word not in STOP_WORDS]
    return len(stems) < 2 or len(set(stems)) < len(stems)


def _alike(one: Task, other: Task) -> bool:
    shared = len(one.wording & other.wording) / max(len(one.wording | other.wording), 1)
    return shared >= _SAME_WORDS or float(one.vector @ other.vector) > _SAME_MEANING


# The word that "east" leaves behind in "east side".
_SIDE = re.compile(
    r"(?:(?<=east|west)|(?<=north|south)) (?:side|end|face|half|wing|elevation)\b", re.IGNORECASE
)
_DANGLING = re.compile(r"(?:\s+(?:on|in|at|the|of|for|en|el|del|al))+$", re.IGNORECASE)


@cache
def _spellings() -> dict[str, str]:
    """The lexicon's capitals, as in "PVC", which GPT-2 was trained without."""
    inner = [word for package in packages() for step in package.steps for word in step.split()[1:]]
    return {word.lower(): word for word, _ in reversed(Counter(inner).most_common())}


def as_written(text: str) -> str:
    written = " ".join(_spellings().get(word, word) for word in text.split())
    return written[0].upper() + written[1:]
