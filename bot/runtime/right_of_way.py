"""Has slow work stand still while messages queue up. At any priority it takes the interpreter."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

_LONGEST_WAIT, _LEAST_RUN = 1.0, 0.25  # seconds, so that slow work still ends when messages never do


class _Thread(threading.local):
    gives_way, runs_until = False, 0.0


_thread, _clear = _Thread(), threading.Event()
_clear.set()


@contextmanager
def right_of_way(is_needed: bool) -> Iterator[None]:
    if is_needed:
        _clear.clear()
    try:
        yield
    finally:
        _clear.set()


def give_way_from_now_on() -> None:
    """For the calling thread."""
    _thread.gives_way = True


def give_way(*_: object) -> None:
    if _clear.is_set() or not _thread.gives_way or time.monotonic() < _thread.runs_until:
        return
    if not _clear.wait(_LONGEST_WAIT):
        _thread.runs_until = time.monotonic() + _LEAST_RUN


@cache
def give_way_between_layers() -> None:
    """Of every model. It imports torch."""
    from torch.nn.modules.module import register_module_forward_pre_hook

    register_module_forward_pre_hook(give_way)
