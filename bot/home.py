"""The data folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from engine.refusal import Refusal
from storage.database import NewerDatabase, StorageError
from storage.store import Store


def open_store(home: Path) -> Store:
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        return Store(home / "tieback.db")
    except NewerDatabase:
        raise Refusal("command.newer_database", home=home) from None
    except (OSError, StorageError) as error:
        raise Refusal("command.bad_home", home=home, error=error) from error


@contextmanager
def only_one(command: str, home: Path) -> Iterator[None]:
    try:
        lock = FileLock(home / f"{command}.lock").acquire(blocking=False)
    except Timeout:
        raise Refusal("command.already_running", command=command, home=home) from None
    with lock:
        yield
