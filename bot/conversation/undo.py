"""`undo` appends a reversal; `change` asks again about a task that is already linked."""

from bot.conversation.committee import undoing
from bot.conversation.field import effects, items, review
from bot.conversation.field.offers import present
from bot.conversation.turn import CLIENT, FIELD, PLANNER, Answer, Reply, Turn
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
        if named:
            # One undo too many must not take the whole project's schedule away.
            return change if subject or change.kind != "schedule" or _just_asked(turn, change) else None
    return None


def _just_asked(turn: Turn, change: Change) -> bool:
    last = turn.last_question()
    return bool(last and last.kind == "undo" and last.data["change"] == change.id)


def takes(turn: Turn, subject: str) -> bool:
    return bool(turn.chosen and _latest(turn, subject))


def undo(turn: Turn, subject: str) -> Answer:
    replied_to = turn.replied_to()
    if replied_to and "undo" in replied_to.options and not subject:
        if replied_to.person != turn.person.id:
            raise Refusal("chat.not_yours")
        turn.switch_to(replied_to.project)
        return (items.answer if replied_to.kind == "items" else answer)(turn, replied_to, "undo")
    last = turn.last_question()
    if last and not subject and (last.kind, last.answer, last.project) == ("items", None, turn.project.id):
        return items.answer(turn, last, "undo")
    return _reverse(turn, _latest(turn, subject))


def answer(turn: Turn, question: Question, value: str) -> Answer:
    if value == "change":
        task = turn.store.tasks.get(turn.project.id, question.data["task"])
        return present(turn, review.ranked_again(turn, task).as_list())
    turn.close(question, value)
    return _reverse(turn, turn.store.changes.standing(turn.project.id, question.data["change"]))


def answer_linked(turn: Turn, question: Question, value: str) -> Answer:
    return items.flipped(turn, question, value) or answer(turn, question, value)


def change_link(turn: Turn, _: str) -> Answer:
    last = turn.last_question()
    if not last or last.kind != "known" or last.project != turn.project.id:
        raise Refusal("linking.change_what")
    return answer(turn, last, "change")


def _reverse(turn: Turn, change: Change | None) -> Answer:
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
