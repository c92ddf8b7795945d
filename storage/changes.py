"""The ledger: who changed what, and when. A change's rows count until it is undone."""

from dataclasses import dataclass

from storage.database import Repository, now


def standing_rows(column: str) -> str:
    """SQL for the rows of project ?1 that were not undone, and whose column is in the JSON list ?2."""
    # CROSS JOIN makes SQLite start from the listed rows, and not from all the project's changes.
    listed = f"{column} IN (SELECT value FROM json_each(?2))"
    return f"CROSS JOIN standing_changes c ON c.id = change WHERE c.project = ?1 AND {listed}"


@dataclass(frozen=True, slots=True)
class Change:
    id: int
    kind: str
    subject: str  # how to name it to the user


class Changes(Repository):
    def add(self, project: int, person: int, kind: str, subject: str) -> int:
        return self._db.insert(
            "changes", project=project, person=person, made_at=now(), kind=kind, subject=subject
        )

    def newest(self) -> int:
        return int(self._db.value("SELECT max(id) FROM changes") or 0)

    def newest_of(self, project: int) -> int:
        return int(self._db.value("SELECT max(id) FROM changes WHERE project = ?", project) or 0)

    def standing(self, project: int, change: int) -> Change | None:
        sql = "SELECT id, kind, subject FROM standing_changes WHERE project = ? AND id = ?"
        row = self._db.row(sql, project, change)
        return Change(*row) if row else None

    def latest_by(self, project: int, person: int, limit: int) -> list[Change]:
        sql = "SELECT id, kind, subject FROM standing_changes WHERE project = ? AND person = ?"
        sql += " ORDER BY id DESC LIMIT ?"
        return [Change(*row) for row in self._db.rows(sql, project, person, limit)]

    def undo(self, project: int, person: int, change: Change) -> None:
        reversal = {"kind": "undo", "subject": change.subject, "undoes": change.id}
        self._db.insert("changes", project=project, person=person, made_at=now(), **reversal)
