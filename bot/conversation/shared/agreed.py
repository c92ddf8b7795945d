"""The labels that a committee has agreed."""

from collections.abc import Sequence

from bot.conversation.turn import Turn
from engine.consensus import labels
from engine.consensus.model import GROUP, Marks, Round
from engine.grid.criteria import list_key
from engine.grid.model import Criterion, Edit


def in_round(turn: Turn, round_: Round) -> Marks:
    stored = turn.store.rounds
    return labels.agreed(round_.agenda, stored.revealed(round_).values(), stored.marks(round_.id, GROUP))


def in_project(turn: Turn, criteria: Sequence[Criterion]) -> dict[str, tuple[str, ...]]:
    """From every revealed round on these objectives."""
    return {
        round_.agenda.sentences[item]: mark.codes
        for round_ in turn.store.rounds.all(turn.project.id, "labels")
        if round_.revealed and list_key(round_.agenda.criteria) == list_key(criteria)
        for item, mark in sorted(in_round(turn, round_).items())
    }


def count(turn: Turn, change: int, round_: Round, marks: Marks) -> None:
    """Inside a transaction. They enter the draft as an edit, so that its record shows them."""
    draft = turn.store.grids.draft(turn.project.id)
    if marks and draft and list_key(draft.briefs[0].criteria) == list_key(round_.agenda.criteria):
        texts, codes = zip(
            *((round_.agenda.sentences[item], mark.codes) for item, mark in marks.items()), strict=True
        )
        names = ", ".join(round_.revealed.values())
        turn.store.grids.add_edit(change, Edit("agree", targets=texts, labels=codes, by=names, on=turn.today))
