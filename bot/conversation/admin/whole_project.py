"""`project export` and `project delete`, for an admin in a private chat."""

import re
import secrets
from collections.abc import Mapping
from io import BytesIO
from typing import Any, Literal

from bot.channels.inert import file_name
from bot.channels.platforms import largest_file
from bot.conversation.outcome import Close, Job, Later, Outcome, Within
from bot.conversation.payloads import Payload
from bot.conversation.replies import Ask, Reply
from bot.conversation.turn import Turn
from bot.messages import File
from bot.operating import archives, deleting, disk
from engine.language.words import means, plain
from engine.refusal import Refusal
from storage.questions import Question

MINUTES_TO_CONFIRM = 10


class Deleting(Payload):
    kind = "delete_project"
    code: str
    until: float


DeleteAnswer = Literal["no", "confirmed", "unconfirmed"]


def export(turn: Turn) -> Outcome:
    return Job("project_export", holds=True)


def send_export(turn: Turn, _: Mapping[str, Any]) -> Outcome:
    project, output = turn.project, BytesIO()
    most = largest_file(turn.message.platform)
    try:
        sealed = archives.pack(turn.store, project, output, turn.language, limit=most * disk.MEGABYTE)
    except archives.TooLarge:
        raise Refusal("operating.too_large", megabytes=most, number=project.id) from None
    file = File(f"{file_name(project.name)[:40].rstrip()}-{turn.today}.zip", output.getvalue())
    lines = [
        turn.say("operating.export_sent", name=project.name),
        *([turn.say("operating.sealed")] if sealed else []),
    ]
    return Reply("\n".join(lines), file=file, private=True)


def ask_to_delete(turn: Turn) -> Outcome:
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
    asked = Deleting(code=code, until=turn.seconds + 60 * MINUTES_TO_CONFIRM)
    return Reply(f"{warning}\n\n{how}", Ask(asked, [turn.options("no")]), private=True)


def read_answer(_: Turn, question: Question[Deleting], text: str) -> DeleteAnswer | None:
    word, _space, code = plain(text).strip("\"“”'`").partition(" ")
    if means(word, "delete") and code == question.data.code:
        return "confirmed"
    is_attempt = means(text, "yes") or (means(word, "delete") and re.fullmatch(r"\d*", code))
    return "unconfirmed" if is_attempt or word == question.data.code else None


def answer(turn: Turn, question: Question[Deleting], answer: DeleteAnswer) -> Outcome:
    if answer == "no":
        return [Close(question, answer), turn.reply("chat.left_as_is")]
    if turn.seconds > question.data.until:
        return [Close(question, "no"), turn.reply("operating.delete_lapsed")]
    if answer != "confirmed":
        raise Refusal("operating.delete_unconfirmed", code=question.data.code)

    def change() -> Outcome:
        deleting.delete(turn.store, turn.project.id)
        return Within(turn.of_project(None), [Job("project_wipe"), turn.reply("operating.deleted")])

    return change


def wipe(turn: Turn, _: Mapping[str, Any]) -> Outcome:
    """A job, so it runs after any job of the project that was under way."""
    return Later(
        "loading",
        lambda: [] if deleting.sweep(turn.store, turn.workshop) else turn.reply("operating.not_wiped"),
    )
