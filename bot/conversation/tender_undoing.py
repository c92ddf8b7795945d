"""What may still be undone in a tender: nothing that later work rests on."""

from bot.conversation.turn import CLIENT, Answer, Reply, Turn
from engine.refusal import Refusal
from storage.changes import Change

KINDS = {"objectives": CLIENT}


def reverse(turn: Turn, change: Change) -> Answer:
    turn.require(KINDS[change.kind])

    def undo() -> Reply:
        project = turn.project.id
        if not turn.store.changes.standing(project, change.id):
            raise Refusal("linking.nothing_to_undo")
        if change.kind in ("objectives", "scorer") and turn.store.grids.changed_since(project, change.id):
            raise Refusal("objectives.built_on")
        turn.store.changes.undo(project, turn.person.id, change)
        return Reply(turn.say("objectives.undone", subject=change.subject), private=True)

    return undo
