"""Messages that have arrived, and the long jobs that they started."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from storage.database import Repository, now

_OPEN = "state IN ('fetching', 'ready')"
_ON = "platform IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True, slots=True)
class Received:
    id: int
    message: str  # JSON
    upload: int | None


@dataclass(frozen=True, slots=True)
class Job:
    id: int
    project: int | None
    message: str  # JSON of the message that started it
    kind: str
    data: dict[str, Any]
    starts: int


class Inbox(Repository):
    def add(self, platform: str, event: str, chat: str, sender: str, message: str, fetch: bool) -> None:
        """A second delivery of the same event is ignored."""
        self._db.run(
            "INSERT OR IGNORE INTO inbox (platform, event, chat, sender, state, received_at, message)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(platform, event, chat, sender, "fetching" if fetch else "ready", now(), message),
        )

    def _first_in_line(self, platforms: Collection[str], state: str, limit: int) -> list[Received]:
        """Each sender's oldest open message in each chat, unless a job of theirs must finish first."""
        same = "platform = i.platform AND chat = i.chat AND sender = i.sender"
        rows = self._db.rows(
            f"SELECT id, message, upload FROM inbox i WHERE {_OPEN} AND state = ? AND {_ON}"
            f" AND NOT EXISTS (SELECT 1 FROM inbox WHERE {_OPEN} AND {same} AND id < i.id)"
            f" AND NOT EXISTS (SELECT 1 FROM jobs WHERE holds_sender AND {same}) ORDER BY +id LIMIT ?",
            *(state, json.dumps(list(platforms)), limit),
        )
        return [Received(*row) for row in rows]

    def ready(self, platforms: Collection[str]) -> list[Received]:
        return self._first_in_line(platforms, "ready", 100)

    def to_fetch(self, platform: str) -> list[Received]:
        return self._first_in_line([platform], "fetching", 4)

    def fetched(self, received: int, upload: int | None) -> None:
        self._db.run("UPDATE inbox SET state = 'ready', upload = ? WHERE id = ?", upload, received)

    def finish(self, received: int) -> bool:
        """False if it was finished already. Only its event id is kept, to know a second delivery."""
        sql = f"UPDATE inbox SET state = 'done', message = NULL, upload = NULL WHERE id = ? AND {_OPEN}"
        return bool(self._db.run(sql, received))

    def set_aside(self, received: int) -> bool:
        return bool(
            self._db.run("UPDATE inbox SET state = 'failed' WHERE id = ? AND state = 'ready'", received)
        )

    def add_job(
        self,
        place: tuple[str, str, str],
        project: int | None,
        message: str,
        kind: str,
        data: dict[str, Any],
        holds: bool,
    ) -> None:
        """`place` is the platform, chat and sender. A job that `holds` delays their later messages."""
        where = dict(zip(("platform", "chat", "sender"), place, strict=True))
        self._db.insert(
            "jobs",
            **where,
            project=project,
            message=message,
            kind=kind,
            data=json.dumps(data),
            holds_sender=holds,
        )

    def start_job(self, platforms: Collection[str]) -> Job | None:
        sql = f"SELECT id, project, message, kind, data, starts FROM jobs WHERE {_ON} ORDER BY id LIMIT 1"
        if not (row := self._db.row(sql, json.dumps(list(platforms)))):
            return None
        self._db.run("UPDATE jobs SET starts = starts + 1 WHERE id = ?", row[0])
        return Job(row[0], row[1], row[2], row[3], json.loads(row[4]), row[5] + 1)

    def finish_job(self, job: int) -> bool:
        return bool(self._db.run("DELETE FROM jobs WHERE id = ?", job))
