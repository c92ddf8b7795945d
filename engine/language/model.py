"""What a message or a sheet's row states."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from engine.refusal import Refusal

Intent = Literal["work", "followup", "correction", "question", "note", "chatter", "paragraph"]
Topic = Literal[
    "status", "due", "late", "holding", "after", "critical", "forecast", "what_if", "history", "other"
]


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
    owner: str = ""  # who must clear the constraint
    owed_by: date | None = None
    remark: str = ""  # other words beside a finish, which may show that it is of a part
    rework: str = ""  # what must be redone, as it was worded

    @property
    def is_progress(self) -> bool:
        stated = (self.percent, self.started, self.remaining, self.quantity_done)
        return self.under_way or any(each is not None for each in stated)


@dataclass(frozen=True, slots=True)
class Report:
    task: str  # empty where the message is nothing but progress
    facts: Facts
    day: date  # on which the facts held
    text: str = ""  # the words that it was read from
    others: tuple[Facts, ...] = ()  # what it may mean instead, which has to be asked
    likely: bool = False  # the doubt is slight, so confirming a link that shows the facts settles it too
    more: float | None = None  # percent that is added to the last report's
    undone: float | None = None  # the percent of the work in place that is redone
    cleared: str = ""  # says that something arrived or passed


@dataclass(frozen=True, slots=True)
class Slip:
    count: float  # negative for a gain
    unit: Literal["days", "weeks"]


@dataclass(frozen=True, slots=True)
class Asked:
    topic: Topic
    subject: str = ""  # work and place; empty for the whole project
    crew: str = ""
    days: tuple[date, date] | None = None
    person: str = ""  # whose reports: a name, or "me"
    narrowed: str = ""  # to what is "starting", "finishing" or "following", or to who is "owing"
    slip: Slip | None = None  # that a "what if" supposes


@dataclass(frozen=True, slots=True)
class Correction:
    """What the last report should have said. What is empty stays as it was."""

    facts: Facts
    work: str = ""
    place: str = ""
    day: str = ""
    starts: bool = False  # the day is said to be a start
    wrong: str = ""
    withdrawn: bool = False
    language: str = "en"

    @property
    def is_empty(self) -> bool:
        return self == Correction(Facts(), language=self.language)


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    intent: Intent
    chances: dict[str, float]  # of each intent
    reports: tuple[Report, ...] = ()
    notes: tuple[str, ...] = ()  # for the diary, beside the work
    place: str = ""  # to which a followup moves the last task
    asked: Asked | None = None
    correction: Correction | None = None
    fault: Refusal | None = None  # a day that cannot be


@dataclass(frozen=True, slots=True)
class Word:
    start: int
    end: int
    role: str
    chance: float  # of that role
    opens: float  # the chance that an item starts with it
    outside: bool  # of any item


@dataclass(frozen=True, slots=True)
class Tagged:
    text: str
    intents: dict[str, float]
    topic: str
    language: str
    ambiguous: float  # the chance that a careful reader would ask
    words: tuple[Word, ...]
