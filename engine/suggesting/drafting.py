"""The rows of a look-ahead: open and suggested tasks, with their days, trade and constraints."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from engine.language.text import normalise
from engine.matching.encoder import Encoder
from engine.matching.index import ScheduleIndex
from engine.plans.model import Activity
from engine.plans.sheets.vocabulary import VOCABULARY
from engine.plans.text import plain
from engine.progress.constraints import Constraint, open_constraints
from engine.progress.history import state_on
from engine.progress.ledger import Ledger
from engine.progress.model import FieldTask
from engine.suggesting.days import remainder, shared_out
from engine.suggesting.model import COUNT, Suggestion, Wanted
from engine.suggesting.own_words import work_in
from engine.suggesting.suggester import Suggester
from engine.suggesting.window import Window

_QUICK, _QUICK_EFFORT = ("inspect", "test", "survey", "pour", "deliver", "clean"), 0.15
_AREAS = ("building", "level", "zone")
_ONE_TRADE = 0.7  # the chance from which all of an activity's tasks are its trade's


@dataclass(frozen=True, slots=True)
class DraftRow:
    activity: Activity
    task: str  # the activity's name, where nothing could be suggested
    days: tuple[date, ...]
    area: str
    trade: str  # the lexicon's
    responsible: str  # the schedule's own code for it
    crew: str
    constraints: tuple[Constraint, ...]
    suggestion: Suggestion | None  # none for a task that is already linked


def is_finished(task: FieldTask) -> bool:
    return state_on(date.max, task.mentions).percent == 100


def wanted_of(ledger: Ledger, activity: Activity, percent: float, count: int = COUNT) -> Wanted:
    finished = tuple(task.text for task in ledger.linked.get(activity.key, ()) if is_finished(task))
    return Wanted(activity, percent, finished, count=count)


def _code(activity: Activity, role: str) -> str:
    headings = VOCABULARY["headings"][role]
    return next((value for kind, value in activity.codes if plain(kind) in headings), "")


def _area(index: ScheduleIndex, activity: Activity) -> str:
    """Its code, or else its largest place in one spelling, so that "B3" and "Bldg 3" are one sheet."""
    place = index.described[index.row_of[activity.key]].place
    numbered = (f"{kind} {'/'.join(sorted(place[kind]))}".title() for kind in _AREAS if kind in place)
    return _code(activity, "area") or next(numbered, "") or "".join(activity.wbs[:2][-1:])


class _Task(NamedTuple):
    text: str
    days: tuple[date, ...]
    suggestion: Suggestion | None = None
    crew: str = ""


@dataclass(frozen=True)
class Drafter:
    suggester: Suggester
    encoder: Encoder
    index: ScheduleIndex
    ledger: Ledger
    window: Window

    def rows(self, activities: Sequence[Activity]) -> Iterator[list[DraftRow]]:
        """For each activity in turn, the tasks that have a day in the window."""
        ledger, today, first = self.ledger, self.window.today, self.window.days[0]
        standings = [ledger.position(each.key, date.max).values for each in activities]
        left = [
            remainder(each, standing, ledger.schedule.calendar_of(each), today, first)
            for each, standing in zip(activities, standings, strict=True)
        ]
        wanted = [
            wanted_of(ledger, each, own.percent, max(COUNT - len(self._open_parts(each)), 0))
            for each, own in zip(activities, left, strict=True)
        ]
        for each, own, suggested in zip(wanted, left, self.suggester.suggest(wanted), strict=True):
            tasks = self._as_planned(each.activity) or self._proposed(each, own.days, suggested)
            yield [row for row in self._rows_of(each.activity, tasks) if row.days]

    def _as_planned(self, activity: Activity) -> list[_Task]:
        """Where people's newest sheet still has days ahead for the activity, their plan stands."""
        rows = [
            (mention.change, task, mention.row)
            for task in self.ledger.linked.get(activity.key, ())
            for mention in task.mentions
            if mention.row and mention.row.days and not is_finished(task)
        ]
        newest, first = (
            max((sheet for sheet, _, _ in rows), default=0),
            max(self.window.today, self.window.days[0]),
        )
        tasks = [
            _Task(task.text, tuple(day for day in row.days if day >= first), crew=row.crew)
            for sheet, task, row in rows
            if sheet == newest
        ]
        return sorted((each for each in tasks if each.days), key=lambda each: each.days[0])

    def _open_parts(self, activity: Activity) -> list[FieldTask]:
        """A task that is the whole activity is no step of it, and a repeated part counts once."""
        scopes = ((task, task.scope(activity.key)) for task in self.ledger.linked.get(activity.key, ()))
        return [task for task, scope in scopes if not (scope.whole or scope.same_as or is_finished(task))]

    def _proposed(self, wanted: Wanted, days: Sequence[date], suggested: Sequence[Suggestion]) -> list[_Task]:
        activity, linked = wanted.activity, self._open_parts(wanted.activity)
        orders = self.suggester.orders(wanted, [task.text for task in linked])
        tasks: list[tuple[float, str, Suggestion | None]] = [
            (each.order, each.text, each) for each in suggested
        ]
        tasks += [(order, task.text, None) for order, task in zip(orders, linked, strict=True)]
        tasks = sorted(tasks, key=lambda each: each[0]) or [(0, activity.name, None)]
        shares = shared_out(
            days, [effort for effort, _ in self._kinds(activity, [text for _, text, _ in tasks])]
        )
        return [
            _Task(text, own, suggestion) for (_, text, suggestion), own in zip(tasks, shares, strict=True)
        ]

    def _rows_of(self, activity: Activity, tasks: Sequence[_Task]) -> Iterator[DraftRow]:
        ledger, texts = self.ledger, [each.text for each in tasks]
        before = (link.predecessor for link in activity.predecessors if link.kind == "FS")
        unfinished = (
            key
            for key in before
            if key in ledger.linked and ledger.position(key, date.max).values.percent < 100
        )
        held = [
            each
            for key in (activity.key, *unfinished)
            for each in open_constraints(ledger.linked.get(key, ()))
        ]
        # A constraint on the activity as a whole, or on the work before it, holds up its first task.
        on = [each.task.text if each.task.text in texts else texts[0] for each in held]
        for task, (_, trade) in zip(tasks, self._kinds(activity, texts), strict=True):
            yield DraftRow(
                activity,
                task.text,
                tuple(day for day in task.days if day <= self.window.days[-1]),
                _area(self.index, activity),
                trade,
                _code(activity, "trade"),
                task.crew or _code(activity, "crew"),
                tuple(each for each, text in zip(held, on, strict=True) if text == task.text),
                task.suggestion,
            )

    def _kinds(self, activity: Activity, texts: Sequence[str]) -> Iterator[tuple[float, str]]:
        """Each task's effort and trade."""
        encoder, works = self.encoder, [normalise(work_in(self.index, text)) for text in texts]
        usual = self.index.work_trades[self.index.work_of[self.index.row_of[activity.key]]]
        vectors = encoder.embed_remembered(works)
        for work in works:
            action = encoder.labels["action"][int(encoder.tag("action", vectors[work]).argmax())]
            trades = encoder.tag("trade", vectors[work]) * (usual + 0.02 * (usual.max() < _ONE_TRADE))
            yield _QUICK_EFFORT if action in _QUICK else 1.0, encoder.labels["trade"][int(trades.argmax())]
