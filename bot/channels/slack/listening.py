"""Stores what one connection to Slack brings, after what was missed before it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from weakref import WeakValueDictionary

from slack_sdk.web.async_client import AsyncWebClient

from bot.channels.base import Inbox
from bot.channels.slack import PLATFORM, events
from bot.channels.slack.catching_up import CatchUp
from bot.channels.slack.markup import Payload
from bot.channels.slack.profiles import Profiles
from bot.channels.slack.socket import CALL_FAILURES
from bot.messages import Attachment, Incoming


class Listening:
    def __init__(
        self,
        client: AsyncWebClient,
        profiles: Profiles,
        inbox: Inbox,
        note: Callable[[Incoming, Payload], None],
        me: str,
    ) -> None:
        """`note` is told of each command and press, with its payload."""
        self._client, self._profiles, self._inbox, self._note, self._me = client, profiles, inbox, note, me
        self._missed = CatchUp(client, inbox, self._store_missed)
        self._turns: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()

    async def catch_up(self) -> None:
        await self._missed.run()

    async def store(self, body: Payload) -> None:
        messages, addressed = self._read(body)
        if messages:
            # Envelopes are handled side by side, so a sender's next one could overtake this one.
            async with self._turns.setdefault((messages[0].chat, messages[0].sender), asyncio.Lock()):
                await self._missed.before(messages[0].chat)
                await self._accept(messages, addressed)

    async def _store_missed(self, event: Payload) -> None:
        messages, addressed = self._read({"event": {"type": "message", **event}})
        if messages:
            await self._accept(messages, addressed)

    async def _accept(self, messages: list[Incoming], addressed: bool) -> None:
        chat, parent = messages[0].chat, messages[0].reply_to
        if addressed or (parent and await self._inbox.has_spoken_in(PLATFORM, chat, parent)):
            for message in await asyncio.gather(*map(self._completed, messages)):
                await self._inbox.accept(message)

    def _read(self, body: Payload) -> tuple[list[Incoming], bool]:
        """The payload's messages, and whether it shows by itself that they are for the bot."""
        if "command" in body or body.get("type") == "block_actions":
            action = events.read_command(body, self._me) if "command" in body else events.read_press(body)
            self._note(action, body)
            return [action], True
        event = body.get("event", {})
        if event.get("type") in ("message", "app_mention") and (written := events.written_message(event)):
            addressed = events.addresses_bot(event["channel"], written, self._me)
            return events.read_message(event, written, self._me), addressed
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
