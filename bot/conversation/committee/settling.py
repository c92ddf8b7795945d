"""After the reveal: the disagreements with their reasons, `settle`, and `retrain` on what was agreed."""

from collections.abc import Mapping, Sequence
from typing import Any

from bot.conversation.committee import rounds
from bot.conversation.display import short
from bot.conversation.outcome import Job, Outcome
from bot.conversation.replies import Reply
from bot.conversation.roles import CLIENT
from bot.conversation.shared import agreed, grids, scorers
from bot.conversation.turn import Turn
from bot.messages import File
from engine.consensus import labels
from engine.consensus.model import GROUP, Marks, Round
from engine.consensus.sheets import answer_sheet, spelled
from engine.documents.formats import decimal
from engine.grid.criteria import list_key
from engine.language.words import plain, spellings
from engine.refusal import Refusal

_PAGE = 5


def _open_items(turn: Turn, round_: Round) -> list[int]:
    return sorted(set(range(round_.agenda.size)) - agreed.in_round(turn, round_).keys())


def _opinions(turn: Turn, members: Mapping[str, Marks], item: int) -> list[str]:
    return [
        " – ".join(filter(None, [f"{name}: {spelled(marks[item], turn.language)}", marks[item].reason]))
        for name, marks in members.items()
    ]


def result(turn: Turn, round_: Round) -> list[Reply]:
    members = turn.store.rounds.revealed(round_).values()
    kappa, alike = labels.kappa(round_.agenda, members), len(labels.agreed(round_.agenda, members, {}))
    figure = "–" if kappa is None else decimal(kappa, turn.language, 2)
    agreement = turn.say(
        "labelling.agreement",
        names=", ".join(round_.revealed.values()),
        alike=alike,
        total=round_.agenda.size,
        kappa=figure,
    )
    return [disagreements(turn, round_, [rounds.title(turn, round_), agreement])]


def disagreements(turn: Turn, round_: Round, opening: Sequence[str] = (), start: int = 0) -> Reply:
    members, items = turn.store.rounds.revealed(round_), _open_items(turn, round_)
    ahead, client = [item for item in items if item >= start], bool(turn.roles & CLIENT)
    lines = [
        *opening,
        turn.say("labelling.to_settle", count=len(items)) if items else turn.say("labelling.settled"),
    ]
    for item in ahead[:_PAGE]:
        lines += ["", f"{item + 1}. “{short(round_.agenda.sentences[item], 400)}”"]
        lines += [f"     {opinion}" for opinion in _opinions(turn, members, item)]
    if items:
        how = "labelling.how_settle" if client else "labelling.client_settles"
        lines += ["", turn.say(how, number=items[0] + 1, code=round_.agenda.codes[0])]
    values = ["more"] if len(ahead) > _PAGE else []
    values += (["majority", "workbook"] if items else ["retrain"]) if client else []
    ask = rounds.buttons(turn, round_, *values, start=ahead[_PAGE] if len(ahead) > _PAGE else 0)
    return Reply("\n".join(lines), ask if values else None, private=True)


def sheet(turn: Turn, round_: Round) -> Reply:
    members = turn.store.rounds.revealed(round_)
    notes = ["\n".join(_opinions(turn, members, item)) for item in range(round_.agenda.size)]
    heading = f"{rounds.title(turn, round_)} · {turn.say('rounds.group')}"
    content = answer_sheet(round_, GROUP, agreed.in_round(turn, round_), heading, turn.language, notes)
    return Reply(
        turn.say("labelling.about_sheet"), file=File(rounds.file_name(turn, round_), content), private=True
    )


def by_majority_named(argument: str) -> bool:
    return plain(argument) in spellings("labelling.majority_words")


def by_majority(turn: Turn, round_: Round) -> Outcome:
    members = turn.store.rounds.revealed(round_).values()
    marks = {item: mark for item in _open_items(turn, round_) if (mark := labels.majority(members, item))}
    if not marks:
        raise Refusal("labelling.no_majority")
    return record(turn, round_, marks)


def record(turn: Turn, round_: Round, marks: Marks) -> Outcome:
    def change() -> Reply:
        agreed.count(turn, rounds.agree(turn, round_, marks), round_, marks)
        return disagreements(turn, round_, [turn.say("labelling.recorded", count=len(marks))])

    return change


def retrain(turn: Turn, _: str) -> Outcome:
    turn.require(CLIENT)
    return Job("retrain", holds=True)


def run_retraining(turn: Turn, _: Mapping[str, Any]) -> Outcome:
    from engine.grid import lessons
    from engine.training.own_objectives import retrain

    criteria = grids.draft(turn).briefs[0].criteria
    sentences = agreed.in_project(turn, criteria)
    outcome = retrain(scorers.scorer(turn, criteria), sentences)
    figures = {
        "count": len(sentences),
        "before": round(100 * outcome.before),
        "after": round(100 * outcome.after),
    }
    if not outcome.scorer:
        return Reply(turn.say("labelling.not_kept", **figures), private=True)
    rescore = scorers.rescoring(turn, outcome.scorer)

    def keep() -> Reply:
        made = turn.record("scorer", turn.say("labelling.retraining"))
        turn.store.grids.set_scorer(made, list_key(criteria), lessons.to_bytes(sentences))
        return grids.changed(turn, [turn.say("labelling.kept", **figures), *rescore(made)], made)

    return keep
