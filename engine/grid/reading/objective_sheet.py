"""A client's own objectives, from a sheet."""

import re
from collections.abc import Sequence
from dataclasses import replace

from engine.grid.criteria import in_every_language
from engine.grid.model import Criterion
from engine.plans.reading import SentFile
from engine.plans.sheets.cells import Sheet
from engine.plans.sheets.named_columns import headers
from engine.refusal import Refusal

MAX_CRITERIA = 100
_CODE = re.compile(r"\w[\w.\-/ ]{0,19}")


def criteria_in(sheets: Sequence[Sheet], strictly: bool = False) -> tuple[Criterion, ...]:
    """A schedule may have these columns too, among others: `strictly` allows only a weight and a note."""
    for sheet, row, columns in headers(
        sheets, "code", "name", "description", "group", "weight", "note", "number"
    ):
        fits = not strictly or len(sheet.filled(row)) == len(columns)
        columns |= {"code": columns["number"]} if "number" in columns and "code" not in columns else {}
        if fits and columns.keys() >= {"code", "name", "description"}:
            return _listed(sheet, row + 1, columns)
    return ()


def read_criteria(data: bytes) -> tuple[Criterion, ...]:
    """From a sheet with the columns code, name and description, and perhaps group."""
    if not (criteria := criteria_in(SentFile(data).sheets())):
        raise Refusal("briefs.no_objective_columns")
    return criteria


def _grouped(listed: dict[str, Criterion]) -> dict[str, Criterion]:
    """A criterion with sub-criteria, as 1 has in 1.1 and 1.2, is their group."""
    parents = {code: parent for code in listed if (parent := code.rpartition(".")[0]) in listed}
    return {
        code: replace(each, group=listed[parents[code]].name) if code in parents else each
        for code, each in listed.items()
        if code not in parents.values()
    }


def _listed(sheet: Sheet, start: int, columns: dict[str, int]) -> tuple[Criterion, ...]:
    found: dict[str, Criterion] = {}
    for row in range(start, len(sheet.rows)):
        code, name, description, group = (
            sheet.text(row, columns.get(role)) for role in ("code", "name", "description", "group")
        )
        if not (code or name or description) or (not description and sheet.is_total(row)):
            continue
        code = code.rstrip(".)")
        if not _CODE.fullmatch(code) or not name:
            raise Refusal("briefs.bad_objective", row=row + 1)
        if code.casefold() in found:
            raise Refusal("briefs.repeated_objective", row=row + 1, code=code)
        found[code.casefold()] = Criterion(code, *map(in_every_language, (name, description, group or name)))
        if len(found) > MAX_CRITERIA:
            break
    found = _grouped(found)
    if not 2 <= len(found) <= MAX_CRITERIA:
        raise Refusal("briefs.objective_count", limit=MAX_CRITERIA)
    return tuple(found.values())
