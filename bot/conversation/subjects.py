"""`why` and `export` serve several subjects: the one named, else what the sender last worked on."""

from bot.conversation import exporting, finding, grid_exports, grid_talk, grids, progress_list
from bot.conversation.turn import CLIENT, FIELD, PLANNER, Answer, Turn
from bot.conversation.words import first_word, means


def why_takes(turn: Turn, subject: str) -> bool:
    return " " not in subject or (len(subject.split()) <= 10 and grid_talk.in_hand(turn, subject))


def why(turn: Turn, subject: str) -> Answer:
    if grid_talk.in_hand(turn, subject.rstrip("?")) or grid_talk.names_objective(turn, subject):
        return grid_talk.why(turn, subject)
    turn.require(FIELD)
    traced = progress_list.why(turn, subject) if turn.roles() & PLANNER else None
    return traced or finding.why(turn, subject)


def export_takes(turn: Turn, subject: str) -> bool:
    return exporting.takes(turn, subject) or _names_grid(turn, subject)


def _names_grid(turn: Turn, subject: str) -> bool:
    return means(first_word(subject)[0], "grid") or grids.names_version(turn, subject)


def export(turn: Turn, subject: str) -> Answer:
    of_grid = _names_grid(turn, subject) if subject else grid_talk.in_hand(turn)
    if exporting.takes(turn, subject) or (turn.roles() & PLANNER and not of_grid):
        return exporting.export(turn, subject)
    turn.require(CLIENT)
    word, rest = first_word(subject)
    return grid_exports.export(turn, rest if means(word, "grid") else subject)
