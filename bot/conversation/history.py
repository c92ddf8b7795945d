"""The questions that the sender was asked in this chat, with their payloads validated."""

from collections.abc import Sequence
from typing import TypeVar

from bot.conversation.payloads import KINDS, Payload
from bot.conversation.turn import Turn
from storage.questions import Addressee, Question

P = TypeVar("P", bound=Payload)
Asked = Question[Payload]


def _parsed(stored: Question[str] | None) -> Asked | None:
    return stored.holding(KINDS[stored.kind].model_validate_json(stored.data)) if stored else None


def _all_parsed(stored: Sequence[Question[str]]) -> list[Asked]:
    return list(filter(None, map(_parsed, stored)))


def _asker(turn: Turn) -> Addressee:
    return Addressee(turn.person.id, turn.message.platform, turn.message.chat, turn.message.private)


def of_kind(question: Asked | None, kind: type[P]) -> Question[P] | None:
    return question.holding(question.data) if question and isinstance(question.data, kind) else None


def numbered(turn: Turn, number: int) -> Asked | None:
    return _parsed(turn.store.questions.get(number))


def last(turn: Turn) -> Asked | None:
    return _parsed(turn.store.questions.last(_asker(turn)))


def just_asked(turn: Turn, kind: type[P]) -> Question[P] | None:
    """The last question, if it is of this kind and about this project."""
    question = of_kind(last(turn), kind)
    return question if question and question.project == turn.project_id else None


def newest(turn: Turn, kind: type[P], project: int | None = None) -> Question[P] | None:
    """The last one of this kind, whatever was asked since."""
    return of_kind(_parsed(turn.store.questions.newest(_asker(turn), kind.kind, project)), kind)


def replied_to(turn: Turn) -> Asked | None:
    return _parsed(turn.store.questions.in_message(_asker(turn), turn.message.reply_to))


def asked_with(turn: Turn, question: Asked) -> list[Asked]:
    """All that one message led to."""
    return _all_parsed(turn.store.questions.in_batch(_asker(turn), question.batch))


def last_batch(turn: Turn) -> list[Asked]:
    return _all_parsed(turn.store.questions.latest(_asker(turn)))


def waiting(turn: Turn) -> list[Asked]:
    """The unanswered ones that a typed message here could be for, in the order asked."""
    latest = _all_parsed(turn.store.questions.latest(_asker(turn), turn.message.reply_to))
    return sorted((each for each in latest if each.answer is None), key=lambda each: each.data.order)
