"""A photo: kept as evidence of the report in its caption, or of the one just sent."""

from collections.abc import Sequence
from datetime import date, timedelta

from bot.conversation.display import day, short
from bot.conversation.field import reports, work
from bot.conversation.turn import Answer, Ask, Reply, Turn
from engine.language.model import Facts, Report
from engine.progress.pictures import Picture, thumbnail
from engine.refusal import Refusal
from storage.questions import Question

_SECONDS_TOGETHER = 600
_IN_REPORT, _RECENT = 24, timedelta(35)


def take(turn: Turn, upload: int | None, caption: str) -> Answer:
    if not (photo := turn.store.uploads.get(upload or 0)):
        raise Refusal("schedules.send_again")
    thumbnail(photo.content)  # refuses now what the report could not show
    turn.photos = [photo, *filter(None, map(turn.store.uploads.get, _waiting(turn)))]
    if caption:
        return work.take_work(turn, caption, insist=True)
    if task := _just_reported(turn):
        known = turn.store.tasks.get(turn.project.id, task)

        def change() -> Reply:
            noted = reports.note(turn, known, known.text, Report(known.text, Facts(), turn.today))
            return reports.undoable(turn, turn.say("photos.kept_with", task=short(known.text)), task, noted)

        return change
    data = {"uploads": [each.id for each in turn.photos], "at": turn.message.sent_at.timestamp()}
    return Reply(turn.say("photos.of_what"), Ask("photo", data, typed=False))


def _last(turn: Turn) -> Question | None:
    last = turn.last_question()
    return last if last and last.project == turn.project.id else None


def _is_fresh(turn: Turn, question: Question) -> bool:
    return bool(turn.message.sent_at.timestamp() - question.data["at"] < _SECONDS_TOGETHER)


def _waiting(turn: Turn) -> Sequence[int]:
    """The earlier photos of an album that has no caption yet."""
    last = _last(turn)
    return last.data["uploads"] if last and last.kind == "photo" and _is_fresh(turn, last) else ()


def _just_reported(turn: Turn) -> int | None:
    """Hours later, a photo is of something else."""
    message = turn.message
    about = reports.subject(turn)
    if message.reply_to:
        return about.data["task"] if about and about.project == turn.project.id else None
    said = turn.store.reports.latest(turn.project.id, turn.person.id, message.platform, message.chat)
    recent = said and message.sent_at.timestamp() - said[0].at < _SECONDS_TOGETHER
    return about.data["task"] if about and recent and about.data["task"] == said[0].task else None


def read_caption(turn: Turn, question: Question, text: str) -> str | None:
    is_work = work.kind_of(turn, text) == "work"
    return text if is_work and (turn.message.reply_to or _is_fresh(turn, question)) else None


def answer(turn: Turn, question: Question, caption: str) -> Answer:
    turn.close(question, "caption")
    turn.photos = list(filter(None, map(turn.store.uploads.get, question.data["uploads"])))
    return work.take_work(turn, caption, insist=True)


def pictures(turn: Turn, through: date) -> list[Picture]:
    found = []
    for photo in turn.store.reports.photos(turn.project.id, through - _RECENT, through)[:_IN_REPORT]:
        upload, task = turn.store.uploads.get(photo.upload), turn.store.tasks.get(turn.project.id, photo.task)
        keys = [key for key in task.decision.keys if key in turn.opened.by_key] if task.decision else []
        parts = (
            f"“{short(photo.text)}”",
            reports.titles(turn, keys),
            f"{photo.by}, {day(photo.sent, turn.language)}",
        )
        found += [Picture(thumbnail(upload.content), " · ".join(filter(None, parts)))] if upload else []
    return found
