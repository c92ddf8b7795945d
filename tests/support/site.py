"""Several people talking to the real conversation, database and models, with no platform in between."""

import itertools
import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache

from bot.conversation.admin import invitations
from bot.conversation.session import Conversation
from bot.messages import Attachment, Incoming
from bot.runtime.postman import outgoing
from bot.runtime.worker import Worker
from bot.runtime.workshop import Workshop
from engine.models.store import ModelStore
from storage.people import Invitation
from storage.store import Store

SMALL = """id,wbs,name
A100,Structure,Pour Footings
A210,Interiors > Level 2,Metal Stud Framing L2
A220,Interiors > Level 2,Drywall L2
A230,Interiors > Level 2,Paint Walls L2
A310,Interiors > Level 3,Metal Stud Framing L3
A320,Interiors > Level 3,Drywall L3
A330,Interiors > Level 3,Paint Walls L3
A400,Envelope,Roof Membrane
A500,Sitework,Asphalt Paving
"""
CODE = re.compile(r"(?:[A-Z2-9]{4}-){3}[A-Z2-9]{4}")


@cache
def shared_reader():
    from engine.language.reader import Reader
    from engine.language.tagger import Tagger

    return Reader(Tagger.load(ModelStore()))


@dataclass
class Heard:
    id: str
    chat: str
    text: str
    buttons: dict
    file: object


class Site:
    def __init__(self, home, matcher, scorer=None, first_number=1):
        self._scorer = scorer
        self.home, self._matcher, self._numbers = home, matcher, itertools.count(first_number)
        self.now = datetime(2026, 6, 2, 15, tzinfo=UTC)
        self.restart()
        self.admin = self.person("Ada")
        self.admin.say(invitations.issue(self.store, Invitation(admin=True)))

    def restart(self):
        self.store = Store(self.home / "tieback.db")
        self.workshop = Workshop(
            self.store,
            self._matcher.store,
            matcher=self._matcher,
            scorer=self._scorer,
            reader=shared_reader(),
        )
        self.worker = Worker(Conversation(self.store, self.workshop, lambda: None), ["test"])

    def person(self, name, language="en"):
        return Person(self, name, language)

    def member(self, name, roles, language="en"):
        person = self.person(name, language)
        person.one(CODE.search(self.admin.one(f"invite {roles}").text)[0])
        return person

    def number(self):
        return str(next(self._numbers))

    def deliver(self, message, content=None):
        self.worker.accept(message)
        for received in self.store.inbox.to_fetch("test"):
            self.worker.fetched(received.id, message.attachment.name, content)
        self.worker.drain()
        return self.collect()

    def collect(self):
        heard = []
        while waiting := self.store.outbox.first_in_line("test"):
            queued = self.store.outbox.get(waiting[0])
            reply, number = outgoing(queued), self.number()
            self.store.outbox.finish(queued, reply.thread, [number])
            buttons = {button.label: button.data for row in reply.buttons for button in row}
            heard.append(Heard(number, reply.chat or reply.recipient, reply.text, buttons, reply.file))
        return heard


@dataclass
class Person:
    site: Site
    name: str
    language: str
    timezone: str = "UTC"

    def message(self, text="", chat=None, reply_to=None, **more):
        number, chat = self.site.number(), chat or (reply_to.chat if reply_to else self.name)
        message = Incoming(
            "test",
            number,
            chat,
            self.name,
            self.site.now,
            self.name,
            self.language,
            chat == self.name,
            text,
            number,
        )
        return replace(message, reply_to=reply_to.id if reply_to else "", timezone=self.timezone, **more)

    def say(self, text="", **where):
        return self.site.deliver(self.message(text, **where))

    def one(self, text="", **where):
        """Silence fails, and so does a second reply."""
        [reply] = self.say(text, **where)
        return reply

    def press(self, heard, label):
        return self.say(reply_to=heard, press=heard.buttons[label])

    def attach(self, name, content, caption="", **where):
        content = content.encode() if isinstance(content, str) else content
        heard = self.site.deliver(
            self.message(caption, attachment=Attachment("file", name), **where), content
        )
        [reply] = [each for each in heard if not each.text.endswith("%…")]
        return reply

    def offered(self, text, **where):
        """Sends a task and returns its ranked list, whatever the verdict."""
        reply = self.one(text, **where)
        return self.press(reply, "Show list")[0] if "Show list" in reply.buttons else reply


def number_of(activity_id, reply):
    return re.search(rf"(?m)^(\d)\. .*\n +{activity_id}\b", reply.text)[1]


def ids_in(reply):
    return re.findall(r"(?m)^\d\. .*\n +(\S+)", reply.text)
