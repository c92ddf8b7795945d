"""Takes a stored message or job to its one transaction: the change, the replies, and "done"."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from bot.conversation import actions
from bot.conversation.admin import invitations
from bot.conversation.field import linking
from bot.conversation.posting import post, queue
from bot.conversation.routing.router import Route, route
from bot.conversation.turn import Reply, Turn, language_of
from bot.messages import INCOMING, Incoming
from bot.runtime.floods import MOST_WAITING, Allowance
from bot.runtime.slow import Slow
from bot.runtime.workshop import Workshop
from engine.refusal import Refusal
from prompts.catalog import say
from storage.database import may_pass
from storage.inbox import Job, Received
from storage.people import Person
from storage.store import Store

log = logging.getLogger(__name__)
# What keeps taking the process down is given up: a message sooner, as its crashes also interrupt jobs.
_MOST_CRASHES, _MOST_JOB_STARTS = 3, 5


class Conversation:
    def __init__(self, store: Store, workshop: Workshop, on_reply: Callable[[], None]) -> None:
        self.store, self.workshop, self._on_reply = store, workshop, on_reply
        self._strangers = Allowance(each=5, together=60, seconds=60)
        self._flood_warnings = Allowance(each=1, together=60, seconds=60)

    def foresee(self, waiting: Sequence[Received]) -> None:
        """Has the model read the tasks of all these messages in one call. A wrong guess costs only time."""
        tasks = []
        for message in (INCOMING.validate_json(each.message) for each in waiting):
            if message.text and (person := self._sender(message)):
                with suppress(Exception, Slow):  # the message's handler will meet the same, and deal with it
                    turn = self._turn(message, person)
                    index = self.workshop.index(turn.opened)
                    tasks += [(index, text) for text in linking.likely_tasks(turn, message.text)]
        if tasks:
            with suppress(Exception):
                self.workshop.loaded.matcher.foresee(tasks)

    def turn_away(self, message: Incoming) -> None:
        if self._sender(message) and self._flood_warnings.take((message.platform, message.sender)):
            self.refuse(message, Refusal("chat.flood", limit=MOST_WAITING), lambda: True)

    def handle(self, received: Received) -> None:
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
            if person := self._sender(message):
                turn = self._turn(message, person)
                self._run(turn, lambda: route(turn, received.upload), finish)
            else:
                self._meet_stranger(message, finish)
        except BaseException as error:
            if not _is_fault(error):
                raise
            log.exception("Message %d was set aside", received.id)
            give_up()

    def run_job(self, job: Job) -> None:
        message = INCOMING.validate_json(job.message)
        finish = partial(self.store.inbox.finish_job, job.id)
        person, kind = self._sender(message), actions.JOBS[job.kind]
        if not person or job.starts > _MOST_JOB_STARTS:
            return self.refuse(message, Refusal("chat.failed" if person else "access.stranger"), finish)
        turn = self._turn(message, person)

        def plan() -> Route:
            turn.switch_to(job.project)
            return Route(kind.roles, partial(kind.run, turn, job.data))

        try:
            return self._run(turn, plan, finish)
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

    def _turn(self, message: Incoming, person: Person) -> Turn:
        def report(text: str) -> None:
            queue(self.store, message, Reply(text))
            self._on_reply()

        projects = self.store.projects
        project = (
            projects.current(person)
            if message.private
            else projects.get(projects.of_group(message.platform, message.chat))
        )
        return Turn(self.store, self.workshop, message, person, project, report)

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

    def _run(self, turn: Turn, plan: Callable[[], Route], finish: Callable[[], bool]) -> None:
        try:
            chosen = plan()
            turn.require(chosen.roles)
            answer = chosen.run()
            with self.store.transaction():
                if finish():
                    turn.recheck()
                    post(turn, answer)
        except Refusal as refusal:
            self.refuse(turn.message, refusal, finish)
        self._on_reply()


def _is_fault(error: BaseException) -> bool:
    """Whether trying again would not help. A panic in a library written in Rust is no `Exception`."""
    return not (isinstance(error, Slow | KeyboardInterrupt | SystemExit) or may_pass(error))
