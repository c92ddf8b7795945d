"""Sums up each activity's history, so that routine commands need read only that which is still open."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from engine.progress.constraints import open_constraints
from engine.progress.history import day_of_work
from engine.progress.ledger import Ledger
from engine.progress.leftovers import idle, leftovers
from engine.progress.model import FieldTask, Tally


def _last_day(tasks: Sequence[FieldTask]) -> date:
    days = (max(m.day, m.sent, day_of_work(m)) for task in tasks for m in task.mentions)
    return max(days, default=date.min)


def _is_open(ledger: Ledger, key: str, through: date) -> bool:
    """Whether, on any later day, it may await a planner or hold work up."""
    tasks, status = ledger.linked.get(key, []), ledger.standing(key).status
    if not tasks:
        return False
    proposal = ledger.offered(key, through)
    counts_down = any(each.facts.remaining for each in ledger.mentions(key)) and not ledger.decided(proposal)
    is_idle = any(each.facts.percent == 0 for task in tasks for each in task.mentions[-1:])
    return bool(
        ledger.awaits(proposal)
        or (status != "complete" and (counts_down or open_constraints(tasks)))
        or (status == "not_started" and is_idle)
    )


def tallies_of(ledger: Ledger) -> Iterator[Tally]:
    """One for each activity with a history, and one for each task that is not wholly within the schedule."""
    last_days = {key: _last_day(tasks) for key, tasks in ledger.linked.items()}
    for verdict in ledger.verdicts:
        if verdict.values and ledger.covers(key := verdict.proposal.key):
            last_days[key] = max(last_days.get(key, date.min), ledger.day_of(verdict))
    through = max([_last_day(ledger.tasks), *last_days.values()])
    idle_reports = defaultdict[str | int, list[int]](list)
    for each in idle(ledger, leftovers(ledger, through, [])):
        idle_reports[each.key if each.key in ledger.activities else each.task.id].append(each.mention.id)
    for key, last_day in last_days.items():
        approval = ledger.approvals.get(key)
        yield Tally(key, 0, last_day, _is_open(ledger, key, through), tuple(idle_reports[key]), approval)
    for task in ledger.tasks:
        within = [key in ledger.activities for key in task.keys or ()]
        if not (within and all(within)):
            yield Tally(
                "",
                task.id,
                _last_day([task]),
                is_open=any(within) or bool(open_constraints([task])),
                idle=tuple(idle_reports[task.id]),
                to_review=task.keys != (),
                unlinked_progress=task.has_unlinked_progress,
            )
