"""Deletes a project: first all access and whatever is under way for it, then its rows, then every trace."""

import logging
import re
import shutil
import time
from datetime import UTC, datetime, timedelta

from bot.messages import INCOMING, OUTGOING, Incoming, Outgoing
from bot.operating import disk
from bot.runtime.home import RESTORING
from bot.runtime.workshop import Workshop
from engine.language.words import language_of
from engine.refusal import Refusal
from prompts.catalog import say
from storage import snapshots
from storage.database import StorageError
from storage.store import Store

log = logging.getLogger(__name__)
# Wiping writes the whole database anew, and holds up all other writing. So a large one waits for a lull.
_QUICK, _QUIET = 20 * disk.MEGABYTE, timedelta(minutes=20)
_PAUSE = 0.03  # seconds, in which others that wait to write get their turn


def delete(store: Store, project: int) -> None:
    """Call it in a transaction. Work that is under way then finds its row finished, and commits nothing."""
    dropped = [INCOMING.validate_json(message) for message in store.erasure.job_messages(project)]
    for received, stored in store.erasure.open_messages():
        # Left waiting, it would be taken as meant for the sender's next project.
        if _project_of(store, message := INCOMING.validate_json(stored)) == project:
            store.inbox.finish(received)
            dropped.append(message)
    moved = store.erasure.working_in(project)
    for message in dropped:
        if not message.scheduled:
            person = store.people.by_account(message.platform, message.sender)
            text = say("operating.gone", language_of((person and person.language) or message.language))
            reply = Outgoing(
                message.chat, message.sender, text, thread=message.thread, private=message.private
            )
            _queue(store, message.platform, reply)
    accounts = {person: store.contacts.of(person) for person in moved}
    store.erasure.delete(project)
    for platform, user, language in accounts.values():
        if (person := store.people.by_account(platform, user)) and (left := store.projects.current(person)):
            text = say("operating.moved_on", language_of(person.language or language), name=left.name)
            _queue(store, platform, Outgoing("", user, text))


def _queue(store: Store, platform: str, message: Outgoing) -> None:
    place = platform, message.chat, message.recipient
    store.outbox.add(None, place, OUTGOING.dump_json(message).decode(), None, None)


def _project_of(store: Store, message: Incoming) -> int | None:
    if (pressed := re.match(r"(\d{1,15}):", message.press)) and (
        asked := store.questions.get(int(pressed[1]))
    ):
        return asked.project
    if not message.private:
        return store.projects.of_group(message.platform, message.chat)
    person = store.people.by_account(message.platform, message.sender)
    current = store.projects.current(person) if person else None
    return current.id if current else None


def sweep(store: Store, workshop: Workshop) -> bool:
    """Clears deleted projects from memory, the cache and the database's files. False if a trace is left."""
    # Read in this order, a project that is being created is never taken for a deleted one.
    gone = set(range(1, store.projects.next_id())) - {project.id for project in store.projects.all()}
    workshop.forget(gone)
    try:
        while store.erasure.clear_some():
            time.sleep(_PAUSE)
        if store.erasure.pending():
            shutil.rmtree(store.path.with_name(RESTORING), ignore_errors=True)
            if snapshots.used_bytes(store.path) > _QUICK and store.inbox.any_since(
                datetime.now(UTC) - _QUIET
            ):
                return False
            # SQLite builds the new file in a temporary one, and passes it through the log.
            disk.require_room(store.path.parent, 2 * snapshots.used_bytes(store.path))
        return store.erasure.wipe()
    except (Refusal, StorageError) as error:
        log.warning("The traces of a deleted project are not wiped yet: %s", error)
        return False
