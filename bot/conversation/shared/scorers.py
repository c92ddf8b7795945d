"""The objectives that a project uses, and the scorer that goes with them."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from bot.conversation.display import short
from bot.conversation.shared import agreed, grids
from bot.conversation.turn import Turn
from engine.grid.criteria import built_in, list_key
from engine.grid.editing import settle
from engine.grid.model import Criterion
from engine.grid.scoring import score_brief
from engine.refusal import Refusal

if TYPE_CHECKING:
    from engine.grid.project_scorer import ProjectScorer


def for_new_brief(turn: Turn) -> tuple[Criterion, ...]:
    return (turn.chosen and turn.store.grids.objectives(turn.chosen.id)) or built_in()


def in_use(turn: Turn) -> tuple[Criterion, ...]:
    """The draft's, so that nothing added to it can mix two lists."""
    draft = turn.store.grids.draft(turn.chosen.id) if turn.chosen else None
    return draft.briefs[0].criteria if draft else for_new_brief(turn)


def learned(turn: Turn, criteria: Sequence[Criterion]) -> bytes | None:
    return turn.store.grids.scorer(turn.chosen.id, list_key(criteria)) if turn.chosen else None


def scorer(turn: Turn, criteria: tuple[Criterion, ...]) -> "ProjectScorer":
    from engine.grid.lessons import taught_among

    stored = learned(turn, criteria)
    taught = taught_among(agreed.in_project(turn, criteria), stored) if stored else None
    return turn.workshop.loaded.project_scorer(criteria, taught)


def listed(turn: Turn, criteria: Sequence[Criterion]) -> list[str]:
    return [f"{each.code} {short(each.name[turn.language], 60)}" for each in criteria]


def rescoring(turn: Turn, labeller: "ProjectScorer") -> Callable[[int], list[str]]:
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
