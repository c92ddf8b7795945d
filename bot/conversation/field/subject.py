"""Which task a bare "70%" is about."""

from collections.abc import Sequence
from datetime import date

from bot.conversation import history
from bot.conversation.payloads import Payload, Undoable
from bot.conversation.replies import Ask, Reply
from bot.conversation.turn import Turn
from storage.questions import Question


class AboutTask(Payload):
    task: int
    day: date | None = None  # on which it was said


class Noted(AboutTask, Undoable):
    kind = "known"


def receipt(turn: Turn, text: str, task: int, change: int, buttons: Sequence[str] = ("undo",)) -> Reply:
    return Reply(
        text, Ask(Noted(task=task, change=change, day=turn.today), [turn.options(*buttons)], typed=False)
    )


def subject(turn: Turn) -> Question[AboutTask] | None:
    """That of the message replied to, or the one task just spoken of."""
    message = turn.message
    if replied_to := history.of_kind(history.replied_to(turn), AboutTask):
        return replied_to
    last = history.of_kind(history.last(turn), AboutTask)
    if not last or last.answer in ("undo", "skip") or message.reply_to not in ("", last.thread, last.origin):
        return None
    before = [each for each in history.asked_with(turn, last) if each.id < last.id][-1:]
    several = any(isinstance(each.data, AboutTask) and each.data.task != last.data.task for each in before)
    return last if (message.reply_to or last.data.day == turn.today) and not several else None
