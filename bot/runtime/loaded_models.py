"""The one copy of each model, loaded when it is first needed."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

from bot.runtime.right_of_way import give_way_between_layers
from engine.grid.model import Criterion
from engine.models.store import ModelStore

if TYPE_CHECKING:
    from engine.grid.lessons import Agreed
    from engine.grid.project_scorer import ProjectScorer
    from engine.grid.scorer import Scorer
    from engine.language.reader import Reader
    from engine.matching.matcher import Matcher
    from engine.progress.scope_model import ScopeModel
    from engine.speech.whisper import Listener

T = TypeVar("T")


class LoadedModels:
    def __init__(
        self, store: ModelStore, matcher: "Matcher | None", scorer: "Scorer | None", reader: "Reader | None"
    ) -> None:
        self._store = store
        self._models: dict[str, Any] = {"matcher": matcher, "scorer": scorer, "reader": reader}
        self._loading = threading.Lock()  # transformers can neither be imported nor load on two threads

    def _once(self, name: str, load: Callable[[], T]) -> T:
        if not self.has(name):
            with self._loading:
                self._models[name] = self._models.get(name) or load()
                give_way_between_layers()
        return cast(T, self._models[name])

    def has(self, name: str) -> bool:
        return self._models.get(name) is not None

    @property
    def matcher(self) -> "Matcher":
        def load() -> "Matcher":
            from engine.matching.matcher import Matcher

            return Matcher.load(self._store)

        return self._once("matcher", load)

    @property
    def reader(self) -> "Reader":
        def load() -> "Reader":
            from engine.language.reader import Reader
            from engine.language.tagger import Tagger

            return Reader(Tagger.load(self._store))

        return self._once("reader", load)

    @property
    def scope_model(self) -> "ScopeModel":
        matcher = self.matcher

        def load() -> "ScopeModel":
            from engine.progress.scope_model import ScopeModel

            return ScopeModel.load(matcher.encoder, matcher.lumps)

        return self._once("scope", load)

    @property
    def with_gpt2(self) -> "Matcher":
        matcher = self.matcher
        self._once("gpt2", lambda: matcher.gpt2)
        return matcher

    @property
    def scorer(self) -> "Scorer":
        def load() -> "Scorer":
            from engine.grid.scorer import Scorer

            return Scorer.load(self._store)

        return self._once("scorer", load)

    def project_scorer(
        self, criteria: tuple[Criterion, ...], taught: "Agreed | None" = None
    ) -> "ProjectScorer":
        scorer = self.scorer
        from engine.grid.project_scorer import ProjectScorer

        return ProjectScorer(criteria, scorer, taught)

    @property
    def listener(self) -> "Listener":
        def load() -> "Listener":
            from engine.speech.whisper import Listener

            return Listener(self._store)

        return self._once("listener", load)
