"""Checks an installation, changing nothing but the models that it is asked to fetch."""

import asyncio
import logging
import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from importlib.util import find_spec
from pathlib import Path

from bot.channels.checks import Finding
from bot.channels.platforms import PLATFORMS, in_use
from bot.operating import disk, nightly
from bot.operating.backups import named, reading
from bot.runtime.home import DATABASE
from bot.settings import Settings
from engine.models.store import ModelStore
from engine.refusal import Refusal
from prompts.catalog import say
from storage import snapshots
from storage.database import StorageError

_STALE = timedelta(hours=36)


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    status: str  # ok, warn or fail
    message: str


def examine(settings: Settings, fetch: bool) -> Iterator[Check]:
    logging.disable()  # the SDKs' own reports of a failure may quote a token
    models = settings.model_store()
    subjects = {
        **{name: _platform(name) for name in PLATFORMS},
        "disk": _disk(settings),
        "database": _database(settings),
        "backup": _backup(settings),
        "java": _java(),
        "device": _device(models),
        "model": _models(models, fetch),
    }
    try:
        for name, findings in subjects.items():
            try:
                yield from (Check(name, *finding) for finding in findings)
            except Refusal as refusal:
                yield Check(name, "fail", str(refusal))
            except (OSError, StorageError) as error:
                yield Check(name, "fail", say("doctor.no_access", error=error))
    finally:
        logging.disable(logging.NOTSET)


def _platform(name: str) -> Iterator[Finding]:
    used = in_use()
    if name in used:
        yield from asyncio.run(used[name].check())
    elif used:
        yield "ok", say("doctor.unused")
    else:
        yield "warn", say("doctor.no_token", page=name)


def _existing(folder: Path) -> Path:
    """The folder, or the one in which it would be made."""
    return next(each for each in (folder, *folder.absolute().parents) if each.exists())


def _is_writable(folder: Path) -> bool:
    return _existing(folder).is_dir() and os.access(_existing(folder), os.W_OK | os.X_OK)


def _disk(settings: Settings) -> Iterator[Finding]:
    home, database = settings.home, settings.home / DATABASE
    if not _is_writable(home) or (database.exists() and not os.access(database, os.W_OK)):
        raise Refusal("doctor.not_writable", folder=home, setting="TIEBACK_HOME")
    free, size = disk.free_bytes(_existing(home)), database.stat().st_size if database.exists() else 0
    wanted = disk.RESERVE + 2 * size
    about = {"folder": home, "free": disk.megabytes(free), "wanted": disk.megabytes(wanted)}
    if free >= wanted:
        yield "ok", say("doctor.disk", **about)
    else:
        yield "fail" if free < disk.RESERVE else "warn", say("doctor.disk_low", **about)


def _database(settings: Settings) -> Iterator[Finding]:
    nightly.Nightly(settings).refuse_a_lost_database()
    if not (path := settings.home / DATABASE).exists():
        yield "warn", say("operating.no_database", home=path.parent)
        return
    with reading(path):
        found, size = snapshots.verify(path), snapshots.used_bytes(path)
    if found.damaged:
        raise Refusal("doctor.damaged", names=named(found))
    yield "ok", say("doctor.database", count=len(found.projects), size=disk.megabytes(size))
    if found.set_aside:
        yield "warn", say("doctor.set_aside", count=found.set_aside)
    if found.erasing:
        yield "fail", say("doctor.not_wiped")


def _backup(settings: Settings) -> Iterator[Finding]:
    folder, failure = settings.backup_folder, settings.home / nightly.FAILURE
    if not _is_writable(folder):
        raise Refusal("doctor.not_writable", folder=folder, setting="TIEBACK_BACKUPS")
    if settings.backups_kept and failure.exists():
        yield "fail", say("doctor.backup_failed", reason=failure.read_text(encoding="utf-8"))
    files = [*nightly.Nightly(settings).files(), *folder.glob("tieback-*.db")]
    if not (newest := max(files, key=lambda file: file.stat().st_mtime, default=None)):
        yield (
            "warn",
            say("doctor.no_backup" if settings.backups_kept else "doctor.backups_off", folder=folder),
        )
        return
    age = datetime.now() - datetime.fromtimestamp(newest.stat().st_mtime)
    about = {"path": newest, "count": max(0, round(age / timedelta(hours=1)))}
    if age <= _STALE:
        yield "ok", say("doctor.backup", **about)
    else:
        yield "fail" if settings.backups_kept else "warn", say("doctor.backup_old", **about)


def _java() -> Iterator[Finding]:
    if not find_spec("mpxj"):
        yield "warn", say("doctor.no_mpxj")
    elif java := shutil.which("java"):
        yield "ok", say("doctor.java", path=java)
    else:
        yield "warn", say("doctor.no_java")


def _device(models: ModelStore) -> Iterator[Finding]:
    device = models.device
    if device.type == "cpu" and not models.device_name and shutil.which("nvidia-smi"):
        yield "warn", say("doctor.gpu_unused")
    else:
        yield "ok", say("doctor.device", name=device)


def _models(models: ModelStore, fetch: bool) -> Iterator[Finding]:
    from bot.operating import model_checks

    for name, fingerprint in model_checks.base_models().items():
        try:
            if fetch:
                _fetch(models, name)
            model_checks.check(models, name, fingerprint)
        except Refusal as refusal:
            yield "fail", str(refusal)
            continue
        if models.folder and models.find(name) != models.folder / name:
            yield "warn", say("doctor.model_elsewhere", name=name, folder=models.folder)
        else:
            yield "ok", say("doctor.model_matches" if fingerprint else "doctor.model_loads", name=name)


def _fetch(models: ModelStore, name: str) -> None:
    try:
        models.fetch(name)
    except Exception as error:  # The hub's client also raises the errors of its HTTP libraries.
        reason = getattr(error, "strerror", None) or type(error).__name__
        raise Refusal("doctor.not_fetched", name=name, error=reason) from error
