"""Words an activity's own place, for its suggested tasks."""

from engine.matching.index import ScheduleIndex
from engine.matching.place_table import overlap
from engine.matching.places import LOOSE

_ALWAYS_SAID = ("level", "building", "zone")


def place_label(index: ScheduleIndex, row: int) -> str:
    """In the planner's words: the places in its name, and those of its WBS that tell it from twins."""
    activity, place = index.activities[row], index.described[row].place
    twins = [index.described[other].place for other in index.twins(row)]
    telling = {
        kind for kind in place if kind in _ALWAYS_SAID or any(twin.get(kind) != place[kind] for twin in twins)
    }
    parts: list[str] = []
    said: set[str] = set()
    for text in (activity.name, *reversed(activity.wbs)):
        located = index.gazetteer.locate(text)
        kinds = {kind for kind, values in located.place.items() if values == place.get(kind)} - said
        # A bare number in a name is more often a size or a count than a place.
        kinds &= telling | (located.place.keys() - {LOOSE} if text is activity.name else set())
        parts[:0] = dict.fromkeys(
            " ".join(text[start:end].split()) for start, end, kind in located.spans if kind in kinds
        )
        said |= kinds
    unwritten = [
        f"{kind} {'/'.join(sorted(place[kind]))}".removeprefix(LOOSE).title()
        for kind in sorted(telling - said)
    ]
    return " ".join(" ".join([*parts, *unwritten]).split())


def names_other_place(index: ScheduleIndex, row: int, step: str) -> bool:
    """Whether a step, before its label is added, speaks of a place that the activity does not have."""
    own = index.described[row].place
    stated = index.gazetteer.locate(step).place
    return any(
        not overlap(values, own.get(kind, frozenset()))
        for kind, values in stated.items()
        if kind not in ("tier", LOOSE)
    )
