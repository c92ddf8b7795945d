"""`why` and `export` serve several jobs: the one named, else the one that the sender last worked on."""

import re

from bot.conversation.field import search
from bot.conversation.grid import exports, questions
from bot.conversation.outcome import Outcome
from bot.conversation.planner import export, progress
from bot.conversation.roles import CLIENT, FIELD, PLANNER
from bot.conversation.routing.context import context_of
from bot.conversation.routing.intents import grid_in_hand
from bot.conversation.shared import grids
from bot.conversation.turn import Turn
from engine.grid.naming import rows_named
from engine.language.words import first_word, means


def _grid_in_hand(turn: Turn, text: str = "") -> bool:
    return grid_in_hand(text, context_of(turn))


def _names_objective(turn: Turn, subject: str) -> bool:
    """In words: a number or an id is a candidate activity."""
    worded = bool(subject) and not re.search(r"\d", subject)
    return worded and grids.exists(turn) and bool(rows_named(grids.visible(turn), subject))


def why_takes(turn: Turn, subject: str) -> bool:
    return " " not in subject or (len(subject.split()) <= 10 and _grid_in_hand(turn, subject))


def why(turn: Turn, subject: str) -> Outcome:
    if _grid_in_hand(turn, subject.rstrip("?")) or _names_objective(turn, subject):
        return questions.why(turn, grids.visible(turn), subject.strip("? "))
    turn.require(FIELD)
    traced = progress.why(turn, subject) if turn.roles & PLANNER else None
    return traced or search.why(turn, subject)


def export_takes(turn: Turn, subject: str) -> bool:
    return export.takes(turn, subject) or _names_grid(turn, subject)


def _names_grid(turn: Turn, subject: str) -> bool:
    return means(first_word(subject)[0], "grid") or grids.names_version(turn, subject)


def export_either(turn: Turn, subject: str) -> Outcome:
    of_grid = _names_grid(turn, subject) if subject else _grid_in_hand(turn)
    if export.takes(turn, subject) or (turn.roles & PLANNER and not of_grid):
        return export.export(turn, subject)
    turn.require(CLIENT)
    word, rest = first_word(subject)
    return exports.export(turn, rest if means(word, "grid") else subject)
