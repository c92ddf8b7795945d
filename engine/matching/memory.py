"""What a project's confirmed links say about a new task."""

import weakref
from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import copy

import numpy as np

from engine.matching.encoder import Floats
from engine.matching.index import ScheduleIndex
from engine.matching.tasks import Task

MEMORY_FEATURES = (
    "linked_before",
    "like_its_tasks",
    "like_twins_tasks",
    "worded_as_twins",
    "words_lead_to_twins",
    "twins_often_linked",
    "learnt_heading",
    "nearest_link",
)


class Memory:
    def __init__(self, index: ScheduleIndex) -> None:
        self._index: ScheduleIndex = weakref.proxy(index)  # The matcher keeps this while the index lives.
        self.linked, self.outside = list[tuple[Task, int]](), list[Task]()
        self._vectors = self._outside_vectors = np.zeros((0, index.name_vectors.shape[1]), np.float32)
        self._rows, self._sizes = np.zeros(0, np.intp), np.zeros(0, np.float32)
        self._using: dict[str, list[int]] = {}  # counted from the end, so that newer links move none

    def with_newer(self, links: Sequence[tuple[Task, int | None]]) -> "Memory":
        """`links` holds each task, newest first, and its activity's row or None for work outside."""
        linked = [(task, row) for task, row in links if row is not None]
        outside, more = [task for task, row in links if row is None], copy(self)
        more.linked, more.outside = linked + self.linked, outside + self.outside
        more._vectors = np.vstack([*(task.vector for task, _ in linked), self._vectors])
        more._outside_vectors = np.vstack([*(task.vector for task in outside), self._outside_vectors])
        more._rows = np.append(np.array([row for _, row in linked], np.intp), self._rows)
        more._sizes = np.append(np.array([len(task.wording) for task, _ in linked], np.float32), self._sizes)
        using = defaultdict[str, list[int]](list)
        for number, (task, _) in enumerate(linked, -len(more.linked)):
            for word in task.wording:
                using[word].append(number)
        more._using = self._using | {word: new + self._using.get(word, []) for word, new in using.items()}
        return more

    def like_outside(self, task: Task) -> float:
        return float((self._outside_vectors @ task.vector).max(initial=0))

    def same_wording(self, task: Task) -> list[tuple[Task, int]]:
        numbers = self._using.get(min(task.wording, default=""), ())
        return [self.linked[number] for number in numbers if self.linked[number][0].wording == task.wording]

    def features(self, task: Task) -> dict[str, Floats]:
        """Each of `MEMORY_FEATURES`, for every activity."""
        index = self._index
        found = {name: np.zeros(len(index.activities), np.float32) for name in MEMORY_FEATURES}
        if not self.linked:
            return found
        cosines = self._vectors @ task.vector
        likeness = np.clip((cosines - 0.3) / 0.7, 0, 1) ** 2
        shared = np.zeros(len(self.linked), np.float32)
        for word in task.wording:
            shared[self._using.get(word, [])] += 1
        overlap = (shared / np.maximum(self._sizes + len(task.wording) - shared, 1)) ** 2
        found["linked_before"][self._rows] = 1
        np.maximum.at(found["like_its_tasks"], self._rows, likeness)
        for name, values in (
            ("like_twins_tasks", likeness),
            ("worded_as_twins", overlap),
            ("nearest_link", cosines),
        ):
            by_name = np.zeros(len(index.names), np.float32)
            np.maximum.at(by_name, index.name_of[self._rows], values)
            found[name] = by_name[index.name_of]
        found["words_lead_to_twins"] = self._led_to(task)[index.name_of]
        linked = np.bincount(index.name_of[self._rows], minlength=len(index.names))
        found["twins_often_linked"][:] = (linked / (linked + 3))[index.name_of]
        found["learnt_heading"] = self._learnt_headings(task)[index.path_of]
        return found

    def _led_to(self, task: Task) -> Floats:
        """For each name, how surely the task's words have led to it before."""
        index = self._index
        unexplained = np.ones(len(index.names), np.float32)
        for word in task.wording:
            names = index.name_of[self._rows[self._using.get(word, [])]]
            unexplained *= 1 - np.bincount(names, minlength=len(index.names)) / (len(names) + 1.5)
        return 1 - unexplained

    def _learnt_headings(self, task: Task) -> Floats:
        """A nickname: a word whose tasks were linked under one heading, though to different work."""
        index = self._index
        strength = np.zeros(len(index.words.words), np.float32)
        for word in task.wording:
            rows = self._rows[self._using.get(word, [])][-50:]
            by_work = {index.name_of[row]: index.paths[index.path_of[row]] for row in rows}
            for heading, count in Counter(w for path in by_work.values() for w in set(path.split())).items():
                number = index.words.number.get(heading, 0)
                strength[number] = max(strength[number], ((count - 1) / (len(by_work) + 0.5)) ** 2)
        return index.words.paths.best(strength * index.words.rarity)
