from collections.abc import Sequence
from typing import Protocol

from bot.messages import Attachment, Incoming, Outgoing


class Inbox(Protocol):
    async def accept(self, message: Incoming) -> None:
        """Store the message, once however often it comes. Acknowledge it only after this returns."""

    async def has_spoken_in(self, platform: str, chat: str, thread: str) -> bool:
        """Whether the thread is one that the bot started or answered in, so a reply there is for it."""

    async def chat_moved(self, platform: str, old: str, new: str) -> None:
        """The platform gave a chat a new id."""


class Undeliverable(Exception):
    """Trying again cannot help: the bot is blocked, the chat is gone, or the platform refuses the message."""


class ChannelDown(Exception):
    """The channel cannot work until its settings change, as with a revoked token. Holds no secret."""


class Channel(Protocol):
    """Any other exception from `send` or `download` is taken as passing, and the call is made again later."""

    platform: str

    async def listen(self, inbox: Inbox) -> None:
        """Pass on what is addressed to the bot, through lost connections, until cancelled."""

    async def send(self, message: Outgoing) -> Sequence[str]:
        """Deliver at the platform's pace, and return the ids of the messages that it took."""

    async def download(self, attachment: Attachment) -> bytes:
        """The file's content, or a `Refusal` that says why there is none."""
