"""How much one sender may ask."""

import threading
import time
from collections import deque
from collections.abc import Hashable

MOST_UNDELIVERED = 3  # replies to one person in one chat, before their next message waits
MOST_WAITING = 1_000  # messages of one person in one chat
MOST_JOBS = 10  # of one person


class Allowance:
    """So many times within so many seconds: for each, and for all together."""

    def __init__(self, each: int, together: int, seconds: float) -> None:
        self._each, self._together, self._seconds = each, together, seconds
        self._taken: deque[tuple[float, Hashable]] = deque()
        self._lock = threading.Lock()

    def take(self, who: Hashable, now: float | None = None) -> bool:
        now = time.monotonic() if now is None else now
        with self._lock:
            while self._taken and self._taken[0][0] <= now - self._seconds:
                self._taken.popleft()
            theirs = sum(taker == who for _, taker in self._taken)
            if allowed := theirs < self._each and len(self._taken) < self._together:
                self._taken.append((now, who))
            return allowed
