"""Projects, their members, the groups bound to them, and what they have learned."""

from dataclasses import dataclass

from storage.database import Repository, now
from storage.people import Person


@dataclass(frozen=True, slots=True)
class Project:
    id: int
    name: str
    timezone: str


class Projects(Repository):
    def add(self, name: str, timezone: str) -> Project:
        return Project(
            self._db.insert("projects", name=name, timezone=timezone, created_at=now()), name, timezone
        )

    def next_id(self) -> int:
        return int(self._db.value("SELECT seq FROM sqlite_sequence WHERE name = 'projects'") or 0) + 1

    def all(self) -> list[Project]:
        return [
            Project(*row) for row in self._db.rows("SELECT id, name, timezone FROM live_projects ORDER BY id")
        ]

    def lately_active(self) -> list[int]:
        """All projects, starting with the one that the bot asked about most recently."""
        last = "SELECT max(id) FROM questions WHERE project = live_projects.id"
        return [
            project for (project,) in self._db.rows(f"SELECT id FROM live_projects ORDER BY ({last}) DESC")
        ]

    def get(self, project: int | None) -> Project | None:
        row = self._db.row("SELECT id, name, timezone FROM live_projects WHERE id = ?", project)
        return Project(*row) if row else None

    def open_to(self, person: Person) -> list[Project]:
        theirs = "? OR id IN (SELECT project FROM members WHERE person = ?)"
        sql = f"SELECT id, name, timezone FROM live_projects WHERE {theirs} ORDER BY id"
        return [Project(*row) for row in self._db.rows(sql, person.admin, person.id)]

    def current(self, person: Person) -> Project | None:
        """The project of the person's private chat: the one that they chose, or else their first."""
        theirs = self.open_to(person)
        return next((each for each in theirs if each.id == person.project), next(iter(theirs), None))

    def set_timezone(self, project: int, timezone: str) -> None:
        self._db.run("UPDATE projects SET timezone = ?, zone_settled = 1 WHERE id = ?", timezone, project)

    def settle_zone(self, project: int) -> bool:
        """True only the first time, and only if nobody has named the project's time zone."""
        return bool(
            self._db.run("UPDATE projects SET zone_settled = 1 WHERE id = ? AND NOT zone_settled", project)
        )

    def roles(self, project: int, person: int) -> frozenset[str]:
        rows = self._db.rows("SELECT role FROM members WHERE project = ? AND person = ?", project, person)
        return frozenset(role for (role,) in rows)

    def members(self, project: int) -> list[int]:
        rows = self._db.rows("SELECT DISTINCT person FROM members WHERE project = ? ORDER BY person", project)
        return [person for (person,) in rows]

    def add_member(self, project: int, person: int, role: str) -> None:
        self._db.run("INSERT OR IGNORE INTO members VALUES (?, ?, ?)", project, person, role)

    def remove_member(self, project: int, person: int) -> None:
        self._db.run("DELETE FROM members WHERE project = ? AND person = ?", project, person)

    def of_group(self, platform: str, chat: str) -> int | None:
        project: int | None = self._db.value(
            "SELECT project FROM groups WHERE platform = ? AND chat = ?", platform, chat
        )
        return project

    def bind_group(self, platform: str, chat: str, project: int) -> None:
        self._db.run("INSERT OR REPLACE INTO groups VALUES (?, ?, ?)", platform, chat, project)

    def unbind_group(self, platform: str, chat: str) -> None:
        self._db.run("DELETE FROM groups WHERE platform = ? AND chat = ?", platform, chat)

    def learned(self, project: int, name: str) -> bytes | None:
        weights: bytes | None = self._db.value(
            "SELECT weights FROM learned WHERE project = ? AND name = ?", project, name
        )
        return weights

    def set_learned(self, project: int, name: str, weights: bytes) -> None:
        self._db.run("INSERT OR REPLACE INTO learned VALUES (?, ?, ?, ?)", project, name, now(), weights)
