"""The rows of the table of actions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar, get_args, get_type_hints

from pydantic import TypeAdapter

from bot.conversation.outcome import Outcome
from bot.conversation.payloads import Payload
from bot.conversation.roles import Roles
from bot.conversation.turn import Turn
from storage.questions import Question

P = TypeVar("P", bound=Payload)
A = TypeVar("A")


@dataclass(frozen=True, slots=True)
class Command:
    """Its words in each language, and its line of help, are in `commands.toml` under `name`."""

    name: str
    roles: Roles
    handle: Callable[[Turn, str], Outcome]
    # Without a slash, "review rebar drawings" is a task. This says which arguments make the word a command.
    takes: Callable[[Turn, str], bool] = lambda turn, argument: False
    matches: bool = False  # it needs the matcher, which is then made ready first


@dataclass(frozen=True)
class QuestionKind(Generic[P, A]):
    """The handler's annotations name its payload, and the answers that it takes."""

    roles: Roles
    handle: Callable[[Turn, Question[P], A], Outcome]
    # Understands typed answers beyond the buttons' labels. None means that the text is no answer.
    read: Callable[[Turn, Question[P], str], A | None] = lambda turn, question, text: None
    closes: bool = True  # any answer closes it; otherwise the handler says which do
    repeatable: bool = False  # may be answered again, as a correction
    shared: bool = False  # anyone in the chat who has the roles may answer
    matches: bool = False

    @cached_property
    def _annotations(self) -> list[Any]:
        return list(get_type_hints(self.handle).values())

    @property
    def name(self) -> str:
        payload: type[P] = get_args(self._annotations[1])[0]
        return payload.kind

    @cached_property
    def answers(self) -> TypeAdapter[A]:
        return TypeAdapter(self._annotations[2])


@dataclass(frozen=True, slots=True)
class JobKind:
    roles: Roles
    run: Callable[[Turn, Mapping[str, Any]], Outcome]
