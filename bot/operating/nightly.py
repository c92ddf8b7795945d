"""The nightly backup. The names of its files show whether tonight's has been made."""

import hashlib
import logging
import os
import re
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from bot.operating import disk
from bot.operating.backups import back_up
from bot.runtime.home import DATABASE
from bot.settings import Settings
from engine.refusal import Refusal

log = logging.getLogger(__name__)
FAILURE = "backup-failed.txt"  # in the data folder, for `doctor`
_HOUR, _RETRY = 2, timedelta(hours=1)


class Nightly:
    def __init__(self, settings: Settings) -> None:
        self._home, self._folder, self._kept = settings.home, settings.backup_folder, settings.backups_kept
        # Installations that share a backup folder must not prune each other's files.
        self._prefix = f"nightly-{hashlib.sha256(bytes(self._home.resolve())).hexdigest()[:6]}-"
        self._failed_at: datetime | None = None

    def files(self) -> list[Path]:
        """This installation's nightly backups, oldest first."""
        own = re.compile(rf"{self._prefix}\d{{8}}-\d{{6}}\.db")
        return sorted(file for file in self._folder.glob("*.db") if own.fullmatch(file.name))

    def refuse_a_lost_database(self) -> None:
        """Backups of an empty one would push out the good ones within a week."""
        if (files := self.files()) and not os.path.lexists(self._home / DATABASE):
            raise Refusal("operating.lost", home=self._home, backup=files[-1])

    def run_if_due(self, now: datetime) -> None:
        """`now` is the server's local time."""
        if not self._kept or (self._failed_at and timedelta() <= now - self._failed_at < _RETRY):
            return
        last_night = (now - timedelta(hours=_HOUR)).replace(hour=_HOUR, minute=0, second=0)
        try:
            if not any(self._named(last_night) <= file <= self._named(now) for file in self.files()):
                self._run(self._named(now))
        except (Refusal, OSError) as error:
            self._failed_at = now
            log.error("The nightly backup failed, and is tried again in an hour: %s", error)
            with suppress(OSError):
                (self._home / FAILURE).write_text(f"{now:%Y-%m-%d %H:%M}: {error}", encoding="utf-8")

    def _named(self, moment: datetime) -> Path:
        return self._folder / f"{self._prefix}{moment.strftime(disk.STAMP)}.db"

    def _run(self, target: Path) -> None:
        back_up(self._home, target)
        log.info("Backed up to %s", target)
        older = [file for file in reversed(self.files()) if file != target]
        for file in older[self._kept - 1 :]:
            file.unlink()
        (self._home / FAILURE).unlink(missing_ok=True)
