"""The reports that change nothing, each with the reason."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from engine.language.words import means
from engine.progress.history import day_of_work
from engine.progress.ledger import Ledger
from engine.progress.model import FieldTask, Mention, Proposal

Reason = Literal[
    "no_progress",
    "held",
    "rework",
    "promised",
    "later",
    "outside",
    "gone",
    "taken",
    "rejected",
    "level_of_effort",
    "complete",
    "milestone",
    "older",
    "within",
    "no_total",
    "same",
]
JUST_AFTER = timedelta(7)
SHOWN = 5  # of the idle ones, in a chat


@dataclass(frozen=True, slots=True)
class Leftover:
    task: FieldTask
    mention: Mention  # its last report
    key: str  # empty for work outside the schedule
    reason: Reason


def _last_report(task: FieldTask) -> Mention | None:
    """A plan's row is no report. Nor is a task that is only repeated, as it is for a photo."""
    progress = [m for m in task.mentions if m.facts.is_progress]
    others = [m for m in task.mentions if not (m.row or m.suggested or (progress and m.text == task.text))]
    return max([*progress, *others], key=lambda mention: (mention.day, mention.id), default=None)


def _without_progress(mention: Mention) -> Reason:
    if mention.facts.blocked or mention.facts.lifts:
        return "held"
    if mention.facts.rework:
        return "rework"
    if means(mention.text, "unchanged"):
        return "same"
    return "promised" if mention.facts.promised else "no_progress"


def _reason(ledger: Ledger, key: str, mention: Mention, through: date) -> Reason | None:
    """None for a report that is behind an approved change."""
    activity, approval, last = ledger.activities[key], ledger.approved.get(key), ledger.last_verdict(key)
    if approval and mention.id in approval.proposal.mentions:
        return None
    if last and mention.id in last.proposal.mentions:
        if not last.values:
            return "rejected"
        if last.proposal.old != ledger.standing(key):
            return "taken"
    if activity.kind == "level_of_effort":
        return "level_of_effort"
    if ledger.standing(key).status == "complete":
        return "complete"
    if activity.kind == "milestone":
        return "milestone"
    if mention.day < (ledger.schedule.first_open_day or date.min):
        return "older"
    if mention.facts.percent is None and mention.facts.quantity_done:
        return "no_total"
    return "within" if ledger.offered(key, through).method == "within" else "same"


def leftovers(ledger: Ledger, through: date, pending: Sequence[Proposal]) -> list[Leftover]:
    """Each linked task whose last report is neither in `pending` nor approved, the newest first."""
    waiting, found = {proposal.key for proposal in pending}, []
    for task in ledger.tasks:
        if task.keys is None or not (mention := _last_report(task)):
            continue
        reason: Reason | None
        for key in task.keys or [""]:
            if key in ledger.activities and not ledger.covers(key):
                continue
            if not mention.facts.is_progress:
                reason = _without_progress(mention) if key else None
            elif key not in ledger.activities:
                reason = "gone" if key else "outside"
            elif day_of_work(mention) > through:
                reason = "later"
            else:
                reason = None if key in waiting else _reason(ledger, key, mention, through)
            if reason:
                found.append(Leftover(task, mention, key, reason))
    return sorted(found, key=lambda each: -each.mention.id)


def idle(ledger: Ledger, found: Sequence[Leftover]) -> list[Leftover]:
    """Those that a planner is told of. Reports from before the schedule's last update are done with."""
    since = ledger.schedule.first_open_day or date.min
    return [each for each in found if each.reason not in ("later", "taken") and each.mention.sent >= since]


def just_after(ledger: Ledger, through: date) -> list[Mention]:
    """Reports sent in the week after the cut-off that name no later day, and so may be of work before it."""
    return [
        mention
        for task in ledger.tasks
        if task.keys
        for mention in task.mentions
        if mention.facts.is_progress
        and through < day_of_work(mention)
        and mention.day == mention.sent <= through + JUST_AFTER
        and all(day <= through for day in (mention.facts.started, mention.facts.finished) if day)
    ]
