"""The sheets that a client or a committee member sends, each known by its headings."""

from collections.abc import Sequence

from bot.conversation.committee import comparisons, round_answers
from bot.conversation.grid import objectives
from bot.conversation.outcome import Outcome
from bot.conversation.roles import CLIENT, FIELD, TENDER
from bot.conversation.shared import scorers
from bot.conversation.turn import Turn
from engine.consensus.sheets import returned_in
from engine.consensus.standard import standard_in
from engine.grid.reading.objective_sheet import criteria_in
from engine.plans.reading import SentFile
from engine.plans.sheets.cells import Sheet
from engine.plans.sheets.named_columns import headers
from engine.refusal import Refusal


def take(turn: Turn, file: SentFile) -> Outcome | None:
    """None leaves the file to be read as a schedule or a look-ahead."""
    roles = turn.roles
    projects = turn.store.projects
    elsewhere = (projects.roles(each.id, turn.person.id) for each in projects.open_to(turn.person))
    if not roles.union(*elsewhere) & TENDER:
        return None
    sheets = file.sheets(quietly=bool(roles & FIELD))
    if returned := returned_in(sheets):
        return round_answers.take_sheet(turn, returned)
    if roles & CLIENT and (taken := _of_client(turn, file.name, sheets)) is not None:
        return taken
    if roles & CLIENT and not roles & FIELD:
        raise Refusal("objectives.unknown_sheet")
    if roles & TENDER and not roles & FIELD:
        raise Refusal("rounds.unknown_sheet")
    return None


def _of_client(turn: Turn, name: str, sheets: Sequence[Sheet]) -> Outcome | None:
    """A sheet that weighs the present objectives is a standard grid, even if it describes them too."""
    present, also_plans = scorers.in_use(turn), bool(turn.roles & FIELD)
    listed = criteria_in(sheets, strictly=also_plans)
    names = {(each.code, name) for each in present for name in each.name.values()}
    same = all((each.code, each.name["it"]) in names for each in listed)
    # A schedule may have codes and weights too, but it has other columns beside them.
    fits = not also_plans or any(
        columns.keys() >= {"code", "weight"} and len(columns) == len(sheet.filled(row))
        for sheet, row, columns in headers(
            sheets, "code", "name", "description", "group", "weight", "note", "number"
        )
    )
    if same and fits and (weights := standard_in(sheets, [each.code for each in present])):
        return comparisons.set_standard(turn, name, present, weights)
    return objectives.adopt(turn, listed) if listed else None


def refuse_extra_columns(turn: Turn, file: SentFile) -> None:
    """For a sheet that proved to be no plan. From someone who also sends plans, `take` let it pass."""
    for _, _, columns in headers(file.sheets(quietly=True), "code", "name", "description", "weight"):
        if turn.roles & CLIENT and "code" in columns and ("weight" in columns or len(columns) == 3):
            raise Refusal("objectives.extra_columns")
