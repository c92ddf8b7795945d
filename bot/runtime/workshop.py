"""Gives handlers a project's schedule, ready for matching, and the models."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING

from bot.runtime import scoping, stored_schedules
from bot.runtime.known_links import KnownLinks
from bot.runtime.ledgers import Ledgers
from bot.runtime.loaded_models import LoadedModels
from bot.runtime.unanswered import Unanswered
from engine.forecast.basis import Basis
from engine.forecast.projection import Projection
from engine.grid.model import Criterion
from engine.matching.model import Example, Match, Query
from engine.matching.outline import outline_of
from engine.models.store import ModelStore
from engine.plans.model import Activity, Schedule
from engine.progress.judge import Judge, Link
from engine.progress.model import Scope
from engine.progress.outlook import layout_of
from engine.progress.twins import twins_of
from engine.refusal import Refusal
from storage.store import Store

if TYPE_CHECKING:
    from engine.grid.scorer import Scorer
    from engine.language.reader import Reader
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
    judged: bool = False  # whether its links have been judged as whole or part, and tallied
    links_read: int = 0  # the matcher has read the links up to this change
    lock: threading.Lock = field(default_factory=threading.Lock)
    basis: Basis | Refusal | None = None  # of its forecasts, or why there is none
    projection: Projection | None = None  # the last that was worked out from the field's reports
    unanswered: Unanswered = field(default_factory=Unanswered)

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
        reader: "Reader | None" = None,
    ) -> None:
        self._store, self.models, self._keep_vectors = store, models, keep_vectors
        self.loaded = LoadedModels(models, matcher, scorer, reader)
        self._open: OrderedDict[int, OpenSchedule] = OrderedDict()
        self._opening, self.links = threading.Lock(), KnownLinks(store)

    def warm_up_steps(self) -> list[Callable[[], object]]:
        """What would otherwise keep the first messages waiting, the likeliest first."""
        projects, grids = self._store.projects.lately_active(), self._store.grids
        steps: list[Callable[[], object]] = [lambda: (self.loaded.scope_model, self.loaded.reader)]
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
            self.prepare(opened)

    def _warm_up_scorer(self, criteria: tuple[Criterion, ...]) -> None:
        self.loaded.project_scorer(criteria).score(["warm up"])

    def _activities_held(self) -> int:
        return sum(len(each.schedule.activities) for each in list(self._open.values()))

    def schedule(self, project: int) -> OpenSchedule | None:
        """The current one."""
        version = self._store.schedules.current(project)
        return self.open(project, version.id) if version else None

    def is_open(self, project: int, version: int) -> bool:
        opened = self._open.get(project)
        return bool(opened and opened.version == version and opened.judged)

    def open(self, project: int, version: int) -> OpenSchedule:
        """Takes seconds, unless it `is_open`."""
        opened = self._open.get(project)
        if not opened or opened.version != version:
            opened = OpenSchedule(project, version, stored_schedules.load(self._store, version))
            _study(opened.schedule)
        self.keep(opened)
        if not opened.judged:
            with opened.lock:
                self._judge_stored(opened)
        return opened

    def can_match(self, opened: OpenSchedule) -> bool:
        """Whether a match would be quick. Many links are new when a whole look-ahead was just accepted."""
        unread = self._store.tasks.decisions_after(opened.project, opened.links_read)
        return (
            bool(opened.index)
            and self.loaded.has("scope")
            and self.loaded.has("reader")
            and unread <= _FEW_LINKS
        )

    def prepare(self, opened: OpenSchedule) -> None:
        """Does what `can_match` is waiting for."""
        self._judge(opened)
        self.loaded.reader.read_ahead([])
        self.match(opened, [])

    def _judge(self, opened: OpenSchedule) -> Judge:
        return Judge(self.loaded.scope_model, twins_of(opened.schedule))

    def _judge_stored(self, opened: OpenSchedule) -> None:
        project, store = opened.project, self._store
        links = [
            (change, scoping.link_of(store.tasks.get(project, task), opened.by_key[key]))
            for change, task, key in store.scopes.unjudged(project)
            if key in opened.by_key
        ]
        if links:
            scoping.judge_stored(store, self._judge(opened), project, links)
        if (
            links
            or store.tallies.up_to(project, opened.version) is None
            or not store.tallies.are_whole(project)
        ):
            Ledgers(store, project, opened.schedule, opened.version).rebuild()
        opened.judged = True

    def scopes(self, opened: OpenSchedule, links: Sequence[Link]) -> list[Scope]:
        return scoping.judged(self._store, self._judge(opened), opened.project, links) if links else []

    def keep(self, opened: OpenSchedule) -> None:
        with self._opening:
            self._open[opened.project] = opened
            self._open.move_to_end(opened.project)
            while self._activities_held() > _MOST_ACTIVITIES:
                self.links.forget(self._open.popitem(last=False)[0])

    def forget(self, deleted: Collection[int]) -> None:
        with self._opening:
            for project in deleted:
                self._open.pop(project, None)
                self.links.forget(project)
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
        with opened.lock:
            opened.index = opened.index or self.build_index(opened.project, opened.schedule)
            return opened.index

    def basis(self, opened: OpenSchedule) -> Basis:
        """The first call reads the schedule's file again, which can take seconds."""
        opened.basis = opened.basis or stored_schedules.basis(self._store, opened.version, opened.schedule)
        if isinstance(opened.basis, Refusal):
            raise Refusal(opened.basis.key, **opened.basis.values)
        return opened.basis

    def examples(self, project: int) -> list[Example]:
        return self.links.of(project).examples

    def match(
        self,
        opened: OpenSchedule,
        queries: Sequence[Query],
        examples: Sequence[Example] | None = None,
        limit: int = 5,
    ) -> list[Match]:
        newest, learned = self._store.changes.newest(), self._store.projects.learned(opened.project, RANKER)
        links = self.examples(opened.project) if examples is None else examples
        record = self._store.tasks.record(opened.project)
        matches = self.loaded.matcher.match(self.index(opened), queries, links, learned, limit, record)
        opened.links_read = newest
        return matches

    def suggester(self, opened: OpenSchedule, seed: int = 0) -> "Suggester":
        matcher = self.loaded.with_gpt2
        from engine.suggesting.suggester import Suggester

        return Suggester(
            matcher, lambda: self.loaded.reader, self.index(opened), self.examples(opened.project), seed
        )

    def train(self, opened: OpenSchedule) -> "Outcome":
        matcher = self.loaded.matcher
        from engine.training.project import train_project

        learned = self._store.projects.learned(opened.project, RANKER)
        return train_project(matcher, self.index(opened), self.examples(opened.project), learned)

    def retrain_outdated(self) -> None:
        """Trains again, from its links, each project's ranker that an earlier release left."""
        for project in self._store.projects.all():
            learned = self._store.projects.learned(project.id, RANKER)
            if (
                learned
                and not self.loaded.matcher.ranker.tuned(learned)
                and (opened := self.schedule(project.id))
            ):
                renewed = None
                with suppress(Refusal):  # too few of its links remain
                    renewed = self.train(opened).learned
                with self._store.transaction():
                    self._store.projects.set_learned(
                        project.id, RANKER, renewed or self.loaded.matcher.ranker.to_bytes()
                    )


def _study(schedule: Schedule) -> None:
    layout_of(schedule)
    twins_of(schedule)
