"""Takes a stored message or job to its one transaction: the change, the replies, and "done"."""

import logging
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial

from bot.conversation import actions
from bot.conversation.admin import invitations
from bot.conversation.field import work
from bot.conversation.outcome import Later, Outcome, Within, waited_for
from bot.conversation.posting import Outdated, post, queue
from bot.conversation.replies import Reply
from bot.conversation.roles import ANYONE
from bot.conversation.router import Route, needs_reader, projects_named, route
from bot.conversation.turn import Turn
from bot.messages import INCOMING, Incoming
from bot.runtime.floods import MOST_WAITING, Allowance
from bot.runtime.lanes import attempt
from bot.runtime.workshop import Workshop
from engine.language.words import language_of
from engine.refusal import Refusal
from prompts.catalog import say
from storage.database import may_pass
from storage.inbox import Received
from storage.jobs import Job
from storage.people import Person
from storage.store import Store

log = logging.getLogger(__name__)
# What keeps taking the process down is given up: a message sooner, as its crashes also interrupt jobs.
_MOST_CRASHES, _MOST_JOB_STARTS = 3, 5
_MOST_TURNS = 3  # for one message, while its project keeps changing under it

# A message's way to its commit. It yields the slow work that it needs, and is sent that work when it is done.
Steps = Generator[Later, Future[Outcome], None]


class Conversation:
    def __init__(self, store: Store, workshop: Workshop, on_reply: Callable[[], None]) -> None:
        self.store, self.workshop, self._on_reply = store, workshop, on_reply
        self._strangers = Allowance(each=5, together=60, seconds=60)
        self._flood_warnings = Allowance(each=1, together=60, seconds=60)

    def read_ahead(self, waiting: Sequence[Received]) -> None:
        """Has the model read the tasks of all these messages in one call. A wrong guess costs only time."""
        with suppress(Exception):  # each message's own turn will meet the same fault, and deal with it
            messages = [INCOMING.validate_json(each.message) for each in waiting]
            turns = [self._turn(each) for each in messages if 0 < len(each.text) <= work.MAX_TASK]
            ready = [t for t in turns if t and t.version and self._is_open(t) and t.opened.index]
            if ready and self.workshop.loaded.has("reader"):
                self.workshop.loaded.reader.read_ahead([turn.message.text.strip() for turn in ready])
                tasks = [
                    (self.workshop.index(turn.opened), report.task)
                    for turn in ready
                    for report in turn.read(turn.message.text.strip()).reports
                ]
                self.workshop.loaded.matcher.read_ahead(tasks)

    def turn_away(self, message: Incoming) -> None:
        if self._sender(message) and self._flood_warnings.take((message.platform, message.sender)):
            self.refuse(message, Refusal("chat.flood", limit=MOST_WAITING), lambda: True)

    def handle(self, received: Received) -> Steps:
        message = INCOMING.validate_json(received.message)
        finish = partial(self.store.inbox.finish, received.id)
        give_up = partial(
            self.refuse, message, Refusal("chat.failed"), partial(self.store.inbox.set_aside, received.id)
        )
        if received.crashes >= _MOST_CRASHES:
            log.error("Message %d was set aside: the process keeps ending with it in hand", received.id)
            give_up()
            return
        try:
            if self._sender(message):
                yield from self._run(message, lambda turn: route(turn, received.upload), finish)
            else:
                self._meet_stranger(message, finish)
        except BaseException as error:
            if not _is_fault(error):
                raise
            log.exception("Message %d was set aside", received.id)
            give_up()

    def run_job(self, job: Job) -> None:
        message = INCOMING.validate_json(job.message)
        finish = partial(self.store.jobs.finish, job.id)
        person, kind = self._sender(message), actions.JOBS[job.kind]
        if not person or job.starts > _MOST_JOB_STARTS:
            return self.refuse(message, Refusal("chat.failed" if person else "access.stranger"), finish)

        def plan(turn: Turn) -> Route:
            turn = turn.switched_to(job.project, kind.roles)
            return Route(turn, kind.roles, partial(kind.run, turn, job.data))

        try:
            return _here_and_now(self._run(message, plan, finish))
        except BaseException as error:
            if not _is_fault(error):
                raise
            log.exception("Job %d failed", job.id)
            return self.refuse(message, Refusal("chat.failed"), finish)

    def refuse(self, message: Incoming, refusal: Refusal, finish: Callable[[], bool]) -> None:
        person = self._sender(message)
        with self.store.transaction():
            if finish() and not message.scheduled:
                language = language_of((person and person.language) or message.language)
                queue(self.store, message, Reply(refusal.message(language)))
        self._on_reply()

    def _sender(self, message: Incoming) -> Person | None:
        return self.store.people.by_account(message.platform, message.sender)

    def _turn(self, message: Incoming) -> Turn | None:
        def report(text: str) -> None:
            with self.store.transaction():
                queue(self.store, message, Reply(text))
            self._on_reply()

        if not (person := self._sender(message)):
            return None
        if message.private:
            current = self.store.projects.current(person)
            project = current.id if current else None
        else:
            project = self.store.projects.of_group(message.platform, message.chat)
        turn = Turn(self.store, self.workshop, message, person, None, ANYONE, None, report)
        return turn.of_project(project)

    def _is_open(self, turn: Turn) -> bool:
        return not turn.version or self.workshop.is_open(turn.project.id, turn.version)

    def _meet_stranger(self, message: Incoming, finish: Callable[[], bool]) -> None:
        with self.store.transaction():
            if finish():
                welcome = invitations.join(self.store, message)
                if self._sender(message):
                    self.store.contacts.note(message.platform, message.sender, message.language)
                elif not self._strangers.take((message.platform, message.sender)):
                    return
                refusal = "access.stranger" if message.sender else "access.anonymous"
                queue(self.store, message, welcome or Reply(say(refusal, language_of(message.language))))
        self._on_reply()

    def _run(self, message: Incoming, plan: Callable[[Turn], Route], finish: Callable[[], bool]) -> Steps:
        """A turn that no longer holds at its commit has changed nothing, and a new one begins."""
        try:
            for _ in range(_MOST_TURNS):
                if not (turn := self._turn(message)):
                    raise Refusal("access.stranger")
                outcome = yield from self._answered(turn, plan)
                with suppress(Outdated), self.store.transaction():
                    if finish():
                        post(turn, outcome)
                    break
            else:
                raise Refusal("schedules.changed_meanwhile")
        except Refusal as refusal:
            self.refuse(message, refusal, finish)
        self._on_reply()

    def _answered(
        self, turn: Turn, plan: Callable[[Turn], Route]
    ) -> Generator[Later, Future[Outcome], Outcome]:
        """What takes seconds to load is waited for before the handler runs."""
        for other in (turn.of_project(project) for project in projects_named(turn)):
            if other.belongs and not self._is_open(other):
                # A failure is left to the handlers that need the schedule, so that a new one can be sent.
                yield Later("loading", partial(_open, other))
        if not self.workshop.loaded.has("reader") and needs_reader(turn):
            yield Later("loading", partial(_load_reader, turn))
        with self.store.reading():
            chosen = plan(turn)
            chosen.turn.require(chosen.roles)
        if chosen.matches and chosen.turn.takes_tasks and not self.workshop.can_match(chosen.turn.opened):
            (yield Later("loading", partial(_prepare, chosen.turn))).result()
        with self.store.reading():
            outcome = chosen.run()
        return Within(chosen.turn, (yield from waited_for(outcome)))


def _open(turn: Turn) -> Outcome:
    _ = turn.opened
    return []


def _load_reader(turn: Turn) -> Outcome:
    _ = turn.workshop.loaded.reader
    return []


def _prepare(turn: Turn) -> Outcome:
    turn.workshop.prepare(turn.opened)
    return []


def _here_and_now(steps: Steps) -> None:
    """A job has a thread of its own, so its slow work needs no lane."""
    with suppress(StopIteration):
        later = next(steps)
        while True:
            later = steps.send(attempt(later.work, Future()))


def _is_fault(error: BaseException) -> bool:
    """Whether trying again would not help. A panic in a library written in Rust is no `Exception`."""
    return not (isinstance(error, GeneratorExit | KeyboardInterrupt | SystemExit) or may_pass(error))
