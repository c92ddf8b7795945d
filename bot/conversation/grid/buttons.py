"""Decides whether words are about the grid, for people who may also be sending tasks."""

import re

from bot.conversation.grid import edits, exports, paragraphs, questions
from bot.conversation.shared import grids
from bot.conversation.turn import CLIENT, FIELD, TENDER, Answer, Turn
from engine.grid.naming import rows_named
from engine.refusal import Refusal
from storage.questions import Question

_GRID_QUESTIONS = ("grid", "grid_changed", "publish", "paragraph", "round", "label", "bids")
_DOTTED_CODE = re.compile(r"\b[A-Za-z]\.\d")  # "L.1" is an objective, where "L1" may be a level


def in_hand(turn: Turn, text: str = "") -> bool:
    """Whether the sender works on nothing else, last worked on the grid, or plainly names an objective."""
    if not turn.roles() & TENDER:
        return False
    if not paragraphs.takes_tasks(turn):
        return grids.exists(turn) or not turn.roles() & FIELD
    last = turn.last_question()
    lately = last and last.project == turn.project.id and last.kind in _GRID_QUESTIONS
    return bool(lately or _DOTTED_CODE.search(text) or text.endswith("?")) and grids.exists(turn)


def understand(turn: Turn, text: str) -> Answer | None:
    """None leaves the text to be read as tasks."""
    commanded = turn.message.text.startswith("/") and bool(turn.roles() & TENDER)
    verb, asks = edits.verb(text), questions.kind_of(text)
    only_grid = not paragraphs.takes_tasks(turn)
    if (verb or asks) and (commanded or in_hand(turn, text)) and grids.exists(turn):
        grid = grids.visible(turn)
        if edit := edits.read(grid, text):
            # "drop L1 ceilings" is a task even straight after the grid.
            if (
                commanded
                or only_grid
                or edit.kind in ("pin", "add")
                or not edit.reason
                or _DOTTED_CODE.search(text)
            ):
                return edits.apply(turn, text)
        elif asks and (only_grid or text.endswith("?") or len(text.split()) <= 3):
            return questions.answer(turn, grid, text)
    if verb and in_hand(turn, text) and (only_grid or _DOTTED_CODE.search(text)) and not _reads_on(text):
        return edits.apply(turn, text)  # which says what is amiss
    if asks and only_grid and in_hand(turn) and not _reads_on(text):
        return questions.answer(turn, grids.visible(turn), text)
    if paragraphs.is_paragraph(turn, text):
        return paragraphs.score(turn, text)
    if only_grid and in_hand(turn):
        if len(text.split()) > 3:
            return paragraphs.score(turn, text)
        if grids.exists(turn) and rows_named(grids.visible(turn), text):
            return questions.answer(turn, grids.visible(turn), text)
        raise Refusal("grid.paste_one")
    return None


def _reads_on(text: str) -> bool:
    """A sentence of a brief may start as an edit does: "Include a library that the town can use"."""
    return len(text.split()) > 6 and not re.search(r"\d", text)


def names_objective(turn: Turn, subject: str) -> bool:
    """In words: a number or an id is a candidate activity."""
    worded = bool(subject) and not re.search(r"\d", subject)
    return worded and grids.exists(turn) and bool(rows_named(grids.visible(turn), subject))


def why(turn: Turn, subject: str) -> Answer:
    return questions.why(turn, grids.visible(turn), subject.strip("? "))


def answer(turn: Turn, question: Question, value: str) -> Answer:
    version, start = question.data["version"], question.data.get("start", 0)
    if value == "more" and "why" in question.data:
        return questions.why(turn, grids.visible(turn, version), question.data["why"], start)
    if value in ("more", "sections"):
        return grids.sections(turn, version, start)
    if value == "export":
        return exports.export(turn, version)
    turn.require(CLIENT)
    return grids.publish(turn, "") if value == "publish" else turn.reply("grid.how_to_edit")
