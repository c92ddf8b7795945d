"""Splits each activity into what the work is and where it is. Needs no model."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from engine.language.place_words import ANY_BASEMENT
from engine.language.places import LOOSE, Gazetteer, Place
from engine.language.text import normalise
from engine.matching.spelling import respell_name
from engine.matching.stages import stage_of
from engine.plans.derived import per_schedule
from engine.plans.model import Activity, Schedule

_CONTEXT_HEADINGS, _CONTEXT_WORDS = 2, 6
_ROOF = frozenset(["roof"])
_DRAWING = re.compile(r"\([^()]{0,20}[A-Z]-?\d{3}[^()]{0,20}\)")  # "(1-A101 & 1-A102)"
_EMPTY_WORDS = frozenset(
    "construction works work general project all and no floor floors upper lower areas zones".split()
)


@dataclass(frozen=True, slots=True)
class Described:
    name: str  # normalised, without places; so are the headings
    headings: tuple[str, ...]
    context: tuple[str, ...]  # the nearest headings that say something
    place: Place
    stage: str


Outline = tuple[list[Described], Gazetteer]


def _headings(activity: Activity) -> tuple[str, ...]:
    """Where an export gives the WBS only as numbers, the parts of the id are the best outline there is."""
    named = tuple(heading for heading in activity.wbs if re.search(r"[^\W\d_]", heading))
    # An id of digits alone, such as "03-1900", is a cost code and names no level.
    parts = re.split(r"[-_. ]+", activity.id)[:-1] if re.search("[A-Za-z]", activity.id) else []
    return named or tuple(re.sub(r"^(0\d)[A-Z]?$", r"Level \1", part) for part in parts)


def _narrowed(place: dict[str, frozenset[str]]) -> Place:
    """A name's bare "D" under the heading "Areas C & D" is area D."""
    for kind, values in place.items():
        if kind != LOOSE and LOOSE in place and place[LOOSE] <= values:
            return {**{k: v for k, v in place.items() if k != LOOSE}, kind: place[LOOSE]}
    return place


def _placed_by_neighbours(described: list[Described], outlines: Sequence[tuple[str, ...]]) -> list[Described]:
    """Where a name repeats under one heading with no level, each copy is on the level of the row above it."""
    keys = [
        (outline, each.name, *each.place.items()) for each, outline in zip(described, outlines, strict=True)
    ]
    copies, placed = Counter(keys), list(described)
    for row in range(1, len(placed)):
        level = placed[row - 1].place.get("level")
        if level and copies[keys[row]] > 1 and outlines[row] == outlines[row - 1]:
            placed[row] = replace(placed[row], place={"level": level, **placed[row].place})
    return placed


def describe(activities: Sequence[Activity]) -> Outline:
    outlines = [_headings(activity) for activity in activities]
    all_headings = {_DRAWING.sub("", heading) for outline in set(outlines) for heading in outline}
    gazetteer = Gazetteer.learn(all_headings, (each.name for each in activities))
    uses = Counter(heading for outline in outlines for heading in set(outline))

    @cache
    def read(text: str) -> tuple[str, Place]:
        located = gazetteer.locate(_DRAWING.sub("", text))
        return respell_name(normalise(located.work)), located.place

    @cache
    def read_outline(outline: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[str, ...], Place]:
        place: dict[str, frozenset[str]] = {}
        headings, context = [], []
        for heading in outline:
            work, stated = read(heading)
            # The nearer heading wins. A bare number beside words is a code, as in "03 Concrete".
            coded = work and LOOSE in stated and heading[0].isdigit()
            ignored = {
                LOOSE if coded else "",
                "level" if stated.get("level") == _ROOF and " and " in work else "",
            }
            place |= {kind: values for kind, values in stated.items() if kind not in ignored}
            headings.append(work)
            telling = [word for word in work.split() if word not in _EMPTY_WORDS and not word.isdigit()]
            if telling and uses[heading] < 0.6 * len(activities):
                context.append(" ".join(telling[:_CONTEXT_WORDS]))
        return tuple(filter(None, headings)), tuple(dict.fromkeys(context))[-_CONTEXT_HEADINGS:], place

    described = []
    for activity, outline in zip(activities, outlines, strict=True):
        headings, context, inherited = read_outline(outline)
        name, own = read(activity.name)
        if own.get("level") == _ROOF and "level" in inherited:  # "Roof slab" under Level 3 is on both
            own = {**own, "level": own["level"] | inherited["level"]}
        if own.get("level") == frozenset([ANY_BASEMENT]) and "level" in inherited:
            own = {**own, "level": inherited["level"]}
        if context and _EMPTY_WORDS.issuperset(name.split()):  # "Level 2" under "Framing" is framing
            name, context = context[-1], context[:-1]
        name = name or normalise(activity.name)
        stage = stage_of(activity, name, " ".join(headings))
        described.append(Described(name, headings, context, _narrowed({**inherited, **own}), stage))
    described = _placed_by_neighbours(described, outlines)
    return described, gazetteer.knowing(each.place for each in described)


@per_schedule
def outline_of(schedule: Schedule) -> Outline:
    return describe(schedule.activities)
