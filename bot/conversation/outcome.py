"""What a handler gives back. Nothing of it happens until its one transaction."""

from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from bot.conversation.payloads import Payload
from bot.conversation.replies import Reply
from bot.conversation.turn import Turn
from bot.runtime.lanes import Lane
from storage.questions import Question


@dataclass(frozen=True, slots=True)
class Close:
    question: Question[Payload]
    answer: object


@dataclass(frozen=True, slots=True)
class Job:
    kind: str
    data: Mapping[str, Any] = field(default_factory=dict)
    holds: bool = False  # keeps the sender's later messages waiting, as they may depend on it


@dataclass(frozen=True, slots=True)
class Lead:
    """Words that open the next reply."""

    text: str


@dataclass(frozen=True, slots=True)
class Later:
    """The rest of a handler, which takes seconds. It runs in a lane, while other people are answered."""

    lane: Lane
    work: Callable[[], "Outcome"]


@dataclass(frozen=True, slots=True)
class Within:
    """An outcome of another turn than the handler was given, such as one in a project that it has made."""

    turn: Turn
    outcome: "Outcome"


# A write runs inside the transaction. It may store, and must not call a model.
Write = Callable[[], "Outcome"]
Outcome = Reply | Close | Job | Lead | Later | Within | Write | Sequence["Outcome"]


def waited_for(outcome: Outcome) -> Generator[Later, Future[Outcome], Outcome]:
    """Yields each `Later` in it, is sent that work once it is done, and returns the outcome without any."""
    if isinstance(outcome, Later):
        return (yield from waited_for((yield outcome).result()))
    if isinstance(outcome, Within):
        return Within(outcome.turn, (yield from waited_for(outcome.outcome)))
    if isinstance(outcome, Sequence):
        parts = []
        for part in outcome:
            parts.append((yield from waited_for(part)))
        return parts
    return outcome
