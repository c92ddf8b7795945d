"""Which message each report came in, which reports it replaced, and its photos."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from pydantic import TypeAdapter

from engine.language.model import Facts
from storage.database import Repository

_FACTS = TypeAdapter(Facts)
_REMEMBERED = 500


@dataclass(frozen=True, slots=True)
class Said:
    change: int
    message: str
    task: int
    text: str
    sent: date
    day: date
    facts: Facts
    at: float  # when its message was sent, in seconds


@dataclass(frozen=True, slots=True)
class Photo:
    upload: int
    task: int
    text: str
    by: str
    sent: date


class Reports(Repository):
    def trace(self, change: int, place: tuple[str, str, str], at: float, replaces: Sequence[Said]) -> None:
        """`place` is the platform, chat and message. A correction inherits its message and photos."""
        platform, chat, message = place
        message = replaces[0].message if replaces else message
        self._db.insert("origins", change=change, platform=platform, chat=chat, message=message, at=at)
        for old in replaces:
            self._db.insert("replacements", change=change, replaced=old.change)
            sql = "INSERT OR IGNORE INTO photos SELECT ?, upload FROM photos WHERE change = ?"
            self._db.run(sql, change, old.change)

    def latest(self, project: int, person: int, platform: str, chat: str) -> list[Said]:
        """The person's reports in the chat that were not undone, newest first."""
        rows = self._db.rows(
            "SELECT c.id, o.message, task, text, sent, day, facts, at FROM standing_changes c"
            " JOIN origins o ON o.change = c.id JOIN mentions m ON m.change = c.id"
            " WHERE project = ? AND person = ? AND platform = ? AND chat = ? ORDER BY c.id DESC LIMIT ?",
            *(project, person, platform, chat, _REMEMBERED),
        )
        days = date.fromisoformat
        return [
            Said(r[0], r[1], r[2], r[3], days(r[4]), days(r[5]), _FACTS.validate_json(r[6]), r[7])
            for r in rows
        ]

    def add_notes(self, change: int, day: date, notes: Sequence[str]) -> None:
        for text in notes:
            self._db.insert("notes", change=change, day=day.isoformat(), text=text)

    def notes(self, project: int, day: date) -> list[tuple[str, str]]:
        """Each with who sent it, oldest first."""
        sql = (
            "SELECT (SELECT name FROM people WHERE id = c.person), text FROM notes n"
            " JOIN standing_changes c ON c.id = n.change WHERE project = ? AND day = ? ORDER BY n.id"
        )
        return self._db.rows(sql, project, day.isoformat())

    def add_photo(self, change: int, upload: int) -> None:
        self._db.run("INSERT OR IGNORE INTO photos VALUES (?, ?)", change, upload)

    def photos(self, project: int, first: date, last: date) -> list[Photo]:
        """Newest first. One that came with several items is listed once."""
        rows = self._db.rows(
            "SELECT upload, task, text, (SELECT name FROM people WHERE id = c.person), sent, min(c.id)"
            " FROM photos p JOIN standing_changes c ON c.id = p.change JOIN mentions m ON m.change = c.id"
            " WHERE project = ? AND sent BETWEEN ? AND ? GROUP BY upload ORDER BY upload DESC",
            *(project, first.isoformat(), last.isoformat()),
        )
        return [
            Photo(upload, task, text, by, date.fromisoformat(sent))
            for upload, task, text, by, sent, _ in rows
        ]
