"""Deletes a project, and then wipes what the database's files still hold of it."""

import json
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from storage.database import Repository

_WIPING = threading.Lock()
_LOG_TRIES = 20
_AT_ONCE = {"changes": 1000, "tasks": 1000, "uploads": 20}  # Foreign keys take along what hangs on them.

_ITS_CHATS = """iif(json_extract(message, '$.private'),
    (platform, sender) IN (SELECT platform, user FROM accounts WHERE person IN (
        SELECT person FROM members WHERE project = ?1 UNION SELECT id FROM people WHERE project = ?1)),
    (platform, chat) IN (SELECT platform, chat FROM groups WHERE project = ?1))"""
# Some questions name no project: they were asked before it existed, or before their group was bound to it.
_ITS_QUESTIONS = """SELECT id FROM questions WHERE project = ?1
    OR (kind = 'bind' AND json_extract(data, '$.project') = ?1)
    OR json_extract(data, '$.upload') IN (SELECT id FROM uploads WHERE project = ?1)"""
_AWAITED_UPLOADS = """SELECT upload FROM (
    SELECT upload FROM inbox WHERE upload IS NOT NULL
    UNION SELECT json_extract(data, '$.upload') FROM jobs
    UNION SELECT json_extract(data, '$.upload') FROM questions WHERE answer IS NULL
    UNION SELECT value FROM questions, json_each(data, '$.uploads') WHERE answer IS NULL
    ) WHERE upload IS NOT NULL"""
_STILL_INVOLVED = """SELECT 1 FROM people WHERE id = ?1 AND admin
    UNION ALL SELECT 1 FROM members WHERE person = ?1
    UNION ALL SELECT 1 FROM changes WHERE person = ?1
    UNION ALL SELECT 1 FROM layouts WHERE person = ?1 LIMIT 1"""


class Erasure(Repository):
    def open_messages(self) -> list[tuple[int, str]]:
        return self._db.rows("SELECT id, message FROM inbox WHERE state IN ('fetching', 'ready')")

    def job_messages(self, project: int) -> list[str]:
        return [
            message for (message,) in self._db.rows("SELECT message FROM jobs WHERE project = ?", project)
        ]

    def working_in(self, project: int) -> list[int]:
        return [person for (person,) in self._db.rows("SELECT id FROM people WHERE project = ?", project)]

    def delete(self, project: int) -> None:
        """Call it in a transaction. Nobody can reach the project after it; `clear_some` takes its rows."""
        run = self._db.run
        involved = self._db.rows(
            "SELECT person FROM members WHERE project = ?1 UNION SELECT id FROM people WHERE project = ?1"
            " UNION SELECT person FROM changes WHERE project = ?1",
            project,
        )
        erased = "state = 'done', message = NULL, upload = NULL"
        run(f"UPDATE inbox SET {erased} WHERE state = 'failed' AND {_ITS_CHATS}", project)
        run(
            "DELETE FROM sent WHERE (platform, chat) IN"
            " (SELECT platform, chat FROM groups WHERE project = ?)",
            project,
        )
        for table in ("members", "groups", "invitations", "digests", "jobs", "outbox"):
            run(f"DELETE FROM {table} WHERE project = ?", project)
        run("UPDATE people SET project = NULL WHERE project = ?", project)
        run(
            "INSERT INTO deleted_projects VALUES (?, ?)",
            project,
            json.dumps([person for (person,) in involved]),
        )
        run("INSERT INTO erasures DEFAULT VALUES")

    def clear_some(self) -> bool:
        """Deletes some of a deleted project's rows, in a short transaction. False once none is left."""
        if not self._db.value("SELECT 1 FROM deleted_projects"):
            return False
        with self._db.transaction(), self._without_zeroing():
            if row := self._db.row("SELECT project, people FROM deleted_projects"):
                project, people = row[0], json.loads(row[1])
                if not self._clear_questions(project) and not any(
                    self._clear(project, *each) for each in _AT_ONCE.items()
                ):
                    self._clear_the_rest(project, people)
        return True

    @contextmanager
    def _without_zeroing(self) -> Iterator[None]:
        """Zeroing freed pages would write every photo to the log again, and `wipe` clears them anyway."""
        zeroing = self._db.value("PRAGMA secure_delete")
        self._db.value("PRAGMA secure_delete = OFF")
        try:
            yield
        finally:
            self._db.value(f"PRAGMA secure_delete = {zeroing}")

    def _clear_questions(self, project: int) -> int:
        some = json.dumps(
            [question for (question,) in self._db.rows(f"{_ITS_QUESTIONS} LIMIT 2000", project)]
        )
        self._db.run("DELETE FROM sent WHERE question IN (SELECT value FROM json_each(?))", some)
        return self._db.run("DELETE FROM questions WHERE id IN (SELECT value FROM json_each(?))", some)

    def _clear(self, project: int, table: str, count: int) -> int:
        some = f"SELECT id FROM {table} WHERE project = ? LIMIT ?"
        return self._db.run(f"DELETE FROM {table} WHERE id IN ({some})", project, count)

    def _clear_the_rest(self, project: int, people: list[int]) -> None:
        self._db.run("DELETE FROM projects WHERE id = ?", project)
        self._db.run("DELETE FROM deleted_projects WHERE project = ?", project)
        # A file that was not kept names no project, so all such files go unless something still needs them.
        self._db.run(f"DELETE FROM uploads WHERE project IS NULL AND id NOT IN ({_AWAITED_UPLOADS})")
        for person in people:
            if not self._db.value(_STILL_INVOLVED, person):
                self._forget(person)

    def _forget(self, person: int) -> None:
        for sql in (
            "DELETE FROM questions WHERE person = ?1",
            "DELETE FROM invitations WHERE ?1 IN (person, created_by)",
            "DELETE FROM contacts WHERE (platform, user) IN"
            " (SELECT platform, user FROM accounts WHERE person = ?1)",
            "DELETE FROM accounts WHERE person = ?1",
            "DELETE FROM people WHERE id = ?1",
        ):
            self._db.run(sql, person)

    def pending(self) -> int:
        """The latest deletion whose traces are not wiped yet, or 0."""
        return int(self._db.value("SELECT max(id) FROM erasures") or 0)

    def wipe(self) -> bool:
        """Writes the file anew and empties the log. False if a reader, such as a backup, is in the way.

        Zeroing freed pages is not enough: rows that moved between pages leave copies in those still in use.
        """
        with _WIPING:
            if not (latest := self.pending()):
                return True
            if self._db.value("SELECT 1 FROM deleted_projects") or not self._empty_log():
                return False
            self._db.run("VACUUM")
            if not self._empty_log():
                return False
            self._db.run("DELETE FROM erasures WHERE id <= ?", latest)
            return True

    def _empty_log(self) -> bool:
        """Tries briefly and often, because a waiting checkpoint blocks every writer."""
        with closing(sqlite3.connect(self._db.path, timeout=0.1)) as db:
            for _ in range(_LOG_TRIES):
                if not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                    return True
                time.sleep(0.2)
        return False
