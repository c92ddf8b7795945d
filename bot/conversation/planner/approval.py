"""`approve` and `reject`: a planner's decisions on the changes that they were shown."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Literal

from bot.conversation import history
from bot.conversation.display import short, title
from bot.conversation.outcome import Close, Job, Outcome
from bot.conversation.planner import closing
from bot.conversation.planner.progress import (
    NUMBERS,
    Decided,
    Listed,
    following,
    keys_named,
    last_list,
    listing,
    progress,
    single,
    stamp,
)
from bot.conversation.replies import Ask, Reply
from bot.conversation.shared.activities import activity_named
from bot.conversation.shared.ledgers import ledger_of, open_ledger
from bot.conversation.shared.statuses import status_in
from bot.conversation.turn import Turn
from engine.documents.formats import day
from engine.language.model import Facts
from engine.language.words import first_word, means
from engine.progress.edits import edited
from engine.progress.explain import changes
from engine.progress.ledger import Ledger
from engine.progress.leftovers import just_after
from engine.refusal import Refusal
from storage.questions import Question

_NOTES_SHOWN, _NUMBERS_SHOWN = 5, 30
Button = Literal["all_shown", "each", "more", "others", "workbook", "count_in", "approve", "reject", "skip"]
ListAnswer = Button | int | Facts  # a number opens that change, and facts correct a single one


def takes_choice(turn: Turn, argument: str) -> bool:
    """ "Approve shop drawings" is a task."""
    word, rest = first_word(argument)
    if not rest and re.search(r"\d{3}", word):  # an id with a slip in it
        return True
    return means(argument, "all_shown") or bool(
        _excepted(argument) or NUMBERS.fullmatch(word.strip(",")) or activity_named(turn, word)
    )


def _excepted(argument: str) -> str:
    """What follows "all except"."""
    first, rest = first_word(argument)
    second, rest = first_word(rest)
    return rest if means(first.strip(","), "all_shown") and means(second, "except") else ""


def _correction(turn: Turn, text: str, surely: bool = False) -> Facts | None:
    report = status_in(turn, text, surely)
    return report.facts if report and report.facts.is_progress else None


def approve(turn: Turn, argument: str) -> Outcome:
    return _command(turn, argument, approves=True)


def reject(turn: Turn, argument: str) -> Outcome:
    return _command(turn, argument, approves=False)


def _command(turn: Turn, argument: str, approves: bool) -> Outcome:
    shown = last_list(turn)
    alone = bool(shown and "approve" in shown.options)
    if not argument and not alone:
        return progress(turn, "")
    if not argument or means(argument, "all_shown") or _excepted(argument):
        if not shown or not shown.data.items:
            raise Refusal("approval.none_listed" if shown else "approval.list_first")
        if not argument:
            return _decide(turn, shown, keys_named(turn, shown, "1"), approves)
        left_out = keys_named(turn, shown, _excepted(argument)) if _excepted(argument) else []
        return _decide(turn, shown, None, approves, left_out=left_out)
    word, rest = (argument, "") if NUMBERS.fullmatch(argument) else first_word(argument)
    facts = _correction(turn, rest, surely=True) if rest and approves else None
    if rest and approves and not facts:
        raise Refusal("approval.how_edit")
    keys = keys_named(turn, shown, word.rstrip(":,"))
    if shown and set(keys) <= dict(shown.data.items).keys():
        return _decide(turn, shown, keys, approves, facts)
    through = closing.cut_off(turn)

    def unlisted() -> Reply:
        """Nothing is approved unseen, but an approval may be withdrawn, and a planner's own figure set."""
        ledger = ledger_of(turn, keys=keys).as_of(through)
        withdraws = not approves and keys[0] in ledger.approved and not ledger.pending(through)
        if facts or withdraws:
            return _record(turn, ledger, keys, through, approves, facts, [])
        return single(turn, keys[0], through)

    return unlisted


def _overtaken(turn: Turn, ledger: Ledger, shown: Question[Listed], key: str) -> str:
    """Says so if someone else has decided on the activity since the list was shown."""
    last = ledger.last_verdict(key)
    if not last or last.person == turn.person.id or last.change <= shown.data.seen:
        return ""
    said = "approval.approved_since" if last.values else "approval.rejected_since"
    return turn.say(said, by=last.by, activity=title(ledger.activities[key]))


def _decide(
    turn: Turn,
    shown: Question[Listed],
    keys: list[str] | None,
    approves: bool,
    facts: Facts | None = None,
    left_out: Sequence[str] = (),
) -> Outcome:
    """Without `keys`, the whole list but for what is in doubt. What has changed since is left alone."""
    stamps, through = dict(shown.data.items), shown.data.through
    # A planner's own percent rests on no report, so it counts up to the present cut-off.
    overrules = bool(facts and facts.percent is not None)
    through = closing.cut_off(turn) if overrules else through
    numbers = {key: number for number, key in enumerate(stamps, 1)}

    def change() -> list[Reply]:
        everything = ledger_of(turn, keys=keys or stamps)
        ledger, chosen, notes, passed_over = everything.as_of(through), [], [], []
        for key in filter(ledger.activities.__contains__, keys or stamps):
            proposal = ledger.offered(key, through)
            if key in left_out:
                passed_over.append(str(numbers[key]))
            elif note := _overtaken(turn, everything, shown, key):
                notes.append(note)
            elif stamp(proposal) != stamps[key] and not overrules:
                notes.append(turn.say("approval.changed", activity=title(ledger.activities[key])))
            elif keys is None and approves and proposal.doubt and ledger.awaits(proposal):
                passed_over.append(str(numbers[key]))
            elif facts or ledger.awaits(proposal) or (keys and approves != (key in ledger.approved)):
                chosen.append(key)
        if len(notes) > _NOTES_SHOWN:
            notes[_NOTES_SHOWN:] = [turn.say("answers.more", count=len(notes) - _NOTES_SHOWN)]
        if passed_over:
            listed = (
                " ".join(passed_over)
                if len(passed_over) <= _NUMBERS_SHOWN
                else f"{passed_over[0]}–{passed_over[-1]}"
            )
            notes.append(turn.say("approval.left_in_doubt", numbers=listed))
        if not chosen:
            return [Reply("\n".join(notes) or turn.say("chat.answered"))]
        done = _record(turn, ledger, chosen, through, approves, facts, notes)
        if shown.data.walk:
            return [done, following(turn, through, [*shown.data.passed, *stamps])]
        if keys is None and any(
            each.key not in stamps for each in open_ledger(turn, through).pending(through)
        ):
            return [done, listing(turn, through)]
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
    decided = [edited(ledger, key, facts, through) if facts else ledger.offered(key, through) for key in keys]
    text = turn.say("approval.approved" if approves else "approval.rejected", count=len(keys))
    if len(keys) == 1:
        text += f" {title(ledger.activities[keys[0]])}"
        moved = changes(ledger.standing(keys[0]), decided[0].new, turn.language, turn.today, decided[0])
        text += f"\n     {' · '.join(moved)}" if approves else ""
    change = turn.record("approval", short(text))
    for each in decided:
        values = each.new if approves else None
        turn.store.progress.decide(
            change, ledger.verdict(each.key, through, values, turn.person.name, turn.today)
        )
    ask = Ask(Decided(change=change), [turn.options("undo")], typed=False)
    return Reply("\n".join([text, *notes]), ask)


def _count_in(turn: Turn, shown: Question[Listed], through: date) -> Outcome:
    def change() -> list[Reply]:
        late = [
            each.id for each in just_after(open_ledger(turn, through), through) if each.id in shown.data.late
        ]
        if not late:
            raise Refusal("chat.answered")
        text = turn.say("approval.counted_in", count=len(late), date=day(through, turn.language))
        recorded = turn.record("approval", text)
        turn.store.progress.count_in(recorded, late, through)
        return [turn.undoable(text, recorded), listing(turn, through)]

    return change


def read_answer(turn: Turn, question: Question[Listed], text: str) -> ListAnswer | None:
    """Only straight after a single change, so that an idle "ok" approves nothing."""
    if "approve" not in question.options:
        return int(text) if re.fullmatch(r"\d{1,5}", text) and question.data.items else None
    last = history.last(turn)
    if not (turn.message.reply_to or (last and last.id == question.id)):
        return None
    if question.data.walk and (means(text, "yes") or means(text, "no")):
        return "approve" if means(text, "yes") else "reject"
    return _correction(turn, text)


def answer(turn: Turn, question: Question[Listed], answer: ListAnswer) -> Outcome:
    listed, through = question.data, question.data.through
    match answer:
        case "all_shown":
            return _decide(turn, question, None, approves=True)
        case int():
            return single(turn, keys_named(turn, question, str(answer))[0], through)
        case "more" | "others":
            return listing(turn, through, listed.start)
        case "workbook":
            return Job("progress_workbook", {"through": through.isoformat()}, holds=True)
        case "count_in":
            return _count_in(turn, question, through)
        case "each":
            return following(turn, through, listed.passed)
        case "skip":
            return [Close(question, answer), following(turn, through, [*listed.passed, *dict(listed.items)])]
    facts = answer if isinstance(answer, Facts) else None
    decided = _decide(turn, question, keys_named(turn, question, "1"), answer != "reject", facts)
    return [Close(question, answer), decided]
