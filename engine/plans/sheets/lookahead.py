"""A look-ahead's tasks, with their context, days and progress."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from itertools import pairwise

from engine.plans.limits import check
from engine.plans.model import PlannedTask, Status
from engine.plans.sheets.audit import audit
from engine.plans.sheets.daygrid import Marks
from engine.plans.sheets.headings import NAMING
from engine.plans.sheets.sections import tasks_with_sections
from engine.plans.sheets.table import Table, distinct
from engine.plans.sheets.vocabulary import VOCABULARY
from engine.plans.text import plain

_PLANNED, _ACTUAL = VOCABULARY["row_pairs"]["planned"], VOCABULARY["row_pairs"]["actual"]
_GOES_ON = {"→", "->", ">", ">>", "x", "X", '"', "”", "〃", "''", "=", "…"}


def tasks_in(table: Table) -> list[PlannedTask]:
    sheet = table.sheet
    named = [row for row in table.rows if sheet.text(row, table.name)]
    check("tasks", len(named))
    if table.options.expect == "lookahead" and sheet.delimiter and len(table.header.headings) <= 1:
        return [PlannedTask(sheet.text(row, table.name), row + 1) for row in named]
    marks = Marks(sheet, table.header.grid, table.rows)
    if table.name is None:
        return list(_takt_tasks(table, marks))
    actuals = _actual_rows(table)
    found = dict(sorted(tasks_with_sections(table, marks, set(actuals.values()))))
    audit(table, found, durations=False)
    labels = _labels(table, list(found))
    tasks = [_task(table, marks, row, distinct((*found[row], *labels[row]))) for row in found]
    return [_with_progress(task, table, marks, actuals.get(task.row - 1)) for task in tasks]


def _labels(table: Table, rows: list[int]) -> dict[int, list[str]]:
    """Areas, then trades. An area that is written only where it changes holds for the rows below."""
    labels: dict[int, list[str]] = {row: [] for row in rows}
    groups = [
        at
        for at in table.columns(*NAMING)
        if 0 < 2 * len({table.label(row, at) for row in rows}) <= len(rows)
    ]
    places = sorted(
        table.columns("area", "wbs_name", "wbs_level") + [at for at in groups if at < (table.name or 0)]
    )
    for at in places + sorted(table.columns("trade")):
        texts = [table.place(row, at) if at in places else table.label(row, at) for row in rows]
        changes = all(one != two for one, two in pairwise(filter(None, texts)))
        carries = (
            at in places
            and at < (table.name or 0)
            and any(texts[:1])
            and changes
            and 3 * texts.count("") >= len(texts)
        )
        last = ""
        for row, text in zip(rows, texts, strict=True):
            last = text or (last if carries else "")
            labels[row].append(last)
    return labels


def _actual_rows(table: Table) -> dict[int, int]:
    """In a plan with two rows for each task: the row of what was done, by the row of what was planned."""
    sheet, grid = table.sheet, table.header.grid
    for at in range(min(grid.days) if grid else 0):
        words = [(row, plain(str(sheet.cell(row, at)))) for row in table.rows]
        pairs = {
            one: two
            for (one, first), (two, second) in pairwise(words)
            if first in _PLANNED
            and second in _ACTUAL
            and sheet.text(two, table.name) in ("", sheet.text(one, table.name))
        }
        if 4 * len(pairs) > sum(bool(word) for _, word in words):
            return pairs
    return {}


def _task(table: Table, marks: Marks, row: int, context: tuple[str, ...]) -> PlannedTask:
    days = _marked_days(table, marks, row)
    start = table.day(row, "start") or table.day(row, "planned_start") or table.day(row, "date")
    finish = table.day(row, "finish") or table.day(row, "planned_finish") or table.day(row, "date")
    return PlannedTask(
        text=table.sheet.text(row, table.name),
        row=row + 1,
        context=context,
        activity_id=table.label(row, table.column("activity_id", "id")),
        start=start or min(days, default=None),
        finish=finish or max(days, default=None),
        days=days,
        week=table.day(row, "week"),
        actual_start=table.day(row, "actual_start"),
        actual_finish=table.day(row, "actual_finish"),
        unit=table.text(row, "unit"),
        reason=table.label(row, table.column("reason")),
        crew=table.label(row, table.column("crew")),
        constraint=table.label(row, table.column("constraint")),
        hidden=row in table.sheet.hidden_rows,
        sheet=table.sheet.name,
    )


def _marked_days(table: Table, marks: Marks, row: int) -> tuple[date, ...]:
    return marks.days_of(marks.columns(row, table.name))


def _with_progress(task: PlannedTask, table: Table, marks: Marks, actual_row: int | None) -> PlannedTask:
    row = task.row - 1
    quantity, done = table.number(row, "quantity"), table.number(row, "quantity_done")
    status = table.status(row) or _status_of_marks(marks, row)
    if actual_row is not None:
        quantity = quantity or _total(table, marks, row)
        done = done or _total(table, marks, actual_row)
        status = status or ("in_progress" if done is None and marks.columns(actual_row, table.name) else None)
    if table.yes(row, "done") or task.actual_finish:
        status = "complete"
    percent = table.percent(row)
    if percent is None and status == "complete":
        percent = 100.0
    elif percent is None and quantity and quantity > 0 and done is not None and done >= 0:
        percent = 100.0 if done >= quantity else min(round(100 * done / quantity, 1), 99.9)
    if not status and (percent or task.actual_start):
        status = "complete" if percent == 100 else "in_progress"
    return replace(task, percent=percent, status=status, quantity=quantity, quantity_done=done)


def _total(table: Table, marks: Marks, row: int) -> float | None:
    amounts = [found[0] for at in marks.written(row) if (found := table.amount(row, at))]
    return round(sum(amounts), 6) if amounts else None


def _status_of_marks(marks: Marks, row: int) -> Status | None:
    """S starts, X continues and C completes; a full stop after the letter says that it happened."""
    happened = {text.upper() for text in marks.written(row).values()} & {"S.", "X.", "C.", "SC."}
    return "complete" if happened & {"C.", "SC."} else "in_progress" if happened else None


def _legend(table: Table) -> tuple[dict[str, str], set[int]]:
    """What a chart's short codes stand for, and the rows that say so: "DW | Drywall", or "DW = Drywall"."""
    sheet, grid, codes, rows = table.sheet, table.header.grid, {}, set()
    used = {sheet.text(row, at).casefold() for row in table.rows for at in (grid.days if grid else ())}
    for row in range(len(sheet.rows)):
        line = "=".join(sheet.text(row, at) for at in sheet.filled(row)[:3])
        if (entry := re.fullmatch(r"(\w{1,2}) ?[=:–-] ?([^\W\d][^=]{2,})", line)) and entry[
            1
        ].casefold() in used:
            codes[entry[1].casefold()] = entry[2]
            rows.add(row)
    return codes, rows


def _takt_tasks(table: Table, marks: Marks) -> Iterator[PlannedTask]:
    """A row is a zone, and each bar in it is a task, named in its first cell or in every cell."""
    sheet, count = table.sheet, 0
    ends = {(merge.top, merge.left): merge.right for merge in sheet.merges}
    zones, (legend, explaining) = _labels(table, table.rows), _legend(table)
    for row in (row for row in table.rows if row not in explaining):
        written = {at: legend.get(text.casefold(), text) for at, text in marks.written(row).items()}
        bars: list[list[int]] = []
        for at in marks.days:
            text, fill = written.get(at, ""), sheet.look(row, at).fill
            if bars and bars[-1][-1] == at - 1:
                first = bars[-1][0]
                same_bar = at <= ends.get((row, first), -1) or (fill and fill == sheet.look(row, first).fill)
                if text == written[first] or text in _GOES_ON or (not text and same_bar):
                    bars[-1].append(at)
                    continue
            if sum(map(str.isalpha, text)) > 2:
                bars.append([at])
            elif text:
                table.omit("cells", row, at)
        check("tasks", count := count + len(bars))
        for bar in bars:
            days = marks.days_of(bar)
            yield PlannedTask(
                text=written[bar[0]],
                row=row + 1,
                context=distinct(zones[row]),
                start=min(days, default=None),
                finish=max(days, default=None),
                days=days,
                hidden=row in sheet.hidden_rows,
                sheet=sheet.name,
            )
