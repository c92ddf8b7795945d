"""How much of its activity each linked task covers, as Tieback judged it and as people set it."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence

from pydantic import TypeAdapter

from engine.progress.model import Scope
from storage.changes import standing_rows
from storage.database import Repository

_SCOPE = TypeAdapter(Scope)
Judged = tuple[int, int, str, Scope]  # a change, a task, an activity's key, and the judgement


class Scopes(Repository):
    def judged(self, project: int, tasks: Collection[int]) -> dict[int, dict[str, Scope]]:
        found: dict[int, dict[str, Scope]] = defaultdict(dict)
        sql = f"SELECT task, activity, scope FROM scopes s {standing_rows('task')} ORDER BY s.id"
        for task, key, scope in self._db.rows(sql, project, json.dumps(list(tasks))):
            found[task][key] = _SCOPE.validate_json(scope)
        return found

    def add(self, rows: Sequence[Judged]) -> None:
        for change, task, key, scope in rows:
            self._db.insert(
                "scopes", change=change, task=task, activity=key, scope=_SCOPE.dump_json(scope).decode()
            )

    def unjudged(self, project: int) -> list[tuple[int, int, str]]:
        """The change, task and key of each link that has no judgement, oldest first."""
        return self._db.rows(
            "SELECT d.change, d.task, k.value FROM standing_changes c JOIN decisions d ON d.change = c.id,"
            " json_each(d.keys) k WHERE c.project = ? AND NOT EXISTS"
            " (SELECT 1 FROM scopes s WHERE s.task = d.task AND activity = k.value AND s.change = d.change)"
            " ORDER BY d.id",
            project,
        )

    def shares(self, project: int, tasks: Collection[int]) -> dict[int, dict[str, float | None]]:
        found: dict[int, dict[str, float | None]] = defaultdict(dict)
        sql = f"SELECT task, activity, share FROM shares {standing_rows('task')} ORDER BY change"
        for task, key, share in self._db.rows(sql, project, json.dumps(list(tasks))):
            found[task][key] = share
        return found

    def choices(
        self, project: int, keys: Collection[str]
    ) -> list[tuple[str, str, tuple[str, ...], float | None]]:
        """The key, text, context and share of all that people set on these activities, oldest first."""
        sql = "SELECT activity, text, context, share FROM shares JOIN tasks t ON t.id = task"
        rows = self._db.rows(
            f"{sql} {standing_rows('activity')} ORDER BY change", project, json.dumps(list(keys))
        )
        return [(key, text, tuple(json.loads(context)), share) for key, text, context, share in rows]

    def shares_set_in(self, change: int) -> set[float | None]:
        return {share for (share,) in self._db.rows("SELECT share FROM shares WHERE change = ?", change)}

    def set_share(self, change: int, task: int, key: str, share: float | None) -> None:
        """A share of None means that the task is a part of the activity, of unknown size."""
        self._db.insert("shares", change=change, task=task, activity=key, share=share)
