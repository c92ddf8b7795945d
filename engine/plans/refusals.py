"""The two refusals that a caller of the readers treats specially."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from engine.plans.model import ReadOptions
from engine.refusal import Refusal
from prompts.catalog import Language, catalog, say


class NotAPlan(Refusal):
    """The file is neither a schedule nor a look-ahead, so another reader may want it."""

    def __init__(self, key: str = "files.not_a_plan", /, **values: object) -> None:
        super().__init__(key, **values)


class Ambiguity(Refusal):
    """The file reads in several ways: set `field` of `ReadOptions` to one of `choices` and read it again."""

    def __init__(self, field: str, choices: Sequence[str], /, **values: object) -> None:
        super().__init__(f"files.which_{field}", choices=", ".join(choices), **values)
        self.field = field
        self.choices = tuple(choices)

    def label(self, choice: str, language: Language = "en") -> str:
        """A choice as a button shows it."""
        key = f"files.{self.field}_{choice}"
        return say(key, language) if key in catalog() else choice

    def answer(self, options: ReadOptions, choice: str) -> ReadOptions:
        answers: dict[str, Any] = {self.field: choice}
        return replace(options, **answers)
