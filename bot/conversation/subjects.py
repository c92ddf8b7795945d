"""`why` and `export` serve several subjects: the one named, else what the sender last worked on."""

from bot.conversation.field import search
from bot.conversation.grid import buttons, exports
from bot.conversation.planner import export, progress
from bot.conversation.shared import grids
from bot.conversation.turn import CLIENT, FIELD, PLANNER, Answer, Turn
from engine.language.words import first_word, means


def why_takes(turn: Turn, subject: str) -> bool:
    return " " not in subject or (len(subject.split()) <= 10 and buttons.in_hand(turn, subject))


def why(turn: Turn, subject: str) -> Answer:
    if buttons.in_hand(turn, subject.rstrip("?")) or buttons.names_objective(turn, subject):
        return buttons.why(turn, subject)
    turn.require(FIELD)
    traced = progress.why(turn, subject) if turn.roles() & PLANNER else None
    return traced or search.why(turn, subject)


def export_takes(turn: Turn, subject: str) -> bool:
    return export.takes(turn, subject) or _names_grid(turn, subject)


def _names_grid(turn: Turn, subject: str) -> bool:
    return means(first_word(subject)[0], "grid") or grids.names_version(turn, subject)


def export_either(turn: Turn, subject: str) -> Answer:
    of_grid = _names_grid(turn, subject) if subject else buttons.in_hand(turn)
    if export.takes(turn, subject) or (turn.roles() & PLANNER and not of_grid):
        return export.export(turn, subject)
    turn.require(CLIENT)
    word, rest = first_word(subject)
    return exports.export(turn, rest if means(word, "grid") else subject)
