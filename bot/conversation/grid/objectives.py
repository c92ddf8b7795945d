"""A project's objectives: the school ones or the client's own, and the scorer that goes with them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from bot.conversation.admin import projects
from bot.conversation.display import short
from bot.conversation.shared import grids
from bot.conversation.turn import CLIENT, TENDER, Answer, Reply, Turn
from engine.grid.criteria import built_in, list_key
from engine.grid.editing import settle
from engine.grid.model import Criterion
from engine.grid.scoring import Labeller, score_brief
from engine.language.words import plain, spellings
from engine.refusal import Refusal


def for_new_brief(turn: Turn) -> tuple[Criterion, ...]:
    return (turn.chosen and turn.store.grids.objectives(turn.chosen.id)) or built_in()


def in_use(turn: Turn) -> tuple[Criterion, ...]:
    """The draft's, so that nothing added to it can mix two lists."""
    draft = turn.store.grids.draft(turn.chosen.id) if turn.chosen else None
    return draft.briefs[0].criteria if draft else for_new_brief(turn)


def learned(turn: Turn, criteria: Sequence[Criterion]) -> bytes | None:
    return turn.store.grids.scorer(turn.chosen.id, list_key(criteria)) if turn.chosen else None


def scorer(turn: Turn, criteria: tuple[Criterion, ...]) -> Labeller:
    stored = learned(turn, criteria)
    if criteria == built_in() and not stored:
        return turn.workshop.loaded.scorer
    return turn.workshop.loaded.project_scorer(criteria, stored)


def listed(turn: Turn, criteria: Sequence[Criterion]) -> list[str]:
    return [f"{each.code} {short(each.name[turn.language], 60)}" for each in criteria]


def takes(turn: Turn, argument: str) -> bool:
    return bool(turn.roles() & TENDER) and plain(argument) in spellings("objectives.school_words")


def show(turn: Turn, argument: str) -> Answer:
    if takes(turn, argument):
        turn.require(CLIENT)
        turn.start_job("school_objectives", {}, holds=True)
        return []
    criteria = in_use(turn)
    lines = [*listed(turn, criteria)]
    if criteria != built_in() and not learned(turn, criteria):
        lines += ["", turn.say("objectives.untrained")]
    lines += ["", turn.say("objectives.how")] if turn.roles() & CLIENT else []
    return Reply("\n".join(lines), private=True)


def back_to_school(turn: Turn, _: Mapping[str, Any]) -> Answer:
    return adopt(turn, built_in())


def adopt(turn: Turn, criteria: tuple[Criterion, ...]) -> Answer:
    turn.require(CLIENT)
    if criteria == in_use(turn) == for_new_brief(turn):
        raise Refusal("objectives.unchanged")
    starts_project = not turn.chosen and turn.message.private
    draft = None if starts_project else turn.store.grids.draft(turn.project.id)
    rescore = rescoring(turn, scorer(turn, criteria)) if draft else None
    lines = [turn.say("objectives.adopted", count=len(criteria)), *listed(turn, criteria), ""]
    if criteria != built_in() and not learned(turn, criteria):
        lines.append(turn.say("objectives.untrained"))
    if draft and any(edit.names_objectives for edit in draft.edits):
        lines.append(turn.say("objectives.edits_left"))

    def change() -> Reply:
        if starts_project:
            projects.create(turn, turn.say("grid.new_project"))
        if not rescore and turn.store.grids.has_draft(turn.project.id):
            raise Refusal("objectives.changed_meanwhile")
        made = turn.record("objectives", turn.say("objectives.subject"))
        turn.store.grids.set_objectives(made, criteria)
        return grids.changed(
            turn, lines + (rescore(made) if rescore else [turn.say("objectives.next")]), made
        )

    return change


def rescoring(turn: Turn, labeller: Labeller) -> Callable[[int], list[str]]:
    """Scores the draft now. What it returns stores the result under a change, and gives the new weights."""
    before, report = grids.draft(turn).briefs, turn.reporter("briefs.scoring", seconds=10)
    after = [score_brief(brief, labeller, report) for brief in before]

    def store(change: int) -> list[str]:
        if grids.draft(turn).briefs != before:
            raise Refusal("objectives.changed_meanwhile")
        turn.store.grids.rescore(change, after)
        grid = settle(grids.draft(turn))
        if not grid.weighted:
            return [turn.say("objectives.none_stated")]
        return ["", turn.say("objectives.rescored"), *grids.weight_lines(turn, grid)]

    return store
