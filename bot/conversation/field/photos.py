"""A photo: kept as evidence of the report in its caption, or of the one just sent."""

from collections.abc import Sequence
from dataclasses import replace

from bot.conversation import history
from bot.conversation.display import short
from bot.conversation.field import reports, work
from bot.conversation.field.subject import receipt, subject
from bot.conversation.outcome import Later, Outcome
from bot.conversation.payloads import Payload, Text
from bot.conversation.replies import Ask, Reply
from bot.conversation.turn import Turn
from engine.language.model import Facts, Report
from engine.progress.pictures import thumbnails
from engine.refusal import Refusal
from storage.questions import Question
from storage.uploads import Upload

_SECONDS_TOGETHER = 600


class Uncaptioned(Payload):
    kind, changes_subject = "photo", True
    uploads: list[int]
    at: float  # when the last was sent, in seconds


def _with_photos(turn: Turn, uploads: Sequence[int]) -> Turn:
    return replace(turn, photos=(*turn.photos, *filter(None, map(turn.store.uploads.get, uploads))))


def take(turn: Turn, upload: int | None, caption: str) -> Outcome:
    if not (photo := turn.store.uploads.get(upload or 0)):
        raise Refusal("schedules.send_again")
    return Later("photos", lambda: _take(turn, photo, caption))


def _take(turn: Turn, photo: Upload, caption: str) -> Outcome:
    if not all(thumbnails([photo.content])):  # The report could not show it.
        if not caption:
            raise Refusal("photos.unreadable")
        return [turn.reply("photos.unreadable"), work.take(turn, caption)]
    album = history.just_asked(turn, Uncaptioned)
    turn = _with_photos(
        replace(turn, photos=(photo,)), album.data.uploads if album and is_fresh(turn, album) else ()
    )
    if caption:
        return work.take(turn, caption)
    if task := _just_reported(turn):
        known = turn.store.tasks.get(turn.project.id, task)

        def change() -> Reply:
            noted = reports.note(turn, known, known.text, Report(known.text, Facts(), turn.today))
            return receipt(turn, turn.say("photos.kept_with", task=short(known.text)), task, noted)

        return change
    asked = Uncaptioned(uploads=[each.id for each in turn.photos], at=turn.seconds)
    return Reply(turn.say("photos.of_what"), Ask(asked, typed=False))


def is_fresh(turn: Turn, question: Question[Uncaptioned]) -> bool:
    return turn.seconds - question.data.at < _SECONDS_TOGETHER


def _just_reported(turn: Turn) -> int | None:
    """Hours later, a photo is of something else."""
    message, about = turn.message, subject(turn)
    if message.reply_to:
        return about.data.task if about and about.project == turn.project.id else None
    said = turn.store.reports.latest(turn.project.id, turn.person.id, message.platform, message.chat)
    recent = said and turn.seconds - said[0].at < _SECONDS_TOGETHER
    return about.data.task if about and recent and about.data.task == said[0].task else None


def answer(turn: Turn, question: Question[Uncaptioned], caption: Text) -> Outcome:
    return work.take(_with_photos(turn, question.data.uploads), caption.root)
