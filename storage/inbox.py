"""Messages that have arrived, and the long jobs that they started."""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from storage.database import Repository, now, stamp

_OPEN = "state IN ('fetching', 'ready')"
_LISTED = "(SELECT value FROM json_each(?))"
_ON = f"platform IN {_LISTED}"
_SAME_CHAT = "platform = i.platform AND chat = i.chat"
Place = tuple[str, str, str]  # the platform, chat and sender


@dataclass(frozen=True, slots=True)
class Received:
    id: int
    message: str  # JSON
    upload: int | None
    crashes: int  # how often the process ended with it in hand


@dataclass(frozen=True, slots=True)
class Job:
    id: int
    project: int | None
    sender: str
    message: str  # JSON of the message that started it
    kind: str
    data: dict[str, Any]
    starts: int


class Inbox(Repository):
    def add(self, place: Place, event: str, message: str, fetch: bool) -> None:
        """A second delivery of the same event is ignored."""
        self._db.run(
            "INSERT OR IGNORE INTO inbox (platform, chat, sender, event, state, received_at, message)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(*place, event, "fetching" if fetch else "ready", now(), message),
        )

    def waiting_from(self, place: Place) -> int:
        sql = f"SELECT count(*) FROM inbox WHERE {_OPEN} AND platform = ? AND chat = ? AND sender = ?"
        return int(self._db.value(sql, *place))

    def _first_in_line(
        self, platforms: Collection[str], limit: int, condition: str, *values: object
    ) -> list[Received]:
        """Each sender's oldest open message in each chat, unless a job of theirs must finish first."""
        oldest = (
            f"SELECT min(id) FROM inbox INDEXED BY inbox_open WHERE {_OPEN} AND {_ON}"
            " GROUP BY platform, chat, sender"
        )
        rows = self._db.rows(
            f"SELECT id, message, upload, crashes FROM inbox i WHERE id IN ({oldest}) AND {condition}"
            f" AND NOT EXISTS (SELECT 1 FROM jobs WHERE holds_sender AND {_SAME_CHAT} AND sender = i.sender)"
            " ORDER BY id LIMIT ?",
            *(json.dumps(list(platforms)), *values, limit),
        )
        return [Received(*row) for row in rows]

    def ready(self, platforms: Collection[str], busy: Sequence[int], backlog: int | None) -> list[Received]:
        """Leaves out the `busy` ones, and senders with a `backlog` of so many undelivered replies."""
        undelivered = f"SELECT count(*) FROM outbox WHERE {_SAME_CHAT} AND recipient = i.sender"
        condition = f"state = 'ready' AND id NOT IN {_LISTED} AND coalesce(({undelivered}) < ?, TRUE)"
        return self._first_in_line(platforms, 32, condition, json.dumps(busy), backlog)

    def to_fetch(self, platform: str) -> list[Received]:
        return self._first_in_line([platform], 4, "state = 'fetching'")

    @contextmanager
    def in_hand(self, messages: Sequence[Received]) -> Iterator[None]:
        """Leaves a mark on the messages if the process ends within it."""
        numbers = [each.id for each in messages]
        self._db.run(f"UPDATE inbox SET in_hand = TRUE WHERE id IN {_LISTED}", json.dumps(numbers))
        try:
            yield
        finally:
            self.put_down(numbers)

    def put_down(self, numbers: Sequence[int]) -> None:
        sql = f"UPDATE inbox SET in_hand = FALSE WHERE id IN {_LISTED} AND state = 'ready'"
        self._db.run(sql, json.dumps(numbers))

    def count_crashes(self, platforms: Collection[str]) -> None:
        sql = f"UPDATE inbox SET crashes = crashes + 1, in_hand = FALSE WHERE {_OPEN} AND {_ON} AND in_hand"
        self._db.run(sql, json.dumps(list(platforms)))

    def suspects(self) -> list[int]:
        return [number for (number,) in self._db.rows(f"SELECT id FROM inbox WHERE {_OPEN} AND crashes")]

    def forget_events(self, before: datetime) -> None:
        self._db.run("DELETE FROM inbox WHERE state = 'done' AND received_at < ?", stamp(before))

    def fetched(self, received: int, upload: int | None) -> None:
        """A second download may end after the first was answered, and must not bring the message back."""
        sql = "UPDATE inbox SET state = 'ready', upload = ? WHERE id = ? AND state = 'fetching'"
        self._db.run(sql, upload, received)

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
        place: Place,
        project: int | None,
        message: str,
        kind: str,
        data: dict[str, Any],
        holds: bool,
    ) -> None:
        """A job that `holds` delays the sender's later messages."""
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

    def jobs_of(self, platform: str, sender: str) -> int:
        sql = "SELECT count(*) FROM jobs WHERE platform = ? AND sender = ? AND kind NOT LIKE 'digest%'"
        return int(self._db.value(sql, platform, sender))

    def start_job(self, platforms: Collection[str], rather_not: str = "") -> Job | None:
        """The oldest, but that of the sender `rather_not` only if nobody else has one."""
        sql = f"SELECT id, project, sender, message, kind, data, starts FROM jobs WHERE {_ON}"
        if not (
            row := self._db.row(
                f"{sql} ORDER BY sender = ?, id LIMIT 1", json.dumps(list(platforms)), rather_not
            )
        ):
            return None
        self._db.run("UPDATE jobs SET starts = starts + 1 WHERE id = ?", row[0])
        return Job(row[0], row[1], row[2], row[3], row[4], json.loads(row[5]), row[6] + 1)

    def finish_job(self, job: int) -> bool:
        return bool(self._db.run("DELETE FROM jobs WHERE id = ?", job))
