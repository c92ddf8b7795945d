"""What a handler is given: one message, and the world as it stood when its turn began."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cached_property
from typing import Self
from zoneinfo import ZoneInfo

from bot.conversation.payloads import Done
from bot.conversation.replies import Ask, Option, Reply
from bot.conversation.roles import ADMIN, ANYONE, FIELD, ROLES, Roles
from bot.messages import Incoming
from bot.runtime.ledgers import Ledgers
from bot.runtime.workshop import OpenSchedule, Workshop
from engine.language.model import Intent, Reading
from engine.language.words import language_of
from engine.refusal import Refusal
from prompts.catalog import Language, say
from storage.changes import Change
from storage.people import Person
from storage.projects import Project
from storage.reports import Said
from storage.store import Store
from storage.uploads import Upload


@dataclass(frozen=True)
class Turn:
    store: Store
    workshop: Workshop
    message: Incoming
    person: Person
    chosen: Project | None  # the group's project, the question's, or the one that the person is working in
    roles: Roles
    version: int | None  # of the project's schedule
    report: Callable[[str], None]  # tells the sender at once how a long job is going
    photos: tuple[Upload, ...] = ()  # evidence for the reports of this turn
    corrects: tuple[Said, ...] = ()  # the reports that they replace

    def of_project(self, project: int | None) -> Self:
        """The same message in another project, with the roles and the schedule that hold there now."""
        store = self.store
        chosen, roles = store.projects.get(project), ANYONE
        if store.people.is_admin(self.person.id):
            roles |= {*ADMIN, *ROLES}
        elif chosen:
            roles |= store.projects.roles(chosen.id, self.person.id)
        current = chosen and store.schedules.current(chosen.id)
        return replace(self, chosen=chosen, roles=roles, version=current.id if current else None)

    def switched_to(self, project: int | None, allowed: Roles) -> Self:
        """For a message that names its own project. In a group, only the group's may be spoken of."""
        if project != self.project_id and not self.message.private:
            raise Refusal("chat.stale_button")
        turn = self if project == self.project_id else self.of_project(project)
        turn.require(allowed)
        return turn

    def as_if_from(self, person: int) -> Self:
        """For writing to someone else: their roles, their language, and the account that they last used."""
        platform, user, language = self.store.contacts.of(person)
        message = Incoming(
            platform, self.message.event, "", user, self.message.sent_at, language=language, private=False
        )
        return replace(self, message=message, person=self.store.people.get(person)).of_project(
            self.project_id
        )

    def still_holds(self) -> bool:
        now = self.of_project(self.project_id)
        return (now.project_id, now.roles, now.version) == (self.project_id, self.roles, self.version)

    def require(self, allowed: Roles) -> None:
        if not self.roles & allowed:
            if not self.chosen and allowed != ADMIN:
                raise self._no_project()
            names = [self.say(f"access.role_{role}") for role in sorted(allowed)]
            raise Refusal("access.not_allowed", roles=self.say("chat.or").join(names))

    @property
    def belongs(self) -> bool:
        """Whether the sender has any role in the chosen project, which in a group they need not."""
        return self.roles != ANYONE

    @property
    def takes_tasks(self) -> bool:
        return bool(self.roles & FIELD and self.version)

    @property
    def project_id(self) -> int | None:
        return self.chosen.id if self.chosen else None

    @property
    def project(self) -> Project:
        if not self.chosen:
            raise self._no_project()
        return self.chosen

    def _no_project(self) -> Refusal:
        return Refusal("access.no_project" if self.message.private else "access.unbound_group")

    @property
    def ledgers(self) -> Ledgers:
        return Ledgers(self.store, self.project.id, self.opened.schedule, self.opened.version)

    @cached_property
    def opened(self) -> OpenSchedule:
        project = self.project.id
        if not self.version:
            raise Refusal("schedules.none_yet")
        return self.workshop.open(project, self.version)

    def read(self, text: str, intent: Intent | None = None) -> Reading:
        """It calls a model."""
        today = self.today if self.chosen else self.message.sent_at.date()
        return self.workshop.loaded.reader.read(text, today, intent)

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(ZoneInfo(self.project.timezone))

    @property
    def today(self) -> date:
        """The day on site when the message was sent."""
        return self.local(self.message.sent_at).date()

    @property
    def seconds(self) -> float:
        """When the message was sent, to compare with the time in a payload."""
        return self.message.sent_at.timestamp()

    @property
    def language(self) -> Language:
        return language_of(self.person.language or self.message.language)

    def say(self, key: str, /, **values: object) -> str:
        return say(key, self.language, **values)

    def reply(self, key: str, /, **values: object) -> Reply:
        return Reply(self.say(key, **values))

    def options(self, *answers: str) -> list[Option]:
        """Buttons named in `buttons.toml`."""
        return [Option(answer, self.say(f"buttons.{answer}")) for answer in answers]

    def undoable(self, text: str, change: int) -> Reply:
        return Reply(text, Ask(Done(change=change), [self.options("undo")], typed=False))

    def changing_subject(self, text: str) -> Reply:
        """A reply about other work, after which a bare "70%" is no longer about the last task."""
        return Reply(text, Ask(Done(), typed=False))

    def record(self, kind: str, subject: str) -> int:
        """Inside a write. Starts a change, on which the rows that it stores will hang."""
        return self.store.changes.add(self.project.id, self.person.id, kind, subject)

    def withdraw(self, changes: Iterable[int]) -> list[Change]:
        """Inside a write. Undoes those that still stand, and returns them."""
        stored, project = self.store.changes, self.project.id
        standing = [change for each in changes if (change := stored.standing(project, each))]
        for change in standing:
            stored.undo(project, self.person.id, change)
        return standing

    def reporter(self, key: str, seconds: float) -> Callable[[float], None]:
        """Takes the share of a job that is done, and passes it on to the sender now and then."""
        last = time.monotonic()

        def report(share: float) -> None:
            nonlocal last
            if time.monotonic() - last > seconds and share < 0.9:
                self.report(self.say(key, percent=round(100 * share)))
                last = time.monotonic()

        return report
