"""Where each activity stands today, by the schedule and by the field's reports, approved or not."""

import math
from collections import defaultdict
from collections.abc import Container, Iterable
from datetime import date, timedelta
from functools import cache, cached_property

from engine.forecast.projection import Projection
from engine.language.places import LOOSE, Place
from engine.language.text import stems
from engine.matching.outline import outline_of
from engine.matching.place_table import overlap
from engine.plans.derived import per_schedule
from engine.plans.model import Activity, Schedule
from engine.progress.constraints import Constraint, open_constraints
from engine.progress.ledger import Ledger
from engine.progress.model import Mention, Position

_FAR, WEEK = timedelta(14), timedelta(6)
_AREA = ("area", "zone", "zona", "location")
_RESPONSIBLE = ("resp", "trade", "sub", "impresa")


class Layout:
    """A schedule's words, places, areas and responsibilities."""

    def __init__(self, schedule: Schedule) -> None:
        self._activities = schedule.activities
        described, self._gazetteer = outline_of(schedule)
        self._places = [each.place for each in described]
        pairs = zip(schedule.activities, described, strict=True)
        self.field_work = [a for a, each in pairs if each.stage == "work" and a.kind == "task"]
        read = cache(stems)
        self._words = [
            frozenset[str]().union(*map(read, (a.name, *a.wbs, self.area(a), self.responsible(a))))
            for a in schedule.activities
        ]
        self.own = frozenset[str]().union(*(read(t) for a in self.field_work for t in (a.name, *a.wbs)))

    @staticmethod
    def _code(activity: Activity, names: tuple[str, ...]) -> str:
        return next((value for name, value in activity.codes if name.lower().startswith(names)), "")

    def area(self, activity: Activity) -> str:
        return self._code(activity, _AREA) or " › ".join(activity.wbs[:2])

    def responsible(self, activity: Activity) -> str:
        return self._code(activity, _RESPONSIBLE)

    def named(self, subject: str) -> list[Activity]:
        """The activities that the text names by id, area or responsibility, or else by words and places."""
        if not (wanted := subject.casefold()):
            return list(self._activities)
        if exact := [a for a in self._activities if wanted in self._labels(a)]:
            return exact
        located = self._gazetteer.locate(subject)
        words, every = stems(located.work), stems(subject)
        is_one_word = len(every) == 1 and not any(map(str.isdigit, subject))  # "Roof" is work too.

        def is_there(place: Place) -> bool:
            return all(
                any(overlap(asked, values) for k, values in place.items() if kind in (k, LOOSE))
                for kind, asked in located.place.items()
            )

        return [
            activity
            for activity, own, place in zip(self._activities, self._words, self._places, strict=True)
            if (words <= own and is_there(place)) or (is_one_word and every <= own)
        ]

    def _labels(self, activity: Activity) -> list[str]:
        cited = f"#{activity.id}" if activity.id.isdecimal() else activity.id
        return [each.casefold() for each in (cited, self.area(activity), self.responsible(activity))]


layout_of = per_schedule(Layout)


def by_urgency(activity: Activity) -> tuple[float, date]:
    return math.inf if activity.float_days is None else activity.float_days, activity.finish or date.max


class Outlook:
    def __init__(self, ledger: Ledger, today: date, projection: Projection | None = None) -> None:
        self.ledger, self.today, self.layout = ledger, today, layout_of(ledger.schedule)
        self._projection = projection
        self._positions: dict[str, Position] = {}

    @cached_property
    def constraints(self) -> list[Constraint]:
        """Without those on work that is done."""
        known = self.ledger.activities
        return [
            each
            for each in open_constraints(self.ledger.tasks, self.today)
            if not (keys := [key for key in each.task.keys or () if key in known])
            or not all(self.is_done(known[key]) for key in keys)
        ]

    @cached_property
    def holding(self) -> dict[str, list[Constraint]]:
        found = defaultdict(list)
        for constraint in self.constraints:
            for key in constraint.task.keys or ():
                found[key].append(constraint)
        return found

    def expected(self, activity: Activity) -> Activity:
        """With the forecast's dates and float, where there are any to trust."""
        return self._projection.expected(activity) if self._projection else activity

    def position(self, activity: Activity) -> Position:
        if activity.key not in self._positions:
            self._positions[activity.key] = self.ledger.position(activity.key, self.today)
        return self._positions[activity.key]

    def is_done(self, activity: Activity) -> bool:
        return self.position(activity).values.status == "complete"

    def has_begun(self, activity: Activity) -> bool:
        return self.position(activity).values.status != "not_started" or activity.status == "in_progress"

    def missed(self, activity: Activity) -> tuple[str, date] | None:
        """The planned finish, or else start, that has passed and has not happened."""
        if not self.is_done(activity) and activity.finish and activity.finish < self.today:
            return "finish", activity.finish
        if not self.has_begun(activity) and activity.start and activity.start < self.today:
            return "start", activity.start
        return None

    def open_predecessors(self, activity: Activity) -> list[Activity]:
        """A start-to-start predecessor need only have begun."""
        found: dict[str, Activity] = {}
        for relation in activity.predecessors:
            if before := self.ledger.activities.get(relation.predecessor):
                met = self.has_begun(before) if relation.kind[0] == "S" else self.is_done(before)
                found |= {} if met else {before.key: before}
        return sorted(found.values(), key=lambda each: each.finish or date.min, reverse=True)

    def last_word(self, activity: Activity) -> Mention | None:
        return max(self.ledger.mentions(activity.key), key=lambda mention: mention.id, default=None)

    def unanswered(self, since: date, among: Container[str] | None = None) -> list[Activity]:
        """Field work that is under way or due to have begun, with no news from that day on.

        Work that is to run for weeks yet is asked about once a week.
        """

        def heard_of(activity: Activity) -> bool:
            tasks = self.ledger.linked.get(activity.key, ())
            news = (m for t in tasks for m in t.mentions if not m.row or m.facts.is_progress)
            far = activity.finish and activity.finish > self.today + _FAR
            first = min(since, self.today - WEEK) if far else since
            return any(mention.sent >= first for mention in news)

        def is_due(activity: Activity) -> bool:
            return self.has_begun(activity) or (self.expected(activity).start or date.max) <= self.today

        asked = (each for each in self.layout.field_work if among is None or each.key in among)
        return self.most_urgent_first(
            a for a in asked if is_due(a) and not self.is_done(a) and not heard_of(a)
        )

    def most_urgent_first(self, activities: Iterable[Activity]) -> list[Activity]:
        return sorted(activities, key=lambda each: by_urgency(self.expected(each)))
