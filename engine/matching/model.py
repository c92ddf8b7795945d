"""What goes into the matcher and what comes out."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from engine.plans.model import Activity, Lookahead, Schedule

Verdict = Literal["sure", "ask", "none"]
PIPELINES = (
    "distance",
    "location+distance",
    "transformer",
    "location+transformer",
    "distance+transformer",
    "location+distance+transformer",
)


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    context: tuple[str, ...] = ()  # a sheet's section, area and trade
    day: date | None = None  # this and `recent` only break ties
    recent: tuple[str, ...] = ()  # keys that the sender linked last, newest first
    cited: str = ""  # the activity id in a sheet's own column


def queries_of(plan: Lookahead, schedule: Schedule) -> list[Query]:
    cites = plan.cites(schedule)
    return [
        Query(task.text, task.context, task.start, cited=task.activity_id if cites else "")
        for task in plan.tasks
    ]


@dataclass(frozen=True, slots=True)
class Example:
    """A confirmed link. Without a key, the task was confirmed as outside the schedule."""

    text: str
    key: str | None
    context: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Record:
    """What a project's people made of its latest sure answers."""

    kept: int
    overruled: int


NO_RECORD = Record(0, 0)


@dataclass(frozen=True, slots=True)
class Reason:
    key: str  # a message in `reasons`
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Candidate:
    activity: Activity
    probability: float
    reasons: tuple[Reason, ...] = ()


@dataclass(frozen=True, slots=True)
class Choice:
    """One answer to "Which level?"."""

    value: str
    activity: Activity


@dataclass(frozen=True, slots=True)
class Match:
    task: str  # the text without its progress words
    percent: float | None
    verdict: Verdict
    candidates: tuple[Candidate, ...]
    none_probability: float = 0.0
    chatter: bool = False
    missing: str = ""  # the kind of place that alone would settle it, such as "level"
    choices: tuple[Choice, ...] = ()
