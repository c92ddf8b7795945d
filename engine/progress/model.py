"""What the field reports, what Tieback proposes from it, and what a planner decides."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Literal

from engine.language.model import Facts
from engine.plans.model import PlannedTask, Standing

WHOLE = 100.0  # the share of a task that is the activity itself
Doubt = Literal["", "lower", "later_start", "older", "edited", "rejected"]
Shares = tuple[tuple[int, float | None], ...]  # tasks, and what people said that each is of an activity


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
    def planned_name(self) -> str:
        """Empty unless it was written into a plan, since a message's words are not for the owner."""
        return self.text if any(mention.row or mention.suggested for mention in self.mentions) else ""

    @property
    def has_unlinked_progress(self) -> bool:
        return self.keys is None and any(mention.facts.is_progress for mention in self.mentions)

    @property
    def label(self) -> str:
        return " › ".join((*self.context, self.text))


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


@dataclass(frozen=True, slots=True)
class Approval:
    values: Standing
    day: date  # the last whose work it holds
    is_assumed: bool = False  # nobody said when it finished


@dataclass(frozen=True, slots=True)
class Tally:
    """What an activity's history comes to, after its last day. A task without an activity has its own."""

    key: str  # empty for a task
    task: int  # 0 for an activity
    last_day: date
    is_open: bool = False  # its history has to be read all the same
    idle: tuple[int, ...] = ()  # the reports that change nothing
    approval: Approval | None = None
    to_review: bool = False
    unlinked_progress: bool = False

    @property
    def tells(self) -> bool:
        return bool(self.is_open or self.idle or self.approval or self.unlinked_progress)
