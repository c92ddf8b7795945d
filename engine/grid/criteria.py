"""The list that a brief is scored against: the built-in objectives, or a client's own."""

import hashlib
from collections.abc import Sequence

from engine.grid.model import Criterion, Wording
from engine.grid.objectives import objectives
from prompts.catalog import Language, say

# Criteria are compared with stored ones, so they keep to these. Other readers get English.
_STORED: tuple[Language, ...] = ("en", "it")


def in_every_language(text: str) -> Wording:
    return dict.fromkeys(_STORED, text)


def worded(key: str) -> Wording:
    return {language: say(key, language) for language in _STORED}


def built_in() -> tuple[Criterion, ...]:
    return tuple(
        Criterion(
            each.code, *({str(k): v for k, v in w.items()} for w in (each.name, each.description, each.group))
        )
        for each in objectives()
    )


def list_key(criteria: Sequence[Criterion]) -> str:
    """What was learned for one list of objectives says nothing about another."""
    described = [(each.code, each.name["it"], each.description["it"]) for each in criteria]
    return hashlib.sha256(repr(described).encode()).hexdigest()[:12]
