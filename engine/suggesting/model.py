"""What goes into the suggester and what comes out."""

from dataclasses import dataclass

from engine.plans.model import Activity, Standing
from engine.refusal import Refusal

COUNT = 5


class NoSteps(Refusal):
    """The activity is a milestone, or is finished."""


@dataclass(frozen=True, slots=True)
class Wanted:
    """An activity, and how far its work has come."""

    activity: Activity
    percent: float = 0.0
    finished: tuple[str, ...] = ()  # its tasks that were reported as done
    shown: tuple[str, ...] = ()  # what was suggested before, and does not recur
    count: int = COUNT

    @classmethod
    def as_scheduled(cls, activity: Activity) -> "Wanted":
        return cls(activity, Standing.of(activity).percent)


@dataclass(frozen=True, slots=True)
class Suggestion:
    text: str  # with the activity's own place
    order: float  # from 0 at the activity's start to 1 at its end
    confirmed_on: str = ""  # the id of the activity where this project used these words; empty if generated
