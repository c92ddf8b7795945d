"""The list that a brief is scored against: the school objectives, a ready set, or a client's own."""

import csv
import hashlib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from engine.grid.model import Criterion, Wording
from engine.grid.objectives import objectives
from prompts.catalog import Language, say

# Criteria are compared with stored ones, so they keep to these. Other readers get English.
_STORED: tuple[Language, ...] = ("en", "it")
READY = ("health", "housing", "culture", "offices", "retrofit")  # model-written sets for other buildings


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


@cache
def ready_set(name: str) -> tuple[Criterion, ...]:
    sheet = files("engine.grid").joinpath("sets", f"{name}.csv").read_text(encoding="utf-8")
    return tuple(
        Criterion(
            row["code"],
            *(
                {str(each): row[f"{part}_{each}"] for each in _STORED}
                for part in ("name", "description", "group")
            ),
        )
        for row in csv.DictReader(sheet.splitlines())
    )


@cache
def ready_objectives() -> dict[str, Criterion]:
    """Those of every ready set, by their English names."""
    return {each.name["en"]: each for name in READY for each in ready_set(name)}


def for_any_building(criteria: Sequence[Criterion]) -> tuple[Criterion, ...]:
    """The school objectives, in words that do not speak of a school."""
    reworded = {each.code: each for each in ready_set("general")}
    return tuple(reworded.get(each.code, each) for each in criteria)


def described(criterion: Criterion, language: str = "it") -> str:
    """What the scorer matches a sentence with."""
    return ". ".join(filter(None, (criterion.name[language], criterion.description[language])))


def list_key(criteria: Sequence[Criterion]) -> str:
    """What was learned for one list of objectives says nothing about another."""
    described = [(each.code, each.name["it"], each.description["it"]) for each in criteria]
    return hashlib.sha256(repr(described).encode()).hexdigest()[:12]
