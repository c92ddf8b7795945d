"""Counts what a reader skips or cannot read, so that the sender is told."""

from collections import defaultdict
from collections.abc import Iterable

from engine.plans.model import Omission
from prompts.catalog import Language, say

_EXAMPLES, _LONGEST = 3, 80


class Omissions:
    def __init__(self) -> None:
        self._noted = defaultdict[str, list[str]](list)

    def note(self, kind: str, example: str) -> None:
        """`kind` is the name of a message in `omissions.toml`."""
        self._noted[kind].append(example[:_LONGEST])

    def counted(self) -> tuple[Omission, ...]:
        return tuple(
            Omission(kind, len(noted), tuple(dict.fromkeys(noted))[:_EXAMPLES])
            for kind, noted in self._noted.items()
        )


def told(omissions: Iterable[Omission], language: Language) -> list[str]:
    return [
        say(
            f"omissions.{each.kind}",
            language,
            count=each.count,
            examples="; ".join([*each.examples, *["…"] * (each.count > _EXAMPLES)]),
        )
        for each in omissions
    ]
