"""What a channel's folder provides, and what it may count on."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import ClassVar, NamedTuple, Protocol

from pydantic import SecretStr

from bot.channels.checks import Finding
from bot.messages import Attachment, Incoming, Outgoing
from bot.settings import FromEnvironment

Menu = Mapping[str, Sequence[tuple[str, str]]]  # for each language, the commands and what they do


class LastHeard(NamedTuple):
    moment: datetime | None  # all that was written before it has arrived; none on a first start
    chats: Sequence[str]  # those that the bot is known to be in, the busiest of late first


class Inbox(Protocol):
    async def accept(self, message: Incoming) -> None:
        """Store the message, once however often it comes. Acknowledge it only after this returns."""

    async def has_spoken_in(self, platform: str, chat: str, thread: str) -> bool:
        """Whether the thread is one that the bot started or answered in, so a reply there is for it."""

    async def chat_moved(self, platform: str, old: str, new: str) -> None:
        """The platform gave a chat a new id."""

    async def last_heard(self, platform: str) -> LastHeard: ...

    async def heard_until(self, platform: str, moment: datetime) -> None: ...


class Undeliverable(Exception):
    """Trying again cannot help: the bot is blocked, the chat is gone, or the platform refuses the message."""


class NotInChat(Undeliverable):
    """A command came from a chat in which the bot cannot write, so the reply belongs in the private one."""


class ChannelDown(Exception):
    """The channel cannot work until its settings change, as with a revoked token. Holds no secret."""


class Channel(Protocol):
    """Any other exception from `send` or `download` counts as temporary, and the call is repeated later."""

    platform: str

    async def listen(self, inbox: Inbox) -> None:
        """Pass on what is addressed to the bot, through lost connections, until cancelled."""

    async def send(self, message: Outgoing, sent: list[str]) -> None:
        """Deliver at the platform's pace. Add each part's id to `sent`, and skip the parts already there."""

    async def download(self, attachment: Attachment) -> bytes:
        """The file's content, or a `Refusal` that says why there is none."""


class Platform(FromEnvironment):
    """Its fields are a channel's settings. Its methods import the SDK, because that takes long."""

    # In megabytes. This default is Tieback's own limit, since a reply passes through memory.
    largest_file: ClassVar[int] = 100

    def secrets(self) -> list[str]:
        """The tokens that are set. They are kept out of the logs, and a platform with none is not used."""
        return [value.get_secret_value() for _, value in self if isinstance(value, SecretStr) and value]

    @abstractmethod
    def channel(self, menu: Menu) -> Channel:
        """The channel for `serve`, or a `Refusal` if the settings are incomplete."""

    @abstractmethod
    async def check(self) -> list[Finding]:
        """What `doctor` reports. It must not disturb a running `serve`."""
