"""What the field said, and what planners decided: weights, verdicts and the baseline."""

import json
import zlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date

from pydantic import TypeAdapter

from engine.language.model import Facts
from engine.plans.model import PlannedTask, Schedule
from engine.progress.model import Mention, Shares, Verdict
from storage.changes import standing_rows
from storage.database import Repository

_FACTS, _ROW = TypeAdapter(Facts), TypeAdapter(PlannedTask)
_VERDICT, _SHARES, _SCHEDULE = TypeAdapter(Verdict), TypeAdapter[Shares](Shares), TypeAdapter(Schedule)
_STANDING = "JOIN standing_changes c ON c.id = change WHERE c.project = ?"
_COUNTED_ON = (
    "SELECT min(i.day) FROM counted_in i JOIN standing_changes s ON s.id = i.change WHERE mention = m.id"
)


@dataclass(frozen=True, slots=True)
class CutOff:
    day: date
    version: int  # of the schedule that is being closed
    named_on: date


@dataclass(frozen=True, slots=True)
class Baseline:
    name: str
    schedule: Schedule


class Progress(Repository):
    def mentions(self, project: int, tasks: Collection[int]) -> dict[int, list[Mention]]:
        """By task, in the order of the work."""
        rows = self._db.rows(
            "SELECT task, m.id, change, text, (SELECT name FROM people WHERE id = c.person), sent,"
            f" coalesce(({_COUNTED_ON}), day) AS worked, facts, planned, c.kind FROM mentions m"
            f" {standing_rows('task')} ORDER BY worked, m.id",
            project,
            json.dumps(list(tasks)),
        )
        found = defaultdict(list)
        for task, number, change, text, by, sent, day, facts, row, kind in rows:
            days = date.fromisoformat(sent), date.fromisoformat(day)
            planned = _ROW.validate_json(row) if row else None
            found[task].append(
                Mention(number, change, text, by, *days, _FACTS.validate_json(facts), planned, kind == "link")
            )
        return found

    def count_in(self, change: int, mentions: Sequence[int], day: date) -> None:
        for mention in mentions:
            self._db.insert("counted_in", mention=mention, change=change, day=day.isoformat())

    def verdicts(self, project: int, keys: Collection[str] | None = None) -> list[Verdict]:
        sql = "SELECT verdict, shares, change, person FROM verdicts v"
        if keys is None:
            rows = self._db.rows(f"{sql} {_STANDING} ORDER BY v.id", project)
        else:
            rows = self._db.rows(
                f"{sql} {standing_rows('activity')} ORDER BY v.id", project, json.dumps(list(keys))
            )
        return [
            replace(
                _VERDICT.validate_json(verdict),
                shares=_SHARES.validate_json(shares),
                change=change,
                person=person,
            )
            for verdict, shares, change, person in rows
        ]

    def decide(self, change: int, verdict: Verdict) -> None:
        self._db.insert(
            "verdicts",
            change=change,
            verdict=_VERDICT.dump_json(verdict, exclude={"shares", "change", "person"}).decode(),
            activity=verdict.proposal.key,
            shares=json.dumps(verdict.shares),
        )

    def cut_off(self, project: int) -> CutOff | None:
        row = self._db.row("SELECT day, version, named_on FROM cut_offs WHERE project = ?", project)
        return CutOff(date.fromisoformat(row[0]), row[1], date.fromisoformat(row[2])) if row else None

    def set_cut_off(self, project: int, named: CutOff | None) -> None:
        self._db.run("DELETE FROM cut_offs WHERE project = ?", project)
        if named:
            days = {"day": named.day.isoformat(), "named_on": named.named_on.isoformat()}
            self._db.insert("cut_offs", project=project, version=named.version, **days)

    def versions(self, project: int) -> list[tuple[int, str]]:
        """Each schedule version and its file's name, oldest first."""
        sql = f"SELECT v.id, subject FROM schedule_versions v {_STANDING} ORDER BY v.id"
        return [(version, name) for version, name in self._db.rows(sql, project)]

    def baseline(self, project: int) -> Baseline | None:
        row = self._db.row(
            f"SELECT subject, schedule FROM baselines {_STANDING} ORDER BY change DESC LIMIT 1", project
        )
        return Baseline(row[0], _SCHEDULE.validate_json(zlib.decompress(row[1]))) if row else None

    def set_baseline(self, change: int, schedule: Schedule) -> None:
        self._db.insert("baselines", change=change, schedule=zlib.compress(_SCHEDULE.dump_json(schedule), 1))
