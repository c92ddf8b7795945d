"""A project's history as plain rows, for people to read."""

from dataclasses import dataclass
from typing import Any

from storage.database import Repository

_CHANGE = "JOIN changes c ON c.id = change JOIN people p ON p.id = c.person"
_STANDS = "c.id IN (SELECT id FROM standing_changes WHERE project = ?1)"


@dataclass(frozen=True, slots=True)
class Size:
    members: int
    changes: int
    files: int
    file_bytes: int


class Records(Repository):
    def size(self, project: int) -> Size:
        return Size(
            *self._db.row(
                "SELECT (SELECT count(DISTINCT person) FROM members WHERE project = ?1),"
                " (SELECT count(*) FROM changes WHERE project = ?1),"
                " count(*), coalesce(sum(length(content)), 0) FROM uploads WHERE project = ?1",
                project,
            )
        )

    def changes(self, project: int) -> list[Any]:
        return self._db.rows(
            f"SELECT c.id, made_at, p.name, kind, subject, undoes IS NOT NULL OR {_STANDS} FROM changes c"
            " JOIN people p ON p.id = c.person WHERE c.project = ?1 ORDER BY c.id",
            project,
        )

    def reports(self, project: int) -> list[Any]:
        return self._db.rows(
            f"SELECT c.id, day, p.name, t.text, m.text, percent, {_STANDS} FROM mentions m {_CHANGE}"
            " JOIN tasks t ON t.id = m.task WHERE c.project = ?1 ORDER BY m.id",
            project,
        )

    def files(self, project: int) -> list[Any]:
        """A photo is listed with the text that it was sent with."""
        return self._db.rows(
            "SELECT id, name, received_at, (SELECT text FROM photos JOIN mentions m USING (change)"
            " WHERE upload = u.id ORDER BY m.id DESC) FROM uploads u WHERE project = ? ORDER BY id",
            project,
        )
