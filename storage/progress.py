"""What the field said, and what planners decided: weights, verdicts and the baseline."""

import zlib
from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from pydantic import TypeAdapter

from engine.plans.model import PlannedTask, Schedule
from engine.progress.model import Facts, Mention, Verdict
from storage.database import Repository

_FACTS, _ROW = TypeAdapter(Facts), TypeAdapter(PlannedTask)
_VERDICT, _SCHEDULE = TypeAdapter(Verdict), TypeAdapter(Schedule)
_STANDING = "JOIN standing_changes c ON c.id = change WHERE c.project = ?"


@dataclass(frozen=True, slots=True)
class Baseline:
    name: str
    schedule: Schedule


class Progress(Repository):
    def mentions(self, project: int) -> dict[int, list[Mention]]:
        """By task, in the order of the work."""
        rows = self._db.rows(
            "SELECT task, m.id, change, text, (SELECT name FROM people WHERE id = c.person),"
            f" sent, day, facts, planned FROM mentions m {_STANDING} ORDER BY day, m.id",
            project,
        )
        found = defaultdict(list)
        for task, number, change, text, by, sent, day, facts, row in rows:
            days = date.fromisoformat(sent), date.fromisoformat(day)
            planned = _ROW.validate_json(row) if row else None
            found[task].append(Mention(number, change, text, by, *days, _FACTS.validate_json(facts), planned))
        return found

    def shares(self, project: int) -> dict[int, dict[str, float]]:
        found: dict[int, dict[str, float]] = defaultdict(dict)
        sql = f"SELECT task, activity, share FROM shares {_STANDING} ORDER BY change"
        for task, key, share in self._db.rows(sql, project):
            found[task][key] = share
        return found

    def shares_set_in(self, change: int) -> set[float]:
        return {share for (share,) in self._db.rows("SELECT share FROM shares WHERE change = ?", change)}

    def set_share(self, change: int, task: int, key: str, share: float) -> None:
        self._db.insert("shares", change=change, task=task, activity=key, share=share)

    def verdicts(self, project: int) -> list[Verdict]:
        rows = self._db.rows(f"SELECT verdict FROM verdicts v {_STANDING} ORDER BY v.id", project)
        return [_VERDICT.validate_json(verdict) for (verdict,) in rows]

    def decide(self, change: int, verdict: Verdict) -> None:
        self._db.insert("verdicts", change=change, verdict=_VERDICT.dump_json(verdict).decode())

    def last_question(self, kind: str, project: int, person: int, platform: str, chat: str) -> int:
        sql = "SELECT max(id) FROM questions WHERE kind = ? AND project = ? AND person = ?"
        sql += " AND platform = ? AND chat = ?"
        return int(self._db.value(sql, kind, project, person, platform, chat) or 0)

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
