"""How tall a workbook's row must be. LibreOffice does not grow a row to fit its wrapped text."""

import textwrap
from collections.abc import Iterable

LINE, _TALLEST = 15.5, 409  # points


def row_height(cells: Iterable[object], widths: Iterable[int]) -> float:
    lines = (
        sum(len(textwrap.wrap(line, width - 2)) for line in str(cell).splitlines())
        for cell, width in zip(cells, widths, strict=False)
    )
    return min(LINE * max([1, *lines]), _TALLEST)
