"""Writes a large file safely: only where there is room, whole or not at all, and never over another."""

import errno
import glob
import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from filelock import FileLock

from engine.refusal import Refusal
from storage.database import StorageError
from storage.snapshots import is_disk_full, with_journals

MEGABYTE = 10**6
RESERVE = 500 * MEGABYTE  # left for the database to grow into
STAMP = "%Y%m%d-%H%M%S"
PARTIAL = ".partial"


def megabytes(size: int) -> str:
    return f"{size / MEGABYTE:,.1f} MB"


def free_bytes(folder: Path) -> int:
    return shutil.disk_usage(folder).free


def require_room(folder: Path, size: int, home: Path | None = None) -> None:
    """If the folder is on the same disk as `home`, the reserve must stay free as well."""
    needed = size + (RESERVE if home and folder.stat().st_dev == home.stat().st_dev else 0)
    if (free := free_bytes(folder)) < needed:
        raise Refusal("operating.no_room", folder=folder, needed=megabytes(needed), free=megabytes(free))


def destination(wanted: Path | None, default_folder: Path, stem: str, suffix: str) -> Path:
    """The path itself if it names a file, else a new dated name in that folder."""
    if wanted and wanted.suffix and not wanted.is_dir():
        return wanted
    return (wanted or default_folder) / f"{stem}-{datetime.now().strftime(STAMP)}{suffix}"


def flush(path: Path) -> None:
    """Windows flushes only a file that is open for writing, and cannot open a folder."""
    if path.is_dir() and sys.platform == "win32":
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def writing(target: Path) -> Iterator[None]:
    """Turns the ways in which a disk fails into refusals."""
    try:
        yield
    except (OSError, StorageError) as error:
        if is_disk_full(error) or getattr(error, "errno", 0) in (errno.ENOSPC, errno.EDQUOT):
            raise Refusal("operating.disk_full", path=target) from error
        reason = getattr(error, "strerror", None) or error
        raise Refusal("operating.not_written", path=target, error=reason) from error


@contextmanager
def new_file(target: Path) -> Iterator[Path]:
    """An empty file that only its owner can read. It gets the target's name if the block succeeds."""
    with writing(target):
        if os.path.lexists(target):
            raise Refusal("operating.exists", path=target)
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        for other in target.parent.glob(f".*{glob.escape(target.suffix)}.*{PARTIAL}"):
            with suppress(OSError), _writing_to(other):  # It is free only if its writer was killed.
                pass
        with _writing_to(target.with_name(f".{target.name}.{secrets.token_hex(4)}{PARTIAL}")) as partial:
            partial.touch(0o600)
            yield partial
            flush(partial)
            _name(partial, target)
            flush(target.parent)


@contextmanager
def _writing_to(partial: Path) -> Iterator[Path]:
    """Holds the file's lock, and deletes both at the end."""
    lock = partial.with_name(f"{partial.name}.lock")
    held = FileLock(lock).acquire(blocking=False)
    try:
        with held:
            yield partial
    finally:
        for leftover in (*with_journals(partial), lock):
            leftover.unlink(missing_ok=True)


def _name(partial: Path, target: Path) -> None:
    try:
        target.hardlink_to(partial)  # unlike a rename, it cannot replace a file that appeared meanwhile
    except OSError:
        if os.path.lexists(target):
            raise Refusal("operating.exists", path=target) from None
        partial.rename(target)  # USB sticks and network shares have no links
