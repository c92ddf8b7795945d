"""Progress on a task that is known: noted without a second question, unless the task might be its twin."""

from collections.abc import Sequence
from dataclasses import replace

from bot.conversation import reviewing, undoing
from bot.conversation.display import title
from bot.conversation.offers import Offer, details, present, quoted
from bot.conversation.turn import Answer, Ask, Reply, Turn
from engine.progress.model import WHOLE, Facts
from engine.progress.reading import Report
from engine.progress.scope import scopes_of
from engine.refusal import Refusal
from storage.questions import Question
from storage.tasks import Task


def titles(turn: Turn, keys: Sequence[str]) -> str:
    return " + ".join(title(turn.opened.by_key[key]) for key in keys)


def note(turn: Turn, task: Task, line: str, report: Report) -> int:
    change = turn.record("mention", quoted(task.text, report.facts.percent, details(turn, report)))
    turn.store.tasks.mention(change, task.id, line, turn.today, report.facts, report.day)
    message, reports = turn.message, turn.store.reports
    place = message.platform, message.chat, message.message or message.event
    reports.trace(change, place, message.sent_at.timestamp(), turn.replaces)
    for photo in turn.photos:
        reports.add_photo(change, turn.store.uploads.keep(photo, turn.project.id))
    return change


def undoable(turn: Turn, text: str, task: int, change: int) -> Reply:
    """A bare "70%" that follows is about this task."""
    data = {"change": change, "task": task, "day": turn.today.isoformat()}
    return Reply(text, Ask("undo", data, [turn.options("undo")], typed=False))


def is_vague(turn: Turn, task: Task) -> bool:
    """Whether its words fit other activities as well as the one that it is linked to."""
    if not task.decision or not reviewing.is_settled(turn, task):
        return False
    scopes, by_key = scopes_of(turn.opened.schedule), turn.opened.by_key
    return any(scopes.is_vague(task.text, task.context, by_key[key]) for key in task.decision.keys)


def doubt_about(turn: Turn, task: Task | None, report: Report) -> Offer | None:
    """The question to ask before news of "pour slab" goes where it went last time."""
    if not task or not task.decision or not task.decision.keys or report.facts == Facts():
        return None
    if not reviewing.is_settled(turn, task):
        return None
    offer = reviewing.ranked_again(turn, task)
    if offer.view == "which" and set(task.decision.keys) <= set(offer.shown):
        return offer
    return offer.as_list() if is_vague(turn, task) else None


def receipt(
    turn: Turn, text: str, task: Task, keys: Sequence[str], change: int, buttons: Sequence[str]
) -> Reply:
    """Under a report of one step, a tap says that the whole activity was meant."""
    if len(keys) == 1 and task.percent:
        activity = turn.opened.by_key[keys[0]]
        given = turn.store.progress.shares(turn.project.id).get(task.id, {}).get(activity.key)
        named = scopes_of(turn.opened.schedule).of(task.text, task.context, activity).whole
        if not (named if given is None else given == WHOLE):
            buttons = ["whole", *buttons]
            text += f"\n{turn.say('progress.step_done', id=activity.id)}" if task.percent == 100 else ""
    data = {"task": task.id, "change": change, "day": turn.today.isoformat()}
    return Reply(text, Ask("known", data, [turn.options(*buttons)], typed=False))


def known(turn: Turn, task: Task, report: Report, change: int, state: str = "linking.known") -> Reply:
    task = turn.store.tasks.get(turn.project.id, task.id)
    keys = task.decision.keys if task.decision else ()
    where = turn.say(state, activities=titles(turn, keys)) if keys else turn.say("linking.known_outside")
    heading = quoted(task.text, report.facts.percent, details(turn, report))
    return receipt(turn, f"{heading}\n{where}", task, keys, change, ["change", "undo"])


def subject(turn: Turn) -> Question | None:
    """What a bare "70%" is about: the message that it replies to, or the one task just spoken of."""
    message, questions = turn.message, turn.store.questions
    replied_to = turn.replied_to()
    if replied_to and "task" in replied_to.data:
        return replied_to
    last = turn.last_question()
    if not last or "task" not in last.data or last.answer in ("undo", "skip"):
        return None
    if message.reply_to not in ("", last.thread, last.origin):
        return None
    before = questions.get(last.id - 1)
    several = (
        before and before.batch == last.batch and before.data.get("task", 0) not in (0, last.data["task"])
    )
    recent = message.reply_to or last.data.get("day") == turn.today.isoformat()
    return last if recent and not several else None


def follow_up(turn: Turn, line: str, report: Report) -> Answer:
    question = subject(turn)
    if not question or (question.project != turn.project.id and not turn.message.reply_to):
        raise Refusal("progress.which_task")
    turn.switch_to(question.project)
    task = turn.store.tasks.get(turn.project.id, question.data["task"])
    if reviewing.is_settled(turn, task):
        return lambda: known(turn, task, report, note(turn, task, line, report), "progress.noted")
    offer = Offer.asked_in(question) if question.kind == "link" else reviewing.ranked_again(turn, task)
    if question.kind == "link" and question.person == turn.person.id:
        turn.close(question, "progress")

    def change() -> Reply:
        note(turn, task, line, report)
        stated = offer.percent if report.facts.percent is None else report.facts.percent
        return present(turn, replace(offer, percent=stated, details=details(turn, report)))

    return change


def answer(turn: Turn, question: Question, value: str) -> Answer:
    if value != "whole":
        return undoing.answer(turn, question, value)

    def change() -> Reply:
        task = turn.store.tasks.get(turn.project.id, question.data["task"])
        standing = turn.store.changes.standing(turn.project.id, question.data["change"])
        if not (
            standing and task.decision and len(task.decision.keys) == 1 and reviewing.is_settled(turn, task)
        ):
            raise Refusal("chat.stale_button")
        if turn.store.progress.shares(turn.project.id).get(task.id, {}).get(task.decision.keys[0]) == WHOLE:
            raise Refusal("chat.answered")
        text = turn.say(
            "progress.whole", task=quoted(task.text, task.percent), activity=titles(turn, task.decision.keys)
        )
        recorded = turn.record("weight", text)
        turn.store.progress.set_share(recorded, task.id, task.decision.keys[0], WHOLE)
        return receipt(turn, text, task, task.decision.keys, recorded, ["undo"])

    return change
