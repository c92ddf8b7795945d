"""The sheets that a client or a committee member sends, each known by its headings."""

from bot.conversation import objectives
from bot.conversation.turn import CLIENT, FIELD, TENDER, Answer, Turn
from engine.grid.criteria import criteria_in, sheets_of
from engine.refusal import Refusal
from storage.uploads import Upload


def take(turn: Turn, upload: Upload) -> Answer | None:
    """None leaves the file to be read as a schedule or a look-ahead."""
    roles = turn.roles()
    if not roles & TENDER:
        return None
    sheets = sheets_of(upload.content, quietly=bool(roles & FIELD))
    if roles & CLIENT and (criteria := criteria_in(sheets, strictly=bool(roles & FIELD))):
        return objectives.adopt(turn, criteria)
    if roles & CLIENT and not roles & FIELD:
        raise Refusal("objectives.unknown_sheet")
    return None
