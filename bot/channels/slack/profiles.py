"""Names, languages and time zones, which Slack's events leave out."""

import asyncio
import logging
import time
from dataclasses import dataclass, replace

from slack_sdk.web.async_client import AsyncWebClient

from bot.messages import Incoming

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 1  # Slack allows three seconds for an acknowledgement.
FRESH_SECONDS = 600


@dataclass(frozen=True, slots=True)
class _Lookup:
    started: float
    task: asyncio.Task[tuple[str, str, str]]


class Profiles:
    def __init__(self, client: AsyncWebClient) -> None:
        self._client = client
        self._lookups: dict[str, _Lookup] = {}

    async def fill_in(self, message: Incoming) -> Incoming:
        """A slow lookup is left running, for the sender's next message."""
        now = time.monotonic()
        self._lookups = {
            user: old for user, old in self._lookups.items() if now - old.started < FRESH_SECONDS
        }
        if message.sender not in self._lookups:
            self._lookups[message.sender] = _Lookup(now, asyncio.create_task(self._fetch(message.sender)))
        lookup = self._lookups[message.sender]
        await asyncio.wait([lookup.task], timeout=max(0, lookup.started + PATIENCE_SECONDS - now))
        if not lookup.task.done():
            return message
        name, language, timezone = lookup.task.result()
        return replace(message, sender_name=name, language=language, timezone=timezone)

    async def _fetch(self, user: str) -> tuple[str, str, str]:
        try:
            profile = (await self._client.users_info(user=user, include_locale=True))["user"]
        except Exception as error:  # a guest from another organisation may have no profile here
            log.info("No Slack profile for %s: %r", user, error)
            return "", "", ""
        return (
            profile.get("real_name") or profile.get("name", ""),
            profile.get("locale", ""),
            profile.get("tz") or "",
        )
