"""`approve`, `reject` and `weight`: a planner's decisions on the changes that they were shown."""

import re
from datetime import date

from bot.conversation.display import short, title
from bot.conversation.progress_list import (
    NUMBERS,
    activity_named,
    chosen_day,
    following,
    keys_named,
    last_list,
    listing,
    progress,
    single,
    stamp,
)
from bot.conversation.proposals import ledger_of
from bot.conversation.turn import Answer, Ask, Reply, Turn
from bot.conversation.words import first_word, means
from engine.progress.explain import changes
from engine.progress.ledger import Ledger, edited
from engine.progress.model import Facts
from engine.progress.reading import read_report
from engine.refusal import Refusal
from storage.questions import Question

_WEIGHT = re.compile(r"(\S+)\s+(\d{1,3})\s+(\d{1,3}(?:\.\d+)?)\s?%?")


def takes_choice(turn: Turn, argument: str) -> bool:
    """ "Approve shop drawings" is a task."""
    word, _ = first_word(argument)
    return means(argument, "all_shown") or bool(
        NUMBERS.fullmatch(word.strip(",")) or activity_named(turn, word)
    )


def takes_weight(_: Turn, argument: str) -> bool:
    return bool(_WEIGHT.fullmatch(argument))


def _correction(turn: Turn, text: str) -> Facts | None:
    report = read_report(text, turn.today)
    return report.facts if report.facts.is_progress and not report.task else None


def approve(turn: Turn, argument: str) -> Answer:
    return _command(turn, argument, approves=True)


def reject(turn: Turn, argument: str) -> Answer:
    return _command(turn, argument, approves=False)


def _command(turn: Turn, argument: str, approves: bool) -> Answer:
    shown = last_list(turn)
    alone = bool(shown and "approve" in shown.options)
    if not argument and not alone:
        return progress(turn, "")
    if not argument or means(argument, "all_shown"):
        if not shown or not shown.data["items"]:
            raise Refusal("approval.list_first")
        return _decide(turn, shown, None if argument else keys_named(turn, shown, "1"), approves)
    word, rest = (argument, "") if NUMBERS.fullmatch(argument) else first_word(argument)
    facts = _correction(turn, rest) if rest and approves else None
    if rest and approves and not facts:
        raise Refusal("approval.how_edit")
    keys = keys_named(turn, shown, word.rstrip(":,"))
    if shown and set(keys) <= dict(shown.data["items"]).keys():
        return _decide(turn, shown, keys, approves, facts)
    if not facts:  # nothing is approved unseen
        return single(turn, ledger_of(turn), keys[0], chosen_day(turn))
    return lambda: _record(turn, ledger_of(turn), keys, chosen_day(turn), True, facts, [])


def _decide(
    turn: Turn, shown: Question, keys: list[str] | None, approves: bool, facts: Facts | None = None
) -> Answer:
    """Without `keys`, all that was shown and is not in doubt. What has changed since is left alone."""
    stamps, through = dict(shown.data["items"]), date.fromisoformat(shown.data["through"])

    def change() -> list[Reply]:
        ledger, chosen, notes, doubted = ledger_of(turn), [], [], []
        for key in filter(ledger.activities.__contains__, stamps if keys is None else keys):
            proposal = ledger.offered(key, through)
            if stamp(proposal) != stamps[key] and not facts:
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
            return [done, following(turn, ledger, through, passed)]
        if keys is None and any(proposal.key not in passed for proposal in ledger.pending(through)):
            return [done, listing(turn, ledger, through, shown.data["passed"])]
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
    """A number opens that change. Under a single change "60%" corrects it; an idle "ok" approves nothing."""
    if "approve" not in question.options:
        return f"open {text}" if re.fullmatch(r"\d{1,2}", text) and question.data["items"] else None
    last = turn.last_question()
    meant = turn.message.reply_to or (last and last.id == question.id)
    if meant and question.data["walk"] and (means(text, "yes") or means(text, "no")):
        return "approve" if means(text, "yes") else "reject"
    return f"edit {text}" if meant and _correction(turn, text) else None


def answer(turn: Turn, question: Question, value: str) -> Answer:
    through, (verb, rest) = date.fromisoformat(question.data["through"]), first_word(value)
    passed = [*question.data["passed"], *(key for key, _ in question.data["items"])]
    if verb == "all_shown":
        return _decide(turn, question, None, approves=True)
    if verb == "open":
        return single(turn, ledger_of(turn), keys_named(turn, question, rest)[0], through)
    if verb == "more":
        return listing(turn, ledger_of(turn), through, passed)
    if verb == "each":
        return following(turn, ledger_of(turn), through, question.data["passed"])
    turn.close(question, value)
    if verb == "skip":
        return following(turn, ledger_of(turn), through, passed)
    facts = _correction(turn, rest) if rest else None
    return _decide(turn, question, keys_named(turn, question, "1"), verb != "reject", facts)


def weight(turn: Turn, argument: str) -> Answer:
    found = _WEIGHT.fullmatch(argument)
    activity = found and activity_named(turn, found[1])
    if not found or not activity or float(found[3]) > 100:
        raise Refusal("approval.how_weight")

    def change() -> list[Reply]:
        parts = ledger_of(turn).proposal(activity.key, through := chosen_day(turn)).parts
        if not 1 <= int(found[2]) <= len(parts):
            raise Refusal("approval.how_weight")
        part = parts[int(found[2]) - 1]
        text = turn.say("approval.weighted", task=short(part.text), share=found[3], activity=title(activity))
        recorded = turn.record("weight", text)
        for task in part.tasks:
            turn.store.progress.set_share(recorded, task, activity.key, float(found[3]))
        return [turn.undoable(text, recorded), single(turn, ledger_of(turn), activity.key, through)]

    return change
