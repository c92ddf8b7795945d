"""People, their accounts on each platform, and their invitations."""

import hashlib
import json
from dataclasses import dataclass
from datetime import datetime

from storage.database import Repository, now, stamp


@dataclass(frozen=True, slots=True)
class Person:
    id: int
    name: str
    admin: bool
    language: str | None
    project: int | None  # the one that their private chat is about


@dataclass(frozen=True, slots=True)
class Invitation:
    project: int | None = None
    roles: tuple[str, ...] = ()
    admin: bool = False
    person: int | None = None  # adds an account to this person
    created_by: int | None = None


def _hashed(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()


class People(Repository):
    def get(self, person: int) -> Person:
        id_, name, admin, *rest = self._db.row("SELECT * FROM people WHERE id = ?", person)
        return Person(id_, name, bool(admin), *rest)

    def is_admin(self, person: int) -> bool:
        return bool(self._db.value("SELECT admin FROM people WHERE id = ?", person))

    def by_account(self, platform: str, user: str) -> Person | None:
        """None for a stranger, and for one who is no longer an admin or in any project."""
        person = self.holder(platform, user)
        sql = "SELECT 1 FROM members WHERE person = ?"
        return person if person and (person.admin or self._db.value(sql, person.id)) else None

    def holder(self, platform: str, user: str) -> Person | None:
        """Finds removed people too, so that their earlier work is still theirs if they come back."""
        person = self._db.value("SELECT person FROM accounts WHERE platform = ? AND user = ?", platform, user)
        return self.get(person) if person else None

    def has_account_on(self, person: int, platform: str) -> bool:
        sql = "SELECT 1 FROM accounts WHERE person = ? AND platform = ?"
        return bool(self._db.value(sql, person, platform))

    def add(self, name: str) -> int:
        return self._db.insert("people", name=name)

    def add_account(self, person: int, platform: str, user: str) -> None:
        self._db.run("INSERT OR REPLACE INTO accounts VALUES (?, ?, ?)", platform, user, person)

    def set_admin(self, person: int, admin: bool) -> None:
        self._db.run("UPDATE people SET admin = ? WHERE id = ?", admin, person)

    def set_language(self, person: int, language: str) -> None:
        self._db.run("UPDATE people SET language = ? WHERE id = ?", language, person)

    def set_project(self, person: int, project: int) -> None:
        self._db.run("UPDATE people SET project = ? WHERE id = ?", project, person)

    def admins(self, except_on: str) -> list[Person]:
        sql = "SELECT DISTINCT id FROM people JOIN accounts ON person = id WHERE admin AND platform != ?"
        return [self.get(id_) for (id_,) in self._db.rows(sql, except_on)]

    def invite(self, code: str, invitation: Invitation, expires_at: datetime) -> None:
        self._db.insert(
            "invitations",
            code_hash=_hashed(code),
            project=invitation.project,
            roles=json.dumps(invitation.roles),
            admin=invitation.admin,
            person=invitation.person,
            created_by=invitation.created_by,
            expires_at=stamp(expires_at),
        )

    def redeem(self, code: str) -> Invitation | None:
        """Uses the invitation up."""
        row = self._db.row(
            "DELETE FROM invitations WHERE code_hash = ? AND expires_at > ?"
            " RETURNING project, roles, admin, person, created_by",
            _hashed(code),
            now(),
        )
        return Invitation(row[0], tuple(json.loads(row[1])), bool(row[2]), *row[3:]) if row else None

    def revoke_invitations(self, created_by: int | None) -> int:
        """Revokes one person's invitations or, given None, those that the server printed."""
        return self._db.run(
            "DELETE FROM invitations WHERE created_by IS ? AND expires_at > ?", created_by, now()
        )
