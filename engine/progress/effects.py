"""What one task's reports do to an activity."""

from dataclasses import dataclass, replace
from datetime import date

from engine.plans.model import Activity, Standing
from engine.progress.ledger import Ledger
from engine.progress.model import FieldTask


@dataclass(frozen=True, slots=True)
class Effect:
    activity: Activity
    whole: bool
    before: Standing
    after: Standing
    estimated: bool


def effect(before: Ledger, after: Ledger, task: int, key: str, today: date) -> Effect:
    """Reports that await approval count on both sides, so each report shows its own step."""
    position = after.position(key, today)
    whole = task in after.proposal(key, today).wholes
    return Effect(
        after.activities[key], whole, before.position(key, today).values, position.values, position.estimated
    )


def without_last_report(task: FieldTask) -> FieldTask:
    last = max((mention.id for mention in task.mentions if mention.facts.is_progress), default=0)
    return replace(task, mentions=tuple(mention for mention in task.mentions if mention.id != last))
