"""Takes a message to its handler. Buttons, files, commands and answers come before any free text."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from bot.conversation import actions, history
from bot.conversation.admin import invitations
from bot.conversation.admin.time_zones import WhichZone
from bot.conversation.field import photos, update, voice
from bot.conversation.history import Asked
from bot.conversation.kinds import Command, QuestionKind
from bot.conversation.outcome import Close, Job, Outcome, Within
from bot.conversation.roles import ANYONE, FIELD, Roles
from bot.conversation.routing import pasted, texts
from bot.conversation.turn import Turn
from engine.grid import typed_edits
from engine.language.words import first_word, means, plain, spellings
from engine.refusal import Refusal

MAX_MESSAGE = 20_000


@dataclass(frozen=True, slots=True)
class Route:
    turn: Turn  # in the project that the message is about
    roles: Roles
    run: Callable[[], Outcome]
    matches: bool = False


def projects_named(turn: Turn) -> set[int | None]:
    """Those that the message may prove to be about."""
    questions = [
        _pressed_question(turn),
        history.replied_to(turn),
        history.last(turn),
        *history.waiting(turn)[:1],
    ]
    return {turn.project_id, *(each.project for each in questions if each)}


def needs_reader(turn: Turn) -> bool:
    """Buttons, files, commands and numbers are answered without it."""
    message, text = turn.message, turn.message.text.strip()
    if message.attachment:
        return message.attachment.kind in ("voice", "photo")
    if message.press or message.scheduled or not text or text.isdecimal() or invitations.code_in(text):
        return False
    return not _command(turn, text)


def route(turn: Turn, upload: int | None) -> Route:
    chosen = _route(turn, upload)
    if not chosen.turn.takes_tasks:
        return chosen
    return replace(chosen, run=lambda: [chosen.run(), partial(update.after_an_aside, chosen.turn)])


def _route(turn: Turn, upload: int | None) -> Route:
    message, text = turn.message, turn.message.text.strip()
    attached = message.attachment.kind if message.attachment else None
    if message.press:
        return _pressed(turn)
    if len(text) > MAX_MESSAGE:
        raise Refusal("chat.too_long", limit=MAX_MESSAGE)
    if message.edited:
        return Route(turn, FIELD, partial(texts.take_edit, turn, text), matches=True)
    if attached == "file":
        return Route(turn, ANYONE, lambda: Job("file", {"upload": upload or 0, "caption": text}, holds=True))
    if attached == "voice":
        return Route(turn, FIELD, partial(voice.take, turn, upload, partial(_spoken, turn)))
    if attached == "photo":
        return Route(turn, FIELD, partial(photos.take, turn, upload, text), matches=True)
    if not text:
        raise Refusal("chat.got_other" if attached else "chat.empty")
    if invitations.code_in(text):
        return Route(turn, ANYONE, lambda: partial(_join, turn))
    if turn.takes_tasks and pasted.is_plan(message.text):
        return Route(turn, FIELD, partial(pasted.take, turn))
    command = _command(turn, text)
    if command and not (means(text, "search") and history.waiting(turn)):
        return command
    if answer := _typed_answer(turn, text.removeprefix("/")):
        return answer
    if text.startswith("/") and " " not in text and not typed_edits.verb(text[1:]):
        raise Refusal("chat.unknown_command", word=text[:40])
    # In Slack, "/tieback hang rock" arrives as "/hang rock".
    return Route(turn, ANYONE, partial(texts.take, turn, text.removeprefix("/")), matches=True)


def _join(turn: Turn) -> Outcome:
    return invitations.join(turn.store, turn.message) or []


def _spoken(turn: Turn, text: str) -> Outcome:
    """Never a command, nor an answer that only a planner could give: a misheard word must approve nothing."""
    answer = _typed_answer(turn, text.rstrip("."), only=FIELD)
    return Within(answer.turn, answer.run()) if answer else texts.take(turn, text, site_only=True)


def _command_word(text: str) -> Command | None:
    word = plain(first_word(text.removeprefix("/"))[0])
    return next((each for each in actions.COMMANDS if word in spellings(f"commands.{each.name}_words")), None)


def _command(turn: Turn, text: str) -> Route | None:
    command, argument = _command_word(text), first_word(text.removeprefix("/"))[1]
    if command and (text.startswith("/") or not argument or command.takes(turn, argument)):
        return Route(turn, command.roles, partial(command.handle, turn, argument), command.matches)
    return None


def _pressed_question(turn: Turn) -> Asked | None:
    number = turn.message.press.partition(":")[0]
    return history.numbered(turn, int(number)) if number.isdecimal() and len(number) < 16 else None


def _pressed(turn: Turn) -> Route:
    message, question, value = turn.message, _pressed_question(turn), turn.message.press.partition(":")[2]
    if question and question.platform == message.platform and value in question.options:
        # A question without a chat went to the person's private one.
        theirs = message.private and question.person == turn.person.id
        if question.chat == message.chat or (not question.chat and theirs):
            return _button(turn, question, value)
    raise Refusal("chat.stale_button")


def _typed_answer(turn: Turn, text: str, only: Roles | None = None) -> Route | None:
    """A reply answers the message that it replies to; anything else, the sender's latest question."""
    last = None if turn.message.reply_to else history.last(turn)
    handy = last if last and not last.typed and last.answer is None else None
    waiting = next(iter(history.waiting(turn)), None) or history.replied_to(turn)
    for question in filter(None, [handy, waiting, *_in_the_background(turn, text)]):
        kind = actions.QUESTIONS[question.kind]
        if only and kind.roles != only:
            continue
        try:
            there = turn.switched_to(question.project, kind.roles)
        except Refusal:  # a question that they can no longer answer must not swallow all that they write
            continue
        if value := _button_named(question, text):
            return _button(turn, question, value)
        if (answer := kind.read(there, question, text)) is not None:
            return _answering(turn, question, kind, answer)
    return None


def _in_the_background(turn: Turn, text: str) -> list[Asked | None]:
    """Questions that other talk does not end: the time zone, and `stop` for an update."""
    zone = history.newest(turn, WhichZone)
    step = update.under_way(turn) if turn.chosen else None
    stops = step and _button_named(step, text) == "stop"
    return [zone if zone and zone.answer is None else None, step if stops else None]


def _button_named(question: Asked, text: str) -> str | None:
    """A count at the end of a label need not be typed."""
    for value, label in question.options.items():
        if plain(text) in (plain(label), plain(re.sub(r" \(\d+\)$", "", label))) or means(text, value):
            return value
    return None


def _button(turn: Turn, question: Asked, value: str) -> Route:
    kind = actions.QUESTIONS[question.kind]
    if value == "undo":
        kind = replace(actions.UNDO, roles=kind.roles, repeatable=kind.repeatable)
    return _answering(turn, question, kind, kind.answers.validate_python(value))


def _answering(turn: Turn, question: Asked, kind: QuestionKind[Any, Any], answer: object) -> Route:
    if question.person != turn.person.id and not kind.shared:
        raise Refusal("chat.not_yours")
    if question.answer is not None and (question.answer == str(answer) or not kind.repeatable):
        raise Refusal("chat.answered")
    turn = turn.switched_to(question.project, kind.roles)
    closed = [Close(question, answer)] if kind.closes else []
    return Route(turn, kind.roles, lambda: [*closed, kind.handle(turn, question, answer)], kind.matches)
