"""Messages that have arrived, kept until they are answered."""

import json
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from storage.database import Repository, now, stamp

_OPEN = "state IN ('fetching', 'ready')"
_LISTED = "(SELECT value FROM json_each(?))"
_ON = f"platform IN {_LISTED}"
_SAME_CHAT = "platform = i.platform AND chat = i.chat"
EVENTS_LAST = timedelta(days=30)  # for which a second delivery is recognised
Place = tuple[str, str, str]  # the platform, chat and sender


@dataclass(frozen=True, slots=True)
class Received:
    id: int
    message: str  # JSON
    upload: int | None
    crashes: int  # how often the process died while handling it


class Inbox(Repository):
    def add(
        self, place: Place, event: str, message: str, fetch: bool, origin: str = "", text: str = ""
    ) -> None:
        """A second delivery of the same event is ignored. `origin` is the platform's id of the message."""
        self._db.run(
            "INSERT OR IGNORE INTO inbox (platform, chat, sender, event, state, received_at, message, origin,"
            " checksum) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(
                *place,
                event,
                "fetching" if fetch else "ready",
                now(),
                message,
                origin,
                zlib.crc32(text.encode()),
            ),
        )

    def already_reads(self, place: Place, origin: str, text: str) -> bool:
        """Whether that message last had this text. Of several files, only some carry their caption."""
        sql = "SELECT checksum FROM inbox WHERE platform = ? AND chat = ? AND origin = ?"
        last = self._db.value(
            f"{sql} AND (checksum OR NOT ?) ORDER BY id DESC", *place[:2], origin, bool(text)
        )
        return bool(last == zlib.crc32(text.encode()))

    def last_heard(self, platform: str) -> tuple[datetime | None, list[str]]:
        """Never so long ago that a repeat would go unrecognised. With it come the chats, the latest first."""
        heard = self._db.value("SELECT heard_until FROM listening WHERE platform = ?", platform)
        earliest = datetime.now(UTC) - EVENTS_LAST + timedelta(1)
        chats = self._db.rows(
            "SELECT chat FROM (SELECT chat, id FROM inbox WHERE platform = ?1"
            " UNION SELECT chat, 0 FROM sent WHERE platform = ?1"
            " UNION SELECT chat, 0 FROM groups WHERE platform = ?1)"
            " WHERE chat != '' GROUP BY chat ORDER BY max(id) DESC",
            platform,
        )
        return max(datetime.fromisoformat(heard), earliest) if heard else None, [chat for (chat,) in chats]

    def heard_until(self, platform: str, moment: datetime) -> None:
        self._db.run("INSERT OR REPLACE INTO listening VALUES (?, ?)", platform, stamp(moment))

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
        """Skips the `busy` messages, and senders who have `backlog` or more undelivered replies."""
        undelivered = f"SELECT count(*) FROM outbox WHERE {_SAME_CHAT} AND recipient = i.sender"
        condition = f"state = 'ready' AND id NOT IN {_LISTED} AND coalesce(({undelivered}) < ?, TRUE)"
        return self._first_in_line(platforms, 32, condition, json.dumps(busy), backlog)

    def to_fetch(self, platform: str) -> list[Received]:
        return self._first_in_line([platform], 4, "state = 'fetching'")

    @contextmanager
    def in_hand(self, messages: Sequence[Received]) -> Iterator[None]:
        """Marks the messages while they are handled, so that the next start can tell if they crashed it."""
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

    def any_since(self, moment: datetime) -> bool:
        return bool(
            self._db.value("SELECT received_at >= ? FROM inbox ORDER BY id DESC LIMIT 1", stamp(moment))
        )

    def forget_events(self, before: datetime) -> None:
        self._db.run("DELETE FROM inbox WHERE state = 'done' AND received_at < ?", stamp(before))

    def fetched(self, received: int, upload: int | None) -> None:
        """A second download may end after the first was answered, and must not bring the message back."""
        sql = "UPDATE inbox SET state = 'ready', upload = ? WHERE id = ? AND state = 'fetching'"
        self._db.run(sql, upload, received)

    def finish(self, received: int) -> bool:
        """False if it was finished already. The event id is kept, to recognise a second delivery."""
        sql = f"UPDATE inbox SET state = 'done', message = NULL, upload = NULL WHERE id = ? AND {_OPEN}"
        return bool(self._db.run(sql, received))

    def set_aside(self, received: int) -> bool:
        return bool(
            self._db.run("UPDATE inbox SET state = 'failed' WHERE id = ? AND state = 'ready'", received)
        )
