"""A real channel on an event loop of its own, between a fake platform and an inbox that records."""

import asyncio
import threading
from collections import deque
from contextlib import suppress

from bot.channels.base import LastHeard
from bot.channels.platforms import PLATFORMS
from bot.messages import Outgoing
from tests.fakes.driver import wait_for

MENU = {"en": [("help", "What I can do")], "it": [("help", "Che cosa so fare")]}


class RecordingInbox:
    def __init__(self):
        self.deliveries = []  # repeats included
        self.unread = deque()
        self.threads = set()
        self.moves = []
        self.until = None
        self.full = False
        self.failures = 0

    async def accept(self, message):
        if self.full:
            self.failures += 1
            raise OSError("No space left on device")
        if all(message.event != earlier.event for earlier in self.deliveries):
            self.unread.append(message)
        self.deliveries.append(message)

    async def has_spoken_in(self, platform, chat, thread):
        return (chat, thread) in self.threads

    async def last_heard(self, platform):
        return LastHeard(self.until, list(dict.fromkeys(each.chat for each in self.deliveries)))

    async def heard_until(self, platform, moment):
        self.until = moment

    async def chat_moved(self, platform, old, new):
        self.moves.append((platform, old, new))


class Bot:
    def __init__(self, fake, **settings):
        self.fake = fake
        self.inbox = RecordingInbox()
        self._env = fake.env | settings

    def __enter__(self):
        started = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._main(started)), daemon=True)
        self._thread.start()
        assert started.wait(30)
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join(30)
        assert not self._thread.is_alive(), "the channel did not stop when cancelled"

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(30)

    def received(self):
        wait_for(lambda: self.inbox.unread, what="a message to reach the inbox")
        return self.inbox.unread.popleft()

    def send(self, message):
        self.run(self.channel.send(message, sent := []))
        return list(filter(None, sent))

    def say(self, where, text, **fields):
        return self.send(Outgoing(where.chat, "", text, **fields))

    def answer(self, incoming, text, **fields):
        place = {"thread": incoming.thread, "reply_to": incoming.message, "private": incoming.private}
        return self.send(Outgoing(incoming.chat, incoming.sender, text, **place, **fields))

    def download(self, incoming):
        return self.run(self.channel.download(incoming.attachment))

    def failure(self):
        wait_for(self._listening.done, what="the channel to give up")
        return self._listening.exception()

    async def _main(self, started):
        settings = {name.removeprefix("TIEBACK_").lower(): value for name, value in self._env.items()}
        self.channel = PLATFORMS[self.fake.platform](**settings).channel(MENU)
        self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        self._listening = asyncio.create_task(self.channel.listen(self.inbox))
        started.set()
        await self._stop.wait()
        if self._listening.cancel():
            with suppress(asyncio.CancelledError):
                await self._listening
