"""The 21 objectives of Sardinia's Iscol@ school programme, after Locatelli et al. 2023."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from prompts.catalog import Language


@dataclass(frozen=True)
class Objective:
    code: str
    group_code: str
    group: Mapping[Language, str]
    name: Mapping[Language, str]
    description: Mapping[Language, str]
    paper_f1: float


@cache
def objectives() -> tuple[Objective, ...]:
    sheet = files("engine.grid").joinpath("objectives.csv").read_text(encoding="utf-8")
    return tuple(
        Objective(
            code=row["code"],
            group_code=row["group_code"],
            group={"en": row["group_en"], "it": row["group_it"]},
            name={"en": row["name_en"], "it": row["name_it"]},
            description={"en": row["description_en"], "it": row["description_it"]},
            paper_f1=float(row["paper_f1"]),
        )
        for row in csv.DictReader(sheet.splitlines())
    )


def codes() -> list[str]:
    return [objective.code for objective in objectives()]
