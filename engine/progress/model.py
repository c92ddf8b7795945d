"""What the field reports, what Tieback proposes from it, and what a planner decides."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Literal, Self

from engine.plans.model import Activity, PlannedTask, Status

WHOLE = 100.0  # the share of a task that is the activity itself
Doubt = Literal["", "lower", "later_start", "older"]
Shares = tuple[tuple[int, float | None], ...]  # tasks, and what people said that each is of an activity


@dataclass(frozen=True, slots=True)
class Facts:
    """What one message or sheet row states about its task."""

    percent: float | None = None
    under_way: bool = False
    started: date | None = None
    finished: date | None = None
    remaining: float | None = None
    remaining_unit: Literal["days", "weeks"] = "days"
    quantity: float | None = None
    quantity_done: float | None = None
    adds: bool = False  # `quantity_done` is a day's output, not the total so far
    unit: str = ""
    promised: date | None = None  # a commitment, never progress
    promise: Literal["start", "finish"] = "finish"
    reason: str = ""  # for a miss
    blocked: str = ""  # a constraint, as it was worded
    lifts: str = ""  # the constraint that it ends

    @property
    def is_progress(self) -> bool:
        stated = (self.percent, self.started, self.remaining, self.quantity_done)
        return self.under_way or any(each is not None for each in stated)


@dataclass(frozen=True, slots=True)
class Mention:
    id: int
    change: int  # shared by the rows of one sheet
    text: str
    by: str
    sent: date
    day: date  # on which its facts held
    facts: Facts
    row: PlannedTask | None = None
    suggested: bool = False  # Tieback wrote it, and someone kept it


@dataclass(frozen=True, slots=True)
class Scope:
    """How much of an activity a task was judged to be."""

    whole: bool = False
    share: float = 15.0  # in percent, as a part
    certain: bool = False  # it quotes the activity, was suggested as a step, or follows a choice at a twin
    same_as: int | None = None  # an earlier task that is the same part


@dataclass(frozen=True, slots=True)
class FieldTask:
    id: int
    text: str
    context: tuple[str, ...] = ()
    keys: tuple[str, ...] | None = None  # None: not linked yet; empty: outside the schedule
    mentions: tuple[Mention, ...] = ()  # by the day of the work
    # The percent of an activity that a person said it is. None: a part, of no stated weight.
    shares: Mapping[str, float | None] = field(default_factory=dict)
    linked_by: str = ""
    scopes: Mapping[str, Scope] = field(default_factory=dict)

    def scope(self, key: str) -> Scope:
        """A person's word overrules the judgement."""
        judged = self.scopes.get(key, Scope())
        return (
            replace(judged, whole=self.shares[key] == WHOLE, certain=True) if key in self.shares else judged
        )

    @property
    def label(self) -> str:
        return " › ".join((*self.context, self.text))


@dataclass(frozen=True, slots=True)
class Standing:
    """An activity's progress fields."""

    percent: float = 0.0
    start: date | None = None
    finish: date | None = None
    remaining: float | None = None  # working days

    @classmethod
    def of(cls, activity: Activity) -> Self:
        done = activity.status == "complete"
        percent = 100.0 if done else activity.percent or 0.0
        return cls(percent, activity.actual_start, activity.actual_finish, activity.remaining_days)

    @property
    def status(self) -> Status:
        if self.finish or self.percent == 100:
            return "complete"
        return "in_progress" if self.start or self.percent else "not_started"


@dataclass(frozen=True, slots=True)
class Part:
    """A task's place in the roll-up."""

    tasks: tuple[int, ...]  # several, where one piece of work was sent in several ways
    text: str
    share: float  # of the activity, 0 to 100
    percent: float
    counted: bool = True


@dataclass(frozen=True, slots=True)
class Proposal:
    key: str
    old: Standing
    new: Standing
    method: Literal["", "stated", "estimate", "within", "remaining"] = ""  # where the percent comes from
    parts: tuple[Part, ...] = ()
    base: float = 0.0  # what the counted parts are added to
    cover: Literal["days", "steps", "set"] = "steps"
    assumed_start: bool = False
    assumed_finish: bool = False
    unused_remaining: float | None = None  # stated, but at odds with a duration percent
    wholes: tuple[int, ...] = ()  # the tasks that count as the activity itself
    doubt: Doubt = ""  # why it needs a decision of its own
    mentions: tuple[int, ...] = ()  # the reports behind it


@dataclass(frozen=True, slots=True)
class Verdict:
    proposal: Proposal
    through: date
    tasks: tuple[int, ...]  # those linked at the time
    values: Standing | None  # None: rejected
    edited: bool
    by: str
    on: date
    shares: Shares = ()  # as they were at the time
    change: int = 0
    person: int = 0


@dataclass(frozen=True, slots=True)
class Position:
    values: Standing
    reported: bool = False  # by the field, and not yet approved
    estimated: bool = False
