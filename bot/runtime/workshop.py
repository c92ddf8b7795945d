"""Gives handlers a project's schedule, ready for matching, and the models."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING

from bot.runtime import scoping, stored_schedules
from bot.runtime.loaded_models import LoadedModels
from bot.runtime.slow import slowly
from engine.grid.model import Criterion
from engine.matching.model import Example, Match, Query
from engine.matching.outline import outline_of
from engine.models.store import ModelStore
from engine.plans.model import Activity, Schedule
from engine.progress.judge import Judge, Link
from engine.progress.model import Scope
from engine.progress.outlook import layout_of
from engine.progress.twins import twins_of
from storage.store import Store

if TYPE_CHECKING:
    from engine.grid.scorer import Scorer
    from engine.matching.index import ScheduleIndex
    from engine.matching.matcher import Matcher
    from engine.suggesting.suggester import Suggester
    from engine.training.project import Outcome

RANKER = "ranker"  # the name under which a project stores its own
_MOST_ACTIVITIES = 150_000  # held in memory, over all projects
_FEW_LINKS = 32  # are read while the message waits


@dataclass
class OpenSchedule:
    project: int
    version: int
    schedule: Schedule
    index: "ScheduleIndex | None" = None
    judged: bool = False  # whether each of its links has been judged as whole or part
    indexing: threading.Lock = field(default_factory=threading.Lock)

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
        self.loaded = LoadedModels(models, matcher, scorer)
        self._open: OrderedDict[int, OpenSchedule] = OrderedDict()
        self._opening = threading.Lock()

    def warm_up_steps(self) -> list[Callable[[], object]]:
        """What would otherwise keep the first messages waiting, the likeliest first."""
        projects, grids = self._store.projects.lately_active(), self._store.grids
        steps: list[Callable[[], object]] = [lambda: self.loaded.scope_model]
        steps += [partial(self._warm_up_schedule, project) for project in projects]
        if any(map(grids.has_draft, projects)):
            steps.append(lambda: self.loaded.scorer.score(["warm up"]))
        return steps + [
            partial(self._warm_up_scorer, criteria)
            for criteria in map(grids.objectives, projects)
            if criteria
        ]

    def _warm_up_schedule(self, project: int) -> None:
        if self._activities_held() < 0.8 * _MOST_ACTIVITIES and (opened := self.schedule(project)):
            self.index(opened)

    def _warm_up_scorer(self, criteria: tuple[Criterion, ...]) -> None:
        self.loaded.project_scorer(criteria, None).score(["warm up"])

    def _activities_held(self) -> int:
        return sum(len(each.schedule.activities) for each in list(self._open.values()))

    def schedule(self, project: int) -> OpenSchedule | None:
        if not (version := self._store.schedules.current(project)):
            return None
        opened = self._held(project, version.id) or slowly(
            "loading", ("schedule", version.id), partial(self._load, project, version.id)
        )
        self.keep(opened)
        if not opened.judged:
            self._judge_stored(opened)
        return opened

    def _judge(self, opened: OpenSchedule) -> Judge:
        return Judge(self.loaded.scope_model, twins_of(opened.schedule))

    def _judge_stored(self, opened: OpenSchedule) -> None:
        project, store = opened.project, self._store

        def unjudged() -> list[tuple[int, int, str]]:
            return [each for each in store.scopes.unjudged(project) if each[2] in opened.by_key]

        def judge() -> None:
            links = [
                (change, scoping.link_of(store.tasks.get(project, task), opened.by_key[key]))
                for change, task, key in unjudged()
            ]
            scoping.judge_stored(store, self._judge(opened), project, links)

        if unjudged():
            slowly("loading", ("scopes", opened.version), judge)
        opened.judged = True

    def scopes(self, opened: OpenSchedule, links: Sequence[Link]) -> list[Scope]:
        if not links:
            return []
        work = partial(scoping.judged, self._store, self._judge(opened), opened.project, links)
        return work() if len(links) <= _FEW_LINKS else slowly("loading", (opened.version, *links), work)

    def _held(self, project: int, version: int) -> OpenSchedule | None:
        opened = self._open.get(project)
        return opened if opened and opened.version == version else None

    def _load(self, project: int, version: int) -> OpenSchedule:
        if not (opened := self._held(project, version)):
            opened = OpenSchedule(project, version, stored_schedules.load(self._store, version))
            _study(opened.schedule)
            self.keep(opened)
        return opened

    def keep(self, opened: OpenSchedule) -> None:
        with self._opening:
            self._open[opened.project] = opened
            self._open.move_to_end(opened.project)
            while self._activities_held() > _MOST_ACTIVITIES:
                self._open.popitem(last=False)

    def forget(self, deleted: Collection[int]) -> None:
        with self._opening:
            for project in deleted:
                self._open.pop(project, None)
        if cache := self.models.cache:
            for file in [file for project in deleted for file in cache.glob(f"project-{project}.*")]:
                file.unlink(missing_ok=True)

    def build_index(
        self, project: int, schedule: Schedule, on_progress: Callable[[float], None] | None = None
    ) -> "ScheduleIndex":
        """With all else that the first task would have to wait for."""
        matcher, cache = self.loaded.matcher, f"project-{project}" if self._keep_vectors else ""
        index = matcher.index(schedule.activities, cache, on_progress, outline_of(schedule))
        matcher.memory(index, self.examples(project), cache and f"{cache}.links")
        _study(schedule)
        return index

    def index(self, opened: OpenSchedule) -> "ScheduleIndex":
        def build() -> "ScheduleIndex":
            with opened.indexing:
                opened.index = opened.index or self.build_index(opened.project, opened.schedule)
                return opened.index

        return opened.index or slowly("loading", ("index", opened.version), build)

    def examples(self, project: int) -> list[Example]:
        return self._store.tasks.examples(project)

    def match(
        self,
        opened: OpenSchedule,
        queries: Sequence[Query],
        examples: Sequence[Example] | None = None,
        limit: int = 5,
    ) -> list[Match]:
        index, matcher = self.index(opened), self.loaded.matcher
        links = self.examples(opened.project) if examples is None else examples
        if len(matcher.unread(index, links)) > _FEW_LINKS:  # as when a whole look-ahead was accepted
            slowly("loading", ("links", opened.version), partial(matcher.memory, index, links))
        learned = self._store.projects.learned(opened.project, RANKER)
        return matcher.match(index, queries, links, learned, limit)

    def suggester(self, opened: OpenSchedule) -> "Suggester":
        matcher = self.loaded.with_gpt2
        from engine.suggesting.suggester import Suggester

        learned = self._store.projects.learned(opened.project, RANKER)
        return Suggester(matcher, self.index(opened), self.examples(opened.project), learned)

    def train(self, opened: OpenSchedule) -> "Outcome":
        matcher = self.loaded.matcher
        from engine.training.project import train_project

        learned = self._store.projects.learned(opened.project, RANKER)
        return train_project(matcher, self.index(opened), self.examples(opened.project), learned)


def _study(schedule: Schedule) -> None:
    layout_of(schedule)
    twins_of(schedule)
