"""`progress`: the changes that await a planner, as a list, a summary, a workbook or one at a time."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from functools import partial
from typing import Any

from bot.conversation import history
from bot.conversation.display import percent, short, title
from bot.conversation.outcome import Job, Later, Outcome
from bot.conversation.payloads import Payload, Undoable
from bot.conversation.planner import closing
from bot.conversation.planner.proposals import entry, trace
from bot.conversation.replies import Ask, Option, Reply, in_rows
from bot.conversation.shared.activities import activity_named
from bot.conversation.shared.days import day_named
from bot.conversation.shared.forecasts import if_any
from bot.conversation.shared.ledgers import ledger_of, open_ledger
from bot.conversation.turn import Turn
from bot.messages import File
from engine.documents.formats import day
from engine.forecast.projection import projected
from engine.language.days import is_only_a_day
from engine.language.words import means
from engine.progress.explain import changes, why_unchanged
from engine.progress.forecast_words import Words
from engine.progress.ledger import Ledger
from engine.progress.leftovers import SHOWN, idle, just_after, leftovers
from engine.progress.model import Proposal
from engine.progress.workbook import pending_workbook
from engine.refusal import Refusal
from storage.questions import Question

PAGE = 12
_SPAN = r"(\d{1,5})(?: ?[-–] ?(\d{1,5}))?"
NUMBERS = re.compile(rf"{_SPAN}(?:[\s,&+]+(?:(?:and|e) )?{_SPAN})*")


class Listed(Payload):
    kind = "proposals"
    through: date
    items: list[tuple[str, str]]  # each activity's key, and the stamp of its proposal
    seen: int = 0  # the newest change at the time
    passed: Sequence[str] = ()  # the keys that a walk has already shown
    walk: bool = False
    start: int = 0  # of the next page
    late: Sequence[int] = ()  # the reports that can be counted in


class Decided(Undoable):
    kind = "decided"


def stamp(proposal: Proposal) -> str:
    return hashlib.sha256(repr((proposal.old, proposal.new, proposal.mentions)).encode()).hexdigest()[:16]


def last_list(turn: Turn) -> Question[Listed] | None:
    """The list that the message replies to, or else the last one that the sender was shown here."""
    replied_to = history.of_kind(history.replied_to(turn), Listed)
    if replied_to and (replied_to.project, replied_to.person) == (turn.project.id, turn.person.id):
        return replied_to
    return history.newest(turn, Listed, turn.project.id)


def takes_subject(turn: Turn, argument: str) -> bool:
    return bool(is_only_a_day(argument) or means(argument, "workbook") or activity_named(turn, argument))


def progress(turn: Turn, argument: str) -> Outcome:
    if means(argument, "workbook"):
        return Job("progress_workbook", {"through": closing.cut_off(turn).isoformat()}, holds=True)
    if activity := activity_named(turn, argument):
        return single(turn, activity.key, closing.cut_off(turn))
    if not argument:
        return Later("forecasting", lambda: _with_forecast(turn, closing.cut_off(turn)))
    through = day_named(turn, argument)
    holds = not means(argument, "today")

    def change(listed: Reply) -> Reply:
        closing.name_cut_off(turn, through if holds else None)
        return listed

    return Later("forecasting", lambda: partial(change, _with_forecast(turn, through, holds)))


def _with_forecast(turn: Turn, through: date, named: bool | None = None) -> Reply:
    """In a lane. The list, and what approving it does to the finish."""
    ledger, effect = open_ledger(turn, through), ""
    if forecast := if_any(turn, ledger):
        after = projected(forecast.basis, forecast.approving(through, with_doubtful=False))
        change = Words(forecast, turn.language).change(forecast.approved, after)
        effect = (
            turn.say("forecast.approving", change=change)
            if change
            else turn.say("forecast.approving_nothing")
        )
    return listing(turn, through, named=named, ledger=ledger, effect=effect)


def _listed(turn: Turn, through: date, shown: Sequence[Proposal], **more: Any) -> Listed:
    items = [(proposal.key, stamp(proposal)) for proposal in shown]
    return Listed(through=through, items=items, seen=turn.store.changes.newest(), **more)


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
    kinds["assumed"] = sum(each.assumed_start or each.assumed_finish for each in plain)
    order = ("finish", "start", "advance", "estimate", "assumed")
    return [turn.say(f"approval.sum_{kind}", count=kinds[kind]) for kind in order if kinds[kind]]


def _unchanged(turn: Turn, ledger: Ledger, through: date, pending: Sequence[Proposal]) -> list[str]:
    found = leftovers(ledger, through, pending)
    told = idle(ledger, found)
    count = len(told) + sum(len(each.idle) for each in ledger.unread)
    lines = [turn.say("approval.unchanged", count=count)] if count else []
    for each in told[:SHOWN]:
        stated = "" if each.mention.facts.percent is None else f" · {percent(each.mention.facts.percent)}"
        lines += [
            f"• “{short(each.task.text, 60)}”{stated}",
            f"     {why_unchanged(ledger, each, turn.language)}",
        ]
    if count > SHOWN:
        lines.append(turn.say("approval.more_unchanged", count=count - SHOWN))
    counts = {
        "later": len({each.task.id for each in found if each.reason == "later"}),
        "unlinked": sum(task.has_unlinked_progress for task in ledger.tasks)
        + sum(each.unlinked_progress for each in ledger.unread),
        "ready": len(ledger.approvals),
    }
    return lines + [turn.say(f"approval.{key}", count=count) for key, count in counts.items() if count]


def listing(
    turn: Turn,
    through: date,
    start: int | None = None,
    named: bool | None = None,
    ledger: Ledger | None = None,
    effect: str = "",
) -> Reply:
    """A long list comes as a summary and its doubtful changes, unless the page at `start` is asked for."""
    ledger = ledger or open_ledger(turn, through)
    pending, last = ledger.pending(through), day(through, turn.language)
    plain = [proposal for proposal in pending if not proposal.doubt]
    lines = [turn.say("approval.heading" if pending else "approval.nothing", count=len(pending), date=last)]
    if start is None and len(pending) > PAGE:
        lines += [*_in_short(turn, plain), *_entries(turn, ledger, pending, len(plain))]
        next_page = 0
    else:
        lines += _entries(turn, ledger, pending, start or 0)
        next_page = (start or 0) + PAGE
    lines += [effect] if effect and plain else []
    lines += [] if start else _unchanged(turn, ledger, through, pending)
    if closing.named_cut_off(turn) == through if named is None else named:
        lines.append(turn.say("approval.cut_off", date=last))
    buttons = ["all_shown"] if plain else []
    buttons += ["each"] if pending else []
    buttons += ["more" if next_page else "others"] if next_page < len(pending) else []
    buttons += ["workbook"] if len(pending) > PAGE else []
    late = [mention.id for mention in just_after(ledger, through)]
    options = turn.options(*buttons)
    options += [Option("count_in", turn.say("approval.count_in", count=len(late)))] if late else []
    lines += [turn.say("approval.how")] if pending else []
    return Reply(
        "\n".join(lines),
        Ask(_listed(turn, through, pending, start=next_page, late=late), in_rows(options, 3)),
    )


def send_workbook(turn: Turn, job: Mapping[str, Any]) -> Outcome:
    through = date.fromisoformat(job["through"])
    ledger = ledger_of(turn).as_of(through)
    pending = ledger.pending(through)
    content = pending_workbook(ledger, pending, leftovers(ledger, through, pending), turn.language)
    text = turn.say("approval.workbook", count=len(pending), date=day(through, turn.language))
    rows = [turn.options("all_shown")] if any(not each.doubt for each in pending) else []
    file = File(f"to-approve-{through}.xlsx", content)
    return Reply(text, Ask(_listed(turn, through, pending), rows), file, private=True)


def single(turn: Turn, key: str, through: date, passed: Sequence[str] = (), walk: bool = False) -> Reply:
    ledger = ledger_of(turn, keys=[key]).as_of(through)
    proposal = ledger.offered(key, through)
    if not ledger.awaits(proposal):
        state = " · ".join(changes(ledger.standing(key), ledger.standing(key), turn.language, turn.today))
        heading = turn.say("approval.no_change", activity=title(ledger.activities[key]), state=state)
        reasons = [
            why_unchanged(ledger, each, turn.language)
            for each in leftovers(ledger, through, [])
            if each.key == key
        ]
        return turn.changing_subject(
            "\n".join([heading, *dict.fromkeys(reasons), *trace(turn, ledger, proposal)])
        )
    text = "\n".join(
        [entry(turn, ledger, proposal), *trace(turn, ledger, proposal), turn.say("approval.how_one")]
    )
    row = turn.options("approve", "reject", *(["skip"] if walk else []))
    return Reply(text, Ask(_listed(turn, through, [proposal], passed=passed, walk=walk), [row]))


def following(turn: Turn, through: date, passed: Sequence[str]) -> Reply:
    ledger = open_ledger(turn, through)
    waiting = [proposal.key for proposal in ledger.pending(through) if proposal.key not in passed]
    if not waiting:
        return turn.reply("approval.walked", count=len(ledger.approvals))
    return single(turn, waiting[0], through, passed, walk=True)


def why(turn: Turn, subject: str) -> Reply | None:
    """Who said what, if the sender last worked on progress. It leaves the list's numbers as they are."""
    shown = last_list(turn) if history.just_asked(turn, Decided) else history.just_asked(turn, Listed)
    if not shown:
        return None
    key, through = keys_named(turn, shown, subject or "1")[0], shown.data.through
    ledger = ledger_of(turn, keys=[key]).as_of(through)
    proposal = ledger.offered(key, through)
    return Reply("\n".join([entry(turn, ledger, proposal), *trace(turn, ledger, proposal)]))


def keys_named(turn: Turn, shown: Question[Listed] | None, written: str) -> list[str]:
    """Numbers in the list, or one activity's id. A number past the list's end may be an id."""
    items = shown.data.items if shown else []
    spans = re.findall(_SPAN, written) if NUMBERS.fullmatch(written) else []
    ends = [(int(first), int(last or first)) for first, last in spans]
    if ends and all(1 <= first <= last <= len(items) for first, last in ends):
        keys = list(dict.fromkeys(key for first, last in ends for key, _ in items[first - 1 : last]))
        if all(key in turn.opened.by_key for key in keys):
            return keys
    if (ends and len(written) < 3) or not (activity := activity_named(turn, written)):
        raise Refusal("approval.not_listed")
    return [activity.key]
