"""The chats that get scheduled messages, and which of those have been queued."""

from dataclasses import dataclass
from datetime import date

from storage.database import Repository


@dataclass(frozen=True, slots=True)
class Digest:
    project: int
    platform: str
    chat: str
    message: str  # JSON of the message that switched it on
    scope: str


class Digests(Repository):
    def switch_on(self, digest: Digest) -> None:
        values = digest.project, digest.platform, digest.chat, digest.message, digest.scope
        self._db.run("INSERT OR REPLACE INTO digests VALUES (?, ?, ?, ?, ?)", *values)

    def switch_off(self, project: int, platform: str, chat: str) -> None:
        sql = "DELETE FROM digests WHERE project = ? AND platform = ? AND chat = ?"
        self._db.run(sql, project, platform, chat)

    def all(self) -> list[Digest]:
        return [Digest(*row) for row in self._db.rows("SELECT * FROM digests")]

    def claim(self, digest: Digest, kind: str, day: date) -> bool:
        """Records that this day's digest is queued. Returns False if it already was."""
        values = digest.project, digest.platform, digest.chat, kind, day.isoformat()
        return bool(self._db.run("INSERT OR IGNORE INTO digests_queued VALUES (?, ?, ?, ?, ?)", *values))
