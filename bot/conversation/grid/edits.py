"""Applies one of the client's edits to the draft."""

from dataclasses import replace

from bot.conversation.display import short
from bot.conversation.outcome import Outcome
from bot.conversation.replies import Reply
from bot.conversation.roles import CLIENT
from bot.conversation.shared import grids
from bot.conversation.turn import Turn
from engine.grid import typed_edits
from engine.grid.editing import free_code, settle
from engine.grid.model import Draft, Edit
from engine.grid.writing.wording import described
from engine.refusal import Refusal


def apply(turn: Turn, text: str) -> Outcome:
    turn.require(CLIENT)

    def change() -> Reply:
        draft = grids.draft(turn)
        edit = _signed(turn, draft, text)
        grid = settle(draft, edit)
        did = short(described(grid, edit, turn.language), 300)
        made = turn.record("edit", did)
        turn.store.grids.add_edit(made, edit)
        return grids.changed(turn, [did, "", *grids.weight_lines(turn, grid)], made)

    return change


def _signed(turn: Turn, draft: Draft, text: str) -> Edit:
    if len(text) > typed_edits.MAX_EDIT:
        raise Refusal("grid.edit_too_long", limit=typed_edits.MAX_EDIT)
    if not (edit := typed_edits.read(settle(draft), text)):
        raise Refusal(f"grid.how_{typed_edits.verb(text)}")
    codes = (free_code(draft),) if edit.kind == "add" else edit.codes
    return replace(edit, codes=codes, by=turn.person.name, on=turn.today)
