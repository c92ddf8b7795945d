"""Slack's events, commands and button presses as neutral messages."""

from dataclasses import replace
from datetime import UTC, datetime

from bot.channels.files import captions, kind_of
from bot.channels.slack import PLATFORM
from bot.channels.slack.markup import Payload, forwarded, mention, plain_text, whole_text
from bot.messages import Attachment, Incoming

WRITTEN_BY_PEOPLE = {None, "file_share", "thread_broadcast", "me_message"}
SLACKBOT = "USLACKBOT"


def written_message(event: Payload) -> Payload | None:
    """What a person wrote or rewrote, or None for bots, joins, deletions and link previews."""
    message: Payload = event
    if event.get("subtype") == "message_changed":
        message = event["message"]
        if "edited" not in message or _content(message) == _content(event.get("previous_message", {})):
            return None
    by_person = message.get("user", SLACKBOT) != SLACKBOT and "bot_id" not in message
    return message if by_person and message.get("subtype") in WRITTEN_BY_PEOPLE else None


def addresses_bot(chat: str, message: Payload, me: str) -> bool:
    mentioned = mention(me).search(message.get("text", "")) is not None
    return _is_private(chat) or mentioned or message.get("parent_user_id") == me


def read_message(event: Payload, message: Payload, me: str) -> list[Incoming]:
    """One message for each file. Words that are only forwarded are dated by when they were first written."""
    chat, ts = event["channel"], message["ts"]
    edited = message is not event
    files = [file for each in (message, *forwarded(message)) for file in each.get("files", ())]
    is_own = files or plain_text(message.get("text", ""), me)
    written = ts if is_own else next((each.get("ts") for each in forwarded(message)), None) or ts
    incoming = Incoming(
        platform=PLATFORM,
        # Not the event's id, which may change when Slack repeats it.
        event=f"{chat}:{ts}:{message['edited']['ts']}" if edited else f"{chat}:{ts}",
        chat=chat,
        sender=message["user"],
        sent_at=datetime.fromtimestamp(float(written), UTC),
        private=_is_private(chat),
        text=whole_text(message, me),
        message=ts,
        thread=_thread(chat, message),
        reply_to=_parent(message),
        edited=edited,
    )
    if edited:
        return [] if incoming.text.startswith("/") else [incoming]
    attachments = list(map(read_file, files))
    return [
        replace(incoming, event=f"{incoming.event}:{each.ref}", text=caption, attachment=each)
        for each, caption in zip(attachments, captions(incoming.text, attachments), strict=True)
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
    name = file.get("name") or "file"
    kind = "voice" if file.get("subtype") == "slack_audio" else kind_of(file.get("mimetype"), name)
    return Attachment(kind, name, file["id"], file.get("size"))


def _content(message: Payload) -> tuple[str, str]:
    return message.get("text", ""), whole_text(message, "")


def _parent(message: Payload) -> str:
    parent: str = message.get("thread_ts", "")
    return "" if parent == message["ts"] else parent


def _thread(chat: str, message: Payload) -> str:
    return _parent(message) or ("" if _is_private(chat) else message["ts"])


def _is_private(chat: str) -> bool:
    return chat.startswith("D")
