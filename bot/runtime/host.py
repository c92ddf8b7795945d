"""Shares the host's cores and memory between field messages and all that may wait."""

import ctypes
import gc
import os
import platform
import sys

from bot.runtime.right_of_way import give_way_from_now_on


def share_cores() -> None:
    """Before torch is imported."""
    from joblib import cpu_count  # which, unlike os, knows a container's share
    from threadpoolctl import threadpool_limits

    # Several threads call torch at once, and its teams wait for each other if they outnumber the cores.
    os.environ.setdefault("OMP_NUM_THREADS", str(max(cpu_count() // 2, 1)))
    # NumPy has started a team already, which would spin on another core after each small product.
    threadpool_limits(1, "blas")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    # Each thread would keep a thousand prepared products, one for each size of batch.
    os.environ.setdefault("LRU_CACHE_CAPACITY", "64")
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "256")
    # A match lets go of the interpreter hundreds of times, and a job would keep it for 5 ms each time.
    sys.setswitchinterval(0.0002)
    # A full collection stops every thread, and an import would set off dozens.
    gc.set_threshold(20_000, 20, 20)


def lower_priority(steps: int) -> None:
    """Lowers the calling thread's priority."""
    if sys.platform == "linux":  # where a thread has one of its own
        os.nice(steps)
    give_way_from_now_on()


def return_memory() -> None:
    """glibc keeps what a thread has freed for that thread, so the peaks of all threads would add up."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
