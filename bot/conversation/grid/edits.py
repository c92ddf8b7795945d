"""Applies one of the client's edits to the draft."""

from collections.abc import Callable
from dataclasses import replace

from bot.conversation.outcome import Outcome
from bot.conversation.replies import Reply
from bot.conversation.roles import CLIENT
from bot.conversation.shared import grids
from bot.conversation.turn import Turn
from engine.grid import typed_edits
from engine.grid.editing import free_code, settle
from engine.grid.model import Draft, Edit
from engine.refusal import Refusal


def apply(turn: Turn, text: str) -> Outcome:
    def typed(draft: Draft) -> Edit:
        if len(text) > typed_edits.MAX_EDIT:
            raise Refusal("grid.edit_too_long", limit=typed_edits.MAX_EDIT)
        if not (edit := typed_edits.read(settle(draft), text)):
            raise Refusal(f"grid.how_{typed_edits.verb(text)}")
        return replace(edit, codes=(free_code(draft),)) if edit.kind == "add" else edit

    return make(turn, typed)


def make(turn: Turn, edit_of: Callable[[Draft], Edit]) -> Callable[[], Reply]:
    turn.require(CLIENT)
    return lambda: grids.edited(turn, edit_of(grids.draft(turn)))
