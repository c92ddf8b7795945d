"""`weights`: each member's, then the group's, and only then the tool's beside them."""

from bot.conversation.committee import rounds, side_by_side
from bot.conversation.outcome import Job, Outcome
from bot.conversation.replies import Reply
from bot.conversation.roles import CLIENT, TENDER
from bot.conversation.shared import grids, scorers
from bot.conversation.turn import Turn
from engine.consensus import typed
from engine.consensus.comparing import as_percents, average, widest
from engine.consensus.model import GROUP, Agenda, Mark, Marks, Round
from engine.grid.editing import settle
from engine.grid.model import Edit
from engine.language.words import first_word, plain, spellings
from engine.refusal import Refusal


def _of_group(argument: str) -> bool:
    return plain(first_word(argument)[0].rstrip(":")) in spellings("rounds.group")


def _adopts(argument: str) -> bool:
    return plain(argument) in spellings("weighing.adopt_words")


def takes(turn: Turn, argument: str) -> bool:
    if (_of_group(argument) or _adopts(argument)) and turn.chosen and turn.roles & TENDER:
        return rounds.latest(turn, "weights") is not None
    return rounds.takes(turn, "weights", argument)


def weights(turn: Turn, argument: str) -> Outcome:
    verb, _ = rounds.verb(argument)
    if not argument and not rounds.latest(turn, "weights"):
        return grids.present(turn, grids.visible(turn), turn.project.name)
    rounds.in_private(turn)
    if verb == "new":
        return _start(turn)
    if verb in ("close", "cancel"):
        return rounds.end(turn, "weights", verb)
    round_ = rounds.current(turn, "weights")
    if verb == "workbook":
        return sheet(turn, round_) if round_.revealed else rounds.own_sheet(turn, round_)
    if _adopts(argument):
        return adopt(turn, round_)
    if _of_group(argument):
        rest = first_word(argument)[1]
        if plain(rest) in spellings("weighing.mean_words"):
            return take_mean(turn, round_)
        return record(turn, round_, _typed(round_, rest))
    if argument:
        return give(turn, round_, _typed(round_, argument))
    return rounds.show_result(turn, round_) if round_.revealed else rounds.status(turn, round_)


def _start(turn: Turn) -> Outcome:
    rounds.may_open(turn, "weights")
    draft = grids.draft(turn)
    criteria = draft.briefs[0].criteria
    tool = side_by_side.from_text(settle(draft), criteria)
    if not any(tool):
        raise Refusal("grid.nothing_left")
    return rounds.open_round(turn, Agenda("weights", criteria, weights=tuple(tool)), _invite)


def _invite(turn: Turn, round_: Round) -> list[Reply]:
    first, second, *_ = round_.agenda.codes
    lines = [rounds.title(turn, round_), turn.say("weighing.invited", first=first, second=second), ""]
    lines += scorers.listed(turn, round_.agenda.criteria)
    return [Reply("\n".join(lines), rounds.buttons(turn, round_, "workbook"))]


def _typed(round_: Round, text: str) -> Marks:
    return {at: Mark(value=value) for at, value in typed.pairs(round_.agenda.codes, text).items()}


def _whole(round_: Round, marks: Marks) -> Marks:
    if not any(mark.value for mark in marks.values()):
        raise Refusal("weighing.all_zero")
    return {at: marks.get(at, Mark()) for at in range(round_.agenda.size)}


def _percents(marks: Marks) -> list[float]:
    return as_percents([marks[at].value for at in sorted(marks)])


def give(turn: Turn, round_: Round, marks: Marks) -> Outcome:
    whole = _whole(round_, marks)
    echo = [
        f"{side_by_side.percent(turn, weight)} · {side_by_side.named(turn, criterion)}"
        for criterion, weight in zip(round_.agenda.criteria, _percents(whole), strict=True)
        if weight
    ]
    return rounds.give(turn, round_, whole, lambda: rounds.status(turn, round_), echo)


def _members(turn: Turn, round_: Round) -> dict[str, list[float]]:
    return {name: _percents(marks) for name, marks in turn.store.rounds.revealed(round_).items()}


def sheet(turn: Turn, round_: Round) -> Reply:
    members, given = _members(turn, round_), turn.store.rounds.revealed(round_)
    notes = [
        "\n".join(
            f"{name}: {side_by_side.percent(turn, weights[at])} {given[name][at].reason}".strip()
            for name, weights in members.items()
        )
        for at in range(round_.agenda.size)
    ]
    return rounds.sheet(turn, round_, GROUP, turn.say("weighing.about_sheet"), notes)


def take_mean(turn: Turn, round_: Round) -> Outcome:
    if not round_.revealed:
        raise Refusal("rounds.not_revealed")
    mean = average(list(_members(turn, round_).values()))
    return record(turn, round_, {at: Mark(value=value) for at, value in enumerate(mean)})


def adopt(turn: Turn, round_: Round) -> Outcome:
    turn.require(CLIENT)

    def change() -> Reply:
        if not (agreed := turn.store.rounds.marks(round_.id, GROUP)):
            raise Refusal("weighing.none_agreed")
        if grids.draft(turn).briefs[0].criteria != round_.agenda.criteria:
            raise Refusal("weighing.other_objectives")
        return grids.edited(turn, Edit("adopt", tuple(round_.agenda.codes), amounts=tuple(_percents(agreed))))

    return change


def record(turn: Turn, round_: Round, marks: Marks) -> Outcome:
    whole = _whole(round_, marks)

    def change() -> Job:
        rounds.agree(turn, round_, whole)
        return rounds.announcement(round_)

    return change


def result(turn: Turn, round_: Round) -> list[Reply]:
    """The tool's weights wait for the group's, which they would otherwise sway."""
    criteria, members, title = round_.agenda.criteria, _members(turn, round_), rounds.title(turn, round_)
    among = side_by_side.objective_lines(turn, criteria, members, widest(list(members.values())))
    among = ["", turn.say("weighing.members_differ"), *among]
    if not (agreed := turn.store.rounds.marks(round_.id, GROUP)):
        client = bool(turn.roles & CLIENT)
        how = turn.say("weighing.how_group" if client else "weighing.now_agree", code=criteria[0].code)
        buttons = rounds.buttons(turn, round_, *(("mean", "workbook") if client else ("workbook",)))
        return [Reply("\n".join([title, turn.say("weighing.all_in"), *among, "", how]), buttons)]
    group, tool = turn.say("rounds.group"), turn.say("rounds.tool")
    both = {group: _percents(agreed), tool: list(round_.agenda.weights)}
    pairs = [(group, tool), *((name, other) for name in members for other in both)]
    lines = [title, turn.say("weighing.agreement")]
    lines += [side_by_side.pair_line(turn, members | both, *pair) for pair in pairs]
    lines += ["", turn.say("weighing.tool_differs")]
    lines += side_by_side.objective_lines(turn, criteria, both, widest(list(both.values())))
    adopting = rounds.buttons(turn, round_, "adopt") if turn.roles & CLIENT else None
    return [
        *side_by_side.files(turn, criteria, both, members, title),
        Reply("\n".join(lines + among), adopting),
    ]
