"""`labels`: each member labels the same sentences, one at a time or in a workbook."""

import re
from collections.abc import Mapping
from typing import Any, Literal

from bot.conversation.committee import rounds, settling
from bot.conversation.display import short
from bot.conversation.outcome import Job, Outcome
from bot.conversation.payloads import Numbered, Payload
from bot.conversation.replies import Ask, Option, Reply, in_rows
from bot.conversation.roles import CLIENT
from bot.conversation.shared import agreed, grids, scorers
from bot.conversation.turn import Turn
from engine.consensus import typed
from engine.consensus.model import Agenda, Mark, Marks, Round
from engine.grid.editing import settle
from engine.refusal import Refusal
from storage.questions import Question

_USUAL, _MOST, _MOST_BUTTONS, _LONGEST = 20, 300, 24, 1000


class Labelling(Payload):
    kind, of_tender = "label", True
    round: int
    item: int


class Objective(Numbered):
    """By its place in the list. A code may be a number, so no button's value is one."""

    prefix = "#c"


LabelAnswer = Literal["#nothing"] | Objective | Mark


def takes(turn: Turn, argument: str) -> bool:
    counted = argument.isdecimal() and bool(turn.roles & CLIENT) and grids.exists(turn)
    return counted or rounds.takes(turn, "labels", argument)


def labels(turn: Turn, argument: str) -> Outcome:
    rounds.in_private(turn)
    verb, rest = rounds.verb(argument)
    first = not argument and not rounds.latest(turn, "labels") and turn.roles & CLIENT
    if first or verb == "new" or argument.isdecimal():
        return _start(turn, rest or str(_USUAL))
    if verb in ("close", "cancel"):
        return rounds.end(turn, "labels", verb)
    round_ = rounds.current(turn, "labels")
    if verb == "workbook":
        return settling.sheet(turn, round_) if round_.revealed else rounds.own_sheet(turn, round_)
    if argument:
        return give(turn, round_, numbered(round_, argument))
    return resume(turn, round_)


def numbered(round_: Round, text: str) -> Marks:
    """As in "3 L.1 O.2: a reason"."""
    found = re.fullmatch(r"(?s)#?(\d{1,4})[\s:.]+(.+)", text)
    mark = found and typed.labels(round_.agenda.codes, found[2])
    if not (found and mark and 1 <= int(found[1]) <= round_.agenda.size):
        raise Refusal("labelling.how", count=round_.agenda.size, code=round_.agenda.codes[0])
    return {int(found[1]) - 1: mark}


def _start(turn: Turn, count: str) -> Outcome:
    rounds.may_open(turn, "labels")
    if not (count.isdecimal() and len(count) < 4 and 1 <= int(count) <= _MOST):
        raise Refusal("labelling.how_many", limit=_MOST)
    return Job("labels", {"count": int(count)}, holds=True)


def choose(turn: Turn, job: Mapping[str, Any]) -> Outcome:
    draft = grids.draft(turn)
    criteria, texts = draft.briefs[0].criteria, [each.text for each in settle(draft).evidence]
    chosen = turn.workshop.loaded.project_scorer(criteria).to_label(
        [text for text in texts if len(text) <= _LONGEST], agreed.in_project(turn, criteria), job["count"]
    )
    if not chosen:
        raise Refusal("labelling.nothing_left")
    return rounds.open_round(turn, Agenda("labels", criteria, tuple(chosen)), _invite)


def _invite(turn: Turn, round_: Round) -> list[Reply]:
    lines = [rounds.title(turn, round_), turn.say("labelling.invited", count=round_.agenda.size), ""]
    lines += scorers.listed(turn, round_.agenda.criteria)
    return [Reply("\n".join(lines), rounds.buttons(turn, round_, "start", "workbook"))]


def resume(turn: Turn, round_: Round) -> Outcome:
    if round_.revealed:
        return rounds.show_result(turn, round_)
    if turn.person.id in rounds.committee(turn) and rounds.missing(turn, round_, turn.person.id):
        return ask_next(turn, round_)
    return rounds.status(turn, round_)


def ask_next(turn: Turn, round_: Round) -> Reply:
    agenda, item = round_.agenda, rounds.missing(turn, round_, turn.person.id)[0]
    lines = [f"{item + 1}/{agenda.size} “{agenda.sentences[item]}”", ""]
    lines.append(turn.say("labelling.ask", codes=" ".join(agenda.codes[:2])))
    options = [
        Option(Objective(number=at), short(f"{each.code} {each.name[turn.language]}", 30))
        for at, each in enumerate(agenda.criteria if len(agenda.criteria) <= _MOST_BUTTONS else ())
    ]
    rows = in_rows([*options, Option("#nothing", turn.say("labelling.no_objective"))], 2)
    return Reply("\n".join(lines), Ask(Labelling(round=round_.id, item=item), rows), private=True)


def read_answer(turn: Turn, question: Question[Labelling], text: str) -> LabelAnswer | None:
    round_ = turn.store.rounds.get(question.data.round)
    if not round_ or round_.revealed or text.endswith("?"):
        return None
    return typed.labels(round_.agenda.codes, text)


def answer(turn: Turn, question: Question[Labelling], answer: LabelAnswer) -> Outcome:
    round_ = rounds.reread(turn, question.data.round)
    if isinstance(answer, Objective):
        answer = Mark((round_.agenda.codes[answer.number],))
    return give(turn, round_, {question.data.item: answer if isinstance(answer, Mark) else Mark()})


def give(turn: Turn, round_: Round, marks: Marks) -> Outcome:
    return rounds.give(turn, round_, marks, lambda: ask_next(turn, round_))


def settle_labels(turn: Turn, argument: str) -> Outcome:
    rounds.in_private(turn)
    round_ = rounds.current(turn, "labels")
    if not round_.revealed:
        raise Refusal("rounds.not_revealed")
    if not argument:
        return rounds.show_result(turn, round_)
    if settling.by_majority_named(argument):
        return settling.by_majority(turn, round_)
    return settling.record(turn, round_, numbered(round_, argument))


def settle_takes(turn: Turn, argument: str) -> bool:
    return settling.by_majority_named(argument) or rounds.takes(turn, "labels", argument)
