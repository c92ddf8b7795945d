"""Workbooks (xlsx, xls, ods), opened in a child process."""

import io
import math
from datetime import date, datetime, timedelta
from functools import partial

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from engine.documents.apart import GIGABYTE, apart
from engine.plans.limits import LIMITS, check
from engine.plans.sheets.cells import Cell, Sheet
from engine.plans.sheets.looks import add_looks
from engine.refusal import Refusal


def read_workbook(data: bytes) -> list[Sheet]:
    too_large = Refusal("files.limit_cells", limit=LIMITS["cells"])
    return apart(partial(_sheets, data), 2 * GIGABYTE, 120, too_large, Refusal("files.damaged"))


def _sheets(data: bytes) -> list[Sheet]:
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError:
        raise Refusal("files.password") from None
    sheets, cells = [], 0
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        values = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
        bottom, right = values.end or (0, 0)
        cells += (bottom + 1) * (right + 1)
        check("cells", cells)
        check("rows", bottom + 1)
        rows = [[_cell(value) for value in row] for row in values.to_python(skip_empty_area=False)]
        sheets.append(Sheet(about.name, rows, hidden=about.visible != SheetVisibleEnum.Visible))
    add_looks(data, {sheet.name: sheet for sheet in sheets})
    return sheets


def _cell(value: object) -> Cell:
    if isinstance(value, datetime):
        return value.date()
    if isinstance(value, timedelta):
        return f"{value / timedelta(hours=1):g} h"
    if isinstance(value, str | date):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    return float(value) if isinstance(value, int | float) and math.isfinite(value) else ""
