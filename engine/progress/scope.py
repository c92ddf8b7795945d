"""How much of an activity a task's words speak of, and whether they tell it from its twins."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from engine.lexicon.entries import Package, packages
from engine.matching.outline import outline_of
from engine.matching.place_table import overlap
from engine.matching.places import Place
from engine.matching.text import stem, stems
from engine.plans.derived import per_schedule
from engine.plans.model import Activity, Schedule

Stems = frozenset[str]
_USUAL_STEPS = 6  # for work that the lexicon does not know
_FILLER = frozenset(
    map(
        stem,
        ("install", "installation", "complete", "completed", "done", "whole", "entire", "activity", "id"),
    )
)


def _stems(text: str) -> Stems:
    return stems(text) - _FILLER


@dataclass(frozen=True, eq=False)
class _Work:
    package: Package
    names: frozenset[Stems]
    wholes: frozenset[Stems]  # the ways to say all of it
    lumps: frozenset[Stems]

    def likeness(self, name: Stems) -> float:
        return max(len(name & each) / (len(name | each) or 1) for each in self.names)


@cache
def _works() -> list[_Work]:
    return [
        _Work(
            package,
            names := frozenset(map(_stems, (*package.names, *package.foreign_names))),
            names | frozenset(map(_stems, package.whole)),
            frozenset(map(_stems, package.lumps)),
        )
        for package in packages()
    ]


@cache
def _names_by_stem() -> dict[str, list[tuple[int, Stems]]]:
    """Each name that has the stem, with the number of its work."""
    found = defaultdict(list)
    for number, work in enumerate(_works()):
        for name in work.names:
            for word in name:
                found[word].append((number, name))
    return dict(found)


@lru_cache(maxsize=20_000)
def _usual_steps(name: Stems) -> int:
    near = (each for word in name for each in _names_by_stem().get(word, ()))
    unlike, number = min(((-len(name & other) / len(name | other), n) for n, other in near), default=(0, 0))
    return max(len(_works()[number].package.steps), 2) if -unlike >= 0.5 else _USUAL_STEPS


@dataclass(frozen=True, slots=True)
class Scope:
    whole: bool  # the words are the activity's own name or id
    share: float  # of the activity's usual steps, 0 to 1
    work: Hashable  # equal for two wordings of one piece of work


class Scopes:
    def __init__(self, schedule: Schedule) -> None:
        described, self._gazetteer = outline_of(schedule)
        self._described = {a.key: each for a, each in zip(schedule.activities, described, strict=True)}
        self._twins, self._branches = defaultdict(list), defaultdict(list)
        for activity in schedule.activities:
            self._twins[self._described[activity.key].name].append(activity)
            self._branches[activity.wbs].append(activity)
        self.of = lru_cache(maxsize=20_000)(self._of)
        self._name = lru_cache(maxsize=20_000)(lambda name: _stems(self._gazetteer.locate(name).work))

    def _place(self, texts: Sequence[str]) -> Place:
        return {kind: values for text in texts for kind, values in self._gazetteer.locate(text).place.items()}

    def _of(self, text: str, context: tuple[str, ...], activity: Activity) -> Scope:
        rest = _without_id(text, activity)
        work, name = self._name(rest), self._name(activity.name)
        own = self._place((*activity.wbs, activity.name))
        known = self._described[activity.key].place
        narrower = frozenset(
            (kind, values)
            for kind, values in self._place((*context, rest)).items()
            if values not in (own.get(kind), known.get(kind))
        )
        headings = _stems(" ".join((*activity.wbs, activity.name)))
        named = name <= work <= name | headings and bool(name or rest != text)
        if not narrower and (named or (rest != text and not work)):
            return Scope(True, 1.0, "")
        if not narrower and (found := self._package(work, name, activity)):
            return Scope(False, found[1], found[0])
        if not narrower and work and work < name:  # "brick" for "Brick Veneer", "tape" for "Tape & Finish"
            parts = re.split(r"(?i)[&,/+]| (?:and|e|y) ", self._gazetteer.locate(activity.name).work)
            named_parts = sum(bool(work & _stems(part)) for part in parts)
            return Scope(False, max(named_parts, 1) / len(parts), work)
        return Scope(False, 1 / _usual_steps(name), (work, narrower))

    def _package(self, task: Stems, name: Stems, activity: Activity) -> tuple[str, float] | None:
        """The package that the task is all of, and its share. A lump also holds its unscheduled others."""
        found = [w for w in _works() if task in w.wholes and (name in w.lumps or w.likeness(name) >= 0.6)]
        if not task or not found:
            return None
        work = max(found, key=lambda each: each.likeness(name))
        if name not in work.lumps or name in work.names:
            return work.package.title, 1.0
        nearby = {self._name(each.name) for each in self._branches[activity.wbs]} - {name}
        nearest = _stems(work.package.lumps[0])
        held = [w for w in _works() if name in w.lumps]
        if name <= nearest:  # "Drywall" is hanging and taping, rather than all that a drywaller may do
            held = [w for w in held if _stems(w.package.lumps[0]) == nearest]
        apart = [w for w in held if w is not work and any(w.likeness(each) >= 0.6 for each in nearby)]
        if held[0] is work and name <= nearest and held[1:2] == apart[:1]:
            return work.package.title, 1.0  # what follows it has an activity of its own
        steps = sum(len(w.package.steps) for w in held if w not in apart)
        return work.package.title, len(work.package.steps) / steps

    def is_vague(self, text: str, context: Sequence[str], activity: Activity) -> bool:
        """Whether the words fit an unfinished twin of the activity just as well."""
        if _without_id(text, activity) != text:
            return False
        place = self._place((*context, text))
        said = _stems(" ".join(self._gazetteer.locate(each).work for each in (*context, text)))
        shared = said & _stems(" ".join((*activity.wbs, activity.name)))

        def fits(twin: Activity) -> bool:
            there = self._described[twin.key].place
            elsewhere = any(
                kind in there and not overlap(values, there[kind]) for kind, values in place.items()
            )
            return not elsewhere and shared <= _stems(" ".join((*twin.wbs, twin.name)))

        twins = self._twins[self._described[activity.key].name]
        return any(twin.key != activity.key and twin.status != "complete" and fits(twin) for twin in twins)


def _without_id(text: str, activity: Activity) -> str:
    mark = r"(?:#|\bid:? ?)" + ("" if activity.id.isdecimal() else "?")
    return re.sub(rf"(?i){mark}(?<![\w-]){re.escape(activity.id)}(?![\w-])", " ", text)


scopes_of = per_schedule(Scopes)
