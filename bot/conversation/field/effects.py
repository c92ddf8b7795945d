"""Says what a task's reports do to its activities, before and after they are linked."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

from bot.conversation.display import percent, short, title
from bot.conversation.shared.ledgers import field_tasks, ledger_of
from bot.conversation.turn import Turn
from bot.runtime.scoping import link_of
from engine.documents.formats import figure
from engine.progress.effects import Effect, effect, without_last_report
from engine.progress.floats import overrun
from engine.progress.judge import Said
from engine.progress.ledger import Ledger
from engine.progress.model import FieldTask, Scope
from storage.tasks import Task

Links = Mapping[str, Scope]  # each activity's key, and how much of it the task is
_SHOWN = 5


def judged(turn: Turn, chosen: Sequence[tuple[Task, Sequence[str]]]) -> list[dict[str, Scope]]:
    """For each task and its activities' keys. It calls a model, so it comes before the transaction."""
    by_key = turn.opened.by_key
    mentions = turn.store.progress.mentions(turn.project.id, [task.id for task, _ in chosen])
    said = {task: Said.of(own[-1].facts, own[-1].day) for task, own in mentions.items() if own}
    links = [
        replace(link_of(task, by_key[key]), said=said.get(task.id, Said()))
        for task, keys in chosen
        for key in keys
    ]
    scopes = iter(turn.workshop.scopes(turn.opened, links))
    return [{key: next(scopes) for key in keys} for _, keys in chosen]


def movement(turn: Turn, found: Effect) -> str:
    old, new = percent(found.before.percent), percent(found.after.percent)
    if old == new:
        return turn.say("effects.stays", percent=old)
    return turn.say("effects.about" if found.estimated else "effects.moves", old=old, new=new)


def described(turn: Turn, found: Effect) -> str:
    key = "effects.whole" if found.whole else "effects.part"
    return turn.say(key, activity=title(found.activity), movement=movement(turn, found))


def _reported(task: FieldTask) -> bool:
    return any(mention.facts.is_progress for mention in task.mentions)


def _field_task(turn: Turn, task: int) -> FieldTask:
    [found] = field_tasks(turn, [turn.store.tasks.get(turn.project.id, task)])
    return found


def expected(turn: Turn, number: int, links: Links) -> dict[str, Effect]:
    """What linking the task to each activity would do. Empty if it has no progress."""
    if not links or not _reported(task := _field_task(turn, number)):
        return {}
    before = ledger_of(turn, keys=links).with_task(without_last_report(task))
    return {
        key: effect(
            before, before.with_task(replace(task, keys=(key,), scopes=links)), number, key, turn.today
        )
        for key in links
    }


def of_last_report(turn: Turn, number: int) -> list[Effect]:
    """On each activity that the task is linked to. Empty if it has no progress."""
    task = _field_task(turn, number)
    keys = [key for key in task.keys or () if key in turn.opened.by_key]
    if not keys or not _reported(task):
        return []
    after = ledger_of(turn, keys=keys)
    before = after.with_task(without_last_report(task))
    return [effect(before, after, number, key, turn.today) for key in keys]


def float_lines(turn: Turn, number: int) -> list[str]:
    """Inside a transaction. One line, if the task's last report or constraint eats an activity's float."""
    task = _field_task(turn, number)
    keys = [key for key in task.keys or () if key in turn.opened.by_key]
    said = max(task.mentions, key=lambda mention: mention.id, default=None)
    if not (keys and said and (said.facts.is_progress or said.facts.blocked)):
        return []
    ledger, lines, tomorrow = ledger_of(turn, keys=keys), [], said.day + timedelta(1)
    resumes = max(said.facts.owed_by or tomorrow, tomorrow) if said.facts.blocked else tomorrow
    for activity in map(ledger.activities.__getitem__, keys):
        calendar, values = (
            ledger.schedule.calendar_of(activity),
            ledger.position(activity.key, turn.today).values,
        )
        if late := overrun(activity, calendar, values, resumes):
            key = "forecast.eats_float" if late.spare else "forecast.eats_critical"
            lines.append(
                turn.say(key, id=activity.id, count=late.days, spare=figure(late.spare, turn.language))
            )
    return lines[:1]


def leaving(turn: Turn, number: int) -> str:
    """Before a linked task is linked anew: what would go with it."""
    task = _field_task(turn, number)
    linked = [turn.opened.by_key[key] for key in task.keys or () if key in turn.opened.by_key]
    count = sum(mention.facts.is_progress for mention in task.mentions)
    if not linked or not count:
        return ""
    return turn.say("effects.leaving", count=count, activities=" + ".join(map(title, linked)))


class Relinking:
    """Inside a transaction. Made before links change, it can say afterwards what progress went with them."""

    def __init__(self, turn: Turn, tasks: Iterable[int], keys: Iterable[str] = ()) -> None:
        self._turn = turn
        self._tasks = field_tasks(turn, [turn.store.tasks.get(turn.project.id, task) for task in tasks])
        self._tasks = list(filter(_reported, self._tasks))
        self._keys = {*keys, *(key for task in self._tasks for key in task.keys or ())}
        self._before = ledger_of(turn, keys=self._keys) if self._tasks else None

    def outcome(self) -> tuple[dict[int, list[Effect]], list[str]]:
        """Each task's effects on its activities, and a line for each activity that it has left."""
        turn, before = self._turn, self._before
        if not before:
            return {}, []
        after, effects, left = ledger_of(turn, keys=self._keys), {}, {}
        for was in self._tasks:
            now = [key for key in self._keys if any(task.id == was.id for task in after.linked.get(key, ()))]
            effects[was.id] = [effect(before, after, was.id, key, turn.today) for key in after.in_order(now)]
            for key in was.keys or ():
                if key not in now and key in after.activities:
                    left[key] = self._left(before, after, was, key)
        return effects, list(left.values())

    def _left(self, before: Ledger, after: Ledger, task: FieldTask, key: str) -> str:
        turn, found = self._turn, effect(before, after, task.id, key, self._turn.today)
        line = turn.say(
            "effects.left",
            task=short(task.text, 60),
            activity=title(found.activity),
            movement=movement(turn, found),
        )
        lost = before.approved.get(key) not in (None, after.approved.get(key))
        return f"{line} {turn.say('effects.approval_lost')}" if lost else line

    def lines(self) -> list[str]:
        """For many tasks at once: all that was left, and the first few activities that gained."""
        effects, left = self.outcome()
        gained = {each.activity.key: each for found in effects.values() for each in found}
        lines = [f"• {described(self._turn, each)}" for each in list(gained.values())[:_SHOWN]]
        if len(gained) > _SHOWN:
            lines.append(self._turn.say("answers.more", count=len(gained) - _SHOWN))
        return [*lines, *left]


def link_all(turn: Turn, change: int, links: Mapping[int, Links], were_sure: bool = False) -> list[str]:
    """Inside a transaction. Stores each task's links, and says what progress goes with them."""
    relinking = Relinking(turn, links, (key for scopes in links.values() for key in scopes))
    for task, scopes in links.items():
        turn.store.tasks.decide(change, task, scopes, list(scopes) if were_sure else ())
    return relinking.lines()
