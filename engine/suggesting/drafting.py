"""The rows of a look-ahead: open and suggested tasks, with their days, trade and constraints."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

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
from engine.suggesting.placing import place_label
from engine.suggesting.suggester import Suggester
from engine.suggesting.window import Window

_QUICK, _QUICK_EFFORT = ("inspect", "test", "survey", "pour", "deliver", "clean"), 0.15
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
    return (
        place_label(index, index.row_of[activity.key])
        or _code(activity, "area")
        or "".join(activity.wbs[-1:])
    )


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
            yield [row for row in self._of_activity(each, own.days, suggested) if row.days]

    def _open_parts(self, activity: Activity) -> list[FieldTask]:
        """A task that is the whole activity is no step of it, and a repeated part counts once."""
        scopes = ((task, task.scope(activity.key)) for task in self.ledger.linked.get(activity.key, ()))
        return [task for task, scope in scopes if not (scope.whole or scope.same_as or is_finished(task))]

    def _of_activity(
        self, wanted: Wanted, days: Sequence[date], suggested: Sequence[Suggestion]
    ) -> Iterator[DraftRow]:
        activity, linked = wanted.activity, self._open_parts(wanted.activity)
        orders = self.suggester.orders(wanted, [task.text for task in linked])
        tasks: list[tuple[float, str, Suggestion | None]] = [
            (each.order, each.text, each) for each in suggested
        ]
        tasks += [(order, task.text, None) for order, task in zip(orders, linked, strict=True)]
        tasks = sorted(tasks, key=lambda each: each[0]) or [(0, activity.name, None)]
        efforts, trades = zip(*self._kinds(activity, [text for _, text, _ in tasks]), strict=True)
        held = open_constraints(self.ledger.linked.get(activity.key, ()))
        # A constraint on the activity as a whole holds up its first task.
        texts = [text for _, text, _ in tasks]
        on = [each.task.text if each.task.text in texts else texts[0] for each in held]
        for (_, text, suggestion), own, trade in zip(tasks, shared_out(days, efforts), trades, strict=True):
            yield DraftRow(
                activity,
                text,
                tuple(day for day in own if day <= self.window.days[-1]),
                _area(self.index, activity),
                trade,
                _code(activity, "trade"),
                _code(activity, "crew"),
                tuple(each for each, task in zip(held, on, strict=True) if task == text),
                suggestion,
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
