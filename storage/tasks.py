"""Tasks, each time they were mentioned, and what people decided that they link to."""

import json
import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from pydantic import TypeAdapter

from engine.language.model import Facts
from engine.matching.model import Example, Record
from engine.plans.model import PlannedTask
from engine.progress.model import Scope
from storage.database import Repository
from storage.scopes import Scopes

_PLANNED, _FACTS = TypeAdapter(PlannedTask), TypeAdapter(Facts)
_SURE_ANSWERS = 100  # the latest, which make a project's record
_LAST_DECISION = (
    "SELECT max(d.id) FROM decisions d JOIN standing_changes dc ON dc.id = d.change WHERE d.task = t.id"
)
_MENTIONED = (
    "EXISTS (SELECT 1 FROM mentions m JOIN standing_changes mc ON mc.id = m.change WHERE m.task = t.id)"
)
_LISTED = "IN (SELECT value FROM json_each(?2))"
_TASKS = f"""
    SELECT t.id, t.identity, t.text, t.context, d.keys, p.name, c.made_at, c.id, (
        SELECT percent FROM mentions m JOIN standing_changes mc ON mc.id = m.change
        WHERE m.task = t.id AND percent IS NOT NULL ORDER BY day DESC, m.id DESC LIMIT 1),
        t.cited, t.occurrence
    FROM tasks t
    LEFT JOIN decisions d ON d.id = ({_LAST_DECISION})
    LEFT JOIN changes c ON c.id = d.change
    LEFT JOIN people p ON p.id = c.person
"""


@dataclass(frozen=True, slots=True)
class Decision:
    keys: tuple[str, ...]  # none: the task is outside the schedule
    by: str
    at: datetime
    change: int


@dataclass(frozen=True, slots=True)
class Task:
    id: int
    identity: str
    text: str
    context: tuple[str, ...]
    decision: Decision | None
    percent: float | None  # as last reported
    cited: str = ""  # the activity id in its sheet's own column
    occurrence: int = 1


@dataclass(frozen=True, slots=True)
class Link:
    task: int
    decision: int
    identity: str  # which a retired task shares with its successor
    by: str
    examples: tuple[Example, ...]  # one for each activity


def identity(text: str, context: Sequence[str] = (), occurrence: int = 1, cited: str = "") -> str:
    """Case, spacing and punctuation make no new task. It is stored, so a change needs a migration."""

    def plain(part: str) -> str:
        return " ".join(
            re.findall(r"(?<!\S)-\d+|\d+|[^\W\d_]+", unicodedata.normalize("NFKC", part).casefold())
        )

    words = "|".join([plain(text) or text, *map(plain, context), str(occurrence)])
    return f"{words}@{cited.casefold()}" if cited else words


def _task(row: Any) -> Task:
    id_, stored_identity, text, context, keys, by, at, change, *rest = row
    decision = Decision(tuple(json.loads(keys)), by, datetime.fromisoformat(at), change) if keys else None
    return Task(id_, stored_identity, text, tuple(json.loads(context)), decision, *rest)


class Tasks(Repository):
    def get(self, project: int, task: int) -> Task:
        return _task(self._db.row(f"{_TASKS} WHERE t.project = ? AND t.id = ?", project, task))

    def belongs_to(self, project: int, task: int) -> bool:
        return bool(self._db.value("SELECT 1 FROM tasks WHERE project = ? AND id = ?", project, task))

    def find(self, project: int, text: str) -> Task | None:
        """Finds the task with this text. One that also cites an activity id counts if it is the only one."""
        words = identity(text)
        rows = self._db.rows(
            f"{_TASKS} WHERE t.project = ? AND identity BETWEEN ? AND ?", project, words, f"{words}A"
        )
        found = [task for task in map(_task, rows) if task.identity == identity(text, cited=task.cited)]
        uncited = [task for task in found if not task.cited]
        if uncited:
            return uncited[0]
        return found[0] if len(found) == 1 else None

    def ensure(
        self, project: int, text: str, context: Sequence[str] = (), occurrence: int = 1, cited: str = ""
    ) -> Task:
        wanted = identity(text, context, occurrence, cited)
        self._db.run(
            "INSERT OR IGNORE INTO tasks (project, identity, text, context, occurrence, cited)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            *(project, wanted, text, json.dumps(list(context)), occurrence, cited),
        )
        return _task(self._db.row(f"{_TASKS} WHERE t.project = ? AND identity = ?", project, wanted))

    def linked_to(self, project: int, keys: Collection[str]) -> list[Task]:
        once = f"SELECT task FROM scopes WHERE activity {_LISTED}"
        rows = self._db.rows(
            f"{_TASKS} WHERE t.id IN ({once}) AND +t.project = ?1", project, json.dumps(list(keys))
        )
        wanted = set(keys)
        return [
            task for task in map(_task, rows) if task.decision and wanted.intersection(task.decision.keys)
        ]

    def retire(self, task: int) -> None:
        """It keeps its link and its history, but the same words are a new task from now on."""
        self._db.run("UPDATE tasks SET identity = identity || '#' || id WHERE id = ?", task)

    def decided(self, project: int) -> list[Task]:
        """Newest decision first."""
        rows = self._db.rows(f"{_TASKS} WHERE t.project = ? AND d.id IS NOT NULL ORDER BY d.id DESC", project)
        return list(map(_task, rows))

    def numbered(self, project: int, tasks: Collection[int]) -> list[Task]:
        """Without those of which everything was undone."""
        sql = f"{_TASKS} WHERE t.id {_LISTED} AND +t.project = ?1 AND (d.id IS NOT NULL OR {_MENTIONED})"
        return list(map(_task, self._db.rows(sql, project, json.dumps(list(tasks)))))

    def links(self, project: int, tasks: Collection[int] | None = None) -> list[Link]:
        """As they stand. They are fetched as one value, because a running job would delay each row."""
        sql = (
            "SELECT json_group_array("
            "json_array(t.id, d.id, identity, p.name, text, json(context), json(keys)))"
            f" FROM tasks t JOIN decisions d ON d.id = ({_LAST_DECISION})"
            " JOIN changes c ON c.id = d.change JOIN people p ON p.id = c.person"
        )
        if tasks is None:
            rows = self._db.value(f"{sql} WHERE t.project = ?", project)
        else:
            rows = self._db.value(
                f"{sql} WHERE t.id {_LISTED} AND +t.project = ?1", project, json.dumps(list(tasks))
            )
        return [
            Link(
                task,
                decision,
                words.removesuffix(f"#{task}"),
                by,
                tuple(Example(text, key, tuple(context)) for key in keys or (None,)),
            )
            for task, decision, words, by, text, context, keys in json.loads(rows)
        ]

    def record(self, project: int) -> Record:
        """A sure answer is overruled if the task is now linked without it, even after `accept`."""
        rows = self._db.rows(
            "SELECT json_extract(sure.offered, '$[0]') IN (SELECT value FROM json_each(latest.keys))"
            " FROM changes c CROSS JOIN decisions sure ON sure.change = c.id"
            " CROSS JOIN tasks t ON t.id = sure.task"
            f" JOIN decisions latest ON latest.id = ({_LAST_DECISION})"
            " WHERE c.project = ? AND json_array_length(sure.offered) = 1"
            " ORDER BY c.id DESC, sure.id DESC LIMIT ?",
            *(project, _SURE_ANSWERS),
        )
        kept = sum(is_kept for (is_kept,) in rows)
        return Record(kept, overruled=len(rows) - kept)

    def undecided(self, project: int) -> list[Task]:
        sql = f"{_TASKS} WHERE t.project = ? AND d.id IS NULL AND {_MENTIONED} ORDER BY t.id"
        return list(map(_task, self._db.rows(sql, project)))

    def decisions_after(self, project: int, change: int) -> int:
        sql = "SELECT count(*) FROM changes c CROSS JOIN decisions ON change = c.id"
        return int(self._db.value(f"{sql} WHERE c.id > ? AND project = ?", change, project))

    def decided_in(self, change: int) -> list[int]:
        return [task for (task,) in self._db.rows("SELECT task FROM decisions WHERE change = ?", change)]

    def ever_linked(self, tasks: Sequence[int]) -> list[str]:
        sql = "SELECT DISTINCT activity FROM scopes WHERE task IN (SELECT value FROM json_each(?))"
        return [key for (key,) in self._db.rows(sql, json.dumps(list(tasks)))]

    def decision_count(self, task: int) -> int:
        sql = "SELECT count(*) FROM decisions d JOIN standing_changes c ON c.id = d.change WHERE task = ?"
        return int(self._db.value(sql, task))

    def recent_keys(self, project: int, person: int, limit: int = 5) -> tuple[str, ...]:
        rows = self._db.rows(
            "SELECT keys FROM standing_changes c JOIN decisions d ON d.change = c.id"
            " WHERE project = ? AND person = ? ORDER BY c.id DESC LIMIT ?",
            *(project, person, limit),
        )
        return tuple(key for (keys,) in rows for key in json.loads(keys))

    def mention(
        self,
        change: int,
        task: int,
        text: str,
        sent: date,
        facts: Facts | None,
        day: date | None = None,
        planned: PlannedTask | None = None,
    ) -> None:
        """`day` is that of the work, where it is not the day `sent`. `planned` is a sheet's whole row."""
        self._db.insert(
            "mentions",
            change=change,
            task=task,
            text=text,
            sent=sent.isoformat(),
            day=(day or sent).isoformat(),
            percent=facts and facts.percent,
            facts=_FACTS.dump_json(facts or Facts(), exclude_defaults=True).decode(),
            planned=_PLANNED.dump_json(planned).decode() if planned else None,
        )

    def decide(self, change: int, task: int, links: Mapping[str, Scope], sure_of: Sequence[str] = ()) -> None:
        """`links` has each key and how much of it the task covers. `sure_of` has a sure answer's key."""
        Scopes(self._db).add([(change, task, key, scope) for key, scope in links.items()])
        self._db.insert(
            "decisions",
            change=change,
            task=task,
            keys=json.dumps(list(links)),
            offered=json.dumps(list(sure_of)),
        )
