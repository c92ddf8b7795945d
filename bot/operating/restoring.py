"""Puts a backup, or an exported project, in the place of the database."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import mkdtemp

from bot.channels.terminal import PLATFORM as TERMINAL
from bot.operating import archives, disk
from bot.operating.backups import named, reading
from bot.runtime.home import DATABASE, RESTORING, only_one
from engine.refusal import Refusal
from storage import extracts, resuming, snapshots

_SQLITE, _ZIP = b"SQLite format 3\0", b"PK\x03\x04"


@dataclass(frozen=True, slots=True)
class Restored:
    projects: list[str]
    replaced: Path | None  # the database that was there, kept aside
    shut_out: list[str]
    groups_unbound: int
    lacks_sealed_answers: bool


def restore(file: Path, home: Path, keep_access: bool = False, despite_damage: bool = False) -> Restored:
    is_export, database = _is_export(file), home / DATABASE
    with _alone(home), disk.writing(database), _workplace(home) as incoming:
        with reading(file):
            if is_export:
                archives.unpack(file, incoming)
            elif snapshots.verify(file).without_files:
                raise Refusal("operating.restore_the_zip", path=file)
            else:
                disk.require_room(home, snapshots.used_bytes(file))
                snapshots.copy(file, incoming)
            projects = (found := snapshots.verify(incoming)).projects
        if found.damaged and not despite_damage:
            raise Refusal("operating.holds_damage", path=file, names=named(found))
        if is_export and database.exists():
            with reading(database):
                if snapshots.contents(database).projects.keys() - projects.keys():
                    raise Refusal("operating.not_empty", home=home)
        lacks_answers = is_export and extracts.lacks_answers(incoming)
        lost = resuming.resume(incoming, resuming.read_present(database), keep_access, TERMINAL)
        incoming.chmod(0o600)
        disk.flush(incoming)
        replaced = _set_aside(database)
        incoming.replace(database)
        disk.flush(home)
    return Restored(list(projects.values()), replaced, *lost, lacks_answers)


def _is_export(file: Path) -> bool:
    try:
        with file.open("rb") as opened:
            start = opened.read(len(_SQLITE))
    except OSError as error:
        raise Refusal("command.unreadable", path=file, error=error.strerror) from error
    if not start.startswith((_SQLITE, _ZIP)):
        raise Refusal("operating.not_ours", path=file)
    return start.startswith(_ZIP)


@contextmanager
def _alone(home: Path) -> Iterator[None]:
    with ExitStack() as locks:
        for command in ("serve", "chat", "project", "restore"):
            try:
                locks.enter_context(only_one(command, home))
            except Refusal as refusal:
                if refusal.key != "command.already_running":
                    raise
                raise Refusal("operating.in_use", **refusal.values) from None
        yield


@contextmanager
def _workplace(home: Path) -> Iterator[Path]:
    """A temporary path on the database's disk, so that the last step is only a rename."""
    folder = home / RESTORING
    shutil.rmtree(folder, ignore_errors=True)  # left by a restore that was killed
    folder.mkdir(mode=0o700)
    try:
        yield folder / DATABASE
    finally:
        shutil.rmtree(folder)


def _set_aside(database: Path) -> Path | None:
    """The database also stays where it is, so that a kill never leaves the folder without one."""
    if not (files := [file for file in snapshots.with_journals(database) if file.exists()]):
        return None
    folder = Path(mkdtemp(prefix=f"replaced-{datetime.now().strftime(disk.STAMP)}-", dir=database.parent))
    with suppress(OSError):  # A link takes no room, but not every disk has them.
        if files == [database]:
            (folder / DATABASE).hardlink_to(database)
    for file in files:
        if not (folder / file.name).exists():
            disk.flush(Path(shutil.copy(file, folder)))
    disk.flush(folder)
    # A log holds the latest changes, and would corrupt the restored database.
    if files != [database]:
        snapshots.fold_log(database)
        for journal in snapshots.with_journals(database)[:-1]:
            journal.unlink(missing_ok=True)
    return folder / DATABASE
