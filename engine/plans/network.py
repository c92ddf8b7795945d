"""A schedule's logic to the minute: all that its dates are computed from, and the dates that it states."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from engine.plans.hours import WorkingHours
from engine.plans.model import RelationKind

# A gate is the start or the finish of a summary. A span takes its dates from other work, and drives none.
NodeKind = Literal["task", "start_milestone", "finish_milestone", "gate", "span"]
End = Literal["start", "finish"]
ROUND_THE_CLOCK_KEY = "\0elapsed"


@dataclass(frozen=True, slots=True)
class Constraint:
    end: End
    kind: Literal["on", "not_before", "not_after", "mandatory"]
    moment: datetime


@dataclass(frozen=True, slots=True)
class Node:
    key: str  # the activity's
    calendar: str
    kind: NodeKind = "task"
    minutes: int = 0  # of work that remains
    day: float = 480.0  # the minutes in one of its days
    crew_calendar: str = ""  # if its resources' calendar times the work, and its own only counts the float
    actual_start: datetime | None = None
    actual_finish: datetime | None = None
    as_of: datetime | None = None  # when its progress held, if not at the data date
    not_before: datetime | None = None  # for what remains, as after a suspension
    expected_finish: datetime | None = None
    constraints: tuple[Constraint, ...] = ()
    as_late_as_possible: bool = False
    covers: tuple[int, ...] = ()  # the nodes that a span summarises, where no links say so
    stated_start: datetime | None = None
    stated_finish: datetime | None = None


@dataclass(frozen=True, slots=True)
class Link:
    before: int  # a position among the nodes
    after: int
    kind: RelationKind
    lag: int  # minutes
    calendar: str  # of the lag


@dataclass(frozen=True, slots=True)
class Rules:
    """The file's scheduling options. The defaults are P6's."""

    out_of_sequence: Literal["retained", "override", "actual_dates"] = "retained"
    lag_from_actual_start: bool = False
    open_ends_critical: bool = False
    # MS Project leaves a milestone where its predecessor ends, even outside working hours.
    milestones_wait: bool = True


@dataclass(frozen=True, slots=True)
class Network:
    nodes: tuple[Node, ...]
    links: tuple[Link, ...]
    calendars: Mapping[str, WorkingHours]
    start: datetime  # of the project
    data_date: datetime | None = None  # none where it moves no work, as in MS Project
    must_finish_by: datetime | None = None
    rules: Rules = Rules()
    levelled: bool = False
