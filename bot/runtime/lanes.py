"""The threads that do slow work for waiting messages."""

import itertools
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import PriorityQueue
from typing import Any, Literal, TypeVar

from bot.runtime.host import lower_priority, return_memory

T = TypeVar("T")
# Each has a thread, so that none waits for another.
Lane = Literal["loading", "voice", "photos", "suggesting", "scoring", "questions", "forecasting", "learning"]
_Queue = PriorityQueue[tuple[bool, int, Callable[[], object], Future[Any]]]


class Lanes:
    def __init__(self, on_done: Callable[[], None]) -> None:
        self._on_done, self._order = on_done, itertools.count()
        self._queues: dict[Lane, _Queue] = {}

    def run(self, lane: Lane, work: Callable[[], T], when_idle: bool = False) -> Future[T]:
        if lane not in self._queues:
            self._queues[lane] = PriorityQueue()
            threading.Thread(target=self._serve, args=[lane], name=lane, daemon=True).start()
        future: Future[T] = Future()
        self._queues[lane].put((when_idle, next(self._order), work, future))
        return future

    def _serve(self, lane: Lane) -> None:
        lower_priority(5)
        while True:
            attempt(*self._queues[lane].get()[2:])
            self._on_done()
            if lane not in ("questions", "forecasting", "photos"):  # which run no large model
                return_memory()


def attempt(work: Callable[[], T], future: Future[T]) -> Future[T]:
    try:
        future.set_result(work())
    except BaseException as error:
        future.set_exception(error)
    return future
