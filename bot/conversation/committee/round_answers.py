"""Hands a round's buttons, returned sheets and results to the module for its kind."""

from collections.abc import Callable, Mapping
from typing import Any, Literal

from bot.conversation.committee import bid_results, bids, labels, rounds, settling, weights
from bot.conversation.outcome import Close, Outcome, Within
from bot.conversation.replies import Reply
from bot.conversation.roles import CLIENT, TENDER
from bot.conversation.turn import Turn
from engine.consensus.model import GROUP, Marks, Round
from engine.consensus.sheets import Returned, marks_in
from engine.refusal import Refusal
from storage.questions import Question

_GIVE: dict[str, Callable[[Turn, Round, Marks], Outcome]] = {
    "labels": labels.give,
    "weights": weights.give,
    "bids": bids.give,
}
_AGREE: dict[str, Callable[[Turn, Round, Marks], Outcome]] = {
    "labels": settling.record,
    "weights": weights.record,
}
_RESULT: dict[str, Callable[[Turn, Round], list[Reply]]] = {
    "labels": settling.result,
    "weights": weights.result,
    "bids": bid_results.result,
}


def answer(
    turn: Turn,
    question: Question[rounds.AboutRound],
    answer: Literal["start", "more", "majority", "retrain", "mean", "adopt", "workbook"],
) -> Outcome:
    round_ = rounds.reread(turn, question.data.round)
    match answer:
        case "start":
            return labels.resume(turn, round_)
        case "more":
            return settling.disagreements(turn, round_, start=question.data.start)
        case "majority":
            return settling.by_majority(turn, round_)
        case "retrain":
            return [Close(question, answer), settling.retrain(turn, "")]
        case "adopt":
            return [Close(question, answer), weights.adopt(turn, round_)]
        case "mean":  # pressed again, it would overwrite what the group agreed later
            return [Close(question, answer), weights.take_mean(turn, round_)]
    if not round_.revealed:
        return rounds.own_sheet(turn, round_)
    return settling.sheet(turn, round_) if round_.agenda.kind == "labels" else weights.sheet(turn, round_)


def take_sheet(turn: Turn, returned: Returned) -> Outcome:
    """The sheet names its project, which need not be the one that the sender is working in."""
    if not turn.message.private:
        raise Refusal("rounds.sheet_in_group")
    round_ = rounds.reread(turn, returned.round)
    turn, kind = turn.switched_to(round_.project, TENDER), round_.agenda.kind
    if returned.person == GROUP and kind in _AGREE:
        turn.require(CLIENT)
        return Within(turn, _AGREE[kind](turn, round_, marks_in(returned, round_.agenda)))
    if returned.person != turn.person.id:
        raise Refusal("rounds.not_your_sheet")
    return Within(turn, _GIVE[kind](turn, round_, marks_in(returned, round_.agenda)))


def send_result(turn: Turn, job: Mapping[str, Any]) -> Outcome:
    round_ = rounds.reread(turn, job["round"])
    people = rounds.everyone(turn, round_) if job["to_all"] else [turn.person.id]
    return rounds.tell(turn, people, lambda theirs: _RESULT[round_.agenda.kind](theirs, round_))
