"""Long work that a message started. A job's row stays until it is finished, so it survives a crash."""

import json
from collections.abc import Collection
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

    def start(self, platforms: Collection[str], rather_not: str = "") -> Job | None:
        """Starts the oldest job. Those of the sender `rather_not` come last, so that senders take turns."""
        row = self._db.row(
            "SELECT id, project, sender, message, kind, data, starts FROM jobs"
            " WHERE platform IN (SELECT value FROM json_each(?)) ORDER BY sender = ?, id LIMIT 1",
            *(json.dumps(list(platforms)), rather_not),
        )
        if not row:
            return None
        job, project, sender, message, kind, data, starts = row
        self._db.run("UPDATE jobs SET starts = starts + 1 WHERE id = ?", job)
        return Job(job, project, sender, message, kind, json.loads(data), starts + 1)

    def finish(self, job: int) -> bool:
        return bool(self._db.run("DELETE FROM jobs WHERE id = ?", job))
