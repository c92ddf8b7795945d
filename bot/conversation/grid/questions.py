"""Plain questions about the grid: "quanto pesa la flessibilità?", "top 5", "perché L.1?"."""

import re
from collections.abc import Sequence

from bot.conversation.display import short
from bot.conversation.grid import other_aims, showing
from bot.conversation.outcome import Later, Outcome
from bot.conversation.payloads import More, Payload
from bot.conversation.replies import Reply
from bot.conversation.shared import grids
from bot.conversation.turn import Turn
from engine.grid.asking import Subject, subjects_of, topic_of
from engine.grid.model import Grid
from engine.grid.naming import rows_coded, rows_named
from engine.grid.weights import shown
from engine.grid.writing.wording import changes, described, emphasised, evidence_for, method, place, status
from engine.refusal import Refusal
from storage.questions import Question

_QUOTES, _TOP = 5, 5


class Quotes(Payload):
    kind, of_tender = "quotes", True
    version: str
    subject: str
    start: int


def answer(turn: Turn, text: str) -> Later:
    grid = grids.visible(turn)
    return Later("scoring", lambda: _answer(turn, grid, text))


def _answer(turn: Turn, grid: Grid, text: str) -> Outcome:
    topic = topic_of(turn.workshop.loaded.scorer, text)
    if topic in (None, "site"):
        topic = "weight" if rows_coded(grid, text) or rows_named(grid, text) else "other"
    match topic:
        case "why":
            return _why(turn, grid, text)
        case "grid":
            return grids.present(turn, grid, turn.project.name)
        case "outside":
            return other_aims.show(turn, grid)
        case "sources":
            return showing.sections(turn, grids.version_of(grid))
        case "other":
            raise Refusal("grid.cannot_answer")
        case "groups":
            lines = grids.group_lines(turn, grid)
        case "method":
            lines = [method(grid, turn.language)]
        case "changes":
            lines = [short(each, 300) for each in changes(grid, turn.language)] or [
                turn.say("grid.no_changes")
            ]
        case "top" | "least":
            number = re.search(r"(?<![\w.])[1-9]\d?\b", text)
            ranked = grid.weighted if topic == "top" else grid.weighted[::-1]
            lines = [grids.row_line(turn, grid, row) for row in ranked[: int(number[0]) if number else _TOP]]
        case _:
            lines = _weights(turn, grid, _subjects(turn, grid, text), described=topic == "meaning")
    return grids.answer_about(turn, grid, [status(grid, turn.language), *lines])


def _subjects(turn: Turn, grid: Grid, text: str) -> list[Subject]:
    subjects = subjects_of(turn.workshop.loaded.scorer, grid, text)
    if not any(each.words or each.rows for each in subjects):
        raise Refusal("grid.which_objective")
    return subjects


def _absent(turn: Turn, subject: Subject) -> list[str]:
    if not subject.words:
        return [turn.say("grid.which_objective")]
    lines = [turn.say("grid.not_in_grid", subject=short(subject.words))]
    return (
        lines
        + [f"#{each.number} “{short(each.text, 300)}”" for each in subject.outside[:2]]
        + ([turn.say("grid.asked_outside")] if subject.outside else [])
    )


def _weights(turn: Turn, grid: Grid, subjects: Sequence[Subject], described: bool) -> list[str]:
    lines: list[str] = []
    for subject in subjects:
        lines += [""] if lines else []
        for row in subject.rows:
            lines.append(grids.row_line(turn, grid, row))
            lines += [f"     {short(row.criterion.description[turn.language], 400)}"] if described else []
        if len(subject.rows) > 1:
            lines.append(
                turn.say("grid.together", percent=shown(sum(r.tenths for r in subject.rows), turn.language))
            )
        lines += [] if subject.rows else _absent(turn, subject)
    return lines


def why(turn: Turn, grid: Grid, subject: str, start: int = 0) -> Later:
    return Later("scoring", lambda: _why(turn, grid, subject, start))


def _why(turn: Turn, grid: Grid, subject: str, start: int = 0) -> Reply:
    """By default, the heaviest. Several objectives share the room for quotations."""
    subjects = _subjects(turn, grid, subject) if subject else [Subject("", list(grid.rows[:1]), [])]
    rows = [row for each in subjects for row in each.rows]
    size, lines, more = max(_QUOTES // max(len(rows), 1), 2), [status(grid, turn.language)], False
    lines += [line for each in subjects if not each.rows for line in _absent(turn, each)]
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
            about = [
                short(place(grid, each, turn.language), 50),
                how,
                " ".join(each.labels),
                emphasised(each, turn.language),
            ]
            lines += [f"#{each.number} “{short(each.text, 400)}”", f"     {' · '.join(filter(None, about))}"]
    following = Quotes(version=grids.version_of(grid), subject=subject, start=start + size)
    return grids.answer_about(turn, grid, lines, *(["more"] if more else []), shown=following)


def answer_more(turn: Turn, question: Question[Quotes], _: More) -> Later:
    return why(turn, grids.visible(turn, question.data.version), question.data.subject, question.data.start)
