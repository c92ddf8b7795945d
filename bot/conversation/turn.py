"""What a handler is given, and what it gives back."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from bot.messages import File, Incoming
from bot.runtime.workshop import OpenSchedule, Workshop
from engine.refusal import Refusal
from prompts.catalog import Language, say
from storage.people import Person
from storage.projects import Project
from storage.questions import Question
from storage.reports import Said
from storage.store import Store
from storage.uploads import Upload

ROLES = ("field", "planner", "client", "committee")
ADMIN, ANYONE = frozenset({"admin"}), frozenset({"known"})
FIELD, PLANNER = frozenset({"field", "planner"}), frozenset({"planner"})
CLIENT, TENDER = frozenset({"client"}), frozenset({"client", "committee"})


@dataclass(frozen=True, slots=True)
class Option:
    value: str
    label: str


@dataclass(frozen=True, slots=True)
class Ask:
    kind: str
    data: dict[str, Any]
    rows: Sequence[Sequence[Option]] = ()
    typed: bool = True  # False for a handy button, such as Undo, that must not capture the next message
    batch: str = ""  # to take the place of a question among several


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    ask: Ask | None = None
    file: File | None = None
    private: bool = False  # never shown in a group
    to: int | None = None  # someone other than the sender, in their private chat


Replies = Reply | Sequence[Reply]
Change = Callable[[], Replies]  # runs inside the transaction, so it may write, and must not call a model
Answer = Replies | Change


@dataclass
class Turn:
    store: Store
    workshop: Workshop
    message: Incoming
    person: Person
    chosen: Project | None  # the group's project, the question's, or the one that the person is working in
    report: Callable[[str], None]  # tells the sender at once how a long job is going
    answered: list[tuple[Question, str]] = field(default_factory=list)
    jobs: list[tuple[str, dict[str, Any], bool]] = field(default_factory=list)
    photos: list[Upload] = field(default_factory=list)  # evidence for the reports of this turn
    replaces: list[Said] = field(default_factory=list)  # the reports that they correct
    required: frozenset[frozenset[str]] = frozenset()  # each check that was passed, to be made again

    @property
    def language(self) -> Language:
        return language_of(self.person.language or self.message.language)

    def say(self, key: str, /, **values: object) -> str:
        return say(key, self.language, **values)

    def reply(self, key: str, /, **values: object) -> Reply:
        return Reply(self.say(key, **values))

    def options(self, *values: str) -> list[Option]:
        """Buttons named in `buttons.toml`."""
        return [Option(value, self.say(f"buttons.{value}")) for value in values]

    def roles(self) -> frozenset[str]:
        """Read afresh each time, so that a removal takes effect at once."""
        if self.store.people.get(self.person.id).admin:
            return ANYONE | ADMIN | set(ROLES)
        return ANYONE | (self.store.projects.roles(self.chosen.id, self.person.id) if self.chosen else set())

    def require(self, allowed: frozenset[str]) -> None:
        if not self.roles() & allowed:
            if not self.chosen and allowed != ADMIN:
                raise self._no_project()
            names = [self.say(f"access.role_{role}") for role in sorted(allowed)]
            raise Refusal("access.not_allowed", roles=self.say("chat.or").join(names))
        self.required |= {allowed}

    def recheck(self) -> None:
        """The project may have been switched since, or the sender removed during a long job."""
        for allowed in self.required:
            self.require(allowed)

    @property
    def belongs(self) -> bool:
        """Whether the sender has any role in the chosen project, which in a group they need not."""
        return self.roles() != ANYONE

    @property
    def project(self) -> Project:
        if not self.chosen:
            raise self._no_project()
        return self.chosen

    def _no_project(self) -> Refusal:
        return Refusal("access.no_project" if self.message.private else "access.unbound_group")

    def as_if_from(self, person: int) -> "Turn":
        """For writing to someone else: their roles, their language, and the account that they last used."""
        platform, user, language = self.store.contacts.of(person)
        message = Incoming(
            platform, self.message.event, "", user, self.message.sent_at, language=language, private=False
        )
        return replace(self, message=message, person=self.store.people.get(person))

    def switch_to(self, project: int | None) -> None:
        """For this turn only. In a group, nothing but the group's own project may be spoken of."""
        if self.message.private:
            self.chosen = self.store.projects.get(project)
        elif project != (self.chosen and self.chosen.id):
            raise Refusal("chat.stale_button")
        self.recheck()

    @property
    def opened(self) -> OpenSchedule:
        opened = self.workshop.schedule(self.project.id)
        if not opened:
            raise Refusal("schedules.none_yet")
        return opened

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(ZoneInfo(self.project.timezone))

    @property
    def today(self) -> date:
        """The day on site when the message was sent."""
        return self.local(self.message.sent_at).date()

    def record(self, kind: str, subject: str) -> int:
        return self.store.changes.add(self.project.id, self.person.id, kind, subject)

    def undoable(self, text: str, change: int) -> Reply:
        return Reply(text, Ask("undo", {"change": change}, [self.options("undo")], typed=False))

    def close(self, question: Question, answer: str) -> None:
        self.answered.append((question, answer))

    def start_job(self, kind: str, data: dict[str, Any], holds: bool = False) -> None:
        """A job that `holds` keeps the sender's later messages waiting, as they may depend on it."""
        self.jobs.append((kind, data, holds))

    def reporter(self, key: str, seconds: float) -> Callable[[float], None]:
        """Takes the share of a job that is done, and passes it on to the sender now and then."""
        last = time.monotonic()

        def report(share: float) -> None:
            nonlocal last
            if time.monotonic() - last > seconds and share < 0.9:
                self.report(self.say(key, percent=round(100 * share)))
                last = time.monotonic()

        return report

    @property
    def _seat(self) -> tuple[int, str, str, bool]:
        return self.person.id, self.message.platform, self.message.chat, self.message.private

    def last_question(self) -> Question | None:
        return self.store.questions.last(*self._seat)

    def aside(self) -> Question | None:
        return self.store.questions.aside(*self._seat)

    def last_batch(self) -> list[Question]:
        return self.store.questions.latest(*self._seat)

    def replied_to(self) -> Question | None:
        return self.store.questions.in_message(*self._seat, self.message.reply_to)

    def open_questions(self) -> list[Question]:
        """The unanswered ones that a typed message here could be for, in the order asked."""
        latest = self.store.questions.latest(*self._seat, self.message.reply_to)
        waiting = [question for question in latest if question.answer is None]
        return sorted(waiting, key=lambda question: question.data.get("position", "").zfill(5))


def replies_of(answer: Answer) -> list[Reply]:
    """Makes the change, if there is one, so it belongs inside the transaction."""
    replies = answer() if callable(answer) else answer
    return [replies] if isinstance(replies, Reply) else list(replies)


def language_of(code: str) -> Language:
    return "it" if code.lower().startswith("it") else "en"


def in_rows(options: Iterable[Option], width: int) -> list[list[Option]]:
    listed = list(options)
    return [listed[start : start + width] for start in range(0, len(listed), width)]


@dataclass(frozen=True, slots=True)
class Command:
    """Its words in each language, and its line of help, are in `commands.toml` under `name`."""

    name: str
    roles: frozenset[str]
    handle: Callable[[Turn, str], Answer]
    # Without a slash, "review rebar drawings" is a task. This says which arguments make the word a command.
    takes: Callable[[Turn, str], bool] = lambda turn, argument: False


@dataclass(frozen=True, slots=True)
class QuestionKind:
    roles: frozenset[str]
    handle: Callable[[Turn, Question, str], Answer]
    # Understands typed answers beyond the buttons' labels. None means that the text is no answer.
    read: Callable[[Turn, Question, str], str | None] = lambda turn, question, text: None
    repeatable: bool = False  # may be answered again, as a correction
    shared: bool = False  # anyone in the chat who has the roles may answer


@dataclass(frozen=True, slots=True)
class JobKind:
    roles: frozenset[str]
    run: Callable[[Turn, Mapping[str, Any]], Answer]
