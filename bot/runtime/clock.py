"""All timed work. What has been done is recorded on disk, so a restart repeats nothing."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from apscheduler.schedulers.background import BackgroundScheduler

from bot.messages import INCOMING
from bot.operating.deleting import sweep
from bot.operating.nightly import Nightly
from bot.runtime.workshop import Workshop
from bot.settings import Settings
from engine.progress.timetable import due, site_calendar
from engine.refusal import Refusal
from storage.store import Store


def queue_due(store: Store, workshop: Workshop, now: datetime) -> None:
    """Queues each due digest as a job of the person who switched it on, so their roles are checked."""
    zones = {project.id: ZoneInfo(project.timezone) for project in store.projects.all()}
    for digest in store.digests.all():
        opened = None
        with suppress(Refusal):  # One damaged schedule must not stop the others' digests.
            opened = workshop.schedule(digest.project) if digest.project in zones else None
        if not opened:
            continue
        asked = INCOMING.validate_json(digest.message)
        for kind, moment in due(now.astimezone(zones[digest.project]), site_calendar(opened.schedule)):
            event = f"digest:{digest.project}:{kind}:{moment.date()}"
            message = replace(asked, event=event, chat=digest.chat, sent_at=now, scheduled=True)
            place, stored = (digest.platform, digest.chat, asked.sender), INCOMING.dump_json(message).decode()
            with store.transaction():
                if moment >= asked.sent_at and store.digests.claim(digest, kind, moment.date()):
                    data = {"scope": digest.scope, "day": moment.date().isoformat()}
                    store.jobs.add(place, digest.project, stored, f"digest_{kind}", data, False)


def start(
    store: Store, workshop: Workshop, settings: Settings, wake: Callable[[], None]
) -> Callable[[], None]:
    """Runs each job at once, to catch up, and then every minute. Returns the function that stops them."""
    nightly = Nightly(settings)

    def queue_digests() -> None:
        queue_due(store, workshop, datetime.now(UTC))
        wake()

    def back_up_and_sweep() -> None:
        # These share a job because the sweep cannot wipe the database while a backup reads it.
        nightly.run_if_due(datetime.now())
        sweep(store, workshop)

    # A long backup skips its next turns. That is intended, so it needs no warning every minute.
    logging.getLogger("apscheduler.scheduler").setLevel(logging.ERROR)
    scheduler = BackgroundScheduler(timezone=UTC)
    for job in (queue_digests, back_up_and_sweep):
        scheduler.add_job(
            job, "interval", minutes=1, next_run_time=datetime.now(UTC), misfire_grace_time=None
        )
    scheduler.start()
    # Nothing waits for a backup: `tieback serve` ends with `os._exit`, and the next start makes it again.
    return lambda: scheduler.shutdown(wait=False)
