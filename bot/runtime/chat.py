"""`tieback chat`: the conversation in a terminal, whose user is the local admin."""

import mimetypes
import os
from collections.abc import Callable
from pathlib import Path

from bot.channels import terminal
from bot.channels.files import kind_of
from bot.channels.inert import inert
from bot.conversation.session import Conversation
from bot.messages import Attachment, File
from bot.runtime.postman import outgoing
from bot.runtime.worker import Worker
from bot.runtime.workshop import Workshop
from engine.language.words import first_word, language_of, means
from engine.refusal import Refusal
from prompts.catalog import Language, say
from storage.store import Store


class Chat:
    def __init__(self, store: Store, workshop: Workshop, show: Callable[[str], None], folder: Path) -> None:
        self.store, self._show, self._folder = store, show, folder
        self._worker = Worker(Conversation(store, workshop, self._deliver), [terminal.PLATFORM])
        with store.transaction():
            if not store.people.by_account(terminal.PLATFORM, terminal.USER):
                person = store.people.add(os.environ.get("USER") or "admin")
                store.people.add_account(person, terminal.PLATFORM, terminal.USER)
                store.people.set_admin(person, True)
            for unread in store.inbox.to_fetch(terminal.PLATFORM):  # left by a chat that was killed
                store.inbox.fetched(unread.id, None)
        self._worker.drain()

    def send(self, line: str) -> None:
        """Answers in full before it returns."""
        word, argument = first_word(line)
        if not (word.startswith("/") and means(word[1:], "attach")):
            self._worker.accept(terminal.incoming(line))
            return self._worker.drain()
        try:
            return self.attach(*terminal.read_attachment(argument))
        except Refusal as refusal:
            return self._show(f"  {inert(refusal.message(self.language))}")

    def attach(self, file: File, caption: str = "") -> None:
        kind = kind_of(mimetypes.guess_type(file.name)[0], file.name)
        self._worker.accept(
            terminal.incoming(caption, Attachment("file" if kind == "other" else kind, file.name))
        )
        for received in self.store.inbox.to_fetch(terminal.PLATFORM):
            self._worker.fetched(received.id, file.name, file.content)
        self._worker.drain()

    @property
    def language(self) -> Language:
        person = self.store.people.by_account(terminal.PLATFORM, terminal.USER)
        return language_of((person and person.language) or os.environ.get("LANG", ""))

    def _deliver(self) -> None:
        while waiting := self.store.outbox.first_in_line(terminal.PLATFORM):
            queued = self.store.outbox.get(waiting[0])
            assert queued
            message = outgoing(queued)
            self._show(
                "\n".join([terminal.render(message), *([self._save(message.file)] if message.file else [])])
            )
            with self.store.transaction():  # a job reports its progress from within its read-only turn
                self.store.outbox.finish(queued, "", [])

    def _save(self, file: File) -> str:
        try:
            return f"  {say('command.saved', self.language, name=terminal.save(file, self._folder).name)}"
        except OSError as error:
            return f"  {say('command.not_saved', self.language, name=file.name, error=error.strerror)}"
