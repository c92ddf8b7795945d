"""Replies that wait to be delivered, and the ids of those that were."""

from collections.abc import Sequence
from dataclasses import dataclass

from storage.database import Repository


@dataclass(frozen=True, slots=True)
class Queued:
    id: int
    project: int | None
    platform: str
    chat: str  # empty for the recipient's private chat
    recipient: str
    message: str  # JSON
    question: int | None
    file: bytes | None


class Outbox(Repository):
    def add(
        self,
        project: int | None,
        place: tuple[str, str, str],
        message: str,
        question: int | None,
        file: bytes | None,
    ) -> None:
        where = dict(zip(("platform", "chat", "recipient"), place, strict=True))
        self._db.insert("outbox", project=project, **where, message=message, question=question, file=file)

    def first_in_line(self, platform: str) -> list[int]:
        """The oldest for each person in each chat. A Telegram user's id is also their private chat's."""
        sql = "SELECT min(id) FROM outbox WHERE platform = ?"
        sql += " GROUP BY iif(chat = '', recipient, chat), recipient"
        return sorted(id_ for (id_,) in self._db.rows(sql, platform))

    def get(self, queued: int) -> Queued | None:
        row = self._db.row("SELECT * FROM outbox WHERE id = ?", queued)
        return Queued(*row) if row else None

    def finish(self, queued: Queued, thread: str, messages: Sequence[str]) -> None:
        self._db.run("DELETE FROM outbox WHERE id = ?", queued.id)
        for message in messages:
            self._db.run(
                "INSERT OR REPLACE INTO sent VALUES (?, ?, ?, ?, (SELECT id FROM questions WHERE id = ?))",
                *(queued.platform, queued.chat, message, thread, queued.question),
            )

    def make_private(self, queued: Queued) -> None:
        """Its question goes along, so that it can be answered there."""
        moved = "json_set(message, '$.thread', '', '$.settles', '', '$.private', json('true'))"
        self._db.run(f"UPDATE outbox SET chat = '', message = {moved} WHERE id = ?", queued.id)
        self._db.run("UPDATE questions SET chat = '', thread = '' WHERE id = ?", queued.question)

    def has_spoken_in(self, platform: str, chat: str, thread: str) -> bool:
        here = "platform = ?1 AND chat = ?2"
        return bool(
            self._db.value(
                f"SELECT 1 FROM sent WHERE {here} AND (thread = ?3 OR message = ?3)"
                f" UNION ALL SELECT 1 FROM outbox WHERE {here} AND json_extract(message, '$.thread') = ?3",
                *(platform, chat, thread),
            )
        )

    def move_chat(self, platform: str, old: str, new: str) -> None:
        """The `sent` table is left alone, because message ids are not valid in the new chat."""
        for table in ("groups", "questions", "outbox", "digests", "digests_queued"):
            self._db.run(
                f"UPDATE OR IGNORE {table} SET chat = ? WHERE platform = ? AND chat = ?", new, platform, old
            )
