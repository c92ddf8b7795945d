"""The six pipelines of Amer, Jung and Golparvar-Fard (2021), to compare with the default."""

from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from torch.nn.functional import cross_entropy

from engine.language.places import Place
from engine.language.stated import read_stated
from engine.matching.distance import Distance
from engine.matching.gpt2 import Gpt2
from engine.matching.model import Candidate, Example, Match, Query
from engine.matching.outline import describe
from engine.models.store import ModelStore
from engine.plans.model import Activity

FOR_ONE_ANSWER, FOR_FIVE_ANSWERS = 10, 25  # candidates that distance hands the transformer
_SAME_LOCATION = 0.95
_ACTIVITIES_AT_ONCE = 64  # The prefixes of this many fit in the cache together.


@dataclass(frozen=True)
class Scored:
    """Candidates in the order that the earlier stages passed them on."""

    rows: NDArray[np.intp]
    scores: NDArray[np.float32]
    judged: bool  # the scores are the transformer's probabilities, not cosines

    def answers(self, candidates: int | None = None) -> list[int]:
        """Best first. The transformer answers only with the activities that it judges related."""
        rows, scores = self.rows[:candidates], self.scores[:candidates]
        return [
            int(rows[n]) for n in np.argsort(-scores, kind="stable") if not self.judged or scores[n] > 0.5
        ]


def _location_words(place: Place) -> list[str]:
    return [f"{kind} {value}" for kind, values in place.items() for value in values]


class Paper:
    def __init__(self, store: ModelStore, activities: Sequence[Activity]) -> None:
        self._store, self.activities = store, activities
        described, self._gazetteer = describe(activities)
        self._located: defaultdict[str, list[int]] = defaultdict(list)
        for row, each in enumerate(described):
            for location in _location_words(each.place):
                self._located[location].append(row)
        self._states: dict[tuple[str, int], torch.Tensor] = {}

    @cached_property
    def distance(self) -> Distance:
        return Distance(self.activities, self._store.cache)

    @cached_property
    def gpt2(self) -> Gpt2:
        return Gpt2.load(self._store)

    def pairs(self, task: str, row: int) -> tuple[torch.Tensor, torch.Tensor]:
        """GPT-2's states for a link and for two random other activities, and which are related."""
        others = Random(task).sample(range(len(self.activities)), min(3, len(self.activities)))
        rows = [row, *[other for other in others if other != row][:2]]
        if (task, row) not in self._states:
            self._states[task, row] = self._read(task, rows)
        states = self._states[task, row]
        return states, torch.tensor([int(each == row) for each in rows], device=states.device)

    def head_for(self, examples: Sequence[Example]) -> torch.nn.Module:
        """The shipped classification head, trained further on a project's links. The body stays shared."""
        row_of = {activity.key: row for row, activity in enumerate(self.activities)}
        pairs = [self.pairs(example.text, row_of[example.key]) for example in examples if example.key]
        head = deepcopy(self.gpt2.head)
        if pairs:
            states, related = (torch.cat(column) for column in zip(*pairs, strict=True))
            optimiser = torch.optim.Adam(head.parameters(), 5e-5)
            for _ in range(20):
                optimiser.zero_grad()
                cross_entropy(head(states), related).backward()
                optimiser.step()
        return head

    def score(self, tasks: Sequence[str], pipeline: str, head: torch.nn.Module | None = None) -> list[Scored]:
        stages, found = pipeline.split("+"), []
        for task in tasks:
            rows = self._at_location(task) if "location" in stages else np.arange(len(self.activities))
            scores = np.zeros(len(rows), np.float32)
            if "distance" in stages:
                cosines = self.distance.cosines(task)[rows]
                best = np.argsort(-cosines, kind="stable")[:FOR_FIVE_ANSWERS]
                rows, scores = rows[best], cosines[best]
            found.append(Scored(rows, scores, "transformer" in stages))
        if "transformer" in stages:
            self._judge(tasks, found, head or self.gpt2.head)
        return found

    def match(self, queries: Sequence[Query], pipeline: str, examples: Sequence[Example] = ()) -> list[Match]:
        stated = [read_stated(" ".join((*query.context, query.text))) for query in queries]
        head = self.head_for(examples) if "transformer" in pipeline else None
        matches = []
        for said, scored in zip(
            stated, self.score([each.task for each in stated], pipeline, head), strict=True
        ):
            best = np.argsort(-scored.scores, kind="stable")[:5]
            candidates = [
                Candidate(self.activities[scored.rows[n]], max(float(scored.scores[n]), 0)) for n in best
            ]
            matches.append(
                Match(said.task, said.percent, "ask" if scored.answers() else "none", tuple(candidates))
            )
        return matches

    def _at_location(self, task: str) -> NDArray[np.intp]:
        """The activities that match most of the task's location words; all, if none does."""
        matched = np.zeros(len(self.activities))
        for location in _location_words(self._gazetteer.locate(task).place):
            scorer = Levenshtein.normalized_similarity
            if near := process.extractOne(
                location, list(self._located), scorer=scorer, score_cutoff=_SAME_LOCATION
            ):
                matched[self._located[near[0]]] += 1
        return np.flatnonzero(matched == matched.max())

    @torch.inference_mode()
    def _judge(self, tasks: Sequence[str], found: Sequence[Scored], head: torch.nn.Module) -> None:
        for start in range(0, len(self.activities), _ACTIVITIES_AT_ONCE):
            for task, scored in zip(tasks, found, strict=True):
                here = (scored.rows >= start) & (scored.rows < start + _ACTIVITIES_AT_ONCE)
                if here.any():
                    logits = head(self._read(task, scored.rows[here].tolist()))
                    scored.scores[here] = logits.softmax(1)[:, 1].cpu().numpy()

    def _read(self, task: str, rows: Sequence[int]) -> torch.Tensor:
        prompter = self.gpt2.prompter
        prefixes = [prompter.activity(self.activities[row].name, self.activities[row].wbs) for row in rows]
        return self.gpt2.states(prefixes, prompter.task(task))
