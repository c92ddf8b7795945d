"""Rounds of labels, weights and bids. Only `revealed` gives one person's marks to another."""

from pydantic import TypeAdapter

from engine.consensus.model import Agenda, Kind, Marks, Round
from storage.database import Repository

_AGENDA, _MARKS, _NAMES = TypeAdapter(Agenda), TypeAdapter(Marks), TypeAdapter(dict[int, str])
_STANDING = "CROSS JOIN standing_changes c ON c.id = change"
_ROUNDS = f"SELECT change, c.project, c.person, agenda, revealed FROM rounds {_STANDING}"


class Rounds(Repository):
    def open(self, change: int, agenda: Agenda) -> None:
        self._db.insert("rounds", change=change, topic=agenda.kind, agenda=_AGENDA.dump_json(agenda).decode())

    def get(self, round_: int) -> Round | None:
        return next(iter(self._rounds("change = ?", round_)), None)

    def all(self, project: int, kind: Kind) -> list[Round]:
        """The oldest first."""
        return self._rounds("c.project = ? AND topic = ?", project, kind)

    def of_change(self, change: int) -> Round | None:
        """The round that a change opened, or gave marks to."""
        return self.get(self._db.value("SELECT round FROM marks WHERE change = ?", change) or change)

    def _rounds(self, where: str, *values: object) -> list[Round]:
        return [
            Round(id_, project, person, _AGENDA.validate_json(agenda), _NAMES.validate_json(names or "{}"))
            for id_, project, person, agenda, names in self._db.rows(
                f"{_ROUNDS} WHERE {where} ORDER BY change", *values
            )
        ]

    def add_marks(self, change: int, round_: int, member: int, marks: Marks) -> None:
        self._db.insert(
            "marks", change=change, round=round_, member=member, marks=_MARKS.dump_json(marks).decode()
        )

    def marks(self, round_: int, member: int) -> Marks:
        """A later mark replaces an earlier one on the same item."""
        sql = f"SELECT marks FROM marks {_STANDING} WHERE round = ? AND member = ? ORDER BY change"
        given = (_MARKS.validate_json(marks) for (marks,) in self._db.rows(sql, round_, member))
        return {item: mark for marks in given for item, mark in marks.items()}

    def reveal(self, round_: int, names: dict[int, str]) -> None:
        self._db.run(
            "UPDATE rounds SET revealed = ? WHERE change = ?", _NAMES.dump_json(names).decode(), round_
        )

    def revealed(self, round_: Round) -> dict[str, Marks]:
        """By the members' names. Empty while the round is open."""
        return {name: self.marks(round_.id, member) for member, name in round_.revealed.items()}
