"""What may still be undone in a tender: nothing that later work rests on."""

from bot.conversation.committee import labels, rounds
from bot.conversation.outcome import Outcome
from bot.conversation.replies import Reply
from bot.conversation.roles import CLIENT, TENDER
from bot.conversation.turn import Turn
from engine.refusal import Refusal
from storage.changes import Change

KINDS = {"marks": TENDER} | dict.fromkeys(("objectives", "scorer", "round", "agreement", "compared"), CLIENT)


def reverse(turn: Turn, change: Change) -> Outcome:
    turn.require(KINDS[change.kind])

    def undo() -> Outcome:
        project = turn.project.id
        if not turn.store.changes.standing(project, change.id):
            raise Refusal("linking.nothing_to_undo")
        if change.kind in ("objectives", "scorer") and turn.store.grids.changed_since(project, change.id):
            raise Refusal("objectives.built_on")
        round_ = turn.store.rounds.of_change(change.id)
        if round_ and change.kind != "agreement":
            if round_.revealed:
                raise Refusal("rounds.closed")
            if change.kind == "round":
                return rounds.cancel(turn, round_)
        turn.store.changes.undo(project, turn.person.id, change)
        undone = Reply(turn.say("objectives.undone", subject=change.subject), private=True)
        # The question on the screen is about the next sentence, and must not take the corrected answer.
        if (
            change.kind == "marks"
            and round_
            and round_.agenda.kind == "labels"
            and rounds.missing(turn, round_, turn.person.id)
        ):
            return [undone, labels.ask_next(turn, round_)]
        return undone

    return undo
