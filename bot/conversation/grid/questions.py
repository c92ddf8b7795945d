"""Plain questions about the grid: "quanto pesa la flessibilità?", "top 5", "perché L.1?"."""

import re

from bot.conversation.display import short
from bot.conversation.payloads import More, Payload
from bot.conversation.replies import Reply
from bot.conversation.shared import grids
from bot.conversation.turn import Turn
from engine.grid.model import Grid, Row
from engine.grid.naming import question_kind, rows_named
from engine.grid.weights import shown
from engine.grid.writing.wording import described, evidence_for, place, status
from engine.refusal import Refusal
from storage.questions import Question

_QUOTES, _TOP = 5, 5


class Quotes(Payload):
    kind, of_tender = "quotes", True
    version: str
    subject: str
    start: int


def answer(turn: Turn, text: str) -> Reply:
    grid, kind = grids.visible(turn), question_kind(text)
    if kind == "why":
        return why(turn, grid, text)
    if kind == "groups":
        lines = grids.group_lines(turn, grid)
    elif kind in ("top", "least"):
        number = re.search(r"(?<![\w.])[1-9]\d?\b", text)
        ranked = grid.weighted if kind == "top" else grid.weighted[::-1]
        lines = [grids.row_line(turn, grid, row) for row in ranked[: int(number[0]) if number else _TOP]]
    else:
        rows = _named(grid, text)
        lines = [grids.row_line(turn, grid, row) for row in rows]
        if len(rows) > 1:
            lines.append(turn.say("grid.together", percent=shown(sum(r.tenths for r in rows), turn.language)))
    return grids.answer_about(turn, grid, [status(grid, turn.language), *lines])


def _named(grid: Grid, text: str) -> list[Row]:
    if not (rows := rows_named(grid, text)):
        raise Refusal("grid.which_objective")
    return rows


def why(turn: Turn, grid: Grid, subject: str, start: int = 0) -> Reply:
    """By default, the heaviest. Several objectives share the room for quotations."""
    rows = _named(grid, subject) if subject else grid.rows[:1]
    size, lines, more = max(_QUOTES // len(rows), 2), [status(grid, turn.language)], False
    for row in rows:
        quotes = evidence_for(grid, row)
        more |= start + size < len(quotes)
        lines += ["", grids.row_line(turn, grid, row)]
        lines += [described(grid, row.pin, turn.language)] if row.pin else []
        lines.append(
            turn.say("grid.stated_in", count=len(quotes)) if quotes else turn.say("grid.stated_nowhere")
        )
        for each, sure in quotes[start : start + size]:
            how = f"{sure:.0%}" if each.labels == each.predicted else turn.say("tender.corrected")
            about = [short(place(grid, each, turn.language), 50), how, " ".join(each.labels)]
            lines += [f"#{each.number} “{short(each.text, 400)}”", f"     {' · '.join(about)}"]
    following = Quotes(version=grids.version_of(grid), subject=subject, start=start + size)
    return grids.answer_about(turn, grid, lines, *(["more"] if more else []), shown=following)


def answer_more(turn: Turn, question: Question[Quotes], _: More) -> Reply:
    return why(turn, grids.visible(turn, question.data.version), question.data.subject, question.data.start)
