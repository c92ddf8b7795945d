"""Carries one channel's traffic: stores what arrives, fetches its files, and delivers the outbox."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import count

from bot.channels.base import Channel, ChannelDown, LastHeard, NotInChat, Undeliverable
from bot.channels.pacing import Backoff
from bot.messages import INCOMING, OUTGOING, Incoming, Outgoing
from bot.runtime.worker import Worker
from engine.refusal import Refusal
from storage.database import StorageError, may_pass
from storage.inbox import Received
from storage.outbox import Queued

log = logging.getLogger(__name__)
_DOWNLOAD_TRIES = 5


def outgoing(queued: Queued) -> Outgoing:
    message = OUTGOING.validate_json(queued.message)
    file = replace(message.file, content=queued.file or b"") if message.file else None
    return replace(message, chat=queued.chat, file=file)


class Postman:
    def __init__(self, channel: Channel, worker: Worker) -> None:
        self._channel, self._worker, self._store = channel, worker, worker.conversation.store
        self._work = asyncio.Event()
        self._busy: set[tuple[str, int]] = set()

    async def accept(self, message: Incoming) -> None:
        await _stored(partial(self._worker.accept, message))
        self.wake()

    async def has_spoken_in(self, platform: str, chat: str, thread: str) -> bool:
        return await asyncio.to_thread(self._store.outbox.has_spoken_in, platform, chat, thread)

    async def chat_moved(self, platform: str, old: str, new: str) -> None:
        await self._write(partial(self._store.outbox.move_chat, platform, old, new))

    async def last_heard(self, platform: str) -> LastHeard:
        return LastHeard(*await asyncio.to_thread(self._store.inbox.last_heard, platform))

    async def heard_until(self, platform: str, moment: datetime) -> None:
        await self._write(partial(self._store.inbox.heard_until, platform, moment))

    def wake(self) -> None:
        self._work.set()

    async def run(self) -> None:
        """Returns when the channel is down for good. What it has not delivered waits for the next start."""
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self._channel.listen(self))
                while True:
                    self._work.clear()
                    for key, step in await asyncio.to_thread(self._due):
                        if key not in self._busy:
                            self._busy.add(key)
                            group.create_task(self._persist(key, step))
                    await self._work.wait()
        except* ChannelDown as down:
            log.error("%s", down.exceptions[0])

    async def flushed(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while await asyncio.to_thread(self._store.outbox.first_in_line, self._channel.platform):
                    await asyncio.sleep(0.05)

    def _due(self) -> list[tuple[tuple[str, int], Callable[[int], Awaitable[None]]]]:
        platform = self._channel.platform
        files, replies = self._store.inbox.to_fetch(platform), self._store.outbox.first_in_line(platform)
        fetches = [(("in", each.id), partial(self._fetch, each)) for each in files]
        deliveries = [(("out", each), partial(self._deliver, each, [])) for each in replies]
        return [*fetches, *deliveries]

    async def _persist(self, key: tuple[str, int], step: Callable[[int], Awaitable[None]]) -> None:
        backoff = Backoff()
        for tries in count(1):
            try:
                await step(tries)
                break
            except ChannelDown:
                raise
            except Exception as error:
                log.warning("A file or reply on %s failed, trying again: %r", self._channel.platform, error)
                await backoff.pause()
        self._busy.discard(key)
        self.wake()

    async def _fetch(self, received: Received, tries: int) -> None:
        message = INCOMING.validate_json(received.message)
        assert message.attachment
        name = message.attachment.name
        try:
            content = await self._channel.download(message.attachment)
            await asyncio.to_thread(self._worker.fetched, received.id, name, content)
            return
        except Refusal as refused:
            refusal = refused
        except Exception as error:
            if tries < _DOWNLOAD_TRIES or isinstance(error, ChannelDown):
                raise
            refusal = Refusal("channels.no_room" if may_pass(error) else "channels.file_gone", name=name)
        finish = partial(self._store.inbox.finish, received.id)
        await asyncio.to_thread(self._worker.conversation.refuse, message, refusal, finish)
        self._worker.wake()

    async def _deliver(self, number: int, sent: list[str], _tries: int) -> None:
        """`sent` lasts from try to try, so that a failure on a later page repeats no earlier one."""
        if not (queued := await asyncio.to_thread(self._store.outbox.get, number)):
            return
        message = outgoing(queued)
        try:
            if await asyncio.to_thread(self._may_read, queued):
                await self._channel.send(message, sent)
        except NotInChat:
            await self._write(partial(self._store.outbox.make_private, queued))
            return
        except Undeliverable as error:
            log.warning("A reply to chat %s was dropped: %s", queued.chat or queued.recipient, error)
        await self._write(
            partial(self._store.outbox.finish, queued, message.thread, list(filter(None, sent)))
        )
        self._worker.wake()  # the recipient's next message may have waited for this

    def _may_read(self, queued: Queued) -> bool:
        """A private or unasked message goes out only if its reader still belongs to the project."""
        message = outgoing(queued)
        if queued.project is None or not (message.private or message.unasked):
            return True
        if not message.private:
            return self._store.projects.of_group(queued.platform, queued.chat) == queued.project
        person = self._store.people.by_account(queued.platform, queued.recipient)
        return bool(person and (person.admin or self._store.projects.roles(queued.project, person.id)))

    async def _write(self, change: Callable[[], None]) -> None:
        def in_transaction() -> None:
            with self._store.transaction():
                change()

        await _stored(in_transaction)


async def _stored(write: Callable[[], None]) -> None:
    """Retries while the disk is full. Failing would lose a Slack message, or send a reply many times."""
    backoff = Backoff()
    while True:
        try:
            return await asyncio.to_thread(write)
        except StorageError as error:
            if not may_pass(error):
                raise
            log.error("The database cannot be written, trying again: %r", error)
        await backoff.pause()
