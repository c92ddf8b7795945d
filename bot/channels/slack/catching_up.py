"""Reads what was written while the bot was not connected. Slack itself retries for only five minutes."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from typing import Any

from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from bot.channels.base import Inbox
from bot.channels.pacing import Backoff
from bot.channels.slack import PLATFORM
from bot.channels.slack.markup import Payload
from bot.channels.slack.socket import PASSING, check_token, error_code

log = logging.getLogger(__name__)
_PAGE, _AT_ONCE, _NOTE_EVERY = 200, 3, 60  # messages, chats, seconds
_OVERLAP = timedelta(
    minutes=10
)  # for clocks that differ, and a connection that was dead before it was noticed
_THREADS_LAST = timedelta(days=30)  # replies and edits are found through the message that they belong to
_LONGEST_WAIT = 2  # seconds, since Slack wants a live message acknowledged within three


class CatchUp:
    """One for each connection. `take` is given each message as the event that it would have been."""

    def __init__(
        self, client: AsyncWebClient, inbox: Inbox, take: Callable[[Payload], Awaitable[None]]
    ) -> None:
        self._client, self._inbox, self._take = client, inbox, take
        self._gap = asyncio.ensure_future(inbox.last_heard(PLATFORM))
        self._chats: dict[str, asyncio.Task[None]] = {}

    async def run(self) -> None:
        """Until cancelled. The time is noted only once nothing before it is missing."""
        try:
            chats = (await self._gap).chats
            for start in range(0, len(chats), _AT_ONCE):
                await asyncio.gather(*map(self._of, chats[start : start + _AT_ONCE]))
            while True:
                await asyncio.gather(*self._chats.values())
                await self._inbox.heard_until(PLATFORM, datetime.now(UTC))
                await asyncio.sleep(_NOTE_EVERY)
        finally:
            for task in self._chats.values():
                task.cancel()

    async def before(self, chat: str) -> None:
        """A live message waits for the earlier ones of its chat, so that a correction stays the last word."""
        await asyncio.wait([self._of(chat)], timeout=_LONGEST_WAIT)

    def _of(self, chat: str) -> asyncio.Task[None]:
        if chat not in self._chats:
            self._chats[chat] = asyncio.create_task(self._persist(chat))
        return self._chats[chat]

    async def _persist(self, chat: str) -> None:
        backoff, since = Backoff(), (await asyncio.shield(self._gap)).moment
        while since:
            try:
                for event in await self._missed(chat, since - _OVERLAP):
                    await self._take({**event, "channel": chat})
                return
            except Exception as error:
                if isinstance(error, SlackApiError) and error_code(error) not in PASSING:
                    check_token(error)
                    log.info("The history of %s cannot be read: %s", chat, error_code(error))
                    return
                log.warning("Catching up on %s failed, trying again: %r", chat, error)
            await backoff.pause()

    async def _missed(self, chat: str, since: datetime) -> list[Payload]:
        """In the order in which they happened."""
        oldest = since.timestamp()
        messages = await self._pages(
            self._client.conversations_history,
            channel=chat,
            oldest=f"{(since - _THREADS_LAST).timestamp():.6f}",
        )
        for parent in list(messages):
            if parent.get("reply_count") and float(parent.get("latest_reply", "inf")) >= oldest:
                messages += await self._pages(
                    self._client.conversations_replies, channel=chat, ts=parent["ts"]
                )
        events: dict[tuple[float, bool], Payload] = {}
        for message in messages:
            if float(message["ts"]) >= oldest:
                events[float(message["ts"]), False] = message
            if (edited := float(message.get("edited", {}).get("ts", 0))) >= oldest:
                events[edited, True] = {"subtype": "message_changed", "message": message}
        return [events[key] for key in sorted(events)]

    async def _pages(self, method: Callable[..., Awaitable[Any]], **arguments: str) -> list[Payload]:
        return [
            message async for page in await method(limit=_PAGE, **arguments) for message in page["messages"]
        ]
