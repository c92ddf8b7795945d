"""The data folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from engine.refusal import Refusal
from storage.database import NewerDatabase, OldSqlite, StorageError, is_damage
from storage.snapshots import is_emptied
from storage.store import Store

DATABASE = "tieback.db"
RESTORING = ".restoring"  # a folder, which a killed restore leaves behind


def open_store(home: Path) -> Store:
    with _usable(home):
        if is_emptied(path := home / DATABASE):
            raise Refusal("operating.emptied", path=path)
        return Store(path)


def existing_database(home: Path) -> Path:
    """For commands that would be wrong to start an empty one."""
    try:
        (home / DATABASE).stat()
    except FileNotFoundError:
        raise Refusal("operating.no_database", home=home) from None
    except OSError as error:
        raise Refusal("command.bad_home", home=home, error=error) from error
    return home / DATABASE


@contextmanager
def only_one(command: str, home: Path) -> Iterator[None]:
    """Take it before opening the store: `restore` holds every command's lock while it swaps the database."""
    with _usable(home):
        try:
            lock = FileLock(home / f"{command}.lock").acquire(blocking=False)
        except Timeout:
            holder = "restore" if _is_held(home / "restore.lock") else command
            raise Refusal("command.already_running", command=holder, home=home) from None
    with lock:
        yield


def _is_held(lock: Path) -> bool:
    try:
        with FileLock(lock).acquire(blocking=False):
            return False
    except Timeout:
        return True


@contextmanager
def _usable(home: Path) -> Iterator[None]:
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        yield
    except OldSqlite as error:
        raise Refusal("command.old_sqlite", version=error) from None
    except NewerDatabase:
        raise Refusal("command.newer_database", home=home) from None
    except (OSError, StorageError) as error:
        if is_damage(error):
            raise Refusal("operating.damaged", path=home / DATABASE, error=error) from error
        raise Refusal("command.bad_home", home=home, error=error) from error
