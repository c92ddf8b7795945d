"""Decides what a message is: an answer, a command, a file, a paragraph or a task."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from bot.conversation import actions
from bot.conversation.admin import invitations
from bot.conversation.field import corrections, linking, photos, voice, work
from bot.conversation.grid import buttons, edits, paragraphs
from bot.conversation.turn import ANYONE, FIELD, Answer, Command, Turn
from engine.language.words import first_word, means, plain, spellings
from engine.refusal import Refusal
from storage.questions import Question

MAX_MESSAGE = 20_000


@dataclass(frozen=True, slots=True)
class Route:
    roles: frozenset[str]
    run: Callable[[], Answer]


def route(turn: Turn, upload: int | None) -> Route:
    message, text = turn.message, turn.message.text.strip()
    if message.press:
        return _pressed(turn)
    if len(text) > MAX_MESSAGE:
        raise Refusal("chat.too_long", limit=MAX_MESSAGE)
    if message.edited:
        return Route(FIELD, partial(_edited, turn, text))
    if message.attachment and message.attachment.kind == "file":
        return Route(ANYONE, partial(_read_later, turn, upload, text))
    if message.attachment and message.attachment.kind == "voice":
        return Route(FIELD, partial(voice.take, turn, upload, partial(_spoken, turn)))
    if message.attachment and message.attachment.kind == "photo":
        return Route(FIELD, partial(photos.take, turn, upload, text))
    if not text:
        raise Refusal("chat.got_other" if message.attachment else "chat.empty")
    if invitations.code_in(text):
        return Route(ANYONE, lambda: lambda: invitations.join(turn.store, message) or [])
    command = _command(turn, text)
    if command and not (means(text, "search") and turn.open_questions()):
        return command
    return _typed_answer(turn, text.removeprefix("/")) or Route(ANYONE, partial(_free_text, turn, text))


def _edited(turn: Turn, text: str) -> Answer:
    """An edit never runs a command or answers a question again."""
    kind, last = work.kind_of(turn, text), turn.last_question()
    just_said = kind == "correction" and last and last.origin == turn.message.message
    if (kind == "question" or just_said) and not corrections.reports_in_message(turn):
        return work.understand(turn, text)
    return corrections.edit(turn, text)


def _spoken(turn: Turn, text: str) -> Answer:
    """Never a command, nor an answer that only a planner could give: a misheard word must approve nothing."""
    answering = _typed_answer(turn, text.rstrip("."), only=FIELD)
    if answering:
        turn.require(answering.roles)
    return answering.run() if answering else work.understand(turn, text)


def _read_later(turn: Turn, upload: int | None, caption: str) -> Answer:
    if upload is None:
        raise Refusal("schedules.send_again")
    turn.start_job("file", {"upload": upload, "caption": caption}, holds=True)
    return []


def _free_text(turn: Turn, text: str) -> Answer:
    if text.startswith("/") and " " not in text and not edits.verb(text[1:]):
        raise Refusal("chat.unknown_command", word=text[:40])
    text = text.removeprefix("/")  # "/tieback hang rock" in Slack
    if linking.looks_like_answer(text):
        raise Refusal("chat.nothing_asked")
    if (about_a_brief := buttons.understand(turn, text)) is not None:
        return about_a_brief
    if not turn.chosen and turn.message.private and turn.person.admin:
        raise Refusal("schedules.none_yet")
    turn.require(FIELD)
    return work.understand(turn, text, paragraphs.as_tasks)


def _command(turn: Turn, text: str) -> Route | None:
    word, argument = first_word(text.removeprefix("/"))
    command = _named(word)
    if command and (text.startswith("/") or not argument or command.takes(turn, argument)):
        return Route(command.roles, partial(command.handle, turn, argument))
    return None


def _named(word: str) -> Command | None:
    return next(
        (each for each in actions.COMMANDS if plain(word) in spellings(f"commands.{each.name}_words")), None
    )


def _pressed(turn: Turn) -> Route:
    number, _, value = turn.message.press.partition(":")
    question = turn.store.questions.get(int(number)) if number.isdecimal() and len(number) < 16 else None
    here = question and question.platform == turn.message.platform and _asked_here(turn, question)
    if not question or not here or value not in question.options:
        raise Refusal("chat.stale_button")
    return _answering(turn, question, value)


def _asked_here(turn: Turn, question: Question) -> bool:
    """A question without a chat went to the person's private one."""
    if question.chat:
        return question.chat == turn.message.chat
    return turn.message.private and question.person == turn.person.id


def _typed_answer(turn: Turn, text: str, only: frozenset[str] | None = None) -> Route | None:
    """A reply answers the message that it replies to; anything else, the sender's latest question."""
    replied_to, last = turn.replied_to(), None if turn.message.reply_to else turn.last_question()
    handy = [last] if last and not last.typed and last.answer is None else []
    waiting = turn.open_questions()[:1] or ([replied_to] if replied_to else [])
    for question in filter(None, [*handy, *waiting, turn.aside()]):
        kind = actions.QUESTIONS[question.kind]
        if only and kind.roles != only:
            continue
        asked = replace(turn)  # the text may prove to be no answer, and so not about the question's project
        try:
            asked.switch_to(question.project)
            asked.require(kind.roles)
        except Refusal:  # a question that they can no longer answer must not swallow all that they write
            continue
        value = _button_named(question, text) or kind.read(asked, question, text)
        if value is not None:
            return _answering(turn, question, value)
    return None


def _button_named(question: Question, text: str) -> str | None:
    typed = plain(text)
    return next(
        (value for value, label in question.options.items() if typed == plain(label) or means(typed, value)),
        None,
    )


def _answering(turn: Turn, question: Question, value: str) -> Route:
    kind = actions.QUESTIONS[question.kind]
    if question.person != turn.person.id and not kind.shared:
        raise Refusal("chat.not_yours")
    if question.answer is not None and (question.answer == value or not kind.repeatable):
        raise Refusal("chat.answered")
    turn.switch_to(question.project)
    return Route(kind.roles, partial(kind.handle, turn, question, value))
