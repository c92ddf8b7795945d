"""A round puts the same items to every member. Their marks stay sealed until it is revealed."""

from dataclasses import dataclass, field
from typing import Literal

from engine.grid.model import Criterion

Kind = Literal["labels", "weights", "bids"]
GROUP = 0  # the person id under which the committee's agreed marks are kept
COMMISSIONS = (3, 5)  # an odd number of members, at most five: D.Lgs. 36/2023, art. 93


@dataclass(frozen=True, slots=True)
class Mark:
    codes: tuple[str, ...] = ()  # a sentence's labels
    value: float = 0  # a weight, or a bid's coefficient
    reason: str = ""


Marks = dict[int, Mark]  # by the item's position


@dataclass(frozen=True, slots=True)
class Rules:
    """The scoring rules that the tender states."""

    rescaling: int = 0  # 1 by criterion, 2 by criterion and then the total
    threshold: float = 0
    threshold_first: bool = True  # before the rescaling
    decimals: int = 2  # of the totals
    coefficient_decimals: int | None = None
    truncate: bool = False
    strict: bool = False  # each score takes a reason, and the commission has a lawful size


@dataclass(frozen=True, slots=True)
class Agenda:
    kind: Kind
    criteria: tuple[Criterion, ...]
    sentences: tuple[str, ...] = ()
    weights: tuple[float, ...] = ()  # for each criterion: the brief's percent, or the published points
    bids: tuple[str, ...] = ()
    rules: Rules = Rules()
    version: int = 0  # of the published grid

    @property
    def codes(self) -> list[str]:
        return [each.code for each in self.criteria]

    @property
    def size(self) -> int:
        """A round of bids has an item for each criterion of each bid."""
        return len(self.sentences) or len(self.criteria) * max(len(self.bids), 1)


@dataclass(frozen=True, slots=True)
class Round:
    id: int
    project: int
    opened_by: int
    agenda: Agenda
    revealed: dict[int, str] = field(default_factory=dict)  # the names of those whose marks count
