"""Each week's commitments, frozen on its Monday: which were kept, foreseen, made ready and required."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from engine.language.days import monday_of
from engine.progress.constraints import open_constraints
from engine.progress.history import state_on
from engine.progress.ledger import Ledger
from engine.progress.model import FieldTask, Mention
from engine.progress.outlook import layout_of

_Promise = tuple[FieldTask, Mention]


@dataclass(frozen=True, slots=True)
class Commitment:
    task: FieldTask
    due: date
    kept: bool
    reason: str


@dataclass(frozen=True, slots=True)
class Week:
    monday: date
    commitments: tuple[Commitment, ...]
    late: bool  # its plan arrived after its Monday
    # Percents, against the plan of a week before. None if there was none.
    anticipated: int | None = None  # of its commitments, those that were foreseen
    made_ready: int | None = None  # of what was foreseen, that which was committed free of constraints

    @property
    def kept(self) -> int:
        return sum(each.kept for each in self.commitments)

    @property
    def ppc(self) -> int:
        return round(100 * self.kept / len(self.commitments))


def _due(mention: Mention) -> date | None:
    """Work that runs on past a week is a commitment of the week in which it is to finish."""
    if not (row := mention.row):
        return mention.facts.promised
    return row.finish or (monday_of(row.week + timedelta(1)) + timedelta(4) if row.week else None)


def _frozen(promises: Sequence[_Promise], monday: date) -> tuple[list[_Promise], bool]:
    """The week's plan: chat promises made by Monday, and each sender's sheet that was current then.

    If a sender had sent no sheet by Monday, their first one after it counts.
    """
    sheets = defaultdict(list)
    for task, mention in promises:
        if mention.row:
            sheets[mention.by].append((task, mention))
    frozen, late = [(task, m) for task, m in promises if not m.row and m.sent <= monday], False
    for rows in sheets.values():
        sent = {mention.sent for _, mention in rows}
        chosen = max((day for day in sent if day <= monday), default=min(sent))
        frozen += [(task, mention) for task, mention in rows if mention.sent == chosen]
        late = late or chosen > monday
    return frozen, late


def _kept(ledger: Ledger, task: FieldTask, promise: Mention, sunday: date) -> bool:
    state = state_on(sunday, ledger.said_of(task))
    if promise.facts.promise == "start":
        return bool(state.first_seen)
    ends = [ledger.standing(key).finish for key in task.keys or () if key in ledger.activities]
    return bool(state.finished or (ends and all(end and end <= sunday for end in ends)))


def weeks(ledger: Ledger, through: date) -> list[Week]:
    """Those whose Friday has come, oldest first. Only tasks that someone has confirmed count.

    A task moved by Monday belongs to its new week.
    """
    by_week = defaultdict(list)
    for task in ledger.tasks:
        for mention in task.mentions if task.keys is not None else ():
            if (due := _due(mention)) and monday_of(due) + timedelta(4) <= through:
                by_week[monday_of(due)].append((task, mention))
    found = []
    for monday, promises in sorted(by_week.items()):
        sunday, commitments = monday + timedelta(6), {}
        frozen, late = _frozen(promises, monday)
        for task, promise in frozen:
            dated = [m for m in task.mentions if m.sent <= monday and _due(m) and not (m.row and m.row.week)]
            last = max(dated, key=lambda m: m.id, default=promise)
            moved = last.id > promise.id and monday_of(_due(last) or monday) != monday
            # A look-ahead also lists the weeks behind it, which it never promised.
            behind = promise.sent > sunday and not (promise.row and promise.row.week)
            if not (moved or behind or _kept(ledger, task, promise, monday - timedelta(1))):
                reasons = [m.facts.reason for m in ledger.said_of(task) if m.facts.reason and m.day >= monday]
                kept = _kept(ledger, task, promise, min(sunday, through))
                reason = "" if kept else promise.facts.reason or next(iter(reasons), "")
                commitments[task.id] = Commitment(task, _due(promise) or monday, kept, reason)
        if commitments:
            found.append(
                Week(monday, tuple(commitments.values()), late, *_foresight(promises, commitments, monday))
            )
    return found


def _foresight(
    promises: Sequence[_Promise], committed: Collection[int], monday: date
) -> tuple[int | None, int | None]:
    earlier = monday - timedelta(7)
    foreseen = {
        task.id: task for task, _ in _frozen([p for p in promises if p[1].sent <= earlier], earlier)[0]
    }
    if not foreseen:
        return None, None
    kept = [task for task in foreseen.values() if task.id in committed]
    ready = [task for task in kept if not open_constraints([task], monday)]
    return round(100 * len(kept) / len(committed)), round(100 * len(ready) / len(foreseen))


def required_met(ledger: Ledger, monday: date, through: date) -> int | None:
    """Of the field work whose late start had come by the week's end, the percent complete or ongoing.

    None where the schedule gives no float, as for the weeks before its data date.
    """
    schedule, sunday, met = ledger.schedule, min(monday + timedelta(6), through), []
    for activity in layout_of(schedule).field_work if sunday >= (schedule.first_open_day or date.min) else ():
        if activity.status == "complete" or not activity.start or activity.float_days is None:
            continue
        passed = schedule.calendar_of(activity).days_between(activity.start, sunday)
        if activity.start <= sunday and passed >= activity.float_days:
            values = ledger.position(activity.key, sunday).values
            has_begun = values.status != "not_started" and (values.start or sunday) <= sunday
            met += [has_begun] if (values.finish or monday) >= monday else []
    return round(100 * sum(met) / len(met)) if met else None
