"""Compares where a task says that it is with where an activity and its twins are. Needs no model."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence

from engine.language.place_words import EVERY, SIDE_NOUNS, THING_KINDS
from engine.language.places import LOOSE, Place
from engine.language.text import fold, normalise, stems
from engine.matching.outline import Outline, outline_of
from engine.matching.place_table import overlap
from engine.plans.derived import per_schedule
from engine.plans.model import Activity, Schedule

_WIDEST_RANGE = 24


def _stated(place: Place, kind: str) -> list[frozenset[str]]:
    """A bare number may stand for any kind of place, on either side."""
    if kind in place and kind != LOOSE:
        return [place[kind]]
    return [values for other, values in place.items() if LOOSE in (kind, other)]


def _takes_in(asked: frozenset[str], place: Place, kind: str) -> bool:
    return any(overlap(values, asked) == 1 for values in _stated(place, kind))


def without_id(text: str, activity: Activity) -> str:
    mark = r"(?:#|\bid:? ?)" + ("" if activity.id.isdecimal() else "?")
    return re.sub(rf"(?i){mark}(?<![\w-]){re.escape(activity.id)}(?![\w-])", " ", text)


class Twins:
    def __init__(self, activities: Sequence[Activity], outline: Outline) -> None:
        described, self._gazetteer = outline
        self._described = {a.key: each for a, each in zip(activities, described, strict=True)}
        self._twins = defaultdict(list)
        for activity in activities:
            self._twins[self._described[activity.key].name].append(activity)

    def of(self, activity: Activity) -> list[Activity]:
        """The activities of the same name, apart from its places. Itself included."""
        return self._twins[self._described[activity.key].name]

    def _place(self, texts: Sequence[str]) -> Place:
        return {kind: values for text in texts for kind, values in self._gazetteer.locate(text).place.items()}

    def _narrower(self, texts: Sequence[str], activity: Activity) -> Place:
        """The places that the texts name within the activity's. One that contradicts it is a slip."""
        own = self._described[activity.key].place
        return {
            kind: asked
            for kind, asked in self._place(texts).items()
            if not _takes_in(asked, own, kind)
            and (kind not in own or kind == LOOSE or overlap(asked, own[kind]))
        }

    def of_task(self, text: str, context: Sequence[str], activity: Activity) -> str:
        """Its words without the places that it shares with the activity, however either spells them."""
        text = without_id(text, activity)
        narrower, kept, position = self._narrower((*context, text), activity), [], 0
        for start, end, kind in self._gazetteer.locate(text).spans:
            if kind not in narrower:
                # A pier or a roof is also the thing being built.
                things = (
                    w
                    for w in re.findall(r"\b[a-z]+", fold(text[start:end]))
                    if w in THING_KINDS or "roof" in w
                )
                kept += [text[position:start], *things]
                position = end
        areas = [each for each in context if self._narrower([each], activity)]
        words = normalise(" ".join([*areas, *kept, text[position:]]))
        return words if "side" in narrower else self._without_side(words, activity)

    def _without_side(self, words: str, activity: Activity) -> str:
        if len(self._described[activity.key].place.get("side", ())) != 1:
            return words
        return " ".join(word for word in words.split() if word not in SIDE_NOUNS) or words

    def of_activity(self, activity: Activity) -> str:
        """Its name under its nearest headings. Places stay where it spans several."""
        described = self._described[activity.key]
        several = [
            f"{kind} {' and '.join(sorted(v))}" for kind, v in described.place.items() if 1 < len(v) < 9
        ]
        return " | ".join(
            [self._without_side(described.name, activity), *several, *reversed(described.context)]
        )

    def is_its_name(self, text: str, context: Sequence[str], activity: Activity) -> bool:
        """Whether the task only quotes the activity's name or id."""
        rest = without_id(text, activity)
        said = stems(self._gazetteer.locate(rest).work)
        quoted = said == stems(self._gazetteer.locate(activity.name).work) or (rest != text and not said)
        return quoted and not self._narrower((*context, rest), activity)

    def pattern(self, text: str, context: Sequence[str], activity: Activity) -> Hashable:
        """Equal for one wording at any of the activity's twins."""
        rest = without_id(text, activity)
        return stems(self._gazetteer.locate(rest).work), frozenset(self._narrower((*context, rest), activity))

    def spot(self, text: str, context: Sequence[str], activity: Activity) -> frozenset[str]:
        """The numbers and sides that set a part's place apart within the activity."""
        return frozenset[str]().union(
            *self._narrower((*context, without_id(text, activity)), activity).values()
        )

    def is_vague(self, text: str, context: Sequence[str], activity: Activity) -> bool:
        """Whether the words fit an unfinished twin of the activity just as well."""
        if without_id(text, activity) != text:
            return False
        place = self._place((*context, text))
        said = stems(" ".join(self._gazetteer.locate(each).work for each in (*context, text)))
        shared = said & stems(" ".join((*activity.wbs, activity.name)))

        def fits(twin: Activity) -> bool:
            there = self._described[twin.key].place
            elsewhere = any(
                kind in there and not overlap(values, there[kind]) for kind, values in place.items()
            )
            return not elsewhere and shared <= stems(" ".join((*twin.wbs, twin.name)))

        return any(
            twin.key != activity.key and twin.status != "complete" and fits(twin)
            for twin in self.of(activity)
        )

    def in_range(self, text: str, activity: Activity) -> list[Activity]:
        """For "floors 3 through 5": the activity and its twins at those places, if each has just one."""
        own, asked = self._described[activity.key], self._place([text])
        spread = {
            kind: values
            for written, values in asked.items()
            if len(values) > 1 or EVERY in values
            for kind in own.place
            if written in (kind, LOOSE) and kind not in asked.keys() - {written}
            if overlap(own.place[kind], values) == 1
        }
        if not spread:
            return []

        def is_within(there: Place) -> bool:
            return there.keys() == own.place.keys() and all(
                overlap(values, spread[kind]) == 1 if kind in spread else values == own.place[kind]
                for kind, values in there.items()
            )

        found = [
            twin
            for twin in self.of(activity)
            if (other := self._described[twin.key]).context == own.context and is_within(other.place)
        ]
        places = {frozenset(self._described[twin.key].place.items()) for twin in found}
        return found if 1 < len(found) == len(places) <= _WIDEST_RANGE else []


@per_schedule
def twins_of(schedule: Schedule) -> Twins:
    return Twins(schedule.activities, outline_of(schedule))
