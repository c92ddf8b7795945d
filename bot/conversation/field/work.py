"""Sends what the field says to its handler: a correction, a question, small talk, or work."""

from collections.abc import Callable
from typing import Literal

from bot.conversation.field import constraints, corrections, linking, questions
from bot.conversation.turn import Answer, Turn, replies_of
from engine.language.constraints import read_lifting
from engine.language.corrections import read_correction
from engine.language.items import split
from engine.language.questions import is_question, read_question
from engine.language.reading import read_report
from engine.language.small_talk import is_chatter
from engine.progress.outlook import layout_of
from engine.refusal import Refusal

Kind = Literal["correction", "question", "chatter", "work"]
_LONGEST_QUESTION, _LONGEST_REMARK = 20, 12  # words


def kind_of(turn: Turn, text: str) -> Kind:
    if len(text) > linking.MAX_TASK or "\n" in text:
        return "work"
    if read_correction(text, turn.today):
        return "correction"
    sociable = is_chatter(text, layout_of(turn.opened.schedule).own)
    if is_question(text) and len(text.split()) <= _LONGEST_QUESTION:
        return "chatter" if sociable and read_question(text, turn.today).topic == "about" else "question"
    if sociable and not turn.store.tasks.find(turn.project.id, text):
        report = read_report(text, turn.today)
        return "work" if report.facts.is_progress and not report.task else "chatter"
    return "work"


def is_field_talk(turn: Turn, text: str) -> bool:
    """Whether it is plainly no paragraph of a brief, however formal its words or great its length."""
    if len(text) > linking.MAX_BREATH:
        return False
    is_short, kind = len(text.split()) <= _LONGEST_REMARK, kind_of(turn, text)
    if kind in ("correction", "question") or (is_short and kind == "chatter"):
        return True
    try:
        facts = [read_report(each, turn.today).facts for each in split(text, turn.today)]
    except Refusal:  # an impossible day, which only a report has to answer for
        return is_short
    return sum(bool(each.is_progress or each.promised or each.blocked) for each in facts) > (not is_short)


def understand(turn: Turn, text: str, as_work: Callable[[Turn, str], Answer] = linking.take_tasks) -> Answer:
    kind = kind_of(turn, text)
    if kind == "correction" and (correction := read_correction(text, turn.today)):
        mended = corrections.correct(turn, correction)
        return understand(turn, correction.new, as_work) if mended is None else mended
    if kind == "question":
        return questions.answer(turn, text)
    return linking.chatter(turn, text) if kind == "chatter" else _lifting_first(turn, text, as_work)


def take_work(turn: Turn, text: str, insist: bool) -> Answer:
    return _lifting_first(turn, text, lambda turn, rest: linking.take_tasks(turn, rest, insist))


def _lifting_first(turn: Turn, text: str, as_work: Callable[[Turn, str], Answer]) -> Answer:
    answers, rest = [], []
    for line in text.splitlines() if len(text) <= linking.MAX_BREATH else ():
        for piece in split(line, turn.today):
            lifting = read_lifting(piece)
            if lifting and (lifted := constraints.lift(turn, piece, lifting)):
                answers.append(lifted)
            else:
                rest.append(piece)
    if not answers:
        return as_work(turn, text)
    answers += [as_work(turn, "; ".join(rest))] if rest else []
    return lambda: [reply for answer in answers for reply in replies_of(answer)]
