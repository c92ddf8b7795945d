"""`labels`: each member labels the same sentences, one at a time or in a workbook."""

import re
from collections.abc import Mapping
from typing import Any

from bot.conversation.committee import rounds, settling
from bot.conversation.display import short
from bot.conversation.grid import objectives
from bot.conversation.shared import grids
from bot.conversation.turn import CLIENT, Answer, Ask, Option, Reply, Turn, in_rows
from engine.consensus import typed
from engine.consensus.model import Agenda, Mark, Marks, Round
from engine.grid.editing import settle
from engine.refusal import Refusal
from storage.questions import Question

_USUAL, _MOST, _MOST_BUTTONS, _LONGEST = 20, 300, 24, 1000
_TYPED = "="  # opens an answer that no button gave


def takes(turn: Turn, argument: str) -> bool:
    counted = argument.isdecimal() and bool(turn.roles() & CLIENT) and grids.exists(turn)
    return counted or rounds.takes(turn, "labels", argument)


def labels(turn: Turn, argument: str) -> Answer:
    rounds.in_private(turn)
    verb, rest = rounds.verb(argument)
    first = not argument and not rounds.latest(turn, "labels") and turn.roles() & CLIENT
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


def _start(turn: Turn, count: str) -> Answer:
    rounds.may_open(turn, "labels")
    if not (count.isdecimal() and len(count) < 4 and 1 <= int(count) <= _MOST):
        raise Refusal("labelling.how_many", limit=_MOST)
    turn.start_job("labels", {"count": int(count)}, holds=True)
    return []


def choose(turn: Turn, job: Mapping[str, Any]) -> Answer:
    draft = grids.draft(turn)
    criteria, texts = draft.briefs[0].criteria, [each.text for each in settle(draft).evidence]
    chosen = turn.workshop.loaded.project_scorer(criteria, None).to_label(
        [text for text in texts if len(text) <= _LONGEST], settling.agreed_set(turn, criteria), job["count"]
    )
    if not chosen:
        raise Refusal("labelling.nothing_left")
    return rounds.open_round(turn, Agenda("labels", criteria, tuple(chosen)), _invite)


def _invite(turn: Turn, round_: Round) -> list[Reply]:
    lines = [rounds.title(turn, round_), turn.say("labelling.invited", count=round_.agenda.size), ""]
    lines += objectives.listed(turn, round_.agenda.criteria)
    return [Reply("\n".join(lines), rounds.buttons(turn, round_, "start", "workbook"))]


def resume(turn: Turn, round_: Round) -> Answer:
    if round_.revealed:
        return rounds.show_result(turn, round_)
    if turn.person.id in rounds.committee(turn) and rounds.missing(turn, round_, turn.person.id):
        return ask_next(turn, round_)
    return rounds.status(turn, round_)


def ask_next(turn: Turn, round_: Round) -> Reply:
    agenda, item = round_.agenda, rounds.missing(turn, round_, turn.person.id)[0]
    lines = [f"{item + 1}/{agenda.size} “{agenda.sentences[item]}”", ""]
    lines.append(turn.say("labelling.ask", codes=" ".join(agenda.codes[:2])))
    # A code may be a number, so no button's value is one.
    options = [
        Option(f"#c{at}", short(f"{each.code} {each.name[turn.language]}", 30))
        for at, each in enumerate(agenda.criteria if len(agenda.criteria) <= _MOST_BUTTONS else ())
    ]
    rows = in_rows([*options, Option("#nothing", turn.say("labelling.no_objective"))], 2)
    return Reply("\n".join(lines), Ask("label", {"round": round_.id, "item": item}, rows), private=True)


def read_answer(turn: Turn, question: Question, text: str) -> str | None:
    round_ = turn.store.rounds.get(question.data["round"])
    if not round_ or round_.revealed or text.endswith("?"):
        return None
    return _TYPED + text if typed.labels(round_.agenda.codes, text) else None


def answer(turn: Turn, question: Question, value: str) -> Answer:
    round_ = rounds.reread(turn, question.data["round"])
    codes = round_.agenda.codes
    mark = typed.labels(codes, value[1:]) if value.startswith(_TYPED) else None
    pressed = tuple(code for at, code in enumerate(codes) if value == f"#c{at}")
    turn.close(question, value)
    return give(turn, round_, {question.data["item"]: mark or Mark(pressed)})


def give(turn: Turn, round_: Round, marks: Marks) -> Answer:
    return rounds.give(turn, round_, marks, lambda: ask_next(turn, round_))


def settle_labels(turn: Turn, argument: str) -> Answer:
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
