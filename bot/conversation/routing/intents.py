"""What a free text is meant as. A pure function of its reading and its context."""

import re
from dataclasses import dataclass
from typing import Literal

from engine.grid import typed_edits
from engine.grid.model import Grid, Topic
from engine.grid.naming import rows_coded, rows_named
from engine.language.model import Reading
from engine.language.words import means

Kind = Literal[
    "stray_answer",
    "grid_edit",
    "grid_question",
    "unclear",
    "paragraph",
    "work_or_paragraph",
    "correction",
    "question",
    "chatter",
    "note",
    "work",
]
_BUTTONS = ("yes", "none", "others", "whole", "part", "each", "count_in", "off")
_DOTTED_CODE = re.compile(r"\b[A-Za-z]\.\d")  # "L.1" is an objective, where "L1" may be a level
_FEWEST_IN_PARAGRAPH, _FEWEST_IN_DOUBT, LONGEST_QUESTION = 4, 6, 30  # words
_DOUBTFUL = 0.05  # the chance of a paragraph, above which a task is offered that reading too


@dataclass(frozen=True, slots=True)
class Context:
    takes_tasks: bool = False  # the sender is from the field, and the project has a schedule
    from_field: bool = False
    from_tender: bool = False
    commanded: bool = False  # the text came after a slash
    site_only: bool = False  # a voice note, a caption or an edit is never about the tender
    has_grid: bool = False  # that the sender may see
    was_on_grid: bool = False  # the last question was about it
    grid: Grid | None = None
    topic: Topic | None = None  # what the text surely asks of that grid
    is_known_work: bool = (
        False  # the text is a task from before, cites an id, or has only the schedule's words
    )


def intent_of(reading: Reading, context: Context) -> Kind:
    text, on_site = reading.text, _of_site(reading, context)
    if context.site_only:
        return on_site
    if re.fullmatch(r"\d{1,2}(?:[\s,]+\d{1,2})*\.?", text) or any(means(text, each) for each in _BUTTONS):
        return "stray_answer"
    if kind := _about_grid(reading, context):
        return kind
    words, may_be_prose = len(text.split()), reading.chances["paragraph"] > _DOUBTFUL
    # Where no task could be linked, a doubtful text is read as a paragraph.
    is_prose = reading.intent == "paragraph" or (may_be_prose and not context.takes_tasks)
    if is_prose and words >= _FEWEST_IN_PARAGRAPH and not context.is_known_work:
        return "paragraph"
    if not context.takes_tasks and grid_in_hand("", context):
        names_row = context.grid and (rows_coded(context.grid, text) or rows_named(context.grid, text))
        return "paragraph" if words > 3 else "grid_question" if names_row else "unclear"
    return (
        "work_or_paragraph" if on_site == "work" and may_be_prose and words >= _FEWEST_IN_DOUBT else on_site
    )


def grid_in_hand(text: str, context: Context) -> bool:
    """Whether the sender works on nothing else, last worked on the grid, or plainly names an objective."""
    if not context.takes_tasks:
        return context.from_tender and (context.has_grid or not context.from_field)
    return context.has_grid and bool(context.was_on_grid or _DOTTED_CODE.search(text) or text.endswith("?"))


def _about_grid(reading: Reading, context: Context) -> Kind | None:
    text = reading.text
    in_hand, only_grid, dotted = (
        grid_in_hand(text, context),
        not context.takes_tasks,
        _DOTTED_CODE.search(text),
    )
    words = len(text.split())
    if context.grid and (context.commanded or in_hand):
        if edit := typed_edits.read(context.grid, text):
            # "Drop L1 ceilings" is a task even straight after the grid.
            if context.commanded or only_grid or dotted or edit.kind in ("pin", "add") or not edit.reason:
                return "grid_edit"
        elif context.topic and not (typed_edits.verb(text) and not text.endswith("?")):
            ranks = words <= 3 and context.topic in ("top", "least", "groups")
            is_plain = text.endswith("?") or reading.intent == "question" or ranks
            if only_grid or (is_plain and context.topic != "other" and not context.is_known_work):
                return "grid_question"
    if in_hand and only_grid and text.endswith("?") and words <= LONGEST_QUESTION:
        return "grid_question"
    # A sentence of a brief may start as an edit does: "Include a library that the town can use".
    if not in_hand or (words > 6 and not re.search(r"\d", text)):
        return None
    # The handler says what is amiss with it.
    return "grid_edit" if typed_edits.verb(text) and (only_grid or dotted) else None


def _of_site(reading: Reading, context: Context) -> Kind:
    match reading.intent:
        case "correction" if reading.correction and reading.correction.is_empty:
            return "chatter"
        case "correction" | "question":
            return reading.intent
        case "chatter" | "note" if not context.is_known_work:
            return reading.intent
    return "work"
