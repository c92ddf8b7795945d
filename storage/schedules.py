"""Schedule versions. The current one is the newest whose upload was not undone."""

import zlib
from dataclasses import dataclass

from pydantic import TypeAdapter

from engine.plans.model import ReadOptions, Schedule
from storage.database import Repository

_SCHEDULE, _OPTIONS = TypeAdapter(Schedule), TypeAdapter(ReadOptions)


@dataclass(frozen=True, slots=True)
class Version:
    id: int
    upload: int
    options: ReadOptions


class Schedules(Repository):
    def add(self, change: int, upload: int, options: ReadOptions, schedule: Schedule) -> int:
        return self._db.insert(
            "schedule_versions",
            change=change,
            upload=upload,
            options=_OPTIONS.dump_json(options).decode(),
            schedule=zlib.compress(_SCHEDULE.dump_json(schedule), 1),
        )

    def current(self, project: int) -> Version | None:
        row = self._db.row(
            "SELECT v.id, upload, options FROM schedule_versions v JOIN standing_changes c ON c.id = v.change"
            " WHERE c.project = ? AND c.kind = 'schedule' ORDER BY c.id DESC LIMIT 1",
            project,
        )
        return Version(row[0], row[1], _OPTIONS.validate_json(row[2])) if row else None

    def load(self, version: int) -> Schedule:
        stored = self._db.value("SELECT schedule FROM schedule_versions WHERE id = ?", version)
        return _SCHEDULE.validate_json(zlib.decompress(stored))
