"""The Slack channel."""

import asyncio
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from weakref import WeakValueDictionary

from aiohttp import ClientError
from slack_sdk.errors import SlackApiError
from slack_sdk.http_retry.builtin_async_handlers import AsyncRateLimitErrorRetryHandler
from slack_sdk.web.async_client import AsyncWebClient

from bot.channels.base import Inbox, Undeliverable
from bot.channels.inert import disarmed
from bot.channels.pacing import Pacer
from bot.channels.pages import paginate
from bot.channels.slack import PLATFORM, events
from bot.channels.slack.blocks import PAGE_LENGTH, layout, without_buttons
from bot.channels.slack.events import Payload
from bot.channels.slack.files import download_file
from bot.channels.slack.profiles import Profiles
from bot.channels.slack.socket import check_token, error_code, stay_connected
from bot.messages import Attachment, Incoming, Outgoing

PASSING = {
    "",
    "fatal_error",
    "internal_error",
    "rate_limited",
    "ratelimited",
    "request_timeout",
    "service_unavailable",
}
NOT_A_MEMBER = {"channel_not_found", "not_in_channel"}
REMEMBERED = 1000
CALL_FAILURES = (SlackApiError, ClientError, TimeoutError)


class SlackChannel:
    platform = PLATFORM

    def __init__(self, bot_token: str, app_token: str, api_url: str) -> None:
        self._client = AsyncWebClient(bot_token, base_url=api_url, timeout=120)
        self._client.retry_handlers.append(AsyncRateLimitErrorRetryHandler(max_retry_count=3))
        self._app_token = app_token
        self._profiles = Profiles(self._client)
        self._pace = Pacer(interval=1, burst=20)
        self._turns: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()
        # Slack removes buttons only by writing the rest of the message again.
        self._with_buttons: dict[tuple[str, str], Payload] = {}
        self._commanded: deque[tuple[str, str]] = deque(maxlen=REMEMBERED)

    async def listen(self, inbox: Inbox) -> None:
        await stay_connected(self._client, self._app_token, lambda body, me: self._store(inbox, body, me))

    async def send(self, message: Outgoing) -> Sequence[str]:
        try:
            return await self._deliver(disarmed(message))
        except SlackApiError as error:
            check_token(error)
            code = error_code(error)
            if code in NOT_A_MEMBER and (message.chat, message.recipient) in self._commanded:
                # The command works in every conversation, also those where the bot cannot write.
                return await self.send(replace(message, chat="", thread="", settles=""))
            if code in PASSING:
                raise
            raise Undeliverable(code) from error

    async def download(self, attachment: Attachment) -> bytes:
        return await download_file(self._client, attachment)

    async def _store(self, inbox: Inbox, body: Payload, me: str) -> None:
        messages, addressed = self._read(body, me)
        if not messages:
            return
        chat, sender, parent = messages[0].chat, messages[0].sender, messages[0].reply_to
        # Envelopes are handled side by side, so a sender's next one could overtake this one.
        async with self._turns.setdefault((chat, sender), asyncio.Lock()):
            if addressed or (parent and await inbox.has_spoken_in(PLATFORM, chat, parent)):
                for message in await asyncio.gather(*map(self._completed, messages)):
                    await inbox.accept(message)

    def _read(self, body: Payload, me: str) -> tuple[list[Incoming], bool]:
        """The payload's messages, and whether it shows by itself that they are for the bot."""
        if "command" in body:
            command = events.read_command(body, me)
            self._commanded.append((command.chat, command.sender))
            return [command], True
        if body.get("type") == "block_actions":
            press = events.read_press(body)
            self._remember(press.chat, press.reply_to, body["message"])
            return [press], True
        event = body.get("event", {})
        if event.get("type") in ("message", "app_mention") and (written := events.written_message(event)):
            return events.read_message(event, written, me), events.addresses_bot(
                event["channel"], written, me
            )
        return [], False

    async def _completed(self, message: Incoming) -> Incoming:
        profile, attachment = await asyncio.gather(self._profiles.fill_in(message), self._described(message))
        return replace(profile, attachment=attachment)

    async def _described(self, message: Incoming) -> Attachment | None:
        """A file from another organisation arrives as a bare id."""
        if message.attachment and message.attachment.size is None:
            with suppress(*CALL_FAILURES):
                async with asyncio.timeout(1):
                    return events.read_file(
                        (await self._client.files_info(file=message.attachment.ref))["file"]
                    )
        return message.attachment

    async def _deliver(self, message: Outgoing) -> list[str]:
        chat = (
            message.chat or (await self._client.conversations_open(users=message.recipient))["channel"]["id"]
        )
        thread = message.thread or None
        await self._remove_buttons(chat, message.settles)
        if file := message.file:
            await self._pace.turn(chat)
            # Slack shares the file later and gives no message id, so the text goes in a message of its own.
            await self._client.files_upload_v2(
                channel=chat, thread_ts=thread, file=file.content, filename=file.name
            )
        pages = paginate(message.text, PAGE_LENGTH)
        if message.file and message.buttons and not pages:
            pages = [message.file.name]
        sent = []
        for number, page in enumerate(pages, 1):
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
        if sent and message.buttons:
            self._remember(chat, sent[-1], content)
        return sent

    def _remember(self, chat: str, ts: str, message: Payload) -> None:
        self._with_buttons[chat, ts] = without_buttons(message)
        if len(self._with_buttons) > REMEMBERED:
            del self._with_buttons[next(iter(self._with_buttons))]

    async def _remove_buttons(self, chat: str, ts: str) -> None:
        if content := self._with_buttons.pop((chat, ts), None):
            with suppress(*CALL_FAILURES):  # A failure here must not hold up the answer.
                async with asyncio.timeout(2):
                    await self._client.chat_update(channel=chat, ts=ts, **content)
