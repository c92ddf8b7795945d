"""Files as they were sent."""

from dataclasses import dataclass
from datetime import datetime

from storage.damage import checksum
from storage.database import Repository, now, stamp


@dataclass(frozen=True, slots=True)
class Upload:
    id: int
    name: str
    content: bytes


class Uploads(Repository):
    def add(self, name: str, content: bytes) -> int:
        """It also mends any stored copy of the same file that has been damaged."""
        sha256, copies = checksum(content), "SELECT upload FROM checksums WHERE sha256 = ?2"
        self._db.run(
            f"UPDATE uploads SET content = ?1 WHERE id IN ({copies}) AND content != ?1", content, sha256
        )
        upload = self._db.insert("uploads", name=name, received_at=now(), content=content)
        self._db.insert("checksums", upload=upload, sha256=sha256)
        return upload

    def get(self, upload: int) -> Upload | None:
        """None for one that is gone or damaged."""
        sql = "SELECT id, name, content, sha256 FROM uploads JOIN checksums ON upload = id WHERE id = ?"
        row = self._db.row(sql, upload)
        return Upload(*row[:3]) if row and checksum(row[2]) == row[3] else None

    def is_whole(self, upload: int, content: bytes) -> bool:
        return self._db.value("SELECT sha256 FROM checksums WHERE upload = ?", upload) in (
            None,
            checksum(content),
        )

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
