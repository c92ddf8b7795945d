"""What each activity's history comes to. All of it is derived, and can be worked out again.

A release that tallies differently needs a migration that empties `tallied`.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from pydantic import TypeAdapter

from engine.progress.model import Tally
from storage.database import Repository

_TALLY, _TALLIES = TypeAdapter(Tally), TypeAdapter(list[Tally])
# The changes since ?2, those that they undid, and those that either replaced.
_AFFECTED = """WITH
    fresh AS (SELECT id, undoes FROM changes WHERE project = ?1 AND id > ?2),
    direct(id) AS (SELECT id FROM fresh UNION SELECT undoes FROM fresh WHERE undoes IS NOT NULL),
    affected AS (SELECT id FROM direct UNION SELECT replaced FROM replacements WHERE change IN direct)"""


@dataclass(frozen=True, slots=True)
class Touched:
    tasks: frozenset[int]
    keys: frozenset[str]


class Tallies(Repository):
    def up_to(self, project: int, version: int) -> int | None:
        """The last change that the tallies hold. None if they are not of this version of the schedule."""
        row = self._db.row("SELECT change FROM tallied WHERE project = ? AND version = ?", project, version)
        return row[0] if row else None

    def are_whole(self, project: int) -> bool:
        sql = "SELECT 1 FROM tallies WHERE project = ? AND NOT json_valid(tally)"
        return not self._db.value(sql, project)

    def touched(self, project: int, after: int) -> Touched:
        """All whose history a later change may have altered."""
        rows = self._db.rows(
            f"""{_AFFECTED}, tasks_of(task) AS (
                SELECT task FROM mentions WHERE change IN affected
                UNION SELECT task FROM decisions WHERE change IN affected
                UNION SELECT task FROM scopes WHERE change IN affected
                UNION SELECT task FROM shares WHERE change IN affected
                UNION SELECT task FROM counted_in i CROSS JOIN mentions m ON m.id = mention
                WHERE i.change IN affected)
            SELECT task, NULL FROM tasks_of
            UNION SELECT NULL, activity FROM scopes WHERE task IN tasks_of
            UNION SELECT NULL, activity FROM verdicts WHERE change IN affected""",
            project,
            after,
        )
        return Touched(frozenset(task for task, _ in rows if task), frozenset(key for _, key in rows if key))

    def telling(self, project: int, since: date) -> list[Tally]:
        """Without those that are done with, as most are once an update has taken them in."""
        sql = "SELECT json_group_array(json(tally)) FROM tallies"
        sql += " WHERE project = ? AND (tells OR last_day >= ?)"
        return _TALLIES.validate_json(self._db.value(sql, project, since.isoformat()))

    def to_review(self, project: int) -> set[int]:
        sql = "SELECT task FROM tallies WHERE project = ? AND activity = '' AND to_review"
        return {task for (task,) in self._db.rows(sql, project)}

    def store(
        self, project: int, version: int, up_to: int, tallies: Iterable[Tally], renewed: Touched | None = None
    ) -> None:
        """In a transaction. They take the place of the `renewed` ones, or else of all."""
        run, its = self._db.run, "DELETE FROM tallies WHERE project = ?1"
        if renewed:
            listed = "(SELECT value FROM json_each(?2))"
            run(f"{its} AND activity IN {listed}", project, json.dumps(list(renewed.keys)))
            run(f"{its} AND activity = '' AND task IN {listed}", project, json.dumps(list(renewed.tasks)))
        else:
            run(its, project)
        for each in tallies:
            run(
                "INSERT OR REPLACE INTO tallies VALUES (?, ?, ?, ?, ?, ?, ?)",
                *(project, each.key, each.task, each.last_day.isoformat(), each.tells, each.to_review),
                _TALLY.dump_json(each, exclude_defaults=True).decode(),
            )
        run("INSERT OR REPLACE INTO tallied VALUES (?, ?, ?)", project, version, up_to)
