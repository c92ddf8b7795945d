"""`progress`: the changes that await a planner, as a list or one at a time."""

import hashlib
import re
from collections.abc import Sequence
from datetime import date

from bot.conversation.display import day, title
from bot.conversation.proposals import day_named, entry, ledger_of, names_day, trace
from bot.conversation.turn import Answer, Ask, Option, Reply, Turn
from engine.plans.model import Activity
from engine.progress.explain import changes
from engine.progress.ledger import Ledger
from engine.progress.model import Proposal
from engine.refusal import Refusal
from storage.questions import Question

PAGE = 12
NUMBERS = re.compile(r"\d{1,2}(?:[\s,]+\d{1,2})*")


def stamp(proposal: Proposal) -> str:
    return hashlib.sha256(repr((proposal.old, proposal.new, proposal.mentions)).encode()).hexdigest()[:16]


def activity_named(turn: Turn, written: str) -> Activity | None:
    opened = turn.chosen and turn.workshop.schedule(turn.chosen.id)
    return opened.by_id.get(written.lstrip("#").casefold()) if opened else None


def last_list(turn: Turn) -> Question | None:
    """The list that the message replies to, or else the last one that the sender was shown here."""
    message, store = turn.message, turn.store
    question = turn.replied_to()
    if question and (question.kind, question.project, question.person) == (
        "proposals",
        turn.project.id,
        turn.person.id,
    ):
        return question
    number = store.progress.last_question(
        "proposals", turn.project.id, turn.person.id, message.platform, message.chat
    )
    return store.questions.get(number)


def takes_subject(turn: Turn, argument: str) -> bool:
    return bool(names_day(argument) or activity_named(turn, argument))


def progress(turn: Turn, argument: str) -> Answer:
    if activity := activity_named(turn, argument):
        return single(turn, ledger_of(turn), activity.key, chosen_day(turn))
    return listing(turn, ledger_of(turn), day_named(turn, argument))


def chosen_day(turn: Turn) -> date:
    """The data date that the sender chose today, if they did."""
    shown = last_list(turn)
    chose = shown and shown.data["day"] == turn.today.isoformat()
    return date.fromisoformat(shown.data["through"]) if shown and chose else turn.today


def _ask(
    turn: Turn,
    through: date,
    shown: Sequence[Proposal],
    passed: Sequence[str],
    row: list[Option],
    walk: bool = False,
) -> Ask:
    data = {
        "through": through.isoformat(),
        "day": turn.today.isoformat(),
        "items": [[proposal.key, stamp(proposal)] for proposal in shown],
        "passed": list(passed),
        "walk": walk,
    }
    return Ask("proposals", data, [row])


def listing(turn: Turn, ledger: Ledger, through: date, passed: Sequence[str] = ()) -> Reply:
    pending = [proposal for proposal in ledger.pending(through) if proposal.key not in passed]
    shown, last = pending[:PAGE], day(through, turn.language)
    lines = [turn.say("approval.heading" if pending else "approval.nothing", count=len(pending), date=last)]
    for number, proposal in enumerate(shown, 1):
        if proposal.doubt and (number == 1 or not shown[number - 2].doubt):
            lines.append(turn.say("approval.in_doubt"))
        lines.append(entry(turn, ledger, proposal, number))
    reports = [(task, m) for task in ledger.tasks for m in task.mentions if m.facts.is_progress]
    counts = {
        "later": sum(
            bool(t.keys) and m.day > through and (m.facts.finished or m.day) > through for t, m in reports
        ),
        "unlinked": len({task.id for task, _ in reports if task.keys is None}),
        "ready": len(ledger.approved),
    }
    lines += [turn.say(f"approval.{key}", count=count) for key, count in counts.items() if count]
    if not shown:
        return Reply("\n".join(lines), _ask(turn, through, [], passed, []))
    plain = any(not proposal.doubt for proposal in shown)
    row = turn.options(*(["all_shown"] if plain else []), "each", *(["more"] if len(pending) > PAGE else []))
    return Reply("\n".join([*lines, turn.say("approval.how")]), _ask(turn, through, shown, passed, row))


def single(
    turn: Turn, ledger: Ledger, key: str, through: date, passed: Sequence[str] = (), walk: bool = False
) -> Reply:
    proposal = ledger.offered(key, through)
    if not ledger.awaits(proposal):
        state = " · ".join(changes(ledger.standing(key), ledger.standing(key), turn.language))
        heading = turn.say("approval.no_change", activity=title(ledger.activities[key]), state=state)
        return Reply("\n".join([heading, *trace(turn, ledger, proposal)]))
    text = "\n".join(
        [entry(turn, ledger, proposal), *trace(turn, ledger, proposal), turn.say("approval.how_one")]
    )
    row = turn.options("approve", "reject", *(["skip"] if walk else []))
    return Reply(text, _ask(turn, through, [proposal], passed, row, walk))


def following(turn: Turn, ledger: Ledger, through: date, passed: Sequence[str]) -> Reply:
    waiting = [proposal.key for proposal in ledger.pending(through) if proposal.key not in passed]
    if not waiting:
        return turn.reply("approval.walked", count=len(ledger.approved))
    return single(turn, ledger, waiting[0], through, passed, walk=True)


def why(turn: Turn, subject: str) -> Reply | None:
    """Who said what, if the sender last worked on progress. It leaves the list's numbers as they are."""
    shown = turn.last_question()
    if shown and shown.kind == "undo" and "approval" in shown.data:
        shown = last_list(turn)
    if not shown or shown.kind != "proposals" or shown.project != turn.project.id:
        return None
    ledger, keys = ledger_of(turn), keys_named(turn, shown, subject or "1")
    proposal = ledger.offered(keys[0], date.fromisoformat(shown.data["through"]))
    return Reply("\n".join([entry(turn, ledger, proposal), *trace(turn, ledger, proposal)]))


def keys_named(turn: Turn, shown: Question | None, written: str) -> list[str]:
    """Numbers in the list, or one activity's id."""
    items = shown.data["items"] if shown else []
    if NUMBERS.fullmatch(written):
        numbers = list(dict.fromkeys(map(int, re.findall(r"\d+", written))))
        if not all(1 <= n <= len(items) and items[n - 1][0] in turn.opened.by_key for n in numbers):
            raise Refusal("approval.not_listed")
        return [items[number - 1][0] for number in numbers]
    if not (activity := activity_named(turn, written)):
        raise Refusal("approval.not_listed")
    return [activity.key]
