"""Adjusts a restored database to what has happened since its backup was made."""

import sqlite3
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from storage.database import Database, now
from storage.snapshots import connected

# Projects are known by id and time of creation, as another installation has the same ids.
_ROLES = """SELECT platform, user, project, created_at, role, person
    FROM accounts JOIN members USING (person) JOIN projects ON id = project"""
_ADMINS = "SELECT platform, user, person FROM accounts JOIN people ON id = person WHERE admin"
_CHATS = "SELECT platform, chat, project, created_at FROM {} JOIN projects ON id = project"


@dataclass(frozen=True, slots=True)
class Present:
    """What the database that is being replaced says. Empty if it is gone or unreadable."""

    roles: set[Any] = field(default_factory=set)
    admins: set[Any] = field(default_factory=set)
    chats: dict[str, set[Any]] = field(default_factory=dict)
    sequences: list[Any] = field(default_factory=list)


def read_present(path: Path) -> Present:
    with suppress(sqlite3.DatabaseError), connected(path) as db:
        return Present(
            {row[:-1] for row in db.execute(_ROLES)},
            {row[:-1] for row in db.execute(_ADMINS)},
            {table: set(db.execute(_CHATS.format(table))) for table in ("groups", "digests")},
            db.execute("SELECT seq, name FROM sqlite_sequence").fetchall(),
        )
    return Present()


def resume(path: Path, present: Present, keep_access: bool, local: str) -> tuple[list[str], int]:
    """Returns who lost access, and how many groups were unbound. The `local` user keeps access."""
    db = Database(path)
    try:
        with db.transaction():
            _repeat_nothing(db)
            _reuse_no_number(db, present)
            return ([], 0) if keep_access else (_shut_out(db, present, local), _unbind(db, present))
    finally:
        db.close()


def _repeat_nothing(db: Database) -> None:
    """All of this was sent, used or answered after the backup, or may have been."""
    for table in ("outbox", "jobs", "invitations", "questions", "listening"):
        db.run(f"DELETE FROM {table}")
    db.run(
        "UPDATE inbox SET state = 'done', message = NULL, upload = NULL WHERE state IN ('fetching', 'ready')"
    )
    # A digest is never sent for a time before it was asked for.
    db.run("UPDATE digests SET message = json_set(message, '$.sent_at', ?)", now())


def _reuse_no_number(db: Database, present: Present) -> None:
    """Old buttons carry question ids. New ids start at the current time, so that no old one is reused."""
    for number, table in [*present.sequences, (time.time_ns() // 10**6, "questions")]:
        if not db.run("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", number, table):
            db.run("INSERT INTO sqlite_sequence VALUES (?, ?)", table, number)


def _shut_out(db: Database, present: Present, local: str) -> list[str]:
    at_the_keyboard = db.value("SELECT person FROM accounts WHERE platform = ?", local)
    lost = set()
    for platform, user, person in db.rows(_ADMINS):
        if platform != local and (platform, user) not in present.admins:
            lost.add(person)
            if person == at_the_keyboard:
                db.run("DELETE FROM accounts WHERE platform = ? AND user = ?", platform, user)
            else:
                db.run("UPDATE people SET admin = 0 WHERE id = ?", person)
    for platform, user, project, created, role, person in db.rows(_ROLES):
        if platform != local and (platform, user, project, created, role) not in present.roles:
            lost.add(person)
            db.run("DELETE FROM members WHERE project = ? AND person = ? AND role = ?", project, person, role)
    return [db.value("SELECT name FROM people WHERE id = ?", person) for person in sorted(lost)]


def _unbind(db: Database, present: Present) -> int:
    before = db.value("SELECT count(*) FROM groups")
    for table in ("groups", "digests"):
        for chat in set(db.rows(_CHATS.format(table))) - present.chats.get(table, set()):
            db.run(f"DELETE FROM {table} WHERE platform = ? AND chat = ? AND project = ?", *chat[:3])
    return int(before - db.value("SELECT count(*) FROM groups"))
