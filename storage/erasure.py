"""Deletes a project, and then wipes what the database's files still hold of it."""

import sqlite3
import threading
import time
from contextlib import closing

from storage.database import Repository

_WIPING = threading.Lock()
_LOG_TRIES = 20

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
        """Call it in a transaction. Foreign keys delete most of the rows, and this deletes the rest."""
        run = self._db.run
        involved = self._db.rows(
            "SELECT person FROM members WHERE project = ?1 UNION SELECT id FROM people WHERE project = ?1"
            " UNION SELECT person FROM changes WHERE project = ?1",
            project,
        )
        erased = "state = 'done', message = NULL, upload = NULL"
        run(f"UPDATE inbox SET {erased} WHERE state = 'failed' AND {_ITS_CHATS}", project)
        run(
            f"DELETE FROM sent WHERE question IN ({_ITS_QUESTIONS})"
            " OR (platform, chat) IN (SELECT platform, chat FROM groups WHERE project = ?1)",
            project,
        )
        run(f"DELETE FROM questions WHERE id IN ({_ITS_QUESTIONS})", project)
        # Zeroing freed pages would write every photo to the log again, and `wipe` clears them anyway.
        zeroing = self._db.value("PRAGMA secure_delete")
        self._db.value("PRAGMA secure_delete = OFF")
        try:
            run("DELETE FROM projects WHERE id = ?", project)
        finally:
            self._db.value(f"PRAGMA secure_delete = {zeroing}")
        # A file that was not kept names no project, so all such files go unless something still needs them.
        run(f"DELETE FROM uploads WHERE project IS NULL AND id NOT IN ({_AWAITED_UPLOADS})")
        for (person,) in involved:
            if not self._db.value(_STILL_INVOLVED, person):
                self._forget(person)
        run("INSERT INTO erasures DEFAULT VALUES")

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
            if not self._empty_log():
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
