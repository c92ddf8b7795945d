"""Queues the scheduled messages. The database, not the scheduler, knows which have been queued."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from apscheduler.schedulers.background import BackgroundScheduler

from bot.messages import INCOMING
from bot.runtime.workshop import Workshop
from engine.progress.timetable import due, site_calendar
from storage.store import Store


def queue_due(store: Store, workshop: Workshop, now: datetime) -> None:
    """Each becomes a job in the name of whoever switched it on, so their roles are checked when it runs."""
    zones = {project.id: ZoneInfo(project.timezone) for project in store.projects.all()}
    for digest in store.digests.all():
        if digest.project not in zones or not (opened := workshop.schedule(digest.project)):
            continue
        asked = INCOMING.validate_json(digest.message)
        for kind, moment in due(now.astimezone(zones[digest.project]), site_calendar(opened.schedule)):
            event = f"digest:{digest.project}:{kind}:{moment.date()}"
            message = replace(asked, event=event, chat=digest.chat, sent_at=now, scheduled=True)
            place, stored = (digest.platform, digest.chat, asked.sender), INCOMING.dump_json(message).decode()
            with store.transaction():
                if moment >= asked.sent_at and store.digests.claim(digest, kind, moment.date()):
                    data = {"scope": digest.scope, "day": moment.date().isoformat()}
                    store.inbox.add_job(place, digest.project, stored, f"digest_{kind}", data, False)


def start(store: Store, workshop: Workshop, wake: Callable[[], None]) -> Callable[[], None]:
    """Looks at once, to catch up, and then every minute. Returns what stops it."""

    def look() -> None:
        queue_due(store, workshop, datetime.now(UTC))
        wake()

    scheduler = BackgroundScheduler(timezone=UTC)
    scheduler.add_job(look, "interval", minutes=1, next_run_time=datetime.now(UTC), misfire_grace_time=None)
    scheduler.start()
    return lambda: scheduler.shutdown(wait=False)
