"""Runs the conversation off the event loop: messages on one thread, long jobs on another."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Collection
from datetime import UTC, datetime, timedelta

from bot.conversation.session import Conversation
from bot.messages import INCOMING, Incoming

log = logging.getLogger(__name__)
_UNUSED_UPLOADS_LAST = timedelta(days=7)  # long enough to answer a question about one


class Worker:
    def __init__(self, conversation: Conversation, platforms: Collection[str]) -> None:
        self.conversation, self._store, self._platforms = conversation, conversation.store, platforms
        self._changed = threading.Condition()
        self._wakings = 0
        self._stopping = False

    def accept(self, message: Incoming) -> None:
        """A stranger's file is never fetched."""
        is_file = message.attachment is not None and message.attachment.kind != "other"
        fetch = is_file and self._store.people.by_account(message.platform, message.sender) is not None
        stored = INCOMING.dump_json(message).decode()
        self._store.inbox.add(message.platform, message.event, message.chat, message.sender, stored, fetch)
        self.wake()

    def fetched(self, received: int, name: str, content: bytes) -> None:
        with self._store.transaction():
            self._store.uploads.drop_unused(before=datetime.now(UTC) - _UNUSED_UPLOADS_LAST)
            self._store.inbox.fetched(received, self._store.uploads.add(name, content))
        self.wake()

    def answer_waiting(self) -> bool:
        """One message of each sender, so that a flood from one does not starve the rest."""
        waiting = self._store.inbox.ready(self._platforms)
        for received in waiting:
            self.conversation.handle(received)
            self.wake()
        return bool(waiting)

    def run_next_job(self) -> bool:
        if job := self._store.inbox.start_job(self._platforms):
            self.conversation.run_job(job)
            self.wake()
        return job is not None

    def drain(self) -> None:
        """Does all that waits, on the caller's thread."""
        while self.answer_waiting() or self.run_next_job():
            pass

    def start(self) -> None:
        self._messages = threading.Thread(target=self._repeat, args=[self.answer_waiting], daemon=True)
        self._messages.start()
        threading.Thread(target=self._work_on_jobs, daemon=True).start()

    def stop(self, seconds: float) -> None:
        """Waits for the messages in hand. A job is left to run again at the next start."""
        self._stopping = True
        self.wake()
        self._messages.join(seconds)

    def wake(self) -> None:
        with self._changed:
            self._wakings += 1
            self._changed.notify_all()

    def _work_on_jobs(self) -> None:
        try:
            self.conversation.workshop.warm_up()
        except Exception as error:  # each message that needs the models will say so
            log.error("The models did not load: %s", error)
        if sys.platform == "linux":  # where a thread has a priority of its own
            os.nice(10)
        self._repeat(self.run_next_job)

    def _repeat(self, step: Callable[[], bool]) -> None:
        while not self._stopping:
            seen = self._wakings
            try:
                if step():
                    continue
            except Exception as error:
                log.error("The database cannot be written, trying again: %r", error)
                time.sleep(2)
                continue
            with self._changed:
                if seen == self._wakings:
                    self._changed.wait()
