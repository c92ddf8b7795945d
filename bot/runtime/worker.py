"""Runs the conversation off the event loop: messages on one thread, long jobs on others."""

import logging
import threading
import time
from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial

from bot.conversation.outcome import Later, Outcome
from bot.conversation.session import Conversation, Steps
from bot.messages import INCOMING, Incoming
from bot.runtime.floods import MOST_UNDELIVERED, MOST_WAITING
from bot.runtime.host import lower_priority, return_memory
from bot.runtime.lanes import Lanes
from bot.runtime.right_of_way import right_of_way
from engine.refusal import Refusal
from storage.database import StorageError, may_pass
from storage.inbox import EVENTS_LAST, Received
from storage.jobs import Job

log = logging.getLogger(__name__)
_UNUSED_UPLOADS_LAST = timedelta(days=7)  # long enough to answer a question about one
_JOBS_AT_ONCE = 2  # so that a long import does not keep everyone else's files waiting
_LONGEST_PAUSE = 30  # seconds


class Worker:
    def __init__(self, conversation: Conversation, platforms: Collection[str]) -> None:
        self.conversation, self._store, self._platforms = conversation, conversation.store, platforms
        self._changed = threading.Condition()
        self._wakings = 0
        self._stopping = False
        self._lanes = Lanes(on_done=self.wake)
        self._waiting: dict[int, tuple[Future[Outcome], Steps | None]] = {}  # for slow work, by message
        self._backlog: int | None = (
            None  # limits undelivered replies, once there is a postman to deliver them
        )
        self._last_served, self._starting, self._running = "", threading.Lock(), list[Job]()
        self._delayed, self._told = dict[int, int](), set[int]()  # of the jobs that could not be stored
        self._store.inbox.count_crashes(platforms)

    def accept(self, message: Incoming) -> None:
        """A stranger's file is never fetched."""
        place = message.platform, message.chat, message.sender
        # Telegram reports the first reaction to a message as an edit.
        if message.edited and self._store.inbox.already_reads(place, message.message, message.text):
            return None
        if self._store.inbox.waiting_from(place) >= MOST_WAITING:
            return self.conversation.turn_away(message)
        is_file = message.attachment is not None and message.attachment.kind != "other"
        fetch = is_file and self._store.people.by_account(message.platform, message.sender) is not None
        stored = INCOMING.dump_json(message).decode()
        with self._store.transaction():
            self._store.inbox.add(place, message.event, stored, fetch, message.message, message.text)
        return self.wake()

    def fetched(self, received: int, name: str, content: bytes) -> None:
        with self._store.transaction():
            self._store.uploads.drop_unused(before=datetime.now(UTC) - _UNUSED_UPLOADS_LAST)
            self._store.inbox.fetched(received, self._store.uploads.add(name, content))
        self.wake()

    def answer_waiting(self) -> bool:
        """One message of each sender, so that a flood from one does not starve the rest."""
        busy = [number for number, (work, _) in self._waiting.items() if not work.done()]
        ready = self._store.inbox.ready(self._platforms, busy, self._backlog)
        if not ready and self._waiting:  # deleting a project also finishes its waiting messages
            still_open = dict(self._store.erasure.open_messages())
            self._waiting = {number: each for number, each in self._waiting.items() if number in still_open}
        fresh = [each for each in ready if not each.crashes and each.id not in self._waiting]
        with right_of_way(len(ready) > 1):
            if len(fresh) > 1:
                with self._store.inbox.in_hand(fresh):
                    self.conversation.read_ahead(fresh)
            for received in ready:
                if not self._stopping:
                    self._advance(received)
                    self.wake()
        return bool(ready)

    def _advance(self, received: Received) -> None:
        """Takes a message to its commit, or to the next slow work that it has to wait for."""
        done, steps = self._waiting.pop(received.id, (None, None))
        with self._store.inbox.in_hand([received]):
            try:
                later = (
                    steps.send(done) if steps and done else next(steps := self.conversation.handle(received))
                )
            except StopIteration:
                return
        self._waiting[received.id] = (
            self._lanes.run(later.lane, partial(self._work_for, received, later)),
            steps,
        )

    def _work_for(self, received: Received, later: Later) -> Outcome:
        # Should loading end the process, the message that happened to need it is not to blame.
        with self._store.inbox.in_hand([] if later.lane == "loading" else [received]), self._store.reading():
            return later.work()

    def run_next_job(self) -> bool:
        with self._starting:
            if not (job := self._store.jobs.start(self._platforms, self._last_served, self._running)):
                return False
            self._last_served = job.sender
            self._running.append(job)
        try:
            self.conversation.run_job(job)
        except Exception:  # Only a fault that may pass, such as a full disk, gets this far.
            self._put_off(job)
            raise
        finally:
            with self._starting:
                self._running.remove(job)
        self.wake()
        return_memory()
        return True

    def _put_off(self, job: Job) -> None:
        """It waits longer each time, and its sender is told why once."""
        tries = self._delayed[job.id] = self._delayed.get(job.id, 0) + 1
        with suppress(StorageError):
            self._store.jobs.excuse(job)
            if job.id not in self._told:
                self.conversation.refuse(
                    INCOMING.validate_json(job.message), Refusal("chat.disk_full"), lambda: True
                )
                self._told.add(job.id)
        time.sleep(min(tries - 1, _LONGEST_PAUSE))

    def drain(self, jobs: bool = True) -> None:
        """Does all that waits, with messages and jobs on the caller's thread."""
        while True:
            pending = [work for work, _ in self._waiting.values() if not work.done()]
            if self.answer_waiting() or (jobs and not pending and self.run_next_job()):
                continue
            if not pending:
                return
            wait(pending, return_when=FIRST_COMPLETED)

    def start(self) -> None:
        self._store.inbox.forget_events(before=datetime.now(UTC) - EVENTS_LAST)
        self._backlog = MOST_UNDELIVERED
        steps = self.conversation.workshop.warm_up_steps()
        models, *_ = [self._lanes.run("loading", partial(_warm_up, step), when_idle=True) for step in steps]
        self._lanes.run("learning", partial(_warm_up, self.conversation.workshop.retrain_outdated))
        # A message that was in hand at a crash waits for the models, so that a kill now is not blamed on it.
        self._waiting = dict.fromkeys(self._store.inbox.suspects(), (models, None))
        self._messages = threading.Thread(
            target=self._repeat, args=[self.answer_waiting], name="messages", daemon=True
        )
        self._messages.start()
        for _ in range(_JOBS_AT_ONCE):
            threading.Thread(target=self._work_on_jobs, name="jobs", daemon=True).start()

    def stop(self, seconds: float) -> None:
        """Waits for the message in hand. Jobs and slow work are left to run again at the next start."""
        self._stopping = True
        self.wake()
        self._messages.join(seconds)
        if not self._messages.is_alive():
            self._store.inbox.put_down(list(self._waiting))

    def wake(self) -> None:
        with self._changed:
            self._wakings += 1
            self._changed.notify_all()

    def _work_on_jobs(self) -> None:
        lower_priority(10)
        self._repeat(self.run_next_job)

    def _repeat(self, step: Callable[[], bool]) -> None:
        while not self._stopping:
            seen = self._wakings
            try:
                if step():
                    continue
            except Exception as error:
                log.error("Work has stalled, and is tried again: %r", error, exc_info=not may_pass(error))
                time.sleep(2)
                continue
            with self._changed:
                if seen == self._wakings:
                    self._changed.wait()


def _warm_up(step: Callable[[], object]) -> Outcome:
    try:
        step()
    except Exception as error:  # each message that needs it will try again, and say so
        log.error("A model or schedule did not load: %s", error)
    return []
