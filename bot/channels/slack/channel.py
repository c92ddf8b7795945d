"""The Slack channel."""

import asyncio
from collections import deque
from contextlib import suppress
from functools import partial

from slack_sdk.errors import SlackApiError
from slack_sdk.http_retry.builtin_async_handlers import AsyncRateLimitErrorRetryHandler
from slack_sdk.web.async_client import AsyncWebClient

from bot.channels.base import Inbox, NotInChat, Undeliverable
from bot.channels.inert import disarmed
from bot.channels.pacing import Pacer
from bot.channels.pages import paginate
from bot.channels.slack import PLATFORM
from bot.channels.slack.blocks import PAGE_LENGTH, layout, without_buttons
from bot.channels.slack.files import download_file
from bot.channels.slack.listening import Listening
from bot.channels.slack.markup import Payload
from bot.channels.slack.profiles import Profiles
from bot.channels.slack.socket import CALL_FAILURES, PASSING, check_token, error_code, stay_connected
from bot.messages import Attachment, Incoming, Outgoing

NOT_A_MEMBER = {"channel_not_found", "not_in_channel"}
REMEMBERED = 1000


class SlackChannel:
    platform = PLATFORM

    def __init__(self, bot_token: str, app_token: str, api_url: str) -> None:
        self._client = AsyncWebClient(bot_token, base_url=api_url, timeout=120)
        self._client.retry_handlers.append(AsyncRateLimitErrorRetryHandler(max_retry_count=3))
        self._app_token = app_token
        self._profiles = Profiles(self._client)
        self._pace = Pacer(interval=1, burst=20)
        # Slack removes buttons only by writing the rest of the message again.
        self._with_buttons: dict[tuple[str, str], Payload] = {}
        self._commanded: deque[tuple[str, str]] = deque(maxlen=REMEMBERED)

    async def listen(self, inbox: Inbox) -> None:
        listening = partial(Listening, self._client, self._profiles, inbox, self._note)
        await stay_connected(self._client, self._app_token, listening)

    async def send(self, message: Outgoing, sent: list[str]) -> None:
        try:
            await self._deliver(disarmed(message), sent)
        except SlackApiError as error:
            check_token(error)
            code = error_code(error)
            if code in NOT_A_MEMBER and (message.chat, message.recipient) in self._commanded:
                # The command works in every conversation, also those where the bot cannot write.
                raise NotInChat(code) from error
            if code in PASSING:
                raise
            raise Undeliverable(code) from error

    async def download(self, attachment: Attachment) -> bytes:
        return await download_file(self._client, attachment)

    def _note(self, action: Incoming, body: Payload) -> None:
        if action.press:
            self._remember(action.chat, action.reply_to, body["message"])
        else:
            self._commanded.append((action.chat, action.sender))

    async def _deliver(self, message: Outgoing, sent: list[str]) -> None:
        chat = (
            message.chat or (await self._client.conversations_open(users=message.recipient))["channel"]["id"]
        )
        thread = message.thread or None
        await self._remove_buttons(chat, message.settles)
        if (file := message.file) and not sent:
            await self._pace.turn(chat)
            # Slack shares the file later and gives no message id, so the text goes in a message of its own.
            await self._client.files_upload_v2(
                channel=chat, thread_ts=thread, file=file.content, filename=file.name
            )
            sent.append("")
        pages = paginate(message.text, PAGE_LENGTH)
        if message.file and message.buttons and not pages:
            pages = [message.file.name]
        for number, page in list(enumerate(pages, 1))[len(sent) - bool(message.file) :]:
            content = layout(page, message.buttons if number == len(pages) else ())
            await self._pace.turn(chat)
            posted = await self._client.chat_postMessage(
                channel=chat,
                thread_ts=thread,
                mrkdwn=False,
                unfurl_links=False,
                unfurl_media=False,
                **content,
            )
            sent.append(posted["ts"])
            if number == len(pages) and message.buttons:
                self._remember(chat, posted["ts"], content)

    def _remember(self, chat: str, ts: str, message: Payload) -> None:
        self._with_buttons[chat, ts] = without_buttons(message)
        if len(self._with_buttons) > REMEMBERED:
            del self._with_buttons[next(iter(self._with_buttons))]

    async def _remove_buttons(self, chat: str, ts: str) -> None:
        if content := self._with_buttons.pop((chat, ts), None):
            with suppress(*CALL_FAILURES):  # A failure here must not hold up the answer.
                async with asyncio.timeout(2):
                    await self._client.chat_update(channel=chat, ts=ts, **content)
