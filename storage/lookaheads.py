"""The look-ahead sheets that a project has taken, and how each person said that theirs are laid out."""

from storage.database import Repository


class Lookaheads(Repository):
    def add(self, change: int, upload: int, digest: str) -> None:
        self._db.insert("lookaheads", change=change, upload=upload, digest=digest)

    def has(self, project: int, digest: str) -> bool:
        sql = "SELECT 1 FROM lookaheads CROSS JOIN standing_changes c ON c.id = change"
        return bool(self._db.value(f"{sql} WHERE project = ? AND digest = ?", project, digest))

    def layout(self, project: int, person: int, doubt: str) -> str | None:
        sql = "SELECT answer FROM layouts WHERE project = ? AND person = ? AND doubt = ?"
        answer: str | None = self._db.value(sql, project, person, doubt)
        return answer

    def remember_layout(self, project: int, person: int, doubt: str, answer: str) -> None:
        self._db.run("INSERT OR REPLACE INTO layouts VALUES (?, ?, ?, ?)", project, person, doubt, answer)
