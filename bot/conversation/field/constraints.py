"""Lifts the constraint that a message such as "inspection passed" ends."""

from collections.abc import Sequence
from typing import Literal

from bot.conversation.display import short
from bot.conversation.field import linking, reports
from bot.conversation.field.offers import owed
from bot.conversation.field.subject import receipt, subject
from bot.conversation.outcome import Outcome
from bot.conversation.payloads import Payload
from bot.conversation.replies import Ask, Reply, in_rows, numbers
from bot.conversation.turn import Turn
from engine.documents.formats import day
from engine.language import vocabulary
from engine.language.constraints import cause_key, what_is_cleared
from engine.language.model import Facts, Report
from engine.language.text import stems
from engine.progress.constraints import Constraint
from engine.progress.outlook import Outlook
from engine.refusal import Refusal
from storage.questions import Question

_OFFERED = 8


class WhichConstraint(Payload):
    kind = "lift"
    mentions: list[int]
    text: str


def line(turn: Turn, constraint: Constraint) -> str:
    said = constraint.mention
    return turn.say(
        "constraints.line",
        task=short(constraint.task.text, 60),
        cause=short(constraint.cause, 80) + owed(turn, said.facts),
        by=said.by,
        date=day(said.sent, turn.language, year=False),
    )


def _words_of(turn: Turn, constraint: Constraint) -> frozenset[str]:
    linked = filter(None, map(turn.opened.by_key.get, constraint.task.keys or ()))
    names = (text for activity in linked for text in (activity.id, activity.name, *activity.wbs))
    return stems(" ".join((constraint.cause, constraint.task.label, *names)))


def held_up(turn: Turn) -> list[Constraint]:
    return Outlook(turn.ledgers.current(turn.today), turn.today).constraints


def lift(turn: Turn, report: Report) -> Outcome | None:
    """None if it lifts nothing, and so is news of a task."""
    words, held = f"{report.task} {report.cleared}", held_up(turn)
    about, outright = what_is_cleared(words), vocabulary.has(report.text, "unblocked")
    of_cause = [each for each in held if outright or not about or about & cause_key(each.cause)]
    exact = [each for each in of_cause if about <= _words_of(turn, each)]
    if (turn.message.reply_to or not about) and (spoken_of := subject(turn)):
        exact = [each for each in exact if each.task.id == spoken_of.data.task] or exact
    if len(exact) == 1:
        return lambda: _lift(turn, exact[0], report.text)
    # "Roof passed" may end a wait for the roof's inspection, and "roof membrane arrived" need not.
    near = of_cause or [each for each in held if about <= _words_of(turn, each)]
    if not near and (outright or not report.task):
        raise Refusal("constraints.none")
    return _which(turn, (exact or near)[-_OFFERED:], report.text, outright) if near else None


def _which(turn: Turn, held: Sequence[Constraint], text: str, outright: bool) -> Reply:
    lines = [turn.say("constraints.which"), *(f"{n}. {line(turn, each)}" for n, each in enumerate(held, 1))]
    last_row = turn.options("all_of_them") if len(held) > 1 else []
    last_row += [] if outright else turn.options("task")
    asked = WhichConstraint(mentions=[each.mention.id for each in held], text=text)
    return Reply("\n".join(lines), Ask(asked, [*in_rows(numbers(len(held)), 4), last_row]))


def _lift(turn: Turn, constraint: Constraint, text: str) -> Reply:
    task = turn.store.tasks.get(turn.project.id, constraint.task.id)
    noted = reports.note(turn, task, text, Report(task.text, Facts(lifts=constraint.cause), turn.today))
    lifted = turn.say("constraints.lifted", constraint=line(turn, constraint))
    return receipt(turn, lifted, task.id, noted)


def answer(
    turn: Turn, question: Question[WhichConstraint], answer: Literal["task", "all_of_them"] | int
) -> Outcome:
    offered, text = question.data.mentions, question.data.text
    if answer == "task":
        return linking.take_reports(turn, turn.read(text, "work").reports)
    chosen = [offered[answer - 1]] if isinstance(answer, int) else offered
    held = [each for each in held_up(turn) if each.mention.id in chosen]
    if not held:
        raise Refusal("chat.stale_button")
    return lambda: [_lift(turn, each, text) for each in held]
