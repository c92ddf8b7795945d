"""How often a channel may send, and how soon it tries again."""

import asyncio
import time


class Pacer:
    """Lets each chat have a burst at once, and after that one message every `interval` seconds."""

    def __init__(self, interval: float, burst: int) -> None:
        self._interval = interval
        self._allowance = interval * (burst - 1)
        self._rested_at: dict[str, float] = {}

    def reserve(self, chat: str, now: float) -> float:
        """Take the chat's next turn, and return the seconds until it comes."""
        self._rested_at = {busy: moment for busy, moment in self._rested_at.items() if moment > now}
        rested_at = self._rested_at.get(chat, now)
        self._rested_at[chat] = rested_at + self._interval
        return max(0.0, rested_at - self._allowance - now)

    async def turn(self, chat: str = "") -> None:
        await asyncio.sleep(self.reserve(chat, time.monotonic()))


class Backoff:
    """Pauses that double while failures follow one another."""

    FIRST, LONGEST = 0.25, 30.0

    def __init__(self) -> None:
        self._seconds = self.FIRST

    def reset(self) -> None:
        self._seconds = self.FIRST

    async def pause(self) -> None:
        await asyncio.sleep(self._seconds)
        self._seconds = min(2 * self._seconds, self.LONGEST)
