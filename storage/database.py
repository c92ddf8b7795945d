"""Opens the database, with connections of its own for each thread."""

import errno
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlite_utils

from storage.migrations import migrations

StorageError = sqlite3.DatabaseError
_PASSING = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
_PATIENCE = 30  # seconds to wait for the write lock
OLDEST_SQLITE = (3, 35)  # for RETURNING


class OldSqlite(Exception):
    """The version of the library is its message."""


class NewerDatabase(Exception):
    """A later release wrote this database."""


def may_pass(error: BaseException) -> bool:
    """Whether the database is locked or the disk full, so that the same work should be tried again."""
    is_passing = isinstance(error, sqlite3.OperationalError) and error.sqlite_errorcode & 0xFF in _PASSING
    return is_passing or (isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT))


def is_damage(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def now() -> str:
    return stamp(datetime.now(UTC))


def stamp(moment: datetime) -> str:
    """In UTC and of one length, so that times sort as text."""
    return moment.astimezone(UTC).isoformat(timespec="seconds")


def is_newer(applied: Iterable[str]) -> bool:
    known = {migration.name for migration in migrations.pending(sqlite_utils.Database(memory=True))}
    return not known.issuperset(applied)


class _Thread(threading.local):
    """One connection cannot write. Switching a single one would have SQLite compile every query again."""

    def __init__(self) -> None:
        self.reading, self.connections = False, dict[bool, sqlite_utils.Database]()


class Database:
    def __init__(self, path: Path) -> None:
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise OldSqlite(sqlite3.sqlite_version)
        self.path = path
        self._thread, self._writing = _Thread(), threading.RLock()
        if is_newer(migration.name for migration in migrations.applied(self._db)):
            raise NewerDatabase
        self._db.enable_wal()
        if migrations.pending(self._db):
            with self.transaction():
                migrations.apply(self._db)

    @property
    def _db(self) -> sqlite_utils.Database:
        own = self._thread
        if own.reading not in own.connections:
            connection = sqlite3.connect(
                self.path, timeout=_PATIENCE, isolation_level=None, cached_statements=256
            )
            connection.executescript(
                f"PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA query_only = {own.reading:d}"
            )
            own.connections[own.reading] = sqlite_utils.Database(connection, execute_plugins=False)
        return own.connections[own.reading]

    def checkpoint(self) -> None:
        """Moves the log's changes into the database's own file, as far as readers allow."""
        self._db.execute("PRAGMA wal_checkpoint")

    def close(self) -> None:
        """Closes only this thread's connections."""
        while self._thread.connections:
            self._thread.connections.popitem()[1].close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Takes the write lock at once, so what is read inside still holds at the commit."""
        with self._query_only(False), self._turn_to_write():
            self._db.execute("BEGIN IMMEDIATE")
            try:
                yield
                self._db.commit()
            except BaseException:
                self._db.rollback()
                raise

    @contextmanager
    def _turn_to_write(self) -> Iterator[None]:
        """SQLite has a waiting thread sleep and try again, and it can miss every gap between two others."""
        is_held = self._writing.acquire(timeout=_PATIENCE)
        try:
            yield
        finally:
            if is_held:
                self._writing.release()

    def in_transaction(self) -> bool:
        return bool(self._db.conn.in_transaction)

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """All that is read within it is of one moment."""
        self.run("SAVEPOINT snapshot")
        try:
            yield
        finally:
            if self.in_transaction():  # A full disk rolls everything back.
                self.run("RELEASE snapshot")

    def reading(self) -> AbstractContextManager[None]:
        """Within it, this thread can write only in a transaction."""
        return self._query_only(True)

    @contextmanager
    def _query_only(self, only: bool) -> Iterator[None]:
        before, self._thread.reading = self._thread.reading, only
        try:
            yield
        finally:
            self._thread.reading = before

    def rows(self, sql: str, *values: object) -> list[Any]:
        return self._db.execute(sql, values).fetchall()

    def row(self, sql: str, *values: object) -> Any:
        rows = self.rows(sql, *values)
        return rows[0] if rows else None

    def value(self, sql: str, *values: object) -> Any:
        row = self.row(sql, *values)
        return row[0] if row else None

    def run(self, sql: str, *values: object) -> int:
        """Returns the number of rows changed."""
        return self._db.execute(sql, values).rowcount

    def insert(self, table: str, **values: object) -> int:
        columns, marks = ", ".join(values), ", ".join("?" * len(values))
        return int(
            self.value(f"INSERT INTO {table} ({columns}) VALUES ({marks}) RETURNING rowid", *values.values())
        )


class Repository:
    def __init__(self, db: Database) -> None:
        self._db = db
