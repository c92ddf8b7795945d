"""What a free text is meant as. A pure function of the text and its context, and the only judge of that."""

import re
from collections.abc import Set
from dataclasses import dataclass
from datetime import date
from typing import Literal

from engine.grid import typed_edits
from engine.grid.model import Grid
from engine.grid.naming import question_kind, rows_named
from engine.language.corrections import read_correction
from engine.language.items import LONGEST_ITEM, split
from engine.language.paragraphs import DOUBTFUL, PARAGRAPH, paragraph_odds
from engine.language.questions import is_question, read_question
from engine.language.reading import read_report
from engine.language.small_talk import is_chatter
from engine.language.words import means
from engine.refusal import Refusal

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
    "work",
]
_BUTTONS = ("yes", "none", "others", "whole", "part", "each", "count_in")
_DOTTED_CODE = re.compile(r"\b[A-Za-z]\.\d")  # "L.1" is an objective, where "L1" may be a level
_FEWEST_IN_PARAGRAPH, _FEWEST_IN_DOUBT, _LONGEST_REMARK, _LONGEST_QUESTION = 4, 6, 12, 20  # words


@dataclass(frozen=True, slots=True)
class Intent:
    kind: Kind
    text: str  # what its handler is to read


@dataclass(frozen=True, slots=True)
class Context:
    today: date
    takes_tasks: bool = False  # the sender is from the field, and the project has a schedule
    from_field: bool = False
    from_tender: bool = False
    commanded: bool = False  # the text came after a slash
    site_only: bool = False  # a voice note, a caption or an edit is never about the tender
    has_grid: bool = False  # that the sender may see
    was_on_grid: bool = False  # the last question was about it
    grid: Grid | None = None
    own_words: Set[str] = frozenset()  # the stems of the schedule's names
    is_known_task: bool = False
    can_reword: bool = False  # there is a report that "I meant…" would be about
    idle_lines: Set[str] = frozenset()  # that the matcher finds no work in


def intent_of(text: str, context: Context) -> Intent:
    if context.site_only:
        return _of_site(text, context)
    if re.fullmatch(r"\d{1,2}(?:[\s,]+\d{1,2})*\.?", text) or any(means(text, each) for each in _BUTTONS):
        return Intent("stray_answer", text)
    if kind := _about_grid(text, context):
        return Intent(kind, text)
    words, odds = len(text.split()), paragraph_odds(text)
    # Where no task could be linked, a doubtful text is read as a paragraph.
    may_be_prose = odds > DOUBTFUL and not (context.takes_tasks and _is_site_talk(text, context))
    if may_be_prose and words >= _FEWEST_IN_PARAGRAPH and (odds > PARAGRAPH or not context.takes_tasks):
        return Intent("paragraph", text)
    if not context.takes_tasks and grid_in_hand("", context):
        names_row = context.grid and rows_named(context.grid, text)
        return Intent("paragraph" if words > 3 else "grid_question" if names_row else "unclear", text)
    intent = _of_site(text, context)
    in_doubt = intent.kind == "work" and may_be_prose and words >= _FEWEST_IN_DOUBT
    return Intent("work_or_paragraph", intent.text) if in_doubt else intent


def grid_in_hand(text: str, context: Context) -> bool:
    """Whether the sender works on nothing else, last worked on the grid, or plainly names an objective."""
    if not context.takes_tasks:
        return context.from_tender and (context.has_grid or not context.from_field)
    return context.has_grid and bool(context.was_on_grid or _DOTTED_CODE.search(text) or text.endswith("?"))


def _about_grid(text: str, context: Context) -> Kind | None:
    in_hand, only_grid, dotted = (
        grid_in_hand(text, context),
        not context.takes_tasks,
        _DOTTED_CODE.search(text),
    )
    asks, words = question_kind(text), len(text.split())
    if context.grid and (context.commanded or in_hand):
        if edit := typed_edits.read(context.grid, text):
            # "Drop L1 ceilings" is a task even straight after the grid.
            if context.commanded or only_grid or dotted or edit.kind in ("pin", "add") or not edit.reason:
                return "grid_edit"
        elif asks and (only_grid or text.endswith("?") or words <= 3):
            return "grid_question"
    # A sentence of a brief may start as an edit does: "Include a library that the town can use".
    if not in_hand or (words > 6 and not re.search(r"\d", text)):
        return None
    if typed_edits.verb(text) and (only_grid or dotted):
        return "grid_edit"  # whose handler says what is amiss
    return "grid_question" if asks and only_grid else None


def _site_kind(text: str, context: Context) -> Kind:
    if len(text) > LONGEST_ITEM or "\n" in text:
        return "work"
    if read_correction(text, context.today):
        return "correction"
    sociable = is_chatter(text, context.own_words)
    if is_question(text) and len(text.split()) <= _LONGEST_QUESTION:
        return "chatter" if sociable and read_question(text, context.today).topic == "about" else "question"
    if sociable and not context.is_known_task:
        report = read_report(text, context.today)
        return "work" if report.facts.is_progress and not report.task else "chatter"
    return "work"


def _of_site(text: str, context: Context) -> Intent:
    kind = _site_kind(text, context)
    correction = kind == "correction" and read_correction(text, context.today)
    if correction and correction.kind == "words" and not context.can_reword:
        return _of_site(correction.new, context)
    if kind != "work":
        return Intent(kind, text)
    lines = [line for line in text.splitlines() if line.strip() and line not in context.idle_lines]
    return Intent("work", "\n".join(lines)) if lines else Intent("chatter", text)


def _is_site_talk(text: str, context: Context) -> bool:
    """Whether it is plainly no paragraph of a brief, however formal its words or great its length."""
    if len(text) > 5 * LONGEST_ITEM:
        return False
    is_short, kind = len(text.split()) <= _LONGEST_REMARK, _site_kind(text, context)
    if kind in ("correction", "question") or (is_short and kind == "chatter"):
        return True
    try:
        facts = [read_report(each, context.today).facts for each in split(text, context.today)]
    except Refusal:  # an impossible day, which only a report has to answer for
        return is_short
    news = sum(bool(each.is_progress or each.promised or each.blocked) for each in facts)
    return news >= (1 if is_short else 2)
