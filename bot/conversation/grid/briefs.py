"""A whole brief arrives as a file, and becomes the project's draft grid."""

from pathlib import PurePath

from bot.conversation.display import short
from bot.conversation.outcome import Outcome, Within
from bot.conversation.roles import CLIENT, FIELD
from bot.conversation.shared import grids, projects, scorers
from bot.conversation.turn import Turn
from engine.grid.editing import settle
from engine.grid.model import Draft
from engine.grid.reading.briefs import is_brief, read_brief
from engine.grid.scoring import score_brief
from engine.refusal import Refusal
from storage.uploads import Upload


def claims(turn: Turn, upload: Upload) -> bool:
    """From the field, a PDF is more likely a printed schedule. From others, no text is a list of tasks."""
    roles = turn.roles
    if not roles & FIELD:
        return upload.name.lower().endswith(".txt") or is_brief(upload.content, upload.name)
    return bool(roles & CLIENT) and is_brief(upload.content, upload.name)


def take(turn: Turn, upload: Upload) -> Outcome:
    turn.require(CLIENT)
    starts_project = projects.starts_project(turn)
    title = short(PurePath(upload.name).stem, projects.MAX_NAME) if starts_project else turn.project.name
    unscored = read_brief(upload.content, upload.name)
    earlier = None if starts_project else turn.store.grids.draft(turn.project.id)
    criteria, first = scorers.for_new_brief(turn), earlier.briefs[0] if earlier else None
    if first and (first.source.sha256, first.criteria) == (unscored.source.sha256, criteria):
        return grids.present(turn, grids.visible(turn), title, turn.say("briefs.unchanged"))
    brief = score_brief(unscored, scorers.scorer(turn, criteria), turn.reporter("briefs.scoring", seconds=10))
    grid = settle(Draft((brief,)))
    if not grid.weighted:
        raise Refusal("briefs.no_objectives", name=short(upload.name), count=len(grid.evidence))
    replies = grids.present(turn, grid, title, turn.say("briefs.replaces") if earlier else "")

    def activate() -> Outcome:
        there = projects.create(turn, title) if starts_project else turn
        if scorers.for_new_brief(there) != criteria:
            raise Refusal("objectives.changed_meanwhile")
        change = there.record("brief", short(upload.name))
        turn.store.grids.add_brief(change, brief, turn.store.uploads.keep(upload, there.project.id))
        return Within(there, replies)

    return activate
