"""What passes between a channel and the conversation. Nothing here knows a platform."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pydantic import TypeAdapter

MAX_FILE_BYTES = 100 * 2**20


@dataclass(frozen=True, slots=True)
class Attachment:
    kind: Literal["file", "photo", "voice", "other"]  # other: a sticker, a video, a location
    name: str = ""
    ref: str = ""  # what the channel needs to download it
    size: int | None = None


@dataclass(frozen=True, slots=True)
class Incoming:
    platform: str
    event: str  # the same for every delivery of one message or press
    chat: str
    sender: str  # the platform's lasting id; empty for an anonymous group admin
    sent_at: datetime
    sender_name: str = ""
    language: str = ""  # of the sender's app, such as "it" or "en-US"
    private: bool = True
    text: str = ""  # plain, without the bot's mention; a command reads "/word rest"
    message: str = ""  # the platform's id of this message
    thread: str = ""  # Slack's thread or Telegram's topic, in which to answer
    reply_to: str = ""  # the message that this one replies to; in Slack, the thread's parent
    press: str = ""  # a button's data
    edited: bool = False
    attachment: Attachment | None = None
    scheduled: bool = False  # the clock sent it, in the name of whoever asked for digests
    timezone: str = ""  # of the sender's profile, where the platform has one

    def __post_init__(self) -> None:
        # An app may cut an emoji in half, and half of one cannot be stored. Zeros would pass for damage.
        for name in ("text", "sender_name"):
            text = getattr(self, name).replace("\0", " ")
            object.__setattr__(self, name, text.encode(errors="replace").decode())


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    data: str  # at most 64 bytes


@dataclass(frozen=True, slots=True)
class File:
    name: str
    content: bytes


@dataclass(frozen=True, slots=True)
class Outgoing:
    """Plain text. The channel escapes it, splits it if it is long, and puts the buttons under the end."""

    chat: str  # empty for the private chat with `recipient`
    recipient: str
    text: str
    buttons: tuple[tuple[Button, ...], ...] = ()
    file: File | None = None
    thread: str = ""
    reply_to: str = ""  # the message that this answers, to be shown as such in a group
    private: bool = True
    settles: str = ""  # an earlier message whose buttons have served and may go
    unasked: bool = False  # the bot starts it


INCOMING, OUTGOING = TypeAdapter(Incoming), TypeAdapter(Outgoing)
