"""Telegram's updates as neutral messages."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from telegram import CallbackQuery, Chat, Message, MessageEntity, Update, User
from telegram.constants import MessageLimit

from bot.channels.files import captions, kind_of
from bot.channels.pages import units
from bot.channels.telegram import PLATFORM
from bot.messages import Attachment, Incoming

COMMAND = re.compile(r"(/\w+)(?:@(\w+))?(?=\s|$)")
# Apps cut a long paste at the limit, or at a break in the second half of it.
SHORTEST_PART = MessageLimit.MAX_TEXT_LENGTH // 2
LONGEST_GAP = timedelta(seconds=2)


def group_pastes(updates: Iterable[Update]) -> list[list[Update]]:
    """The updates in order, each in a list of its own except for the parts of one paste or album."""
    runs: list[list[Update]] = []
    latest: dict[tuple[Chat | None, User | None], list[Update]] = {}
    for update in updates:
        speaker = (update.effective_chat, update.effective_user)
        if speaker in latest and _continues(latest[speaker][-1], update):
            latest[speaker].append(update)
        else:
            latest[speaker] = [update]
            runs.append(latest[speaker])
    return runs


def may_continue(update: Update) -> bool:
    message = update.message
    return message is not None and (
        bool(message.media_group_id) or units(message.text or "") >= SHORTEST_PART
    )


def read_messages(parts: Sequence[Message], me: User) -> list[Incoming]:
    """An album is for the bot if any of it is, and a lone caption speaks for all of it."""
    if not parts[0].media_group_id or parts[0].edit_date:
        return list(filter(None, [_read(parts, me)]))
    if not any(_read([part], me) for part in parts):
        return []
    album = list(filter(None, (_read([part], me, addressed=True) for part in parts)))
    if len(texts := [each.text for each in album if each.text]) != 1:
        return album
    shared = captions(texts[0], [each.attachment or Attachment("other") for each in album])
    return [replace(each, text=caption) for each, caption in zip(album, shared, strict=True)]


def _read(parts: Sequence[Message], me: User, addressed: bool = False) -> Incoming | None:
    """None for what is not addressed to the bot."""
    message = parts[0]
    author = None if message.sender_chat else message.from_user
    if message.is_automatic_forward or (author and author.is_bot):
        return None
    attachment = None if message.edit_date else _attachment(message)  # a new caption sends no file again
    written = _joined([_standing(part) for part in parts])
    if not (message.text or message.caption or attachment):  # someone joined, a message was pinned
        return None

    text, mentions = re.subn(rf"(?<!\w)@{me.username}\b[:,]? *", "", written, flags=re.IGNORECASE)
    text = text.strip()
    if command := COMMAND.match(text):
        for_another_bot = command[2] and command[2].lower() != str(me.username).lower()
        if for_another_bot or message.edit_date:
            return None
        text = command[1] + text[command.end() :]
    quoted = _quoted(message)
    private = message.chat.type == Chat.PRIVATE
    if not (addressed or private or mentions or command or (quoted and quoted.from_user == me)):
        return None

    # Not the update's id, which starts again at random after an idle week.
    event = f"{message.chat_id}:" + "+".join(str(part.id) for part in parts)
    return Incoming(
        platform=PLATFORM,
        event=f"{event}:{message.edit_date.timestamp():.0f}" if message.edit_date else event,
        chat=str(message.chat_id),
        sender=str(author.id) if author else "",
        sent_at=message.forward_origin.date if message.forward_origin and not attachment else message.date,
        sender_name=author.full_name if author else "",
        language=(author.language_code or "") if author else "",
        private=private,
        text=text,
        message=str(message.id),
        thread=_topic(message),
        reply_to=str(quoted.id) if quoted else "",
        edited=message.edit_date is not None,
        attachment=attachment,
    )


def read_press(query: CallbackQuery) -> Incoming | None:
    if not query.message or not query.data:
        return None
    return Incoming(
        platform=PLATFORM,
        event=f"press:{query.id}",
        chat=str(query.message.chat.id),
        sender=str(query.from_user.id),
        sent_at=datetime.now(UTC),
        sender_name=query.from_user.full_name,
        language=query.from_user.language_code or "",
        private=query.message.chat.type == Chat.PRIVATE,
        thread=_topic(query.message) if isinstance(query.message, Message) else "",
        reply_to=str(query.message.message_id),
        press=query.data,
    )


def _continues(earlier: Update, later: Update) -> bool:
    before, after = earlier.message, later.message
    if before and after and before.media_group_id:
        return before.media_group_id == after.media_group_id
    if not (before and after and after.text and may_continue(earlier)):
        return False
    return (
        after.date - before.date <= LONGEST_GAP
        and _topic(after) == _topic(before)
        and not COMMAND.match(after.text)
    )


def _standing(message: Message) -> str:
    """Without what is struck through. Entities count in UTF-16 units."""
    text = (message.text or message.caption or "").encode("utf-16-le", errors="surrogatepass")
    struck = (
        each
        for each in message.entities + message.caption_entities
        if each.type == MessageEntity.STRIKETHROUGH
    )
    for each in sorted(struck, key=lambda each: -each.offset):
        text = text[: 2 * each.offset] + text[2 * (each.offset + each.length) :]
    return text.decode("utf-16-le", errors="replace")


def _joined(parts: Sequence[str]) -> str:
    """Telegram trims the break at which an app cut. A full part was cut wherever it ended."""
    gap = "\n" if "\n" in parts[0] else " "
    ended = (part if units(part) >= MessageLimit.MAX_TEXT_LENGTH else part + gap for part in parts[:-1])
    return "".join(ended) + parts[-1]


def _topic(message: Message) -> str:
    # Plain replies carry a thread id too, which Telegram refuses when it is sent back.
    return str(message.message_thread_id) if message.is_topic_message else ""


def _quoted(message: Message) -> Message | None:
    """Every message in a topic looks like a reply to the one that opened it."""
    quoted = message.reply_to_message
    return None if quoted is None or quoted.forum_topic_created else quoted


def _attachment(message: Message) -> Attachment | None:
    if message.photo:
        largest = message.photo[-1]
        return Attachment("photo", "photo.jpg", largest.file_id, largest.file_size)
    if message.voice:
        return Attachment("voice", "voice.ogg", message.voice.file_id, message.voice.file_size)
    # An animation also calls itself a document.
    if (file := message.document or message.audio) and not message.animation:
        name = file.file_name or "file"
        return Attachment(kind_of(file.mime_type, name), name, file.file_id, file.file_size)
    return Attachment("other") if message.effective_attachment else None
