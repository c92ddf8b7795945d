"""Tells a row of totals from work whose name has the word, such as "Total station survey"."""

import math
import re

from engine.plans.sheets.table import DATES, Table
from engine.plans.text import plain

_TOTAL = r"(sub ?)?tota(l|ls|le|li|les|is)"
_COUNTED = (
    r"(crews?|man ?power|man ?hours|hours|workers|labou?r|daily|weekly|grand|general\w?|geral|ore|horas|hh"
    r"|semana\w?)"
)
_PLAINLY = re.compile(rf"({_COUNTED} )*{_TOTAL}( (de )?{_COUNTED})*")
_PERHAPS = re.compile(rf"({_COUNTED} )?{_TOTAL} .+|.+ {_TOTAL}")


def says_total(text: str) -> bool:
    return bool(_PLAINLY.fullmatch(plain(text)))


def total_rows(table: Table) -> set[int]:
    """Where more words follow, the row must add up those above, or lack what marks them as work."""
    totals: set[int] = set()
    run: list[int] = []
    every: list[int] = []
    for row in table.rows:
        name = table.sheet.text(row, table.name)
        is_total = "tota" in name.lower() and (
            (says_total(name) and not table.text(row, "activity_id"))
            or (
                _PERHAPS.fullmatch(plain(name))
                and (_is_bare(table, row, run or every) or _adds_up(table, row, run))
            )
        )
        if is_total:
            totals.add(row)
            table.omit("totals", row, table.name)
            run = []
        elif name:
            run.append(row)
            every.append(row)
    return totals


def _is_bare(table: Table, row: int, above: list[int]) -> bool:
    """It lacks the id that the rows above have, or all else that marks them as work."""

    def lacks(*roles: str) -> bool:
        own, *others = (
            any(table.label(each, at) for at in table.columns(*roles)) for each in (row, *above[-20:])
        )
        return not own and 2 * sum(others) > len(others)

    return lacks("activity_id", "id", "counter", "trade", *DATES) or (
        not table.header.grid and lacks("activity_id", "id")
    )


def _adds_up(table: Table, row: int, above: list[int]) -> bool:
    def value(each: int, at: int) -> float:
        return found[0] if (found := table.amount(each, at)) else 0

    summed = table.columns("duration", "cost", "quantity", "quantity_done", "crew")
    columns = [
        at for at in (*summed, *(table.header.grid.days if table.header.grid else ())) if value(row, at)
    ]
    agreeing = [at for at in columns if math.isclose(value(row, at), sum(value(each, at) for each in above))]
    return len(above) > 1 and not table.text(row, "activity_id") and 2 * len(agreeing) >= max(len(columns), 1)
