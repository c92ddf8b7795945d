"""The Telegram channel."""

import asyncio
import logging
import os
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial

from telegram import (
    Bot,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    LinkPreviewOptions,
    Message,
    MessageEntity,
    ReplyParameters,
)
from telegram.constants import FileSizeLimit, MessageLimit
from telegram.error import (
    BadRequest,
    ChatMigrated,
    Conflict,
    Forbidden,
    InvalidToken,
    RetryAfter,
    TelegramError,
)
from telegram.request import HTTPXRequest

from bot.channels.base import ChannelDown, Inbox, Menu, Undeliverable
from bot.channels.files import check_size
from bot.channels.inert import disarmed
from bot.channels.pacing import Backoff, Pacer
from bot.channels.pages import paginate, units
from bot.channels.telegram import PLATFORM
from bot.channels.telegram.polling import Poller
from bot.messages import Attachment, Outgoing
from engine.refusal import Refusal
from prompts.catalog import say

log = logging.getLogger(__name__)

# Telegram makes links of these even in plain text: a name, an address, a domain, an IP number, a command.
LIVE = re.compile(r"@\w|://|\w\.[^\W\d_]{2}|\d\.\d{1,3}\.\d{1,3}\.\d|(?<!\w)/[A-Za-z]")
BUTTONS_IN_ROW = 8
RATE_LIMIT_RETRIES = 3

# The library's only switch for durations as timedelta. Without it, every rate limit logs a deprecation.
os.environ.setdefault("PTB_TIMEDELTA", "1")


class TelegramChannel:
    platform = PLATFORM

    def __init__(self, token: str, api_url: str, menu: Menu) -> None:
        root = api_url.rstrip("/")
        request = HTTPXRequest(read_timeout=30, media_write_timeout=120)
        self._bot = Bot(token, base_url=f"{root}/bot", base_file_url=f"{root}/file/bot", request=request)
        self._menu = menu
        self._inbox: Inbox
        self._listening = asyncio.Event()
        self._down = ""
        self._private_pace = Pacer(interval=1, burst=20)
        self._group_pace = Pacer(interval=3, burst=15)
        self._overall_pace = Pacer(interval=1 / 30, burst=30)

    async def listen(self, inbox: Inbox) -> None:
        self._inbox = inbox
        self._listening.set()
        poller = Poller(self._bot, inbox)
        try:
            await self._persist(self._bot.initialize)
            await self._persist(self._publish_menu)
            log.info("Listening on Telegram as @%s", self._bot.username)
            while True:
                await self._persist(poller.poll)
        except ChannelDown as error:
            self._down = str(error)
            raise
        finally:
            await self._bot.shutdown()

    async def send(self, message: Outgoing, sent: list[str]) -> None:
        await self._ready()
        chat = message.chat or message.recipient  # a private chat has its user's id
        try:
            await self._remove_buttons(chat, message.settles)
            await self._deliver(chat, disarmed(message), sent)
        except ChatMigrated as moved:
            await self._inbox.chat_moved(PLATFORM, chat, str(moved.new_chat_id))
            # Message ids do not carry over to the new chat.
            await self.send(replace(message, chat=str(moved.new_chat_id), reply_to="", settles=""), sent)
        except (BadRequest, Forbidden) as error:
            raise Undeliverable(error.message) from error
        except InvalidToken:
            raise ChannelDown(say("channels.telegram_token")) from None

    async def download(self, attachment: Attachment) -> bytes:
        await self._ready()
        check_size(attachment.name, attachment.size)
        try:
            # The limit is the server's to apply: a self-hosted one allows more than Telegram's.
            file = await self._bot.get_file(attachment.ref)
        except BadRequest as error:
            if "too big" in error.message:
                megabytes = FileSizeLimit.FILESIZE_DOWNLOAD // 10**6
                raise Refusal("channels.too_big", name=attachment.name, megabytes=megabytes) from error
            raise Refusal("channels.file_gone", name=attachment.name) from error
        except InvalidToken:
            raise ChannelDown(say("channels.telegram_token")) from None
        check_size(attachment.name, file.file_size)
        try:
            return bytes(await file.download_as_bytearray())
        except InvalidToken:  # the library's name for any 404
            raise Refusal("channels.file_gone", name=attachment.name) from None

    async def _ready(self) -> None:
        await self._listening.wait()
        if self._down:
            raise ChannelDown(self._down)

    async def _persist(self, step: Callable[[], Awaitable[None]]) -> None:
        """Repeat the step until it works, unless only a change of settings can help."""
        backoff = Backoff()
        while True:
            try:
                return await step()
            except InvalidToken:  # its text holds the token
                raise ChannelDown(say("channels.telegram_token")) from None
            except Conflict as error:
                if "webhook" in error.message:
                    raise ChannelDown(say("channels.telegram_webhook")) from None
                log.error("Another program is fetching this Telegram bot's messages. Stop one of the two.")
            except RetryAfter as error:
                await _wait_out(error)
            except TelegramError as error:
                log.warning("Telegram cannot be reached, trying again: %s", error)
            except Exception:
                log.exception("A Telegram message could not be stored, and will be fetched again")
            await backoff.pause()

    async def _publish_menu(self) -> None:
        try:
            for language, commands in self._menu.items():
                # English is also the menu for every language that has none.
                await self._bot.set_my_commands(
                    commands, language_code=None if language == "en" else language
                )
        except (BadRequest, RetryAfter) as error:
            log.warning("Telegram did not take the command menu: %s", error)

    async def _remove_buttons(self, chat: str, message: str) -> None:
        if message:
            with suppress(TelegramError):  # The message may be gone or too old. The answer is sent anyway.
                await self._bot.edit_message_reply_markup(chat, int(message), read_timeout=2)

    async def _deliver(self, chat: str, message: Outgoing, sent: list[str]) -> None:
        pages = paginate(message.text, MessageLimit.MAX_TEXT_LENGTH)
        posts: list[Callable[..., Awaitable[Message]]] = []
        if file := message.file:
            if len(file.content) > FileSizeLimit.FILESIZE_UPLOAD:
                raise Undeliverable(f"{file.name} is larger than Telegram lets a bot send")
            caption = pages.pop() if pages and units(message.text) <= MessageLimit.CAPTION_LENGTH else ""
            # Always a document: Telegram would compress a chart sent as a photo.
            document = partial(self._bot.send_document, chat, file.content, filename=file.name)
            posts.append(partial(document, caption=caption, caption_entities=_as_code(caption)))
        text = partial(
            self._bot.send_message, chat, link_preview_options=LinkPreviewOptions(is_disabled=True)
        )
        posts += [partial(text, page, entities=_as_code(page)) for page in pages]
        if not posts:
            return
        if message.reply_to and not message.private:
            quote = ReplyParameters(int(message.reply_to), allow_sending_without_reply=True)
            posts[0] = partial(posts[0], reply_parameters=quote)
        posts[-1] = partial(posts[-1], reply_markup=_keyboard(message))
        topic = int(message.thread) if message.thread else None
        for post in posts[len(sent) :]:
            sent.append(await self._paced(chat, partial(post, message_thread_id=topic)))

    async def _paced(self, chat: str, post: Callable[[], Awaitable[Message]]) -> str:
        await (self._group_pace if chat.startswith("-") else self._private_pace).turn(chat)
        await self._overall_pace.turn()
        for _ in range(RATE_LIMIT_RETRIES):
            try:
                return str((await post()).id)
            except RetryAfter as error:
                await _wait_out(error)
        return str((await post()).id)


async def _wait_out(error: RetryAfter) -> None:
    pause = error.retry_after
    await asyncio.sleep(pause.total_seconds() if isinstance(pause, timedelta) else pause)


def _keyboard(message: Outgoing) -> InlineKeyboardMarkup | None:
    rows = [
        [InlineKeyboardButton(b.label, callback_data=b.data) for b in row[start : start + BUTTONS_IN_ROW]]
        for row in message.buttons
        for start in range(0, len(row), BUTTONS_IN_ROW)
    ]
    return InlineKeyboardMarkup(rows) if rows else None


def _as_code(text: str) -> list[MessageEntity]:
    """Mark as code each word that Telegram would turn into a link. It makes no links inside code."""
    spans = [word.span() for word in re.finditer(r"\S+", text) if LIVE.search(word[0])]
    last = MessageLimit.MESSAGE_ENTITIES - 1
    if len(spans) > last:  # further entities would be ignored
        spans[last:] = [(spans[last][0], spans[-1][1])]
    return [MessageEntity(MessageEntity.CODE, units(text[:a]), units(text[a:b])) for a, b in spans]
