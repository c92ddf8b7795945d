"""What a message or a sheet's row states."""

from dataclasses import dataclass
from datetime import date
from typing import Literal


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
class Report:
    task: str  # empty where the message is nothing but progress
    facts: Facts
    day: date  # on which the facts held
