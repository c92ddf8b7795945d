"""`bids`: a private scoring sheet for each member, and the ranking once all are in."""

from bot.conversation.committee import bid_results, rounds
from bot.conversation.outcome import Outcome
from bot.conversation.payloads import Payload, YesOrNo
from bot.conversation.replies import Ask, Reply
from bot.conversation.roles import CLIENT
from bot.conversation.shared import grids
from bot.conversation.turn import Turn
from engine.consensus import typed
from engine.consensus.bid_terms import MAX_BIDS, read_terms
from engine.consensus.model import Agenda, Mark, Marks, Round
from engine.refusal import Refusal
from storage.questions import Question


class Terms(Payload):
    kind, of_tender = "bids", True
    terms: str
    version: int


def takes(turn: Turn, argument: str) -> bool:
    listed = any(mark in argument for mark in ";\n") or (
        "," in argument and all(len(part.split()) <= 4 for part in argument.split(","))
    )
    return (listed and grids.exists(turn)) or rounds.takes(turn, "bids", argument)


def bids(turn: Turn, argument: str) -> Outcome:
    rounds.in_private(turn)
    (verb, rest), round_ = rounds.verb(argument), rounds.latest(turn, "bids")
    if verb in ("close", "cancel") and not rest:
        return rounds.end(turn, "bids", verb)
    if verb == "workbook" and not rest:
        return rounds.own_sheet(turn, rounds.current(turn, "bids"))
    if argument and round_ and not round_.revealed and turn.person.id in rounds.committee(turn):
        return give(turn, round_, _typed(round_.agenda, argument))
    if argument:
        if round_ and round_.revealed and not turn.roles & CLIENT:
            raise Refusal("rounds.closed")
        return _propose(turn, argument)
    if not round_ and turn.roles & CLIENT:
        raise Refusal("bidding.how", limit=MAX_BIDS)
    round_ = rounds.current(turn, "bids")
    return rounds.show_result(turn, round_) if round_.revealed else rounds.status(turn, round_)


def _agenda(turn: Turn, terms: str, version: int) -> Agenda:
    if not (grid := turn.store.grids.published(turn.project.id, version)):
        raise Refusal("bidding.publish_first")
    rows, (names, rules) = [row for row in grid.rows if row.points], read_terms(terms, grid.total)
    criteria, points = tuple(row.criterion for row in rows), tuple(row.points for row in rows)
    return Agenda("bids", criteria, weights=points, bids=names, rules=rules, version=version)


def _propose(turn: Turn, terms: str) -> Reply:
    rounds.may_open(turn, "bids")
    version = turn.store.grids.versions(turn.project.id)
    agenda = _agenda(turn, terms, version)
    lines = [
        *(f"{n}. {bid}" for n, bid in enumerate(agenda.bids, 1)),
        "",
        *bid_results.rule_lines(turn, agenda),
    ]
    ask = Ask(Terms(terms=terms, version=version), [turn.options("yes", "no")], typed=False)
    return Reply("\n".join([*lines, "", turn.say("bidding.confirm")]), ask, private=True)


def answer(turn: Turn, question: Question[Terms], answer: YesOrNo) -> Outcome:
    if answer == "no":
        return turn.reply("bidding.how", limit=MAX_BIDS)
    if question.data.version != turn.store.grids.versions(turn.project.id):
        raise Refusal("bidding.newer_grid")
    return rounds.open_round(turn, _agenda(turn, question.data.terms, question.data.version), _invite)


def _invite(turn: Turn, round_: Round) -> list[Reply]:
    lines = [rounds.title(turn, round_), *(f"{n}. {bid}" for n, bid in enumerate(round_.agenda.bids, 1))]
    lines += [turn.say("rounds.fill_bids"), turn.say("bidding.invited", code=round_.agenda.codes[0])]
    return [rounds.sheet(turn, round_, turn.person.id, "\n".join(lines))]


def _typed(agenda: Agenda, text: str) -> Marks:
    """As in "Alfa: L.1 0.8 clear; O.2 0.65 rigid". A bid's name wins over another's number."""
    named, _, rest = text.partition(":")
    known = {str(n + 1): n for n in range(len(agenda.bids))} | {
        b.casefold(): n for n, b in enumerate(agenda.bids)
    }
    bid = known.get(" ".join(named.split()).casefold())
    if bid is None:
        raise Refusal("bidding.how_score", code=agenda.codes[0])
    if agenda.rules.strict:
        given = typed.reasoned(agenda.codes, rest)
    else:
        given = (
            {} if "%" in rest else {at: Mark(value=n) for at, n in typed.pairs(agenda.codes, rest).items()}
        )
    if not given or any(mark.value > 1 for mark in given.values()):
        raise Refusal("bidding.how_score", code=agenda.codes[0])
    return {bid * len(agenda.criteria) + at: mark for at, mark in given.items()}


def give(turn: Turn, round_: Round, marks: Marks) -> Outcome:
    def still_missing() -> Reply:
        items, agenda = rounds.missing(turn, round_, turn.person.id), round_.agenda
        bid, at = divmod(items[0], len(agenda.criteria))
        text = turn.say("bidding.missing", count=len(items), bid=agenda.bids[bid], code=agenda.codes[at])
        return Reply(text, private=True)

    return rounds.give(turn, round_, marks, still_missing)
