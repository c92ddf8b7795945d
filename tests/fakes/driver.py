"""What the two fakes share: a server in a background thread, and people who talk to the bot through it.

with FakeTelegram() as fake:  # start `tieback serve` with fake.env
    fake.wait_until_listening()
    ana = fake.person("Ana")
    ana.send("lvl 3 east hanging rock")
    ana.press(fake.next_message(ana), "1")
"""

import asyncio
import itertools
import mimetypes
import threading
import time
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from pathlib import Path

from aiohttp import web


@dataclass
class Upload:
    name: str
    content: bytes
    kind: str = "file"  # or photo, voice, sticker

    @property
    def media_type(self):
        return mimetypes.guess_type(self.name)[0] or "application/octet-stream"


@dataclass
class Message:
    """A message in a chat, from a person or the bot, as a reader sees it."""

    id: str
    chat: str
    text: str = ""
    buttons: list[str] = field(default_factory=list)  # labels, as first shown
    data: dict[str, str] = field(default_factory=dict)  # by label
    file_name: str | None = None
    file_bytes: bytes | None = None
    thread: str = ""
    reply_to: str = ""
    live: list[str] = field(default_factory=list)  # what the platform made a ping, a link or formatting
    settled: bool = False  # the bot has removed the buttons
    acknowledged: bool = False  # the bot has told the platform that this arrived
    raw: dict = field(default_factory=dict, repr=False)
    at: float = field(default_factory=time.monotonic, compare=False)


@dataclass
class Group:
    name: str
    chat: str


@dataclass
class Person:
    fake: "Fake" = field(repr=False)
    name: str
    language: str
    id: str
    chat: str

    def send(self, text="", file=None, chat=None, reply_to=None, mention=False):
        """`file` is a path, a (name, bytes) pair, or a list of them. "/word" goes as a native command."""
        files = file if isinstance(file, list) else [file] if file else []
        uploads = [
            Upload(*f) if isinstance(f, tuple) else Upload(Path(f).name, Path(f).read_bytes()) for f in files
        ]
        return self._write(text, uploads, chat, reply_to, mention)

    def send_sticker(self, **where):
        return self._write("", [Upload("thumbs-up.webp", b"RIFF\0\0\0\0WEBP", "sticker")], **where)

    def send_photo(self, text="", content=b"\xff\xd8\xff\xe0 a wall \xff\xd9", **where):
        return self._write(text, [Upload("photo.jpg", content, "photo")], **where)

    def send_album(self, text, contents, **where):
        return self._write(text, [Upload("photo.jpg", content, "photo") for content in contents], **where)

    def send_voice(self, content, **where):
        return self._write("", [Upload("voice.ogg", content, "voice")], **where)

    def press(self, message, label):
        """Works on removed buttons too, as a double click or a stale screen does."""
        assert label in message.data, f"no button {label!r} among {message.buttons}"
        return self.press_data(message, message.data[label])

    def press_data(self, message, data):
        """A press with any data, as from a modified app."""
        return self.fake.call(self.fake._press, self, message, data)

    def edit(self, message, text):
        return self.fake.call(self.fake._edit, self, message, text)

    def _write(self, text, uploads, chat=None, reply_to=None, mention=False):
        where = chat.chat if chat else reply_to.chat if reply_to else self.chat
        return self.fake.call(self.fake._write, self, where, text, uploads, reply_to, mention)


class Refused(Exception):
    """The platform's answer to a request that it does not take."""


class Fake:
    def __init__(self):
        self.deliver_twice = False
        self.revoked = False  # the bot's token
        self.calls = Counter()  # by API method
        self.refusals = []  # (method, reason) of every request refused, injected faults aside
        self.delays = {}  # seconds, by API method
        self.people = {}
        self._chats = set()
        self._closed_chats = set()
        self._messages = {}  # by (chat, id)
        self._unread = defaultdict(deque)
        self._faults = defaultdict(deque)
        self._numbers = itertools.count(1001)

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._run(self._start())
        return self

    def __exit__(self, *_):
        self._run(self._stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def person(self, name, language="en"):
        person = Person(self, name, language, *self._person_ids(next(self._numbers)))
        self.people[person.id] = person
        self._chats.add(person.chat)
        return person

    def group(self, name):
        """A group that everyone and the bot are in."""
        group = Group(name, self._group_id(next(self._numbers)))
        self._chats.add(group.chat)
        return group

    def close_chat(self, where):
        """The person blocks the bot, or the group is gone."""
        self._closed_chats.add(where.chat)

    def fail(self, status, method=None, times=1):
        """Answer the next calls of a method (by default, sending text) with 429, a 5xx, "drop" or "pass"."""
        self._faults[method or self.SEND].extend([status] * times)

    def wait_until_listening(self, timeout=120):
        wait_for(self._is_listening, timeout, "the bot to connect")

    def next_message(self, where, timeout=60):
        """The bot's oldest unread message there. A file comes together with the text that follows it."""
        unread = self._unread[where.chat]
        wait_for(lambda: unread, timeout, lambda: f"a message to {where.name} (refused: {self.refusals})")
        message = unread.popleft()
        if (
            message.file_name
            and not message.text
            and _comes_true(lambda: unread, 3)
            and not unread[0].file_name
        ):
            file, message = message, unread.popleft()
            message.file_name, message.file_bytes = file.file_name, file.file_bytes
        return message

    def pending(self, where=None, wait=0.3):
        """The bot's unread messages after a short wait, in one chat or all: empty means silence."""
        time.sleep(wait)
        return self.call(
            lambda: [m for c, ms in self._unread.items() if not where or c == where.chat for m in ms]
        )

    def take_unread(self, where):
        """The bot's unread messages there, without waiting."""
        unread = self._unread[where.chat]
        return [unread.popleft() for _ in range(len(unread))]

    def call(self, function, *arguments):
        """Run in the server's thread, which owns the state."""

        async def run():
            return function(*arguments)

        return self._run(run())

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(60)

    async def _start(self):
        app = web.Application(client_max_size=200 * 2**20)
        app.add_routes(self._routes())
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    async def _stop(self):
        await self._runner.cleanup()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    async def _injected_fault(self, request, method):
        self.calls[method] += 1
        if method in self.delays:
            await asyncio.sleep(self.delays[method])
        if not self._faults[method]:
            return None
        status = self._faults[method].popleft()
        if status == "pass":
            return None
        if status == 429:
            return self._rate_limited()
        if status == "drop":
            request.transport.abort()
            return web.Response()
        return web.Response(status=status, text="<html>Server error</html>", content_type="text/html")

    def _show(self, message):
        self._messages[message.chat, message.id] = message
        self._unread[message.chat].append(message)


def wait_for(condition, timeout=20, what="a condition"):
    assert _comes_true(condition, timeout), f"waited {timeout} s for {what() if callable(what) else what}"


def _comes_true(condition, timeout):
    deadline = time.monotonic() + timeout
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.005)
    return True
