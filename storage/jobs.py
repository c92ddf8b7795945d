"""Long work that a message started. A job's row stays until it is finished, so it survives a crash."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from storage.database import Repository
from storage.inbox import Place


@dataclass(frozen=True, slots=True)
class Job:
    id: int
    project: int | None
    sender: str
    message: str  # JSON of the message that started it
    kind: str
    data: dict[str, Any]
    starts: int


class Jobs(Repository):
    def add(
        self, place: Place, project: int | None, message: str, kind: str, data: dict[str, Any], holds: bool
    ) -> None:
        """If `holds` is true, the sender's later messages in that chat wait for the job."""
        self._db.run(
            "INSERT INTO jobs (platform, chat, sender, project, message, kind, data, holds_sender)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            *(*place, project, message, kind, json.dumps(data), holds),
        )

    def count_of(self, platform: str, sender: str) -> int:
        """Digests are not counted, because the clock starts them in the sender's name."""
        sql = "SELECT count(*) FROM jobs WHERE platform = ? AND sender = ? AND kind NOT LIKE 'digest%'"
        return int(self._db.value(sql, platform, sender))

    def start(
        self, platforms: Collection[str], rather_not: str = "", beside: Sequence[Job] = ()
    ) -> Job | None:
        """Starts the oldest job. Those of the sender `rather_not` come last, so that senders take turns.

        One sender's jobs keep their order, and so do one project's: none starts `beside` another of theirs.
        """
        senders, projects = (
            [each.sender for each in beside],
            [each.project for each in beside if each.project],
        )
        listed = "IN (SELECT value FROM json_each(?))"
        row = self._db.row(
            f"SELECT id, project, sender, message, kind, data, starts FROM jobs WHERE platform {listed}"
            f" AND sender NOT {listed} AND coalesce(project, 0) NOT {listed} ORDER BY sender = ?, id LIMIT 1",
            *(*map(json.dumps, (list(platforms), senders, projects)), rather_not),
        )
        if not row:
            return None
        job, project, sender, message, kind, data, starts = row
        self._db.run("UPDATE jobs SET starts = starts + 1 WHERE id = ?", job)
        return Job(job, project, sender, message, kind, json.loads(data), starts + 1)

    def excuse(self, job: Job) -> None:
        """Its start does not count against it."""
        self._db.run("UPDATE jobs SET starts = ? WHERE id = ?", job.starts - 1, job.id)

    def finish(self, job: int) -> bool:
        return bool(self._db.run("DELETE FROM jobs WHERE id = ?", job))
