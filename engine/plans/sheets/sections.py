"""Tells a look-ahead's tasks from the section rows, totals and notes that share their column."""

import re
from collections.abc import Callable, Container, Iterator
from itertools import pairwise

from engine.plans.sheets.daygrid import Marks
from engine.plans.sheets.table import DATES, Table
from engine.plans.sheets.totals import says_total, total_rows

_FOOTER = re.compile(
    r"(notes?|notas?|legend\w?|leyenda|key|remarks|comments|observa\w+|prepared by|approved by"
    r"|signature|firma|(elaborado|revisado|aprobado|aprovado) por|redatto da)\s*(:.*)?",
    re.IGNORECASE,
)
_OF_A_TASK = ("trade", "crew", "quantity", "quantity_done", "unit", "status", "done", "activity_id")


def tasks_with_sections(
    table: Table, marks: Marks, folded: Container[int]
) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Each task's row, with the sections above it. `folded` rows belong to the row above."""
    sheet = table.sheet
    names = {row: sheet.text(row, table.name) for row in _summaries_first(table) if row not in folded}
    details = table.columns(*_OF_A_TASK, *DATES, "area", "percent")
    bare = {
        row
        for row in names
        if names[row]
        and not any(table.label(row, at) for at in details)
        and not marks.columns(row, table.name)
    }
    totals, is_section = total_rows(table), _section_test(table, names, bare)
    sections: list[str] = []
    run: list[str] = []
    in_footer = False
    for row, name in names.items():
        title = name or _title_beside(table, row)
        if not any(map(str.isalnum, title)):
            if any(table.day(row, end) for end in ("start", "finish")) or any(marks.written(row)):
                table.omit("nameless", row, sheet.filled(row)[0])
            continue
        if (row in bare or not name) and _FOOTER.fullmatch(title):
            in_footer = len(bare) < len(names) / 2
        elif row in totals or (not name and says_total(title)):
            sections, run = _nested(sections, run), []
        elif not name or is_section(row):
            run.append(title.rstrip(": "))
            in_footer = False
        elif in_footer and row in bare:
            table.omit("footnotes", row, table.name)
        else:
            sections, run, in_footer = _nested(sections, run), [], False
            yield row, tuple(sections)


def _has_crew(table: Table, row: int) -> bool:
    """Or anything else that only a task has."""
    return any(table.label(row, at) for at in table.columns(*_OF_A_TASK))


def _summaries_first(table: Table) -> list[int]:
    """Backwards, where each group of rows has its summary below it."""
    rows, groups = table.rows, table.sheet.groups
    ends = [two for one, two in pairwise(rows) if groups.get(one, 0) > groups.get(two, 0)]
    is_below = ends and groups.get(rows[0]) and not groups.get(rows[-1])
    titled = (not _has_crew(table, row) and not says_total(table.sheet.text(row, table.name)) for row in ends)
    return rows[::-1] if is_below and _has_crew(table, rows[0]) and all(titled) else rows


def _nested(sections: list[str], run: list[str]) -> list[str]:
    """Sections that follow one another nest, and a later run replaces as many levels as it has."""
    return (sections[: max(len(sections) - len(run), 0)] + run)[-5:]


def _title_beside(table: Table, row: int) -> str:
    """A section's name that stands alone in a column before the tasks'."""
    filled = table.sheet.filled(row)
    if len(filled) != 1 or filled[0] > (table.name or 0):
        return ""
    text = table.sheet.text(row, filled[0])
    return text if re.search(r"[^\W\d]{3}", text) else ""


def _section_test(table: Table, names: dict[int, str], bare: set[int]) -> Callable[[int], bool]:
    sheet, column = table.sheet, table.name
    rows = [row for row in names if names[row]]
    usual = [row for row in rows if row not in bare] or rows
    spanning = {merge.top for merge in sheet.merges if merge.left == column and merge.right > merge.left}

    def rare(feature: Callable[[int], object]) -> set[int]:
        """The rows that have a feature which most tasks lack."""
        having = {row for row in rows if feature(row)}
        return having if 2 * len(having.intersection(usual)) < len(usual) else set()

    bold, filled = (
        rare(lambda row: sheet.look(row, column).bold),
        rare(lambda row: sheet.look(row, column).fill),
    )
    merged = rare(spanning.__contains__)
    capitals = rare(lambda row: names[row].isupper()) if len(bare) < len(rows) else set()
    colons = {row for row in bare if names[row].endswith(":")}
    # A section may have dates or a summary bar, but no crew. A fill alone may only be a highlight.
    banded = {row for row in bold & (filled | merged) if not _has_crew(table, row)}
    grouping = {
        one
        for one, two in pairwise(rows)
        if sheet.groups.get(two, 0) > sheet.groups.get(one, 0)
        and (one in bare or (not _has_crew(table, one) and (one in bold or _has_crew(table, two))))
    }
    sections = banded | colons | grouping | (bare & (bold | merged | capitals))
    if rows and rows[0] in bare and not sections and len(bare) <= len(rows) / 2:
        # Nothing sets sections apart, but the plan opens with a bare row, so bare rows are titles.
        sections = {row for row in bare if row < usual[-1]}
    if rows and rows[-1] in capitals - bold:
        sections.discard(rows[-1])  # The last row has no tasks under it.
    return sections.__contains__
