"""Lifts the constraint that a message such as "inspection passed" ends."""

from collections.abc import Sequence

from bot.conversation.display import short
from bot.conversation.field import linking, reports
from bot.conversation.planner.proposals import ledger_of
from bot.conversation.turn import Answer, Ask, Option, Reply, Turn, in_rows
from engine.language.constraints import Lifting, cause_in
from engine.language.model import Facts, Report
from engine.language.text import stems
from engine.progress.constraints import Constraint, open_constraints
from engine.progress.explain import short_day
from engine.refusal import Refusal
from storage.questions import Question

_OFFERED = 8


def line(turn: Turn, constraint: Constraint) -> str:
    said = constraint.mention
    return turn.say(
        "constraints.line",
        task=short(constraint.task.text, 60),
        cause=short(constraint.cause, 80),
        by=said.by,
        date=short_day(said.sent, turn.language),
    )


def _words_of(turn: Turn, constraint: Constraint) -> frozenset[str]:
    linked = filter(None, map(turn.opened.by_key.get, constraint.task.keys or ()))
    names = (text for activity in linked for text in (activity.id, activity.name, *activity.wbs))
    return stems(" ".join((constraint.cause, constraint.task.label, *names)))


def lift(turn: Turn, text: str, lifting: Lifting) -> Answer | None:
    """None if it lifts nothing, and so may be news of a task."""
    about, held = stems(lifting.about), open_constraints(ledger_of(turn).tasks)
    near = [each for each in held if lifting.outright or about & stems(cause_in(each.cause) or each.cause)]
    exact = [each for each in near if about <= _words_of(turn, each)]
    if (turn.message.reply_to or not about) and (subject := reports.subject(turn)):
        exact = [each for each in exact if each.task.id == subject.data["task"]] or exact
    if len(exact) == 1:
        return lambda: _lift(turn, exact[0], text)
    if not near:
        if lifting.outright:
            raise Refusal("constraints.none")
        return None
    return _which(turn, (exact or near)[-_OFFERED:], text, lifting.outright)


def _which(turn: Turn, held: Sequence[Constraint], text: str, outright: bool) -> Reply:
    lines = [turn.say("constraints.which"), *(f"{n}. {line(turn, each)}" for n, each in enumerate(held, 1))]
    numbers = in_rows((Option(str(n), str(n)) for n in range(1, len(held) + 1)), 4)
    data = {"mentions": [each.mention.id for each in held], "text": text}
    last_row = turn.options(*["all_of_them"] * (len(held) > 1), *["task"] * (not outright))
    return Reply("\n".join(lines), Ask("lift", data, [*numbers, last_row]))


def _lift(turn: Turn, constraint: Constraint, text: str) -> Reply:
    task = turn.store.tasks.get(turn.project.id, constraint.task.id)
    noted = reports.note(turn, task, text, Report(task.text, Facts(lifts=constraint.cause), turn.today))
    lifted = turn.say("constraints.lifted", constraint=line(turn, constraint))
    return reports.undoable(turn, lifted, task.id, noted)


def answer(turn: Turn, question: Question, value: str) -> Answer:
    turn.close(question, value)
    offered, text = question.data["mentions"], question.data["text"]
    if value == "task":
        return linking.take_tasks(turn, text, insist=True)
    chosen = offered if value == "all_of_them" else [offered[int(value) - 1]]
    held = [each for each in open_constraints(ledger_of(turn).tasks) if each.mention.id in chosen]
    if not held:
        raise Refusal("chat.stale_button")
    return lambda: [_lift(turn, each, text) for each in held]
