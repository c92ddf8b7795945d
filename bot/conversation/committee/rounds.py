"""What labels, weights and bids share: a round opens, members answer unseen, and then it is revealed."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from bot.conversation.outcome import Job, Outcome
from bot.conversation.payloads import Payload
from bot.conversation.replies import Ask, Option, Reply
from bot.conversation.roles import CLIENT, TENDER
from bot.conversation.shared import agreed
from bot.conversation.turn import Turn
from bot.messages import File
from engine.consensus.model import COMMISSIONS, GROUP, Agenda, Kind, Marks, Round
from engine.consensus.sheets import answer_sheet
from engine.grid.codes import first_code
from engine.language.words import first_word, plain, spellings
from engine.refusal import Refusal

_FEWEST = 2
_VERBS = ("new", "close", "cancel", "workbook")


class AboutRound(Payload):
    kind, of_tender = "round", True
    round: int
    start: int = 0  # of the next page of disagreements


def verb(argument: str) -> tuple[str, str]:
    """What to do with the round, if the argument opens with such a word, and the rest."""
    word, rest = first_word(argument)
    found = next((each for each in _VERBS if plain(word) in spellings(f"rounds.{each}_words")), "")
    return (found, rest) if found else ("", argument)


def in_private(turn: Turn) -> None:
    if not turn.message.private:
        raise Refusal("rounds.in_private")


def _holding(turn: Turn, role: str) -> list[int]:
    projects, project = turn.store.projects, turn.project.id
    return [each for each in projects.members(project) if role in projects.roles(project, each)]


def committee(turn: Turn) -> list[int]:
    """Those invited to it. An admin has every role, but no vote."""
    return _holding(turn, "committee")


def clients(turn: Turn, round_: Round) -> list[int]:
    opener = [round_.opened_by] if turn.store.people.get(round_.opened_by).admin else []
    return list(dict.fromkeys(_holding(turn, "client") + opener))


def everyone(turn: Turn, round_: Round) -> list[int]:
    return list(dict.fromkeys(clients(turn, round_) + committee(turn)))


def latest(turn: Turn, kind: Kind) -> Round | None:
    return next(reversed(turn.store.rounds.all(turn.project.id, kind)), None)


def current(turn: Turn, kind: Kind) -> Round:
    if not (round_ := latest(turn, kind)):
        raise Refusal(f"rounds.none_{kind}")
    return round_


def reread(turn: Turn, round_: int) -> Round:
    if not (found := turn.store.rounds.get(round_)):
        raise Refusal("rounds.gone")
    return found


def title(turn: Turn, round_: Round) -> str:
    return f"{turn.project.name} · {turn.say(f'rounds.name_{round_.agenda.kind}')}"


def buttons(turn: Turn, round_: Round, *values: str, start: int = 0) -> Ask:
    options = [Option(value, turn.say(f"rounds.button_{value}")) for value in values]
    return Ask(AboutRound(round=round_.id, start=start), [options], typed=False)


def tell(turn: Turn, people: Iterable[int], write: Callable[[Turn], Sequence[Reply]]) -> list[Reply]:
    """Writes to each in their own language, in their private chat."""
    replies = []
    for person in people:
        if person == turn.person.id:
            replies += [replace(each, private=True) for each in write(turn)]
        else:
            replies += [replace(each, to=person) for each in write(turn.as_if_from(person))]
    return replies


def sheet(turn: Turn, round_: Round, person: int, text: str, notes: Sequence[str] = ()) -> Reply:
    marks, heading = turn.store.rounds.marks(round_.id, person), title(turn, round_)
    heading += f" · {turn.say('rounds.group') if person == GROUP else turn.person.name}"
    content = answer_sheet(round_, person, marks, heading, turn.language, notes)
    return Reply(text, file=File(file_name(turn, round_), content), private=True)


def file_name(turn: Turn, round_: Round) -> str:
    return f"{_word(turn, round_.agenda.kind)}-{round_.id}.xlsx"


def own_sheet(turn: Turn, round_: Round) -> Reply:
    _may_answer(turn, round_)
    return sheet(turn, round_, turn.person.id, turn.say(f"rounds.fill_{round_.agenda.kind}"))


def may_open(turn: Turn, kind: Kind) -> None:
    turn.require(CLIENT)
    if (earlier := latest(turn, kind)) and not earlier.revealed:
        raise Refusal("rounds.still_open", word=_word(turn, kind))
    if len(committee(turn)) < _FEWEST:
        raise Refusal("rounds.few_members", fewest=_FEWEST)
    if kind == "bids":
        _require_commission(turn)


def _require_commission(turn: Turn) -> None:
    if (size := len(committee(turn))) not in COMMISSIONS:
        raise Refusal("bidding.commission", count=size)


def _word(turn: Turn, kind: Kind) -> str:
    return turn.say(f"commands.{kind}_words").split(",")[0]


def open_round(turn: Turn, agenda: Agenda, invite: Callable[[Turn, Round], Sequence[Reply]]) -> Outcome:
    def invitation(theirs: Turn, round_: Round) -> list[Reply]:
        elsewhere = theirs.person.project not in (None, round_.project)
        switch = [theirs.reply("rounds.switch_first", project=turn.project.name)] if elsewhere else []
        return [*invite(theirs, round_), *switch]

    def change() -> list[Reply]:
        may_open(turn, agenda.kind)
        made = turn.record("round", turn.say(f"rounds.name_{agenda.kind}"))
        turn.store.rounds.open(made, agenda)
        round_, members = reread(turn, made), committee(turn)
        opened = turn.say(f"rounds.opened_{agenda.kind}", names=_names(turn, members))
        return [Reply(opened, private=True), *tell(turn, members, lambda theirs: invitation(theirs, round_))]

    return change


def _names(turn: Turn, people: Iterable[int]) -> str:
    return ", ".join(turn.store.people.get(each).name for each in people) or "–"


def missing(turn: Turn, round_: Round, member: int) -> list[int]:
    return sorted(set(range(round_.agenda.size)) - turn.store.rounds.marks(round_.id, member).keys())


def _waiting(turn: Turn, round_: Round) -> list[int]:
    return [each for each in committee(turn) if missing(turn, round_, each)]


def status(turn: Turn, round_: Round) -> Reply:
    """Who has finished, and nothing of what they said."""
    waiting = _waiting(turn, round_)
    done = _names(turn, (each for each in committee(turn) if each not in waiting))
    lines = [title(turn, round_), turn.say("rounds.status", done=done, waiting=_names(turn, waiting))]
    if turn.roles & CLIENT:
        key = "rounds.how_close_bids" if round_.agenda.kind == "bids" else "rounds.how_close"
        lines.append(turn.say(key, word=_word(turn, round_.agenda.kind)))
    return Reply("\n".join(lines), private=True)


def _may_answer(turn: Turn, round_: Round) -> None:
    if turn.person.id not in committee(turn):
        raise Refusal("rounds.not_a_member")
    if round_.revealed:
        raise Refusal("rounds.closed")


def give(
    turn: Turn, round_: Round, marks: Marks, then: Callable[[], Reply], echo: Sequence[str] = ()
) -> Outcome:
    """Stores a member's marks. `then` says what is still to do, if anything is."""
    in_private(turn)

    def change() -> Outcome:
        _may_answer(turn, reread(turn, round_.id))
        made = turn.record("marks", turn.say("rounds.your_marks"))
        turn.store.rounds.add_marks(made, round_.id, turn.person.id, marks)
        if missing(turn, round_, turn.person.id):
            return then()
        size = len(committee(turn))
        if (
            _waiting(turn, round_)
            or size < _FEWEST
            or (round_.agenda.rules.strict and size not in COMMISSIONS)
        ):
            return Reply("\n".join([turn.say(f"rounds.sealed_{round_.agenda.kind}"), *echo]), private=True)
        return [_reveal(turn, round_), Reply("\n".join([turn.say("rounds.all_in"), *echo]), private=True)]

    return change


def agree(turn: Turn, round_: Round, marks: Marks) -> int:
    """Inside a transaction. The client records what the group decided, after the reveal."""
    turn.require(CLIENT)
    if not reread(turn, round_.id).revealed:
        raise Refusal("rounds.not_revealed")
    made = turn.record("agreement", turn.say("rounds.agreement"))
    turn.store.rounds.add_marks(made, round_.id, GROUP, marks)
    return made


def _reveal(turn: Turn, round_: Round) -> Job:
    waiting = _waiting(turn, round_)
    names = {each: turn.store.people.get(each).name for each in committee(turn) if each not in waiting}
    if len(names) < _FEWEST:
        raise Refusal("rounds.few_answers", fewest=_FEWEST)
    # Names head the columns, beside those of the group and the tool.
    uses = Counter(map(plain, names.values())) + Counter(spellings("rounds.group") | spellings("rounds.tool"))
    turn.store.rounds.reveal(
        round_.id,
        {each: name if uses[plain(name)] == 1 else f"{name} #{each}" for each, name in names.items()},
    )
    if round_.agenda.kind == "labels":
        revealed = reread(turn, round_.id)
        agreed.count(turn, round_.id, revealed, agreed.in_round(turn, revealed))
    return announcement(round_)


def announcement(round_: Round) -> Job:
    return Job("round_result", {"round": round_.id, "to_all": True})


def show_result(turn: Turn, round_: Round) -> Outcome:
    return Job("round_result", {"round": round_.id, "to_all": False}, holds=True)


def end(turn: Turn, kind: Kind, how: str) -> Outcome:
    """`close` reveals the answers of those who have finished. `cancel` reveals nothing, ever."""
    turn.require(CLIENT)

    def change() -> Outcome:
        round_ = current(turn, kind)
        if round_.revealed:
            raise Refusal("rounds.closed")
        if how == "cancel":
            return cancel(turn, round_)
        if kind == "bids" and (waiting := _waiting(turn, round_)):
            raise Refusal("rounds.bids_missing", names=_names(turn, waiting))
        if round_.agenda.rules.strict:
            _require_commission(turn)
        return _reveal(turn, round_)

    return change


def cancel(turn: Turn, round_: Round) -> list[Reply]:
    opening = turn.store.changes.standing(round_.project, round_.id)
    assert opening
    turn.store.changes.undo(round_.project, turn.person.id, opening)
    people = dict.fromkeys([turn.person.id, *committee(turn)])
    return tell(turn, people, lambda theirs: [theirs.reply("rounds.cancelled", title=title(theirs, round_))])


def takes(turn: Turn, kind: Kind, argument: str) -> bool:
    """Without a slash, "labels on the panels" is a task, and "weights must be…" part of a brief."""
    if not (turn.chosen and turn.roles & TENDER and turn.store.grids.has_draft(turn.chosen.id)):
        return False
    said, rest = verb(argument)
    if said:
        return not rest or (said == "new" and rest.isdecimal())
    if not (round_ := latest(turn, kind)) or not any(map(str.isdecimal, argument)):
        return False
    if not turn.takes_tasks:
        return True
    known = [*round_.agenda.codes, *spellings("labelling.none_words")]
    return any(first_code(known, word)[0] for word in argument.split()[:20])
