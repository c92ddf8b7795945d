"""Applies an outcome inside its transaction: the writes, questions closed, jobs and replies."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.conversation.admin import time_zones
from bot.conversation.outcome import Close, Job, Later, Lead, Outcome, Within
from bot.conversation.replies import Ask, Reply
from bot.conversation.turn import Turn
from bot.messages import INCOMING, OUTGOING, Button, Incoming, Outgoing
from bot.runtime.floods import MOST_JOBS
from engine.refusal import Refusal
from storage.questions import Question
from storage.store import Store

_Step = Reply | Close | Job | Lead


class Outdated(Exception):
    """The sender's roles, the project or its schedule changed after the turn began."""


def _steps(turn: Turn, outcome: Outcome) -> Iterator[tuple[Turn, _Step]]:
    """Runs each write as it comes to it."""
    if isinstance(outcome, Within):
        if not outcome.turn.still_holds():
            raise Outdated
        yield from _steps(outcome.turn, outcome.outcome)
    elif isinstance(outcome, Sequence):
        for part in outcome:
            yield from _steps(turn, part)
    elif callable(outcome):
        yield from _steps(turn, outcome())
    else:
        assert not isinstance(outcome, Later), "slow work cannot start inside a transaction"
        yield turn, outcome


def post(first: Turn, outcome: Outcome) -> None:
    message, store, turn = first.message, first.store, first
    settled, lead, sent_privately = "", "", False
    for turn, step in _steps(first, Within(first, outcome)):
        if isinstance(step, Close):
            store.questions.set_answer(step.question.id, str(step.answer))
            settled = store.questions.last_message(step.question.id)
        elif isinstance(step, Job):
            _start(turn, step)
        elif isinstance(step, Lead):
            lead = step.text
        elif step.to:
            _send(turn, step)
        else:
            _send(turn, replace(step, text=f"{lead}\n\n{step.text}") if lead else step, settled)
            settled, lead, sent_privately = "", "", sent_privately or step.private
    if lead:
        _send(turn, Reply(lead), settled)
    if sent_privately and not (message.private or message.scheduled):
        _send(turn, turn.reply("chat.sent_privately"))
    if turn.version and turn.workshop.is_open(turn.project.id, turn.version):
        turn.ledgers.catch_up()
    store.contacts.note(message.platform, message.sender, message.language)
    for question in time_zones.ask_once(turn):
        _send(turn, question)


def _start(turn: Turn, job: Job) -> None:
    message, store = turn.message, turn.store
    if store.jobs.count_of(message.platform, message.sender) >= MOST_JOBS:
        raise Refusal("chat.too_many_jobs", limit=MOST_JOBS)
    place, stored = (message.platform, message.chat, message.sender), INCOMING.dump_json(message).decode()
    store.jobs.add(place, turn.project_id, stored, job.kind, dict(job.data), job.holds)


def _send(turn: Turn, reply: Reply, settles: str = "") -> None:
    project = turn.project_id if turn.belongs else None
    if reply.to:
        turn, reply = turn.as_if_from(reply.to), replace(reply, private=True)
    if turn.message.sender:
        asked = _ask(turn, reply.ask, reply.private and not turn.message.private) if reply.ask else None
        queue(turn.store, turn.message, reply, project, asked, settles)


def _ask(turn: Turn, ask: Ask, elsewhere: bool) -> int:
    message = turn.message
    question = Question(
        project=turn.project_id,
        person=turn.person.id,
        platform=message.platform,
        chat="" if elsewhere else message.chat,
        thread=message.thread,
        origin=message.message,
        batch=ask.batch or message.event,
        kind=ask.payload.kind,
        data=ask.payload.model_dump_json(),
        options={str(option.answer): option.label for row in ask.rows for option in row},
        typed=ask.typed,
    )
    return turn.store.questions.add(question)


def queue(
    store: Store,
    to: Incoming,
    reply: Reply,
    project: int | None = None,
    question: int | None = None,
    settles: str = "",
) -> None:
    rows = reply.ask.rows if reply.ask else ()
    buttons = tuple(
        tuple(Button(each.label, f"{question}:{each.answer}") for each in row) for row in rows if row
    )
    file = replace(reply.file, content=b"") if reply.file else None
    outgoing = Outgoing("", to.sender, reply.text, buttons, file, unasked=to.scheduled)
    if to.private or not reply.private:
        answers = "" if to.press else to.message
        outgoing = replace(
            outgoing,
            chat=to.chat,
            thread=to.thread,
            reply_to=answers,
            private=to.private,
            settles=settles,
        )
    place = to.platform, outgoing.chat, to.sender
    content = reply.file.content if reply.file else None
    store.outbox.add(project, place, OUTGOING.dump_json(outgoing).decode(), question, content)
