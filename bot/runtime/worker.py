"""Runs the conversation off the event loop: messages on one thread, long jobs on another."""

import logging
import threading
import time
from collections.abc import Callable, Collection, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial

from bot.conversation.session import Conversation
from bot.messages import INCOMING, Incoming
from bot.runtime.floods import MOST_UNDELIVERED, MOST_WAITING
from bot.runtime.host import give_way, return_memory
from bot.runtime.lanes import Lanes
from bot.runtime.slow import Results, Slow, hurrying
from storage.database import may_pass
from storage.inbox import Received

log = logging.getLogger(__name__)
_UNUSED_UPLOADS_LAST = timedelta(days=7)  # long enough to answer a question about one
_EVENTS_LAST = timedelta(days=30)  # neither platform delivers a message again after a day


class Worker:
    def __init__(self, conversation: Conversation, platforms: Collection[str]) -> None:
        self.conversation, self._store, self._platforms = conversation, conversation.store, platforms
        self._changed = threading.Condition()
        self._wakings = 0
        self._stopping = False
        self._lanes: Lanes | None = None  # until it is started, all work is done on the caller's thread
        self._parked: dict[int, Results] = {}  # the slow work of each message that has asked for some
        self._last_served = ""
        self._store.inbox.count_crashes(platforms)

    def accept(self, message: Incoming) -> None:
        """A stranger's file is never fetched."""
        place = message.platform, message.chat, message.sender
        if self._store.inbox.waiting_from(place) >= MOST_WAITING:
            return self.conversation.turn_away(message)
        is_file = message.attachment is not None and message.attachment.kind != "other"
        fetch = is_file and self._store.people.by_account(message.platform, message.sender) is not None
        self._store.inbox.add(place, message.event, INCOMING.dump_json(message).decode(), fetch)
        return self.wake()

    def fetched(self, received: int, name: str, content: bytes) -> None:
        with self._store.transaction():
            self._store.uploads.drop_unused(before=datetime.now(UTC) - _UNUSED_UPLOADS_LAST)
            self._store.inbox.fetched(received, self._store.uploads.add(name, content))
        self.wake()

    def answer_waiting(self) -> bool:
        """One message of each sender, so that a flood from one does not starve the rest."""
        busy = [
            number for number, results in self._parked.items() if not all(r.done() for r in results.values())
        ]
        waiting = self._store.inbox.ready(self._platforms, busy, MOST_UNDELIVERED if self._lanes else None)
        self._batch([each for each in waiting if not each.crashes])
        for received in waiting:
            if not self._stopping:
                self._answer(received)
                self.wake()
        return bool(waiting)

    def _batch(self, waiting: Sequence[Received]) -> None:
        if len(waiting) > 1:
            with self._store.inbox.in_hand(waiting), hurrying({}):
                self.conversation.foresee(waiting)

    def _answer(self, received: Received) -> None:
        results = self._parked.pop(received.id, {})
        try:
            with self._store.inbox.in_hand([received]), hurrying(results if self._lanes else None):
                self.conversation.handle(received)
        except Slow as slow:
            assert self._lanes
            # Should loading end the process, the message that happened to need it is not to blame.
            work = slow.work if slow.lane == "loading" else partial(self._on_behalf_of, received, slow.work)
            self._parked[received.id] = results | {slow.key: self._lanes.ask(slow.lane, slow.key, work)}

    def _on_behalf_of(self, received: Received, work: Callable[[], object]) -> object:
        with self._store.inbox.in_hand([received]):
            return work()

    def run_next_job(self) -> bool:
        if job := self._store.inbox.start_job(self._platforms, rather_not=self._last_served):
            self._last_served = job.sender
            self.conversation.run_job(job)
            self.wake()
            return_memory()
        return job is not None

    def drain(self) -> None:
        """Does all that waits, on the caller's thread."""
        while self.answer_waiting() or self.run_next_job():
            pass

    def start(self) -> None:
        self._store.inbox.forget_events(before=datetime.now(UTC) - _EVENTS_LAST)
        self._lanes = Lanes(on_done=self.wake)
        steps = self.conversation.workshop.warm_up_steps()
        models, *_ = [self._lanes.when_idle("loading", partial(_warm_up, step)) for step in steps]
        # While the models load, a message is in hand for so long that any kill would be blamed on it again.
        self._parked = {number: {"models": models} for number in self._store.inbox.suspects()}
        self._messages = threading.Thread(
            target=self._repeat, args=[self.answer_waiting], name="messages", daemon=True
        )
        self._messages.start()
        threading.Thread(target=self._work_on_jobs, name="jobs", daemon=True).start()

    def stop(self, seconds: float) -> None:
        """Waits for the message in hand. Jobs and slow work are left to run again at the next start."""
        self._stopping = True
        self.wake()
        self._messages.join(seconds)
        if not self._messages.is_alive():
            self._store.inbox.put_down(list(self._parked))

    def wake(self) -> None:
        with self._changed:
            self._wakings += 1
            self._changed.notify_all()

    def _work_on_jobs(self) -> None:
        give_way(10)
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


def _warm_up(step: Callable[[], object]) -> None:
    try:
        step()
    except Exception as error:  # each message that needs it will try again, and say so
        log.error("A model or schedule did not load: %s", error)
