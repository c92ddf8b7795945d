"""`project export` and `project delete`, for an admin in a private chat."""

import re
import secrets
from collections.abc import Mapping
from io import BytesIO
from typing import Any

from bot.channels.inert import file_name
from bot.conversation.turn import Answer, Ask, Reply, Turn
from bot.messages import File
from bot.operating import archives, deleting, disk
from engine.language.words import means, plain
from engine.refusal import Refusal
from storage.questions import Question

MINUTES_TO_CONFIRM = 10
# Telegram's limit for bots. Elsewhere the limit is Tieback's, since a reply passes through memory.
MOST_MEGABYTES = {"telegram": 50}
_MOST_ELSEWHERE = 100


def export(turn: Turn) -> Answer:
    turn.start_job("project_export", {}, holds=True)
    return []


def send_export(turn: Turn, _: Mapping[str, Any]) -> Answer:
    project, output = turn.project, BytesIO()
    most = MOST_MEGABYTES.get(turn.message.platform, _MOST_ELSEWHERE)
    try:
        archives.pack(turn.store, project, output, turn.language, limit=most * disk.MEGABYTE)
    except archives.TooLarge:
        raise Refusal("operating.too_large", megabytes=most, number=project.id) from None
    file = File(f"{file_name(project.name)[:40].rstrip()}-{turn.today}.zip", output.getvalue())
    return Reply(turn.say("operating.export_sent", name=project.name), file=file, private=True)


def ask_to_delete(turn: Turn) -> Answer:
    """No button deletes: only a number that is new each time, typed after the word."""
    size, code = turn.store.records.size(turn.project.id), str(1000 + secrets.randbelow(9000))
    warning = turn.say(
        "operating.delete_warning",
        name=turn.project.name,
        members=size.members,
        changes=size.changes,
        files=size.files,
    )
    how = turn.say("operating.delete_how", code=code, minutes=MINUTES_TO_CONFIRM)
    data = {"code": code, "until": turn.message.sent_at.timestamp() + 60 * MINUTES_TO_CONFIRM}
    return Reply(f"{warning}\n\n{how}", Ask("delete_project", data, [turn.options("no")]), private=True)


def read_answer(_: Turn, question: Question, text: str) -> str | None:
    word, _space, code = plain(text).strip("\"“”'`").partition(" ")
    if means(word, "delete") and code == question.data["code"]:
        return "confirmed"
    is_attempt = means(text, "yes") or (means(word, "delete") and re.fullmatch(r"\d*", code))
    return "unconfirmed" if is_attempt or word == question.data["code"] else None


def answer(turn: Turn, question: Question, value: str) -> Answer:
    if value == "no":
        turn.close(question, value)
        return turn.reply("chat.left_as_is")
    if turn.message.sent_at.timestamp() > question.data["until"]:
        turn.close(question, "no")
        return turn.reply("operating.delete_lapsed")
    if value != "confirmed":
        raise Refusal("operating.delete_unconfirmed", code=question.data["code"])
    project = turn.project.id
    turn.start_job("project_wipe", {})

    def change() -> Reply:
        deleting.delete(turn.store, project)
        turn.chosen = None
        return turn.reply("operating.deleted")

    return change


def wipe(turn: Turn, _: Mapping[str, Any]) -> Answer:
    """A job, so it runs after any job of the project that was under way."""
    return [] if deleting.sweep(turn.store, turn.workshop) else turn.reply("operating.not_wiped")
