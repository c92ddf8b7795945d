"""What the bot says, before a channel gives it a platform's form."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.conversation.payloads import Numbered, Payload
from bot.messages import File


@dataclass(frozen=True, slots=True)
class Option:
    answer: str | int | Numbered
    label: str


@dataclass(frozen=True, slots=True)
class Ask:
    payload: Payload
    rows: Sequence[Sequence[Option]] = ()
    typed: bool = True  # if False, as for Undo, typed answers reach it only until the next question
    batch: str = ""  # to take the place of a question among several


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    ask: Ask | None = None
    file: File | None = None
    private: bool = False  # never shown in a group
    to: int | None = None  # someone other than the sender, in their private chat


def in_rows(options: Iterable[Option], width: int) -> list[list[Option]]:
    listed = list(options)
    return [listed[start : start + width] for start in range(0, len(listed), width)]


def numbers(count: int) -> list[Option]:
    return [Option(number, str(number)) for number in range(1, count + 1)]
