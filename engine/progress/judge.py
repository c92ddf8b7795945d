"""Judges whether a link is to the whole of its activity or to a part, and which parts are the same work."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import TYPE_CHECKING, Self

from engine.language.model import Facts
from engine.language.text import stems
from engine.plans.model import Activity
from engine.progress.model import WHOLE, Scope
from engine.progress.twins import Twins

if TYPE_CHECKING:
    from engine.progress.scope_model import Reading, ScopeModel

# The more work a report would claim, the more its words must say so. A percent is mostly given of the whole.
_USUAL_DAYS, _FEWEST_DAYS, _FOR_A_PERCENT = 5.0, 1.0, 1.5
_FOR_ITS_TIME = 3.0  # where the work has run for at least half of the days that it would claim
_FOR_A_REMARK, _FOR_THE_REST = -2.0, -5.0  # The second names work of the activity that the task does not.
_SAME = 0.55  # the least chance at which two parts are one
_LEAST_SHARE, _MOST_SHARE = 5, 60
_COMPARED = 3  # earlier parts, the nearest in meaning


@dataclass(frozen=True, slots=True)
class Said:
    """What a report says beside its task that may tell the whole from a part."""

    remark: str = ""  # beside a finish
    days: float = 0  # working days since its stated start

    @classmethod
    def of(cls, facts: Facts, day: date) -> Self:
        days = ((facts.finished or day) - facts.started).days * 5 / 7 + 1 if facts.started else 0
        return cls(facts.remark, days)


@dataclass(frozen=True, slots=True)
class Link:
    activity: Activity
    text: str
    context: tuple[str, ...] = ()
    percent: float | None = None
    task: int = 0  # none for a task that is not stored yet
    said: Said = field(default_factory=Said)


def _prior(link: Link) -> float:
    """Log-odds for the whole. A task with no percent yet may be reported as finished at any time."""
    percent, activity = 100 if link.percent is None else link.percent, link.activity
    claimed = (activity.duration_days or _USUAL_DAYS) * (percent - (activity.percent or 0)) / 100
    rest = stems(link.said.remark) & stems(activity.name) - stems(link.text)
    return (
        _FOR_A_PERCENT * (percent < 100)
        - math.log(max(claimed, _FEWEST_DAYS) / _USUAL_DAYS)
        + _FOR_ITS_TIME * (link.said.days > max(claimed / 2, 0))
        + (_FOR_THE_REST if rest else _FOR_A_REMARK * bool(link.said.remark))
    )


@dataclass(frozen=True)
class Judge:
    model: "ScopeModel"
    twins: Twins

    def scopes(self, links: Sequence[Link], choices: Sequence[tuple[Link, float | None]] = ()) -> list[Scope]:
        """`choices` are the shares that people gave, oldest first. They hold for the same words at a twin."""
        pairs = [(self._words(link), self.twins.of_activity(link.activity)) for link in links]
        chosen = {self._twin_pattern(link): share for link, share in choices}
        scopes = []
        for link, reading in zip(links, self.model.read(pairs), strict=True):
            scope = self._scope(link, reading)
            if chosen and (pattern := self._twin_pattern(link)) in chosen:
                whole = chosen[pattern] == WHOLE
                share = scope.share if whole or chosen[pattern] is None else chosen[pattern]
                scope = Scope(whole, share or 0, certain=True)
            scopes.append(scope)
        return scopes

    def read_ahead(self, links: Sequence[Link], earlier: Mapping[str, Mapping[Link, Scope]]) -> None:
        """Has the encoder read in one call what judging these will need. `earlier` is by activity."""
        others = [words for link in links for words in self._at_its_spot(link, earlier[link.activity.key])]
        self.model.read_ahead([*map(self._words, links), *others])

    def _words(self, link: Link) -> str:
        return self.twins.of_task(link.text, link.context, link.activity)

    def _twin_pattern(self, link: Link) -> object:
        first_twin = self.twins.of(link.activity)[0]
        return first_twin.key, self.twins.pattern(link.text, link.context, link.activity)

    def _scope(self, link: Link, reading: "Reading") -> Scope:
        share = min(max(5 * round(20 * reading.share), _LEAST_SHARE), _MOST_SHARE)
        if not link.said.remark and self.twins.is_its_name(link.text, link.context, link.activity):
            return Scope(True, share, certain=True)
        return Scope(reading.whole + _prior(link) >= 0, share)

    def _at_its_spot(self, link: Link, earlier: Mapping[Link, Scope]) -> dict[str, int]:
        """The words of each other part at the same place, and the first task that was that work."""
        spot = self.twins.spot(link.text, link.context, link.activity)
        return {
            self._words(other): theirs.same_as or other.task
            for other, theirs in earlier.items()
            if other.task != link.task and self.twins.spot(other.text, other.context, other.activity) == spot
        }

    def repeating(self, link: Link, scope: Scope, earlier: Mapping[Link, Scope]) -> Scope:
        """The scope, naming the `earlier` part of its activity that is the same work, if there is one."""
        if not (others := self._at_its_spot(link, earlier)):
            return scope
        words = self._words(link)
        if alike := [task for other, task in others.items() if stems(other) == stems(words)]:
            return replace(scope, same_as=alike[0])
        vectors = self.model.encoder.embed_remembered([words, *others])
        nearest = sorted(others, key=lambda other: -float(vectors[other] @ vectors[words]))[:_COMPARED]
        readings = self.model.read([(words, other) for other in nearest])
        chance, best = max(zip((each.same for each in readings), nearest, strict=True))
        return replace(scope, same_as=others[best]) if chance >= _SAME else scope
