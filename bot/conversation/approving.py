"""`progress`, `approve`, `reject` and `weight`: the planner's side of an update."""

import hashlib
import re
from collections.abc import Sequence
from datetime import date

from bot.conversation.display import day, short, title
from bot.conversation.proposals import day_named, entry, ledger_of, names_day, trace
from bot.conversation.turn import Answer, Ask, Option, Reply, Turn
from bot.conversation.words import first_word, means
from engine.plans.model import Activity
from engine.progress.explain import changes
from engine.progress.ledger import Ledger, edited
from engine.progress.model import Facts, Proposal
from engine.progress.reading import read_report
from engine.refusal import Refusal
from storage.questions import Question

PAGE = 12
_NUMBERS = re.compile(r"\d{1,2}(?:[\s,]+\d{1,2})*")
_WEIGHT = re.compile(r"(\S+)\s+(\d{1,3})\s+(\d{1,3}(?:\.\d+)?)\s?%?")


def _stamp(proposal: Proposal) -> str:
    return hashlib.sha256(repr((proposal.old, proposal.new, proposal.mentions)).encode()).hexdigest()[:16]


def _activity(turn: Turn, written: str) -> Activity | None:
    opened = turn.chosen and turn.workshop.schedule(turn.chosen.id)
    return opened.by_id.get(written.lstrip("#").casefold()) if opened else None


def _last_list(turn: Turn) -> Question | None:
    """The list that the message replies to, or else the last one that the sender was shown here."""
    message, store = turn.message, turn.store
    question = store.questions.in_message(message.platform, message.chat, message.reply_to)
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
    return bool(names_day(argument) or _activity(turn, argument))


def takes_choice(turn: Turn, argument: str) -> bool:
    """ "Approve shop drawings" is a task."""
    word, _ = first_word(argument)
    return means(argument, "all_shown") or bool(_NUMBERS.fullmatch(word.strip(",")) or _activity(turn, word))


def takes_weight(_: Turn, argument: str) -> bool:
    return bool(_WEIGHT.fullmatch(argument))


def progress(turn: Turn, argument: str) -> Answer:
    if activity := _activity(turn, argument):
        return _one(turn, ledger_of(turn), activity.key, _through(turn))
    return _listing(turn, ledger_of(turn), day_named(turn, argument))


def _through(turn: Turn) -> date:
    """The data date that the sender chose today, if they did."""
    shown = _last_list(turn)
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
        "items": [[proposal.key, _stamp(proposal)] for proposal in shown],
        "passed": list(passed),
        "walk": walk,
    }
    return Ask("proposals", data, [row])


def _listing(turn: Turn, ledger: Ledger, through: date, passed: Sequence[str] = ()) -> Reply:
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


def _one(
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


def _next(turn: Turn, ledger: Ledger, through: date, passed: Sequence[str]) -> Reply:
    waiting = [proposal.key for proposal in ledger.pending(through) if proposal.key not in passed]
    if not waiting:
        return turn.reply("approval.walked", count=len(ledger.approved))
    return _one(turn, ledger, waiting[0], through, passed, walk=True)


def why(turn: Turn, subject: str) -> Reply | None:
    """Who said what, if the sender last worked on progress. It leaves the list's numbers as they are."""
    shown = turn.store.questions.last(turn.person.id, turn.message.platform, turn.message.chat)
    if shown and shown.kind == "undo" and "approval" in shown.data:
        shown = _last_list(turn)
    if not shown or shown.kind != "proposals" or shown.project != turn.project.id:
        return None
    ledger, keys = ledger_of(turn), _named(turn, shown, subject or "1")
    proposal = ledger.offered(keys[0], date.fromisoformat(shown.data["through"]))
    return Reply("\n".join([entry(turn, ledger, proposal), *trace(turn, ledger, proposal)]))


def _named(turn: Turn, shown: Question | None, written: str) -> list[str]:
    """Numbers in the list, or one activity's id."""
    items = shown.data["items"] if shown else []
    if _NUMBERS.fullmatch(written):
        numbers = list(dict.fromkeys(map(int, re.findall(r"\d+", written))))
        if not all(1 <= n <= len(items) and items[n - 1][0] in turn.opened.by_key for n in numbers):
            raise Refusal("approval.not_listed")
        return [items[number - 1][0] for number in numbers]
    if not (activity := _activity(turn, written)):
        raise Refusal("approval.not_listed")
    return [activity.key]


def _correction(turn: Turn, text: str) -> Facts | None:
    report = read_report(text, turn.today)
    return report.facts if report.facts.is_progress and not report.task else None


def approve(turn: Turn, argument: str) -> Answer:
    return _command(turn, argument, approves=True)


def reject(turn: Turn, argument: str) -> Answer:
    return _command(turn, argument, approves=False)


def _command(turn: Turn, argument: str, approves: bool) -> Answer:
    shown = _last_list(turn)
    single = bool(shown and "approve" in shown.options)
    if not argument and not single:
        return progress(turn, "")
    if not argument or means(argument, "all_shown"):
        if not shown or not shown.data["items"]:
            raise Refusal("approval.list_first")
        return _decide(turn, shown, None if argument else _named(turn, shown, "1"), approves)
    word, rest = (argument, "") if _NUMBERS.fullmatch(argument) else first_word(argument)
    facts = _correction(turn, rest) if rest and approves else None
    if rest and approves and not facts:
        raise Refusal("approval.how_edit")
    keys = _named(turn, shown, word.rstrip(":,"))
    if shown and set(keys) <= dict(shown.data["items"]).keys():
        return _decide(turn, shown, keys, approves, facts)
    if not facts:  # nothing is approved unseen
        return _one(turn, ledger_of(turn), keys[0], _through(turn))
    return lambda: _record(turn, ledger_of(turn), keys, _through(turn), True, facts, [])


def _decide(
    turn: Turn, shown: Question, keys: list[str] | None, approves: bool, facts: Facts | None = None
) -> Answer:
    """Without `keys`, all that was shown and is not in doubt. What has changed since is left alone."""
    stamps, through = dict(shown.data["items"]), date.fromisoformat(shown.data["through"])

    def change() -> list[Reply]:
        ledger, chosen, notes, doubted = ledger_of(turn), [], [], []
        for key in filter(ledger.activities.__contains__, stamps if keys is None else keys):
            proposal = ledger.offered(key, through)
            if _stamp(proposal) != stamps[key] and not facts:
                notes.append(turn.say("approval.changed", activity=title(ledger.activities[key])))
            elif keys is None and approves and proposal.doubt and ledger.awaits(proposal):
                doubted.append(str(list(stamps).index(key) + 1))
            elif facts or ledger.awaits(proposal) or (keys and approves != (key in ledger.approved)):
                chosen.append(key)
        notes += [turn.say("approval.left_in_doubt", numbers=" ".join(doubted))] if doubted else []
        if not chosen:
            return [Reply("\n".join(notes) or turn.say("chat.answered"))]
        done = _record(turn, ledger, chosen, through, approves, facts, notes)
        ledger, passed = ledger_of(turn), [*shown.data["passed"], *stamps]
        if shown.data["walk"]:
            return [done, _next(turn, ledger, through, passed)]
        if keys is None and any(proposal.key not in passed for proposal in ledger.pending(through)):
            return [done, _listing(turn, ledger, through, shown.data["passed"])]
        return [done]

    return change


def _record(
    turn: Turn,
    ledger: Ledger,
    keys: list[str],
    through: date,
    approves: bool,
    facts: Facts | None,
    notes: list[str],
) -> Reply:
    decided = {}
    for key in keys:
        values = ledger.offered(key, through).new
        if facts:
            values = ledger.standing(key) if not ledger.awaits(ledger.offered(key, through)) else values
            values = edited(ledger.schedule, ledger.activities[key], values, facts, through)
        decided[key] = values if approves else None
    text = turn.say("approval.approved" if approves else "approval.rejected", count=len(keys))
    if len(keys) == 1:
        new = decided[keys[0]]
        text += f" {title(ledger.activities[keys[0]])}"
        text += f"\n     {' · '.join(changes(ledger.standing(keys[0]), new, turn.language))}" if new else ""
    change = turn.record("approval", short(text))
    for key, values_or_none in decided.items():
        turn.store.progress.decide(
            change, ledger.verdict(key, through, values_or_none, turn.person.name, turn.today)
        )
    ask = Ask("undo", {"change": change, "approval": True}, [turn.options("undo")], typed=False)
    return Reply("\n".join([text, *notes]), ask)


def read_answer(turn: Turn, question: Question, text: str) -> str | None:
    """A number opens that change. Under a single change, "yes" approves it and "60%" corrects it."""
    if "approve" not in question.options:
        return f"open {text}" if re.fullmatch(r"\d{1,2}", text) and question.data["items"] else None
    if means(text, "yes") or means(text, "no"):
        return "approve" if means(text, "yes") else "reject"
    last = turn.store.questions.last(turn.person.id, turn.message.platform, turn.message.chat)
    meant = turn.message.reply_to or (last and last.id == question.id)
    return f"edit {text}" if meant and _correction(turn, text) else None


def answer(turn: Turn, question: Question, value: str) -> Answer:
    through, (verb, rest) = date.fromisoformat(question.data["through"]), first_word(value)
    passed = [*question.data["passed"], *(key for key, _ in question.data["items"])]
    if verb == "all_shown":
        return _decide(turn, question, None, approves=True)
    if verb == "open":
        return _one(turn, ledger_of(turn), _named(turn, question, rest)[0], through)
    if verb == "more":
        return _listing(turn, ledger_of(turn), through, passed)
    if verb == "each":
        return _next(turn, ledger_of(turn), through, question.data["passed"])
    turn.close(question, value)
    if verb == "skip":
        return _next(turn, ledger_of(turn), through, passed)
    facts = _correction(turn, rest) if rest else None
    return _decide(turn, question, _named(turn, question, "1"), verb != "reject", facts)


def weight(turn: Turn, argument: str) -> Answer:
    found = _WEIGHT.fullmatch(argument)
    activity = found and _activity(turn, found[1])
    if not found or not activity or float(found[3]) > 100:
        raise Refusal("approval.how_weight")

    def change() -> list[Reply]:
        parts = ledger_of(turn).proposal(activity.key, through := _through(turn)).parts
        if not 1 <= int(found[2]) <= len(parts):
            raise Refusal("approval.how_weight")
        part = parts[int(found[2]) - 1]
        text = turn.say("approval.weighted", task=short(part.text), share=found[3], activity=title(activity))
        recorded = turn.record("weight", text)
        for task in part.tasks:
            turn.store.progress.set_share(recorded, task, activity.key, float(found[3]))
        return [turn.undoable(text, recorded), _one(turn, ledger_of(turn), activity.key, through)]

    return change
