"""Reads, checks and copies whole database files, even while in use, without migrating them."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from storage.damage import damaged
from storage.database import NewerDatabase, is_newer

WITHOUT_FILES = 0x54424558  # the application id of an export's database, whose files lie beside it


class ForeignDatabase(Exception):
    """Tieback did not write this file."""


@dataclass(frozen=True, slots=True)
class Contents:
    projects: dict[tuple[int, str], str]  # names, by id and time of creation
    set_aside: int
    erasing: int  # deleted projects whose traces are still to be wiped
    without_files: bool
    damaged: tuple[str, ...] = ()  # the names of the files and changes; only `verify` finds them


def with_journals(path: Path) -> list[Path]:
    """The files that make up a database, the main one last."""
    return [path.with_name(path.name + suffix) for suffix in ("-wal", "-shm", "-journal", "")]


def address(path: Path) -> str:
    """Read-only would leave a new -wal and -shm behind, and read-write would fold in an existing one."""
    return f"{path.resolve().as_uri()}?mode={'ro' if with_journals(path)[0].exists() else 'rw'}"


def is_emptied(path: Path) -> bool:
    """SQLite would take such a file for a new database, and delete its log."""
    return path.exists() and not path.stat().st_size


@contextmanager
def connected(path: Path, seconds: float = 30) -> Iterator[sqlite3.Connection]:
    """Creates nothing and migrates nothing."""
    if is_emptied(path):
        raise sqlite3.DatabaseError("the file is empty")
    with closing(sqlite3.connect(address(path), seconds, isolation_level=None, uri=True)) as db:
        yield db


def is_disk_full(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_FULL


def is_out_of_reach(error: Exception) -> bool:
    """Whether permissions are at fault, and not the file's content."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY)


def used_bytes(path: Path) -> int:
    with connected(path) as db:
        sql = "SELECT (page_count - freelist_count) * page_size"
        sql += " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        return int(db.execute(sql).fetchone()[0])


def contents(path: Path) -> Contents:
    with connected(path) as db:
        tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
        if not tables >= {"_sqlite_migrations", "projects", "inbox"}:
            raise ForeignDatabase
        sql = "SELECT name FROM _sqlite_migrations WHERE migration_set = 'tieback'"
        if not (applied := [name for (name,) in db.execute(sql)]):
            raise ForeignDatabase
        if is_newer(applied):
            raise NewerDatabase
        listed = "live_projects" if "live_projects" in tables else "projects"
        projects = db.execute(f"SELECT id, created_at, name FROM {listed} ORDER BY id")
        return Contents(
            {(id_, created): name for id_, created, name in projects},
            db.execute("SELECT count(*) FROM inbox WHERE state = 'failed'").fetchone()[0],
            db.execute("SELECT count(*) FROM erasures").fetchone()[0] if "erasures" in tables else 0,
            db.execute("PRAGMA application_id").fetchone()[0] == WITHOUT_FILES,
        )


def verify(path: Path) -> Contents:
    """Reads every page. Damage to the file's structure is a `StorageError`."""
    found = contents(path)
    with connected(path) as db:
        if (verdict := db.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(verdict.splitlines()[-1])
        if orphan := db.execute("PRAGMA foreign_key_check").fetchone():
            raise sqlite3.DatabaseError(f"{orphan[0]} refers to a missing row of {orphan[2]}")
        return replace(found, damaged=tuple(damaged(db, with_files=not found.without_files)))


def fold_log(path: Path) -> None:
    """Leaves the main file complete by itself, unless it is damaged."""
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def copy(source: Path, target: Path) -> None:
    """Copies the source as of one moment, without its free pages. It does not block writers."""
    with connected(source) as db:
        db.execute("VACUUM INTO ?", [str(target.resolve())])
