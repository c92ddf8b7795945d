"""`grid` and `sections`, and the buttons under a grid."""

from typing import Literal

from bot.conversation.display import short
from bot.conversation.grid import exports, other_aims, publishing
from bot.conversation.outcome import Outcome
from bot.conversation.replies import Reply
from bot.conversation.roles import CLIENT
from bot.conversation.shared import grids
from bot.conversation.turn import Turn
from engine.grid.model import Grid
from engine.grid.weights import shown
from engine.grid.writing.wording import reading_lines, section_name
from storage.questions import Question

_PAGE, _QUOTES = 25, 4


def takes(turn: Turn, argument: str) -> bool:
    """On site, "grid 4" is a place."""
    return grids.names_version(turn, argument) and grids.exists(turn)


def show(turn: Turn, argument: str) -> Outcome:
    return grids.present(turn, grids.visible(turn, argument), turn.project.name)


def sections(turn: Turn, version: str, start: int = 0) -> Reply:
    grid = grids.visible(turn, version)
    lines = [*([] if start else _not_counted(turn, grid)), turn.say("grid.sections")]
    for section in grid.sections[start : start + _PAGE]:
        share = turn.say("grid.excluded") if section.excluded else shown(section.tenths, turn.language)
        about = [share, turn.say("grid.sentences", count=section.sentences)]
        about += [turn.say("grid.page", page=section.page)] if section.page else []
        lines += [short(section_name(section, turn.language), 70), f"     {' · '.join(about)}"]
    if not grid.publication:
        lines += ["", turn.say("grid.how_exclude")]
    more = ["more"] if start + _PAGE < len(grid.sections) else []
    return grids.answer_about(
        turn, grid, lines, *more, shown=grids.ShownGrid(version=grids.version_of(grid), start=start + _PAGE)
    )


def _not_counted(turn: Turn, grid: Grid) -> list[str]:
    excluded = [each for each in grid.evidence if each.stance == "excluded"]
    quotes = [f"#{each.number} “{short(each.text, 160)}”" for each in excluded[:_QUOTES]]
    heading = [turn.say("grid.outside_contract", count=len(excluded))] if excluded else []
    return [*reading_lines(grid, turn.language), *heading, *quotes, ""]


def answer(
    turn: Turn,
    question: Question[grids.ShownGrid],
    answer: Literal["more", "sections", "edit", "publish", "export", "other_aims"],
) -> Outcome:
    if answer in ("more", "sections"):
        return sections(turn, question.data.version, question.data.start)
    if answer == "other_aims":
        return other_aims.show(turn, grids.visible(turn, question.data.version))
    if answer == "export":
        return exports.export(turn, question.data.version)
    turn.require(CLIENT)
    return publishing.publish(turn, "") if answer == "publish" else turn.reply("grid.how_to_edit")
