"""Files as they were sent."""

from dataclasses import dataclass
from datetime import datetime

from storage.database import Repository, now, stamp


@dataclass(frozen=True, slots=True)
class Upload:
    id: int
    name: str
    content: bytes


class Uploads(Repository):
    def add(self, name: str, content: bytes) -> int:
        return self._db.insert("uploads", name=name, received_at=now(), content=content)

    def get(self, upload: int) -> Upload | None:
        row = self._db.row("SELECT id, name, content FROM uploads WHERE id = ?", upload)
        return Upload(*row) if row else None

    def keep(self, upload: Upload, project: int) -> int:
        """Gives the file to the project. Another project's file is copied, so each can delete its own."""
        sql = "UPDATE uploads SET project = ?, kept = 1 WHERE id = ? AND coalesce(project, ?) = ?"
        if self._db.run(sql, project, upload.id, project, project):
            return upload.id
        return self.keep(Upload(self.add(upload.name, upload.content), upload.name, upload.content), project)

    def drop_unused(self, before: datetime) -> None:
        self._db.run(
            "DELETE FROM uploads WHERE NOT kept AND received_at < ? AND NOT EXISTS (SELECT 1 FROM jobs)"
            " AND id NOT IN (SELECT upload FROM inbox WHERE state = 'ready' AND upload IS NOT NULL)",
            stamp(before),
        )
