"""The table from an intent to its handler, and the taps that correct a wrong route."""

from collections.abc import Callable
from typing import Literal

from bot.conversation import history
from bot.conversation.field import corrections, diary, photos, questions, work
from bot.conversation.grid import edits, paragraphs
from bot.conversation.grid import questions as grid_questions
from bot.conversation.outcome import Close, Outcome, Within
from bot.conversation.payloads import Payload, Text
from bot.conversation.replies import Ask, Reply
from bot.conversation.roles import ANYONE, CLIENT, FIELD, TENDER, Roles
from bot.conversation.routing.context import read_intent
from bot.conversation.routing.intents import Kind
from bot.conversation.turn import Turn
from engine.refusal import Refusal
from storage.questions import Question


class Chatter(Payload):
    kind, changes_subject = "chatter", True
    text: str


class Doubtful(Payload):
    """A text that was taken for tasks, with the changes that noted them."""

    kind = "misread"
    text: str
    changes: list[int]


def _refusing(key: str) -> Callable[[Turn, str], Outcome]:
    def refuse(_turn: Turn, _text: str) -> Outcome:
        raise Refusal(key)

    return refuse


def _chatter(turn: Turn, text: str, key: str = "chat.chatter") -> Reply:
    return Reply(turn.say(key), Ask(Chatter(text=text), [turn.options("task")], typed=False))


def _question(turn: Turn, text: str) -> Outcome:
    asked = turn.read(text).asked
    return (
        _chatter(turn, text, "answers.cannot_other")
        if asked and asked.topic == "other"
        else questions.answer(turn, text)
    )


def _work_or_paragraph(turn: Turn, text: str) -> Outcome:
    before = turn.store.changes.newest()

    def offer_the_other_reading() -> Reply:
        mine = turn.store.changes.latest_by(turn.project.id, turn.person.id, work.MAX_ITEMS)
        doubtful = Doubtful(text=text, changes=[change.id for change in mine if change.id > before])
        return Reply(turn.say("grid.read_as_task"), Ask(doubtful, [turn.options("paragraph")], typed=False))

    return [work.take(turn, text), offer_the_other_reading]


# The handlers of those that are for anyone check the roles that they need.
INTENTS: dict[Kind, tuple[Roles, Callable[[Turn, str], Outcome]]] = {
    "stray_answer": (ANYONE, _refusing("chat.nothing_asked")),
    "unclear": (ANYONE, _refusing("grid.paste_one")),
    "grid_edit": (CLIENT, edits.apply),
    "grid_question": (TENDER, grid_questions.answer),
    "paragraph": (ANYONE, paragraphs.score),
    "work_or_paragraph": (FIELD, _work_or_paragraph),
    "correction": (FIELD, corrections.correct),
    "question": (FIELD, _question),
    "chatter": (FIELD, _chatter),
    "note": (FIELD, diary.note),
    "work": (FIELD, work.take),
}


def take(turn: Turn, text: str, site_only: bool = False) -> Outcome:
    roles, handle = INTENTS[read_intent(turn, text, site_only)]
    turn.require(roles)
    if roles == FIELD and not turn.version:
        raise Refusal("schedules.none_yet")
    return handle(turn, text)


def take_edit(turn: Turn, text: str) -> Outcome:
    """An edit never runs a command or answers a question again."""
    kind, last = read_intent(turn, text, site_only=True), history.last(turn)
    just_said = kind == "correction" and last and last.origin == turn.message.message
    if (kind == "question" or just_said) and not corrections.reports_in_message(turn):
        return take(turn, text, site_only=True)
    return corrections.edit(turn, text)


def read_caption(turn: Turn, question: Question[photos.Uncaptioned], text: str) -> Text | None:
    fresh = turn.message.reply_to or photos.is_fresh(turn, question)
    return Text(text) if fresh and read_intent(turn, text, site_only=True) == "work" else None


def answer_chatter(turn: Turn, question: Question[Chatter], _: Literal["task"]) -> Outcome:
    return work.take(turn, question.data.text)


def answer_note(turn: Turn, question: Question[diary.Kept], _: Literal["task"]) -> Outcome:
    def withdraw_note() -> Outcome:
        turn.withdraw(question.data.undoes)
        return []

    return [withdraw_note, work.take(turn, question.data.text)]


def answer_paragraph(
    turn: Turn, question: Question[paragraphs.Paragraph], answer: Literal["task", "add_to_grid"]
) -> Outcome:
    if answer == "add_to_grid":
        return paragraphs.add_to_grid(turn, question.data.text)
    turn.require(FIELD)
    return work.take(turn, question.data.text)


def answer_doubtful(turn: Turn, question: Question[Doubtful], answer: Literal["paragraph"]) -> Outcome:
    def withdraw_tasks() -> Outcome:
        turn.withdraw(question.data.changes)
        return []

    closed = [Close(each, answer) for each in history.asked_with(turn, question) if each.answer is None]
    return [*closed, withdraw_tasks, paragraphs.score(turn, question.data.text)]


def as_paragraph(turn: Turn, text: str) -> Outcome:
    """`paragraph TEXT`, or `paragraph` alone after a text that was taken for a task."""
    last = history.of_kind(history.last(turn), Doubtful)
    if text or not last or last.answer is not None:
        return paragraphs.score(turn, text)
    turn = turn.switched_to(last.project, FIELD)
    return Within(turn, answer_doubtful(turn, last, "paragraph"))
