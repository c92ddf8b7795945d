"""What a schedule and a look-ahead hold, whatever file they came from."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

Kind = Literal["task", "milestone", "level_of_effort"]
Status = Literal["not_started", "in_progress", "complete"]


@dataclass(frozen=True, slots=True)
class Activity:
    key: str  # lasts across updates: P6's Activity ID, MS Project's UID, else WBS, name and occurrence
    id: str  # what the planner sees
    name: str
    wbs: tuple[str, ...] = ()  # outermost first, without the project's own root
    kind: Kind = "task"
    status: Status | None = None
    start: date | None = None  # actual where there is one, else forecast
    finish: date | None = None
    percent: float | None = None


@dataclass(frozen=True, slots=True)
class Schedule:
    name: str
    activities: tuple[Activity, ...]
    data_date: date | None = None
    other_projects: tuple[str, ...] = ()  # in the same file, not read


@dataclass(frozen=True, slots=True)
class PlannedTask:
    text: str
    row: int  # the sheet's own number
    context: tuple[str, ...] = ()  # section, area, trade


@dataclass(frozen=True, slots=True)
class Lookahead:
    tasks: tuple[PlannedTask, ...]
