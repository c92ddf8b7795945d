"""Gives handlers a project's schedule and the models, loading each once."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from engine.grid.criteria import built_in
from engine.grid.model import Criterion
from engine.matching.model import Example, Match, Query
from engine.models.store import ModelStore
from engine.plans.model import Activity, Schedule
from storage.store import Store

if TYPE_CHECKING:
    from engine.grid.project_scorer import BaseReader, ProjectScorer
    from engine.grid.scorer import Scorer
    from engine.matching.index import ScheduleIndex
    from engine.matching.matcher import Matcher
    from engine.speech.whisper import Listener
    from engine.suggesting.suggester import Suggester
    from engine.training.project import Outcome

RANKER = "ranker"  # the name under which a project stores its own
_MOST_ACTIVITIES = 200_000  # held in memory, over all projects


@dataclass
class OpenSchedule:
    project: int
    version: int
    schedule: Schedule
    index: "ScheduleIndex | None" = None

    @cached_property
    def by_key(self) -> dict[str, Activity]:
        return {activity.key: activity for activity in self.schedule.activities}

    @cached_property
    def by_id(self) -> dict[str, Activity]:
        return {activity.id.casefold(): activity for activity in self.schedule.activities}


class Workshop:
    def __init__(
        self,
        store: Store,
        models: ModelStore,
        keep_vectors: bool = True,
        matcher: "Matcher | None" = None,
        scorer: "Scorer | None" = None,
    ) -> None:
        self._store, self.models, self._keep_vectors = store, models, keep_vectors
        self._open: OrderedDict[int, OpenSchedule] = OrderedDict()
        self._matcher, self._scorer = matcher, scorer
        self._reader: BaseReader | None = None
        self._loading_scorer = threading.Lock()  # of its own, so that no task waits for it
        self._loading, self._opening = threading.Lock(), threading.Lock()

    @property
    def matcher(self) -> "Matcher":
        with self._loading:
            if self._matcher is None:
                from engine.matching.matcher import Matcher

                self._matcher = Matcher.load(self.models)
            return self._matcher

    @property
    def scorer(self) -> "Scorer":
        with self._loading_scorer:
            if self._scorer is None:
                from engine.grid.scorer import Scorer

                self._scorer = Scorer.load(self.models)
            return self._scorer

    def project_scorer(self, criteria: tuple[Criterion, ...], stored: bytes | None) -> "ProjectScorer":
        from engine.grid.project_scorer import BaseReader, ProjectScorer

        with self._loading_scorer:
            self._reader = self._reader or BaseReader(self.models)
        return ProjectScorer(criteria, self._reader, self.scorer if criteria == built_in() else None, stored)

    @cached_property
    def listener(self) -> "Listener":
        from engine.speech.whisper import Listener

        return Listener(self.models)

    def warm_up(self) -> None:
        """Loads the models, so that the first message does not wait for them."""
        self.matcher.encoder.embed(["warm up"])
        if any(self._store.grids.has_draft(project.id) for project in self._store.projects.all()):
            self.scorer.score(["warm up"])
        for project in self._store.projects.all():
            if criteria := self._store.grids.objectives(project.id):
                self.project_scorer(criteria, None).score(["warm up"])

    def schedule(self, project: int) -> OpenSchedule | None:
        if not (version := self._store.schedules.current(project)):
            return None
        opened = self._open.get(project)
        if not opened or opened.version != version.id:
            opened = OpenSchedule(project, version.id, self._store.schedules.load(version.id))
        self.keep(opened)
        return opened

    def keep(self, opened: OpenSchedule) -> None:
        with self._opening:
            self._open[opened.project] = opened
            self._open.move_to_end(opened.project)
            while sum(len(each.schedule.activities) for each in self._open.values()) > _MOST_ACTIVITIES:
                self._open.popitem(last=False)

    def forget(self, deleted: Collection[int]) -> None:
        with self._opening:
            for project in deleted:
                self._open.pop(project, None)
        if cache := self.models.cache:
            for project in deleted:
                (cache / f"project-{project}.safetensors").unlink(missing_ok=True)

    def build_index(
        self, project: int, schedule: Schedule, on_progress: Callable[[float], None] | None = None
    ) -> "ScheduleIndex":
        return self.matcher.index(
            schedule.activities, f"project-{project}" if self._keep_vectors else "", on_progress
        )

    def index(self, opened: OpenSchedule) -> "ScheduleIndex":
        opened.index = opened.index or self.build_index(opened.project, opened.schedule)
        return opened.index

    def examples(self, project: int) -> list[Example]:
        return [
            Example(task.text, key, task.context)
            for task in self._store.tasks.decided(project)
            if task.decision
            for key in task.decision.keys or (None,)
        ]

    def match(
        self,
        opened: OpenSchedule,
        queries: Sequence[Query],
        examples: Sequence[Example] | None = None,
        limit: int = 5,
    ) -> list[Match]:
        examples = self.examples(opened.project) if examples is None else examples
        learned = self._store.projects.learned(opened.project, RANKER)
        return self.matcher.match(self.index(opened), queries, examples, learned, limit)

    def suggester(self, opened: OpenSchedule) -> "Suggester":
        from engine.suggesting.suggester import Suggester

        learned = self._store.projects.learned(opened.project, RANKER)
        return Suggester(self.matcher, self.index(opened), self.examples(opened.project), learned)

    def train(self, opened: OpenSchedule) -> "Outcome":
        from engine.training.project import train_project

        learned = self._store.projects.learned(opened.project, RANKER)
        return train_project(self.matcher, self.index(opened), self.examples(opened.project), learned)
