"""The way in: a file's bytes, recognised by their content."""

import csv
import io
from datetime import date

from engine.plans.model import Activity, Lookahead, PlannedTask, ReadOptions, Schedule
from engine.plans.refusals import NotAPlan
from engine.plans.text import decode
from engine.plans.xer import read_xer


def read_plan(data: bytes, name: str = "", options: ReadOptions = ReadOptions()) -> Schedule | Lookahead:  # noqa: B008
    text = decode(data, options.encoding)
    if text.startswith("ERMHDR"):
        return read_xer(text, options)
    rows = list(csv.DictReader(io.StringIO(text, newline="")))
    if rows and "task" in rows[0]:
        return Lookahead(tuple(PlannedTask(row["task"], n) for n, row in enumerate(rows, 2)))
    if not rows or "name" not in rows[0]:
        raise NotAPlan
    activities = []
    for row in rows:
        key = row.get("activity_id") or row["id"]
        start, finish = (date.fromisoformat(row[k]) if row.get(k) else None for k in ("start", "finish"))
        wbs = tuple(filter(None, row.get("wbs", "").split(" > ")))
        activities.append(Activity(key, key, row["name"], wbs, start=start, finish=finish))
    return Schedule(name.rpartition(".")[0], tuple(activities))


def read_links(data: bytes) -> list[tuple[str, str]]:
    return [
        (r["task"], r["activity_id"]) for r in csv.DictReader(io.StringIO(decode(data, None), newline=""))
    ]
