"""The merged ranking, for the client, with a workbook from which to retrace it."""

from collections.abc import Mapping, Sequence

from bot.conversation.committee import rounds
from bot.conversation.replies import Reply
from bot.conversation.roles import CLIENT
from bot.conversation.turn import Turn
from bot.messages import File
from engine.consensus.model import Agenda, Marks, Round
from engine.consensus.ranking import Placed, rank
from engine.consensus.sheets import Cell, Table, workbook
from engine.documents.formats import decimal, figure


def rule_lines(turn: Turn, agenda: Agenda) -> list[str]:
    rules = agenda.rules
    lines = [
        turn.say("bidding.grid", version=agenda.version, total=round(sum(agenda.weights))),
        turn.say(f"bidding.rescaling_{rules.rescaling}"),
    ]
    when = "plain" if not rules.rescaling else "before" if rules.threshold_first else "after"
    points = figure(rules.threshold, turn.language, 6)
    lines.append(turn.say(f"bidding.threshold_{when if rules.threshold else 'none'}", points=points))
    how = turn.say("bidding.truncated" if rules.truncate else "bidding.rounded")
    lines.append(turn.say("bidding.totals", how=how, places=rules.decimals))
    if rules.coefficient_decimals is None:
        return [*lines, turn.say("bidding.exact_coefficients")]
    return [*lines, turn.say("bidding.coefficients", how=how, places=rules.coefficient_decimals)]


def result(turn: Turn, round_: Round) -> list[Reply]:
    title, agenda = rounds.title(turn, round_), round_.agenda
    if not turn.roles & CLIENT:
        return [Reply(f"{title}\n{turn.say('bidding.with_client')}")]
    members = turn.store.rounds.revealed(round_)
    placed, lines = rank(agenda, members.values()), [title]
    for each in placed:
        score, raw = (decimal(float(n), turn.language, agenda.rules.decimals) for n in (each.score, each.raw))
        about = [
            f"{each.rank}. {agenda.bids[each.bid]}" if each.rank else f"– {agenda.bids[each.bid]}",
            score,
        ]
        about += [turn.say("bidding.raw", points=raw)] if score != raw else []
        about += [] if each.rank else [turn.say("tender.excluded")]
        lines.append(" · ".join(about))
    terms = [
        turn.say("bidding.technical_only"),
        *rule_lines(turn, agenda),
        turn.say("bidding.scored_by", names=", ".join(members)),
    ]
    if earlier := [r for r in turn.store.rounds.all(round_.project, "bids") if r.id < round_.id]:
        terms.append(turn.say("bidding.earlier", count=len(earlier)))
    content = workbook(title, _tables(turn, agenda, members, placed, terms))
    file = File(f"{turn.say('tender.ranking_sheet').lower()}-{round_.id}.xlsx", content)
    return [Reply("\n".join([*lines, "", *terms]), file=file)]


def _tables(
    turn: Turn, agenda: Agenda, members: Mapping[str, Marks], placed: Sequence[Placed], terms: Sequence[str]
) -> list[Table]:
    def headed(**widths: int) -> list[tuple[str, int]]:
        return [(turn.say(f"tender.{key}"), width) for key, width in widths.items()]

    ranking: list[list[Cell]] = []
    coefficients: list[list[Cell]] = []
    for each in placed:
        name, outcome = agenda.bids[each.bid], turn.say("tender.admitted" if each.rank else "tender.excluded")
        ranking.append([each.rank, name, float(each.raw), float(each.score), outcome])
        for at, criterion in enumerate(agenda.criteria):
            given = {member: marks[each.bid * len(agenda.criteria) + at] for member, marks in members.items()}
            reasons = "\n".join(f"{member}: {mark.reason}" for member, mark in given.items() if mark.reason)
            about: list[Cell] = [name, criterion.code, criterion.name[turn.language], agenda.weights[at]]
            coefficients.append([*about, *(m.value for m in given.values()), float(each.means[at]), reasons])
    columns = headed(bid=22, code=10, criterion=32, points=8) + [(name, 14) for name in members]
    return [
        Table(
            turn.say("tender.ranking_sheet"),
            "",
            headed(rank=11, bid=40, raw=18, score=18, outcome=18),
            ranking,
        ),
        Table(turn.say("tender.marks_sheet"), "", columns + headed(mean=12, note=60), coefficients),
        Table(turn.say("tender.record_sheet"), "", headed(note=110), [[line] for line in terms]),
    ]
