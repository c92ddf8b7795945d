"""Takes work that lasts seconds off the message thread.

A handler changes nothing before its transaction, so it can be stopped where it asks for such work, and run
again from its start once the result is there.
"""

from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Literal, TypeVar, cast

T = TypeVar("T")
# Each has a thread, so that none waits for another.
Lane = Literal["loading", "voice", "suggesting", "scoring", "questions"]
Results = dict[Hashable, Future[Any]]

_results: ContextVar[Results | None] = ContextVar("results", default=None)


class Slow(BaseException):
    """No error, so nothing that catches errors may stop it."""

    def __init__(self, lane: Lane, key: Hashable, work: Callable[[], object]) -> None:
        self.lane, self.key, self.work = lane, (lane, key), work


def slowly(lane: Lane, key: Hashable, work: Callable[[], T]) -> T:
    """The result of `work`. `key` names all that the result depends on."""
    if (results := _results.get()) is None:
        return work()
    if (lane, key) not in results:
        raise Slow(lane, key, work)
    return cast(T, results[lane, key].result())


@contextmanager
def hurrying(results: Results | None) -> Iterator[None]:
    """Within it, `slowly` raises `Slow` for work that is not among the results."""
    token = _results.set(results)
    try:
        yield
    finally:
        _results.reset(token)
