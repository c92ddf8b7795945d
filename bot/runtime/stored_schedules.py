"""Loads a stored schedule, and reads its file again for what is not stored: times of day, and the network."""

import logging
from dataclasses import replace

from engine.forecast.basis import Basis, has_logic
from engine.plans.model import Activity, ReadOptions, Schedule
from engine.plans.networks import read_network
from engine.plans.reading import read_plan
from engine.plans.updates import with_keys_of
from engine.refusal import Refusal
from storage.schedules import DamagedSchedule, Version
from storage.store import Store
from storage.uploads import Upload

log = logging.getLogger(__name__)


def load(store: Store, version: int) -> Schedule:
    """The first load of an older version reads its file again, which can take seconds."""
    # Asked first, since another thread may store the times between these two reads.
    try:
        older, stored = store.schedules.lacking_times(version), store.schedules.load(version)
    except DamagedSchedule:
        return _mended(store, version)
    if not older or stored.format == "sheet":  # a sheet's times are not read
        return stored
    # Nothing is stored after a failure, since its cause may pass, as when Java is missing.
    if not (read := _read_again(store, older)):
        return stored
    timed = _with_times(stored, read)
    with store.transaction():
        store.schedules.rewrite(version, timed)
    return timed


def _mended(store: Store, version: int) -> Schedule:
    found = store.schedules.get(version)
    if not (found and (read := _read_again(store, found))):
        raise Refusal("schedules.damaged")
    log.warning("Schedule version %s was damaged, and has been read again from its file", version)
    with store.transaction():
        store.schedules.rewrite(version, read)
    return read


def basis(store: Store, version: int, stored: Schedule) -> Basis | Refusal:
    found = store.schedules.get(version)
    if not (found and (upload := store.uploads.get(found.upload))):
        return Refusal("schedules.send_again")
    read = _read_again(store, found) if stored.format == "sheet" else None  # Its links may read better today.
    return basis_of(upload, found.options, with_keys_of(stored, read) if read else stored)


def basis_of(upload: Upload, options: ReadOptions, schedule: Schedule) -> Basis | Refusal:
    if not has_logic(schedule):
        return Refusal("forecast.no_logic")
    try:
        return Basis(schedule, read_network(upload.content, upload.name, options, schedule))
    except Refusal as refusal:
        return Refusal(refusal.key, **refusal.values)  # without the traceback, which holds the whole file


def _read_again(store: Store, version: Version) -> Schedule | None:
    if not (upload := store.uploads.get(version.upload)):
        return None
    try:
        plan = read_plan(upload.content, upload.name, version.options)
    except Refusal as refusal:
        log.warning("Schedule version %s cannot be read again: %s", version.id, refusal.key)
        return None
    return plan if isinstance(plan, Schedule) else None


def _with_times(stored: Schedule, read: Schedule) -> Schedule:
    """Links and approvals rest on the stored values, so all else stays, however the file reads today."""
    by_key = {activity.key: activity for activity in read.activities}
    return replace(
        stored,
        activities=tuple(_timed(each, by_key.get(each.key, each)) for each in stored.activities),
        data_time=read.data_time if read.data_date == stored.data_date else None,
    )


def _timed(stored: Activity, read: Activity) -> Activity:
    same_figures = (read.percent, read.remaining_days) == (stored.percent, stored.remaining_days)
    return replace(
        stored,
        actual_start_time=read.actual_start_time if read.actual_start == stored.actual_start else None,
        actual_finish_time=read.actual_finish_time if read.actual_finish == stored.actual_finish else None,
        unrounded_percent=read.unrounded_percent if same_figures else None,
        unrounded_remaining_days=read.unrounded_remaining_days if same_figures else None,
    )
