"""Stores what a handler gave back: its change, its jobs, its questions and its replies."""

from dataclasses import replace

from bot.conversation.admin import time_zones
from bot.conversation.turn import Answer, Ask, Reply, Turn, replies_of
from bot.messages import INCOMING, OUTGOING, Button, Incoming, Outgoing
from bot.runtime.floods import MOST_JOBS
from engine.refusal import Refusal
from storage.questions import Question
from storage.store import Store


def post(turn: Turn, answer: Answer) -> None:
    """Inside the turn's transaction."""
    message, store, questions = turn.message, turn.store, turn.store.questions
    replies = [*replies_of(answer), *time_zones.ask_once(turn)]
    project = turn.chosen.id if turn.chosen else None
    settled = ""
    for question, value in turn.answered:
        questions.set_answer(question.id, value)
        settled = questions.last_message(question.id)
    for kind, data, holds in turn.jobs:
        if store.inbox.jobs_of(message.platform, message.sender) >= MOST_JOBS:
            raise Refusal("chat.too_many_jobs", limit=MOST_JOBS)
        place = message.platform, message.chat, message.sender
        store.inbox.add_job(place, project, INCOMING.dump_json(message).decode(), kind, data, holds)
    store.contacts.note(message.platform, message.sender, message.language)
    for reply in replies:
        if reply.to and (theirs := turn.as_if_from(reply.to)).message.sender:
            asked = _ask(theirs, reply.ask, elsewhere=True) if reply.ask else None
            queue(store, theirs.message, replace(reply, private=True), project, asked)
    replies = [reply for reply in replies if not reply.to]
    if not (message.private or message.scheduled) and any(reply.private for reply in replies):
        replies.append(turn.reply("chat.sent_privately"))
    for reply in replies:
        asked = _ask(turn, reply.ask, reply.private and not message.private) if reply.ask else None
        queue(store, message, reply, project if turn.belongs else None, asked, settled)
        settled = ""


def _ask(turn: Turn, ask: Ask, elsewhere: bool) -> int:
    message = turn.message
    question = Question(
        project=turn.chosen.id if turn.chosen else None,
        person=turn.person.id,
        platform=message.platform,
        chat="" if elsewhere else message.chat,
        thread=message.thread,
        origin=message.message,
        batch=ask.batch or message.event,
        kind=ask.kind,
        data=ask.data,
        options={option.value: option.label for row in ask.rows for option in row},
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
        tuple(Button(each.label, f"{question}:{each.value}") for each in row) for row in rows if row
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
