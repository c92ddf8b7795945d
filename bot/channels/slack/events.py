"""Slack's events, commands and button presses as neutral messages."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any
from xml.sax.saxutils import unescape

from bot.channels.files import kind_of
from bot.channels.slack import PLATFORM
from bot.messages import Attachment, Incoming

Payload = dict[str, Any]

TOKEN = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
WRITTEN_BY_PEOPLE = {None, "file_share", "thread_broadcast", "me_message"}
SLACKBOT = "USLACKBOT"


def plain_text(markup: str, me: str) -> str:
    """Unescapes last and only once, so that a typed "<@U1>" or "&lt;" comes back as typed."""
    return unescape(TOKEN.sub(_spelled_out, _mention(me).sub("", markup))).strip()


def written_message(event: Payload) -> Payload | None:
    """What a person wrote or rewrote, or None for bots, joins, deletions and link previews."""
    message: Payload = event
    if event.get("subtype") == "message_changed":
        message = event["message"]
        if "edited" not in message or message.get("text") == event.get("previous_message", {}).get("text"):
            return None
    by_person = message.get("user", SLACKBOT) != SLACKBOT and "bot_id" not in message
    return message if by_person and message.get("subtype") in WRITTEN_BY_PEOPLE else None


def addresses_bot(chat: str, message: Payload, me: str) -> bool:
    mentioned = _mention(me).search(message.get("text", "")) is not None
    return _is_private(chat) or mentioned or message.get("parent_user_id") == me


def read_message(event: Payload, message: Payload, me: str) -> list[Incoming]:
    """One message for each file, with the text on the first."""
    chat, ts = event["channel"], message["ts"]
    edited = message is not event
    incoming = Incoming(
        platform=PLATFORM,
        # Not the event's id, which may change when Slack repeats it.
        event=f"{chat}:{ts}:{message['edited']['ts']}" if edited else f"{chat}:{ts}",
        chat=chat,
        sender=message["user"],
        sent_at=datetime.fromtimestamp(float(ts), UTC),
        private=_is_private(chat),
        text=plain_text(message.get("text", ""), me),
        message=ts,
        thread=_thread(chat, message),
        reply_to=_parent(message),
        edited=edited,
    )
    if edited:
        return [] if incoming.text.startswith("/") else [incoming]
    return [
        replace(
            incoming,
            event=f"{incoming.event}:{file['id']}",
            text="" if position else incoming.text,
            attachment=read_file(file),
        )
        for position, file in enumerate(message.get("files", ()))
    ] or [incoming]


def read_command(body: Payload, me: str) -> Incoming:
    return Incoming(
        platform=PLATFORM,
        event=f"command:{body['trigger_id']}",
        chat=body["channel_id"],
        sender=body["user_id"],
        sent_at=datetime.now(UTC),
        private=_is_private(body["channel_id"]),
        text="/" + (plain_text(body.get("text", ""), me).removeprefix("/") or "help"),
    )


def read_press(body: Payload) -> Incoming:
    chat, action = body["channel"]["id"], body["actions"][0]
    return Incoming(
        platform=PLATFORM,
        event=f"press:{chat}:{body['user']['id']}:{action['action_ts']}",
        chat=chat,
        sender=body["user"]["id"],
        sent_at=datetime.fromtimestamp(float(action["action_ts"]), UTC),
        private=_is_private(chat),
        thread=_thread(chat, body["message"]),
        reply_to=body["message"]["ts"],
        press=action["value"],
    )


def read_file(file: Payload) -> Attachment:
    # A voice clip may be labelled as video.
    kind = "voice" if file.get("subtype") == "slack_audio" else kind_of(file.get("mimetype"))
    return Attachment(kind, file.get("name") or "file", file["id"], file.get("size"))


def _parent(message: Payload) -> str:
    parent: str = message.get("thread_ts", "")
    return "" if parent == message["ts"] else parent


def _thread(chat: str, message: Payload) -> str:
    return _parent(message) or ("" if _is_private(chat) else message["ts"])


def _is_private(chat: str) -> bool:
    return chat.startswith("D")


def _mention(me: str) -> re.Pattern[str]:
    return re.compile(rf"<@{me}(?:\|[^<>]*)?>[:,]?[ \xa0]*")


def _spelled_out(token: re.Match[str]) -> str:
    target, label = token[1], token[2]
    if target.startswith(("@", "!")):
        return "@" + (label or target[1:]).removeprefix("@")
    if target.startswith("#"):
        return "#" + (label or target[1:])
    return label or target
