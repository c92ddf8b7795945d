"""Opens a user's file in a child process with limited memory and time.

A few kilobytes can describe billions of cells, and native code that runs out of memory ends its process.
"""

import logging
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from engine.refusal import Refusal

T = TypeVar("T")
GIGABYTE = 2**30
_OUT_OF_MEMORY = (b"memory allocation", b"MemoryError", b"limit exceeded", b"bad_alloc")


def apart(read: Callable[[], T], memory: int, seconds: int, too_large: Refusal, damaged: Refusal) -> T:
    """`read` is a `partial` of a module's own function. Its refusals are raised here."""
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2]), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-P", "-m", __name__, str(memory)]
    try:
        child = subprocess.run(
            command, input=pickle.dumps(read), capture_output=True, timeout=seconds, env=environment
        )
    except subprocess.TimeoutExpired:
        raise too_large from None
    if any(sign in child.stderr for sign in _OUT_OF_MEMORY):
        raise too_large
    if child.returncode:
        logging.getLogger(__name__).debug("A file did not open: %s", child.stderr[-2000:])
        raise damaged
    found: T
    key, values, found = pickle.loads(child.stdout)
    if key:
        raise Refusal(key, **values)
    return found


def _serve(memory: int) -> None:
    if sys.platform == "linux":
        import resource

        ceiling = resource.getrlimit(resource.RLIMIT_AS)[1]
        resource.setrlimit(resource.RLIMIT_AS, (memory if ceiling < 0 else min(memory, ceiling), ceiling))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        pickle.dump(("", {}, pickle.load(sys.stdin.buffer)()), sys.stdout.buffer)
    except Refusal as refusal:
        pickle.dump((refusal.key, refusal.values, None), sys.stdout.buffer)


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
