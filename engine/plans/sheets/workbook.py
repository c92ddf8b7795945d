"""Workbooks (xlsx, xls, ods), opened in a child process.

A few kilobytes can describe billions of cells, and native code that runs out of memory ends its process.
"""

import io
import logging
import math
import os
import pickle
import subprocess
import sys
from datetime import date, datetime, timedelta
from pathlib import Path

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from engine.plans.limits import LIMITS, check
from engine.plans.sheets.cells import Cell, Sheet
from engine.plans.sheets.looks import add_looks
from engine.refusal import Refusal

_MEMORY = 2 * 2**30
_SECONDS = 120


def read_workbook(data: bytes) -> list[Sheet]:
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[3])}
    command = [sys.executable, "-P", "-m", __name__]
    try:
        child = subprocess.run(command, input=data, capture_output=True, timeout=_SECONDS, env=environment)
    except subprocess.TimeoutExpired:
        raise Refusal("files.limit_cells", limit=LIMITS["cells"]) from None
    if any(sign in child.stderr for sign in (b"memory allocation", b"MemoryError", b"limit exceeded")):
        raise Refusal("files.limit_cells", limit=LIMITS["cells"])
    if child.returncode:
        logging.getLogger(__name__).debug("A workbook did not open: %s", child.stderr[-2000:])
        raise Refusal("files.damaged")
    answer: list[Sheet] | tuple[str, dict[str, object]] = pickle.loads(child.stdout)
    if isinstance(answer, tuple):
        raise Refusal(answer[0], **answer[1])
    return answer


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


def _serve() -> None:
    if sys.platform == "linux":
        import resource

        ceiling = resource.getrlimit(resource.RLIMIT_AS)[1]
        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY if ceiling < 0 else min(_MEMORY, ceiling), ceiling))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        pickle.dump(_sheets(sys.stdin.buffer.read()), sys.stdout.buffer)
    except Refusal as refusal:
        pickle.dump((refusal.key, refusal.values), sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
