"""`export` for a grid: the criteria in Word, the PDF for design teams, and the workbook."""

from collections.abc import Mapping
from typing import Any

from bot.conversation.outcome import Job, Outcome
from bot.conversation.replies import Reply
from bot.conversation.roles import CLIENT
from bot.conversation.shared import grids
from bot.conversation.turn import Turn
from bot.messages import File
from engine.refusal import Refusal


def export(turn: Turn, version: str) -> Outcome:
    turn.require(CLIENT)
    return Job("grid_export", {"version": version}, holds=True)


def run(turn: Turn, job: Mapping[str, Any]) -> Outcome:
    from engine.grid.writing.pdf import grid_pdf
    from engine.grid.writing.word import criteria_document
    from engine.grid.writing.workbook import grid_workbook

    grid, title = grids.visible(turn, job["version"]), turn.project.name
    if not grid.weighted:
        raise Refusal("grid.nothing_left")
    mark = f"v{grid.publication.version}" if grid.publication else turn.say("tender.draft_file")
    contents = {
        "docx": criteria_document(grid, title),
        "pdf": grid_pdf(grid, title, turn.language),
        "xlsx": grid_workbook(grid, title, turn.language),
    }
    name = f"{turn.say('tender.grid_file')}-{mark}"
    return [
        Reply(turn.say(f"grid.about_{suffix}"), file=File(f"{name}.{suffix}", content), private=True)
        for suffix, content in contents.items()
    ]
