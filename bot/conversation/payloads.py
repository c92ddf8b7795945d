"""What a stored question holds, and the answers that several kinds of question take."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from pydantic import BaseModel, ConfigDict, RootModel, model_validator

KINDS: dict[str, type["Payload"]] = {}


class Payload(BaseModel):
    """One subclass for each kind of question. Fields are stored by name, so a new one needs a default."""

    model_config = ConfigDict(frozen=True)
    kind: ClassVar[str]
    of_tender: ClassVar[bool] = False  # after it, `why` and `export` mean the grid
    changes_subject: ClassVar[bool] = False  # after it, "I meant…" is no longer about the last report

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "kind" in vars(cls):
            assert cls.kind not in KINDS, f"two payloads are called {cls.kind}"
            KINDS[cls.kind] = cls

    @property
    def order(self) -> int:
        """Typed answers go to the questions of one message in this order."""
        return 0


class Undoable(Payload):
    """A reply with an Undo button, which `undo.py` answers for every kind."""

    change: int | None = None

    @property
    def undoes(self) -> list[int]:
        return [self.change] if self.change else []


class Done(Undoable):
    kind = "undo"


class Numbered(BaseModel):
    """A button that is a prefix and a number, such as "c2"."""

    model_config = ConfigDict(frozen=True)
    prefix: ClassVar[str]
    number: int

    @model_validator(mode="before")
    @classmethod
    def _from_button(cls, value: object) -> object:
        if isinstance(value, str) and value.startswith(cls.prefix):
            return {"number": value.removeprefix(cls.prefix)}
        return value

    def __str__(self) -> str:
        return f"{self.prefix}{self.number}"


class Text(RootModel[str]):
    """An answer in the person's own words."""

    def __str__(self) -> str:
        return self.root


@dataclass(frozen=True, slots=True)
class ActivityKey:
    """An activity that was named by its id."""

    key: str


YesOrNo = Literal["yes", "no"]
More = Literal["more"]
