"""`progress`: the changes that await a planner, as a list, a summary, a workbook or one at a time."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from bot.conversation.display import day, percent, short, title
from bot.conversation.planner import closing
from bot.conversation.planner.proposals import entry, ledger_of, trace
from bot.conversation.turn import Answer, Ask, Option, Reply, Turn, in_rows
from bot.messages import File
from engine.language.words import means
from engine.plans.model import Activity
from engine.progress.explain import changes, why_unchanged
from engine.progress.ledger import Ledger
from engine.progress.leftovers import just_after, leftovers
from engine.progress.model import Proposal
from engine.progress.workbook import pending_workbook
from engine.refusal import Refusal
from storage.questions import Question

PAGE, _LEFTOVERS_SHOWN = 12, 5
NUMBERS = re.compile(r"\d{1,5}(?:[\s,]+\d{1,5})*")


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
        "proposals", turn.project.id, turn.person.id, message.platform, message.chat, message.private
    )
    return store.questions.get(number)


def takes_subject(turn: Turn, argument: str) -> bool:
    return bool(closing.names_day(argument) or means(argument, "workbook") or activity_named(turn, argument))


def progress(turn: Turn, argument: str) -> Answer:
    if means(argument, "workbook"):
        turn.start_job("progress_workbook", {"through": closing.cut_off(turn).isoformat()}, holds=True)
        return []
    if activity := activity_named(turn, argument):
        return single(turn, activity.key, closing.cut_off(turn))
    if not argument:
        return listing(turn, closing.cut_off(turn))
    through = closing.day_named(turn, argument)
    holds = not means(argument, "today")
    listed = listing(turn, through, named=holds)

    def change() -> Reply:
        closing.name_cut_off(turn, through if holds else None)
        return listed

    return change


def _ask(
    turn: Turn,
    through: date,
    shown: Sequence[Proposal],
    rows: Sequence[Sequence[Option]],
    **more: object,
) -> Ask:
    data = {
        "through": through.isoformat(),
        "items": [[proposal.key, stamp(proposal)] for proposal in shown],
        "seen": turn.store.changes.newest(),
        "passed": [],
        "walk": False,
    }
    return Ask("proposals", data | more, rows)


def _entries(turn: Turn, ledger: Ledger, pending: Sequence[Proposal], start: int) -> list[str]:
    lines = []
    for number, proposal in enumerate(pending[start : start + PAGE], start + 1):
        if proposal.doubt and (number == start + 1 or not pending[number - 2].doubt):
            lines.append(turn.say("approval.in_doubt"))
        lines.append(entry(turn, ledger, proposal, number))
    if (rest := len(pending) - start - PAGE) > 0:
        lines.append(turn.say("answers.more", count=rest))
    return lines


def _in_short(turn: Turn, plain: Sequence[Proposal]) -> list[str]:
    kinds = Counter(
        "finish" if each.new.finish else "advance" if each.old.status == "in_progress" else "start"
        for each in plain
    )
    kinds["estimate"] = sum(each.method == "estimate" for each in plain)
    order = ("finish", "start", "advance", "estimate")
    return [turn.say(f"approval.sum_{kind}", count=kinds[kind]) for kind in order if kinds[kind]]


def _unchanged(turn: Turn, ledger: Ledger, through: date, pending: Sequence[Proposal]) -> list[str]:
    """Reports that an update has taken in are done with, and stand only in the workbook."""
    found = leftovers(ledger, through, pending)
    idle = [each for each in found if each.reason not in ("later", "taken")]
    lines = [turn.say("approval.unchanged", count=len(idle))] if idle else []
    for each in idle[:_LEFTOVERS_SHOWN]:
        stated = "" if each.mention.facts.percent is None else f" · {percent(each.mention.facts.percent)}"
        lines += [
            f"• “{short(each.task.text, 60)}”{stated}",
            f"     {why_unchanged(ledger, each, turn.language)}",
        ]
    if len(idle) > _LEFTOVERS_SHOWN:
        lines.append(turn.say("approval.more_unchanged", count=len(idle) - _LEFTOVERS_SHOWN))
    counts = {
        "later": len({each.task.id for each in found if each.reason == "later"}),
        "unlinked": sum(
            t.keys is None and any(m.facts.is_progress for m in t.mentions) for t in ledger.tasks
        ),
        "ready": len(ledger.approved),
    }
    return lines + [turn.say(f"approval.{key}", count=count) for key, count in counts.items() if count]


def listing(turn: Turn, through: date, start: int | None = None, named: bool | None = None) -> Reply:
    """A long list comes as a summary and its doubtful changes, unless the page at `start` is asked for."""
    ledger = ledger_of(turn).as_of(through)
    pending, last = ledger.pending(through), day(through, turn.language)
    plain = [proposal for proposal in pending if not proposal.doubt]
    lines = [turn.say("approval.heading" if pending else "approval.nothing", count=len(pending), date=last)]
    if start is None and len(pending) > PAGE:
        lines += [*_in_short(turn, plain), *_entries(turn, ledger, pending, len(plain))]
        following = 0
    else:
        lines += _entries(turn, ledger, pending, start or 0)
        following = (start or 0) + PAGE
    lines += [] if start else _unchanged(turn, ledger, through, pending)
    if closing.named_cut_off(turn) == through if named is None else named:
        lines.append(turn.say("approval.cut_off", date=last))
    buttons = ["all_shown"] if plain else []
    buttons += ["each"] if pending else []
    buttons += ["more" if following else "others"] if following < len(pending) else []
    buttons += ["workbook"] if len(pending) > PAGE else []
    late = [mention.id for mention in just_after(ledger, through)]
    options = turn.options(*buttons)
    options += [Option("count_in", turn.say("approval.count_in", count=len(late)))] if late else []
    lines += [turn.say("approval.how")] if pending else []
    return Reply(
        "\n".join(lines), _ask(turn, through, pending, in_rows(options, 3), start=following, late=late)
    )


def send_workbook(turn: Turn, job: Mapping[str, Any]) -> Answer:
    through = date.fromisoformat(job["through"])
    ledger = ledger_of(turn).as_of(through)
    pending = ledger.pending(through)
    content = pending_workbook(ledger, pending, leftovers(ledger, through, pending), turn.language)
    text = turn.say("approval.workbook", count=len(pending), date=day(through, turn.language))
    rows = [turn.options("all_shown")] if any(not each.doubt for each in pending) else []
    file = File(f"to-approve-{through}.xlsx", content)
    return Reply(text, _ask(turn, through, pending, rows), file, private=True)


def single(turn: Turn, key: str, through: date, passed: Sequence[str] = (), walk: bool = False) -> Reply:
    ledger = ledger_of(turn, keys=[key]).as_of(through)
    proposal = ledger.offered(key, through)
    if not ledger.awaits(proposal):
        state = " · ".join(changes(ledger.standing(key), ledger.standing(key), turn.language))
        heading = turn.say("approval.no_change", activity=title(ledger.activities[key]), state=state)
        reasons = [
            why_unchanged(ledger, each, turn.language)
            for each in leftovers(ledger, through, [])
            if each.key == key
        ]
        return Reply("\n".join([heading, *dict.fromkeys(reasons), *trace(turn, ledger, proposal)]))
    text = "\n".join(
        [entry(turn, ledger, proposal), *trace(turn, ledger, proposal), turn.say("approval.how_one")]
    )
    row = turn.options("approve", "reject", *(["skip"] if walk else []))
    return Reply(text, _ask(turn, through, [proposal], [row], passed=list(passed), walk=walk))


def following(turn: Turn, through: date, passed: Sequence[str]) -> Reply:
    ledger = ledger_of(turn).as_of(through)
    waiting = [proposal.key for proposal in ledger.pending(through) if proposal.key not in passed]
    if not waiting:
        return turn.reply("approval.walked", count=len(ledger.approved))
    return single(turn, waiting[0], through, passed, walk=True)


def why(turn: Turn, subject: str) -> Reply | None:
    """Who said what, if the sender last worked on progress. It leaves the list's numbers as they are."""
    shown = turn.last_question()
    if shown and shown.kind == "undo" and "approval" in shown.data:
        shown = last_list(turn)
    if not shown or shown.kind != "proposals" or shown.project != turn.project.id:
        return None
    key, through = keys_named(turn, shown, subject or "1")[0], date.fromisoformat(shown.data["through"])
    ledger = ledger_of(turn, keys=[key]).as_of(through)
    proposal = ledger.offered(key, through)
    return Reply("\n".join([entry(turn, ledger, proposal), *trace(turn, ledger, proposal)]))


def keys_named(turn: Turn, shown: Question | None, written: str) -> list[str]:
    """Numbers in the list, or one activity's id. A number past the list's end may be an id."""
    items = shown.data["items"] if shown else []
    numbers = list(dict.fromkeys(map(int, re.findall(r"\d+", written)))) if NUMBERS.fullmatch(written) else []
    if numbers and all(1 <= n <= len(items) and items[n - 1][0] in turn.opened.by_key for n in numbers):
        return [items[number - 1][0] for number in numbers]
    if (numbers and len(written) < 3) or not (activity := activity_named(turn, written)):
        raise Refusal("approval.not_listed")
    return [activity.key]
