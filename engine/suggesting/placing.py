"""Words an activity's own place, for its suggested tasks."""

from itertools import groupby

from engine.language.places import LOOSE
from engine.matching.index import ScheduleIndex
from engine.matching.place_table import overlap

_ROOMS = ("stair", "elevator", "kitchen", "balcon", "corridor", "lobby")
_ALWAYS_SAID = ("level", "building", "zone")


def _numbered(index: ScheduleIndex, row: int) -> str:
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
        # A bare number before a heading's words is a count, as in "3 Crossings".
        counts = {
            start for start, end, kind in located.spans if kind == LOOSE and text[end:].strip()[:1].isalpha()
        }
        # What the text calls each kind: the bare "D" of "B1 D" is the activity's area.
        written = {
            stated: kind
            for stated, values in located.place.items()
            for kind in place.keys() - said
            if values == place[kind]
            and (stated == kind or (stated == LOOSE and text is activity.name))
            and (kind in telling or (text is activity.name and kind != LOOSE))
        }
        parts[:0] = dict.fromkeys(
            text[start:end] for start, end, kind in located.spans if kind in written and start not in counts
        )
        said |= set(written.values())
    telling -= {LOOSE}
    unwritten = [f"{kind} {'/'.join(sorted(place[kind]))}".title() for kind in sorted(telling - said)]
    return " ".join(" ".join([*parts, *unwritten]).split())


def place_label(index: ScheduleIndex, row: int) -> str:
    """Its numbered place, after the heading that tells it from a twin there, such as "Pump Room"."""
    activity, place = index.activities[row], index.described[row].place
    twins = [index.activities[twin] for twin in index.twins(row) if index.described[twin].place == place]
    telling = [each for each in reversed(activity.wbs) if any(each not in twin.wbs for twin in twins)]
    works = [work for each in telling if (work := index.gazetteer.locate(each).work)]
    heading = "".join(each.title() if each.isupper() else each for each in works[:1])
    return " ".join(word for word, _ in groupby(f"{heading} {_numbered(index, row)}".split()))


def names_other_place(index: ScheduleIndex, row: int, step: str) -> bool:
    """Whether a step, before its label is added, speaks of a place that the activity does not have."""
    own = index.described[row].place
    stated = index.gazetteer.locate(step).place
    described = index.described[row]
    if any(
        word in step.lower() and word not in " ".join((described.name, *described.headings))
        for word in _ROOMS
    ):
        return True
    return any(
        not overlap(values, own.get(kind, frozenset()))
        for kind, values in stated.items()
        if kind not in ("tier", LOOSE)
    )
