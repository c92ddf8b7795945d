"""A planner's corrections to a proposal."""

from dataclasses import replace
from datetime import date

from engine.language.model import Facts
from engine.plans.model import Activity, Schedule, Standing
from engine.progress.history import finish_in
from engine.progress.ledger import Ledger
from engine.progress.model import Proposal
from engine.progress.rollup import agreeing
from engine.refusal import Refusal


def edited(ledger: Ledger, key: str, facts: Facts, through: date) -> Proposal:
    """The proposal with the corrections. It marks the dates that nobody stated."""
    proposal = ledger.offered(key, through)
    if not ledger.awaits(proposal):
        proposal = replace(proposal, new=ledger.standing(key), assumed_start=False, assumed_finish=False)
    values, assumed_start = proposal.new, proposal.assumed_start and not facts.started
    assumed_finish = proposal.assumed_finish
    if facts.percent == 100 and (facts.finished or not values.finish):
        finish, assumed_finish = (
            (facts.finished, False) if facts.finished else _last_finish(ledger, key, through)
        )
        values = replace(values, finish=finish)
        earlier = ledger.approved.get(key)
        guessed = assumed_start or (earlier and earlier.proposal.assumed_start and not earlier.edited)
        if not facts.started and (not values.start or (guessed and values.start > finish)):
            values, assumed_start = replace(values, start=finish), True
    values = _agreeing(ledger.schedule, ledger.activities[key], values, facts, through)
    return replace(proposal, new=values, assumed_start=assumed_start, assumed_finish=assumed_finish)


def _last_finish(ledger: Ledger, key: str, through: date) -> tuple[date, bool]:
    """The finish in the field's last word, or else the cut-off; and whether that is assumed."""
    reports = (mention for mention in ledger.mentions(key) if mention.facts.is_progress)
    last = max(reports, key=lambda mention: (mention.day, mention.id), default=None)
    if not last or last.facts.percent != 100:
        return through, True
    return last.facts.finished or min(finish_in(last), through), not last.facts.finished


def _agreeing(
    schedule: Schedule, activity: Activity, values: Standing, facts: Facts, through: date
) -> Standing:
    if facts.percent is not None:
        finish = values.finish if facts.percent == 100 else None
        values = replace(values, percent=facts.percent, finish=finish)
    if facts.remaining is not None:
        week = len(schedule.calendar_of(activity).weekdays) if facts.remaining_unit == "weeks" else 1
        values = replace(
            values, remaining=facts.remaining * week, finish=None, percent=min(values.percent, 99)
        )
    start = facts.started or values.start
    if activity.kind == "milestone":
        if not values.finish and facts.percent != 0:
            raise Refusal("approval.milestone")
        start = values.finish
    elif facts.percent == 0 and not facts.under_way and not activity.actual_start:
        start = None
    elif not start and (values.percent or facts.under_way):
        raise Refusal("approval.needs_start", id=activity.id)
    if start and start > (values.finish or through):
        raise Refusal("progress.finish_before_start" if values.finish else "approval.after_data_date")
    if values.finish and values.finish > through:
        raise Refusal("approval.after_data_date")
    values = replace(values, start=start)
    if facts.remaining is None:
        return values if facts.percent is None else agreeing(activity, values, "percent")
    values = agreeing(activity, values, "remaining" if facts.percent is None else "both")
    if facts.percent is not None and abs((values.remaining or 0) - facts.remaining * week) >= 0.5:
        raise Refusal("approval.one_or_other", id=activity.id)
    if values.percent and not start:
        raise Refusal("approval.needs_start", id=activity.id)
    return values
