"""Every activity's place, laid out so that a task's place is compared with all of them at once."""

import re
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.language.place_words import ANY_BASEMENT, EVERY
from engine.language.places import LOOSE, Place

Values = frozenset[str]
# These divide any structure, and so rule none out.
_WITHIN_ANY = frozenset(
    [LOOSE, *"level side tier zone phase stage part lift pour grid room unit bay".split()]
)
PLACE_FEATURES = (
    "place_agrees",
    "place_conflicts",
    "place_spans",
    "place_unstated",
    "place_unasked",
    "level_conflicts",
    "loose_agrees",
    "loose_conflicts",
)


def overlap(asked: Values, stated: Values) -> float:
    """The share of the asked values that the activity has."""
    if EVERY in asked or EVERY in stated:
        return 1.0

    def within(value: str, others: Values) -> float:
        if value == ANY_BASEMENT:
            return any(other == ANY_BASEMENT or other.startswith("-") for other in others)
        if value.isdecimal() and any(other[:-1] == value and other[-1].isalpha() for other in others):
            return value in others or 0.6  # phase 1 holds phase 1A
        return value in others or (value.startswith("-") and ANY_BASEMENT in others)

    return sum(within(value, stated) for value in asked) / len(asked)


def _same_sort(asked: Values, stated: Values) -> bool:
    """Letters cannot contradict numbers: "area B" may well lie in "zone 2"."""
    return bool({_is_letter(value) for value in asked} & {_is_letter(value) for value in stated})


def _is_letter(value: str) -> bool:
    return bool(re.fullmatch("[a-z]", value))


class PlaceTable:
    def __init__(self, places: Sequence[Place]) -> None:
        numbers: dict[frozenset[tuple[str, Values]], int] = {}
        self.row_of = np.array(
            [numbers.setdefault(frozenset(p.items()), len(numbers)) for p in places], np.intp
        )
        self.distinct = [dict(place) for place in numbers]
        self._columns: dict[str, tuple[list[Values], NDArray[np.intp]]] = {}
        for kind in sorted({kind for place in self.distinct for kind in place}):
            sets: dict[Values, int] = {frozenset(): 0}
            column = [sets.setdefault(place.get(kind, frozenset()), len(sets)) for place in self.distinct]
            self._columns[kind] = list(sets), np.array(column, np.intp)
        self._instead = {kind: self._stand_instead_of(kind) for kind in self._columns}
        self._stated = np.array([len(place) for place in self.distinct], np.float32)

    def _stand_instead_of(self, kind: str) -> NDArray[np.bool_]:
        """The places of a kind of structure that hardly ever occurs with this one: no pier is an abutment."""
        has = {name: column > 0 for name, (_, column) in self._columns.items() if name not in _WITHIN_ANY}
        found = np.zeros(len(self.distinct), bool)
        for other in has.values() if kind in has else ():
            if 10 * (has[kind] & other).sum() < min(has[kind].sum(), other.sum()):
                found |= other & ~has[kind]
        return found

    def of(self, activity: int) -> Place:
        return self.distinct[int(self.row_of[activity])]

    def _measure(self, kind: str, measure: Callable[[Values], float]) -> NDArray[np.float32]:
        if kind not in self._columns:
            return np.zeros(len(self.distinct), np.float32)
        sets, column = self._columns[kind]
        return np.array([0.0, *map(measure, sets[1:])], np.float32)[column]

    def compare(self, place: Place) -> dict[str, NDArray[np.float32]]:
        """Each of `PLACE_FEATURES`, for each distinct place."""
        found = {name: np.zeros(len(self.distinct), np.float32) for name in PLACE_FEATURES}
        answered = np.zeros(len(self.distinct), np.float32)
        for kind, asked in place.items():
            # A bare number or letter may stand for any kind, on either side.
            others = [other for other in self._columns if other not in place] if kind == LOOSE else []
            loosely = [self._compare(other, asked) for other in [LOOSE, *others]]
            loose_agrees = np.max([agrees for agrees, _ in loosely], axis=0)
            loose_conflicts = np.max([conflicts for _, conflicts in loosely], axis=0) * (loose_agrees == 0)
            unstated = np.ones_like(answered)
            if kind != LOOSE:
                agrees, conflicts = self._compare(kind, asked)
                conflicts = np.maximum(conflicts, self._instead.get(kind, 0))
                unstated = unstated * (agrees + conflicts == 0)
                found["place_agrees"] += agrees
                found["place_conflicts"] += conflicts
                if kind == "level":
                    found["level_conflicts"] += conflicts
                wider = self._measure(kind, lambda stated, asked=asked: EVERY in stated or stated > asked)  # type: ignore[misc]
                found["place_spans"] += wider * (agrees > 0)
                if kind in self._columns:
                    found["place_unstated"] += unstated * (loose_agrees == 0)
                answered += 1 - unstated
            found["loose_agrees"] += unstated * loose_agrees
            found["loose_conflicts"] += unstated * loose_conflicts
            answered += unstated * (loose_agrees + loose_conflicts > 0)
        found["place_unasked"] = np.clip(self._stated - answered, 0, 2)
        return found

    def _compare(self, kind: str, asked: Values) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        agrees = self._measure(kind, lambda stated: overlap(asked, stated))
        return agrees, self._measure(kind, lambda stated: _same_sort(asked, stated)) * (agrees == 0)
