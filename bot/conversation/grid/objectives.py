"""`objectives`: shows the list, or replaces it with the school one or the client's own."""

from collections.abc import Mapping
from typing import Any

from bot.conversation.outcome import Job, Outcome, Within
from bot.conversation.replies import Reply
from bot.conversation.roles import CLIENT, TENDER
from bot.conversation.shared import grids, projects, scorers
from bot.conversation.turn import Turn
from engine.grid.criteria import built_in
from engine.grid.model import Criterion
from engine.language.words import plain, spellings
from engine.refusal import Refusal


def takes(turn: Turn, argument: str) -> bool:
    return bool(turn.roles & TENDER) and plain(argument) in spellings("objectives.school_words")


def show(turn: Turn, argument: str) -> Outcome:
    if takes(turn, argument):
        turn.require(CLIENT)
        return Job("school_objectives", holds=True)
    criteria = scorers.in_use(turn)
    lines = [*scorers.listed(turn, criteria)]
    if criteria != built_in() and not scorers.learned(turn, criteria):
        lines += ["", turn.say("objectives.untrained")]
    lines += ["", turn.say("objectives.how")] if turn.roles & CLIENT else []
    return Reply("\n".join(lines), private=True)


def back_to_school(turn: Turn, _: Mapping[str, Any]) -> Outcome:
    return adopt(turn, built_in())


def adopt(turn: Turn, criteria: tuple[Criterion, ...]) -> Outcome:
    turn.require(CLIENT)
    if criteria == scorers.in_use(turn) == scorers.for_new_brief(turn):
        raise Refusal("objectives.unchanged")
    starts_project = projects.starts_project(turn)
    draft = None if starts_project else turn.store.grids.draft(turn.project.id)
    rescore = scorers.rescoring(turn, scorers.scorer(turn, criteria)) if draft else None
    lines = [turn.say("objectives.adopted", count=len(criteria)), *scorers.listed(turn, criteria), ""]
    if criteria != built_in() and not scorers.learned(turn, criteria):
        lines.append(turn.say("objectives.untrained"))
    if draft and any(edit.names_objectives for edit in draft.edits):
        lines.append(turn.say("objectives.edits_left"))

    def change() -> Outcome:
        there = projects.create(turn, turn.say("grid.new_project")) if starts_project else turn
        if not rescore and turn.store.grids.has_draft(there.project.id):
            raise Refusal("objectives.changed_meanwhile")
        made = there.record("objectives", turn.say("objectives.subject"))
        turn.store.grids.set_objectives(made, criteria)
        ending = rescore(made) if rescore else [turn.say("objectives.next")]
        return Within(there, grids.changed(there, lines + ending, made))

    return change
