"""A standard grid: a sheet of the objectives' codes and their weights, on any scale."""

from collections.abc import Sequence

from engine.consensus import typed
from engine.grid.codes import first_code
from engine.plans.sheets.cells import Sheet
from engine.plans.sheets.named_columns import headers
from engine.refusal import Refusal


def standard_in(sheets: Sequence[Sheet], codes: Sequence[str]) -> dict[str, float]:
    """Empty if no sheet has those columns."""
    for sheet, header, columns in headers(sheets, "code", "weight"):
        if len(columns) == 2:
            return _weights(sheet, header + 1, columns, codes)
    return {}


def _weights(sheet: Sheet, start: int, columns: dict[str, int], codes: Sequence[str]) -> dict[str, float]:
    weights: dict[str, float] = {}
    for row in range(start, len(sheet.rows)):
        written, figure = sheet.text(row, columns["code"]), sheet.entry(row, columns["weight"])
        code, rest = first_code(codes, written)
        if not code and (sheet.is_total(row) or not figure):
            continue
        if not code or rest or code in weights:
            raise Refusal("comparing.bad_code", row=row + 1, code=written[:30])
        if (weight := typed.number(figure or "0")) is None:
            raise Refusal("rounds.bad_weights", row=row + 1, text=figure[:30])
        weights[code] = weight
    if not any(weights.values()):
        raise Refusal("weighing.all_zero")
    return weights
