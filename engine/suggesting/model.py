from dataclasses import dataclass

from engine.refusal import Refusal


class NoSteps(Refusal):
    """The activity is a milestone."""


@dataclass(frozen=True, slots=True)
class Suggestion:
    text: str  # with the activity's own place
    confirmed_on: str = ""  # the id of the activity where this project used these words; empty if generated
