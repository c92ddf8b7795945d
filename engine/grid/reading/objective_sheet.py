"""A client's own objectives, from a sheet."""

import re
from collections.abc import Sequence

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
    for sheet, row, columns in headers(sheets, "code", "name", "description", "group", "weight", "note"):
        fits = not strictly or len(sheet.filled(row)) == len(columns)
        if fits and columns.keys() >= {"code", "name", "description"}:
            return _listed(sheet, row + 1, columns)
    return ()


def read_criteria(data: bytes) -> tuple[Criterion, ...]:
    """From a sheet with the columns code, name and description, and perhaps group."""
    if not (criteria := criteria_in(SentFile(data).sheets())):
        raise Refusal("briefs.no_objective_columns")
    return criteria


def _listed(sheet: Sheet, start: int, columns: dict[str, int]) -> tuple[Criterion, ...]:
    found: dict[str, Criterion] = {}
    for row in range(start, len(sheet.rows)):
        code, name, description, group = (
            sheet.text(row, columns.get(role)) for role in ("code", "name", "description", "group")
        )
        if not (code or name or description):
            continue
        if not _CODE.fullmatch(code) or not name:
            raise Refusal("briefs.bad_objective", row=row + 1)
        if code.casefold() in found:
            raise Refusal("briefs.repeated_objective", row=row + 1, code=code)
        found[code.casefold()] = Criterion(code, *map(in_every_language, (name, description, group or name)))
        if len(found) > MAX_CRITERIA:
            break
    if not 2 <= len(found) <= MAX_CRITERIA:
        raise Refusal("briefs.objective_count", limit=MAX_CRITERIA)
    return tuple(found.values())
