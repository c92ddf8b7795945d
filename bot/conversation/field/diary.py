"""The site diary: notes on weather, manpower, visitors and safety, and `log`, which shows a day."""

from collections.abc import Sequence
from datetime import date

from bot.conversation.display import short
from bot.conversation.outcome import Later, Lead, Outcome
from bot.conversation.payloads import Undoable
from bot.conversation.replies import Ask, Reply
from bot.conversation.shared.days import day_named
from bot.conversation.turn import Turn
from bot.messages import File
from engine.documents.formats import day
from engine.language.days import is_only_a_day
from engine.progress.pictures import thumbnails

_LONGEST, _REPORTS_SHOWN, _PHOTOS_SHOWN = 2_000, 60, 6


class Kept(Undoable):
    kind, changes_subject = "note", True
    text: str


def _store(turn: Turn, notes: Sequence[str]) -> int:
    change = turn.record("note", short("; ".join(notes)))
    turn.store.reports.add_notes(change, turn.today, [short(each, _LONGEST) for each in notes])
    return change


def note(turn: Turn, text: str) -> Outcome:
    def change() -> Reply:
        kept = Kept(text=text, change=_store(turn, [text]))
        return Reply(turn.say("diary.kept"), Ask(kept, [turn.options("undo", "task")], typed=False))

    return change


def keep(turn: Turn, notes: Sequence[str]) -> Outcome:
    """The notes of a log, whose work gets the reply."""

    def change() -> Lead:
        _store(turn, notes)
        return Lead(turn.say("diary.kept_these", notes=short("; ".join(notes), 400)))

    return change if notes else []


def takes(_: Turn, argument: str) -> bool:
    return is_only_a_day(argument)


def log(turn: Turn, argument: str) -> Outcome:
    on = day_named(turn, argument) if argument else turn.today
    return Later("photos", lambda: _log(turn, on))


def _log(turn: Turn, on: date) -> Outcome:
    store = turn.store
    notes = [f"• {by}: {text}" for by, text in store.reports.notes(turn.project.id, on)]
    said = sorted(
        (m for t in turn.ledgers.current(on).tasks for m in t.mentions if m.sent == on), key=lambda m: m.id
    )
    reports = [f"• {m.by}: “{short(m.text)}”" for m in said if not (m.row or m.suggested)]
    photos = store.reports.photos(turn.project.id, on, on)
    lines = [turn.say("diary.heading" if notes or reports else "diary.empty", date=day(on, turn.language))]
    lines += [turn.say("diary.notes"), *notes] if notes else []
    lines += [turn.say("diary.reports"), *reports[:_REPORTS_SHOWN]] if reports else []
    if len(reports) > _REPORTS_SHOWN:
        lines.append(turn.say("answers.more", count=len(reports) - _REPORTS_SHOWN))
    lines += [turn.say("diary.photos", count=len(photos))] if photos else []
    replies = [Reply("\n".join(lines))]
    shown = [(each, upload) for each in photos[:_PHOTOS_SHOWN] if (upload := store.uploads.get(each.upload))]
    for (photo, upload), small in zip(shown, thumbnails([each.content for _, each in shown]), strict=True):
        file = File(f"photo-{on}-{upload.id}.jpg", small)
        replies += [Reply(f"{photo.by}: “{short(photo.text)}”", file=file, private=True)] if small else []
    return replies
