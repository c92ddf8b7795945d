"""`undo`, and every Undo button: appends a reversal of a change."""

from collections.abc import Sequence
from typing import Literal

from bot.conversation import history
from bot.conversation.committee import undoing
from bot.conversation.field import effects, review, update
from bot.conversation.field.items import Items
from bot.conversation.field.offers import present
from bot.conversation.outcome import Close, Outcome, Within
from bot.conversation.payloads import Undoable
from bot.conversation.replies import Reply
from bot.conversation.roles import CLIENT, FIELD, PLANNER, TENDER
from bot.conversation.turn import Turn
from engine.language.words import means, plain
from engine.progress.model import WHOLE
from engine.refusal import Refusal
from storage.changes import Change
from storage.questions import Question

_REMEMBERED = 500
_OF_THE_PLANNER = ("schedule", "approval", "baseline")
_OF_THE_DRAFT = ("brief", "paragraph", "edit")


def _latest(turn: Turn, subject: str) -> Change | None:
    """The sender's last change, or their last one that mentions the subject."""
    for change in turn.store.changes.latest_by(turn.project.id, turn.person.id, _REMEMBERED):
        named = means(subject, change.kind) or all(
            word in plain(change.subject) for word in plain(subject).split()
        )
        if named and change.kind != update.OWN_LINK:
            # One undo too many must not take the whole project's schedule away.
            return change if subject or change.kind != "schedule" or _just_asked(turn, change) else None
    return None


def takes(turn: Turn, subject: str) -> bool:
    return bool(turn.chosen and _latest(turn, subject))


def _just_asked(turn: Turn, change: Change) -> bool:
    last = history.just_asked(turn, Undoable)
    return bool(last and change.id in last.data.undoes)


def undo(turn: Turn, subject: str) -> Outcome:
    replied_to = history.of_kind(history.replied_to(turn), Undoable)
    if replied_to and "undo" in replied_to.options and not subject:
        if replied_to.person != turn.person.id:
            raise Refusal("chat.not_yours")
        turn = turn.switched_to(replied_to.project, FIELD | TENDER)
        return Within(turn, answer(turn, replied_to, "undo"))
    several = history.just_asked(turn, Items)
    if several and several.answer is None and not subject:
        return answer(turn, several, "undo")
    return _reverse(turn, _latest(turn, subject))


def answer(turn: Turn, question: Question[Undoable], answer: Literal["undo"]) -> Outcome:
    changes = [turn.store.changes.standing(turn.project.id, each) for each in question.data.undoes]
    standing = list(filter(None, changes))
    reversal = _withdraw(turn, standing) if len(standing) > 1 else _reverse(turn, next(iter(standing), None))
    return [Close(question, answer), reversal]


def _withdraw(turn: Turn, reports: Sequence[Change]) -> Outcome:
    turn.require(FIELD)

    def reverse() -> Reply:
        for change in reports:
            turn.store.changes.undo(turn.project.id, turn.person.id, change)
        return turn.reply("linking.undone_mention", subject="; ".join(each.subject for each in reports))

    return reverse


def _reverse(turn: Turn, change: Change | None) -> Outcome:
    if not change:
        raise Refusal("linking.nothing_to_undo")
    if change.kind in undoing.KINDS:
        return undoing.reverse(turn, change)
    if change.kind == "publication":
        raise Refusal("grid.stays_published")
    private = change.kind in _OF_THE_DRAFT
    # The field may only say that a task is its whole activity, or a part.
    planned = change.kind in _OF_THE_PLANNER or turn.store.scopes.shares_set_in(change.id) - {WHOLE, None}
    turn.require(CLIENT if private else PLANNER if planned else FIELD)
    tasks = turn.store.tasks.decided_in(change.id)
    again = None
    if change.kind == "link" and len(tasks) == 1 and turn.store.tasks.decision_count(tasks[0]) == 1:
        again = review.ranked_again(turn, turn.store.tasks.get(turn.project.id, tasks[0])).as_list()

    def reverse() -> list[Reply]:
        if not turn.store.changes.standing(turn.project.id, change.id):
            raise Refusal("linking.nothing_to_undo")
        relinking = effects.Relinking(turn, tasks, turn.store.tasks.ever_linked(tasks))
        turn.store.changes.undo(turn.project.id, turn.person.id, change)
        lines = [turn.say(f"linking.undone_{change.kind}", subject=change.subject), *relinking.lines()]
        return [Reply("\n".join(lines), private=private), *([present(turn, again)] if again else [])]

    return reverse
