"""The sheets that a client or a committee member sends, each known by its headings."""

from bot.conversation import objectives, round_talk
from bot.conversation.turn import CLIENT, FIELD, TENDER, Answer, Turn
from engine.consensus.sheets import returned_in
from engine.grid.criteria import criteria_in, sheets_of
from engine.refusal import Refusal
from storage.uploads import Upload


def take(turn: Turn, upload: Upload) -> Answer | None:
    """None leaves the file to be read as a schedule or a look-ahead."""
    roles = turn.roles()
    projects = turn.store.projects
    elsewhere = (projects.roles(each.id, turn.person.id) for each in projects.of_member(turn.person.id))
    if not roles.union(*elsewhere) & TENDER:
        return None
    sheets = sheets_of(upload.content, quietly=bool(roles & FIELD))
    if returned := returned_in(sheets):
        return round_talk.take_sheet(turn, returned)
    if roles & CLIENT and (criteria := criteria_in(sheets, strictly=bool(roles & FIELD))):
        return objectives.adopt(turn, criteria)
    if roles & CLIENT and not roles & FIELD:
        raise Refusal("objectives.unknown_sheet")
    if roles & TENDER and not roles & FIELD:
        raise Refusal("rounds.unknown_sheet")
    return None
