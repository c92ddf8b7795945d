"""Schedule versions. The current one is the newest whose upload was not undone."""

import zlib
from dataclasses import dataclass

from pydantic import TypeAdapter

from engine.plans.model import ReadOptions, Schedule
from storage.database import Repository

_SCHEDULE, _OPTIONS = TypeAdapter(Schedule), TypeAdapter(ReadOptions)


class DamagedSchedule(Exception):
    """Its bytes have changed on the disk."""


@dataclass(frozen=True, slots=True)
class Version:
    id: int
    upload: int
    options: ReadOptions


def _packed(schedule: Schedule) -> bytes:
    return zlib.compress(_SCHEDULE.dump_json(schedule), 1)


class Schedules(Repository):
    def add(self, change: int, upload: int, options: ReadOptions, schedule: Schedule) -> int:
        return self._db.insert(
            "schedule_versions",
            change=change,
            upload=upload,
            options=_OPTIONS.dump_json(options).decode(),
            schedule=_packed(schedule),
        )

    def current(self, project: int) -> Version | None:
        row = self._db.row(
            "SELECT v.id, upload, options FROM schedule_versions v JOIN standing_changes c ON c.id = v.change"
            " WHERE c.project = ? AND c.kind = 'schedule' ORDER BY c.id DESC LIMIT 1",
            project,
        )
        return Version(row[0], row[1], _OPTIONS.validate_json(row[2])) if row else None

    def load(self, version: int) -> Schedule:
        return _SCHEDULE.validate_json(self._json(version))

    def lacking_times(self, version: int) -> Version | None:
        """Returns the version only if it was stored by an old release, which kept no times of day."""
        # Every field is written, even an empty one, and JSON escapes the quotes within a user's text.
        if b'"data_time":' in self._json(version):
            return None
        return self.get(version)

    def get(self, version: int) -> Version | None:
        row = self._db.row("SELECT upload, options FROM schedule_versions WHERE id = ?", version)
        return Version(version, row[0], _OPTIONS.validate_json(row[1])) if row else None

    def rewrite(self, version: int, schedule: Schedule) -> None:
        self._db.run("UPDATE schedule_versions SET schedule = ? WHERE id = ?", _packed(schedule), version)

    def _json(self, version: int) -> bytes:
        try:
            return zlib.decompress(
                self._db.value("SELECT schedule FROM schedule_versions WHERE id = ?", version)
            )
        except zlib.error:
            raise DamagedSchedule from None
