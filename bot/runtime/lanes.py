"""The threads that do slow work for waiting messages."""

import itertools
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from queue import PriorityQueue
from typing import Any, get_args

from bot.runtime.host import give_way, return_memory
from bot.runtime.slow import Lane

_Errand = tuple[bool, int, Callable[[], object], Future[Any]]


class Lanes:
    def __init__(self, on_done: Callable[[], None]) -> None:
        self._on_done, self._order = on_done, itertools.count()
        self._queues: dict[Lane, PriorityQueue[_Errand]] = {lane: PriorityQueue() for lane in get_args(Lane)}
        self._under_way: dict[Hashable, Future[Any]] = {}
        for lane, queue in self._queues.items():
            threading.Thread(target=self._work, args=[queue], name=lane, daemon=True).start()

    def ask(self, lane: Lane, key: Hashable, work: Callable[[], object]) -> Future[Any]:
        """Those who ask for the same key while it is under way share one result."""
        if not (future := self._under_way.get(key)):
            future = self._under_way[key] = self._add(lane, work, when_idle=False)
            future.add_done_callback(lambda _: self._under_way.pop(key))
        return future

    def when_idle(self, lane: Lane, work: Callable[[], object]) -> Future[Any]:
        return self._add(lane, work, when_idle=True)

    def _add(self, lane: Lane, work: Callable[[], object], when_idle: bool) -> Future[Any]:
        future: Future[Any] = Future()
        self._queues[lane].put((when_idle, next(self._order), work, future))
        return future

    def _work(self, queue: PriorityQueue[_Errand]) -> None:
        give_way(5)
        while True:
            self._run(*queue.get()[2:])
            self._on_done()
            return_memory()

    @staticmethod
    def _run(work: Callable[[], object], future: Future[Any]) -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)
