"""What the bot has asked, of whom, and what it offered, so that answers survive a restart."""

import json
from dataclasses import asdict, dataclass, replace
from typing import Any, Generic, NamedTuple, TypeVar, cast

from storage.database import Repository, now

Data = TypeVar("Data", covariant=True)
Other = TypeVar("Other")
TIME_ZONE = "timezone"  # the kind of question that the bot asks unprompted, which displaces no other


@dataclass(frozen=True, slots=True)
class Question(Generic[Data]):
    project: int | None
    person: int
    platform: str
    chat: str  # empty if it was sent from elsewhere to the person's private chat
    thread: str
    origin: str  # the user's message that led to it
    batch: str  # shared by the questions of one answer
    kind: str
    data: Data  # its payload, which is JSON here
    options: dict[str, str]  # each button's value, and its label
    typed: bool  # whether a bare reply can answer it
    answer: str | None = None
    id: int = 0

    def holding(self, data: Other) -> "Question[Other]":
        return replace(cast("Question[Other]", self), data=data)


class Addressee(NamedTuple):
    person: int
    platform: str
    chat: str
    private: bool


_COLUMNS = "project, person, platform, chat, thread, origin, batch, kind, data, options, typed, answer, id"
_THEIRS = "person = ?1 AND platform = ?2 AND chat IN (?3, iif(?4, '', ?3))"


def _question(row: Any) -> Question[str]:
    values = dict(zip(_COLUMNS.split(", "), row, strict=True))
    return Question(**values | {"options": json.loads(values["options"])})


class Questions(Repository):
    def add(self, question: Question[str]) -> int:
        values = asdict(question) | {"options": json.dumps(question.options), "id": None, "asked_at": now()}
        return self._db.insert("questions", **values)

    def get(self, question: int) -> Question[str] | None:
        row = self._db.row(f"SELECT {_COLUMNS} FROM questions WHERE id = ?", question)
        return _question(row) if row else None

    def in_message(self, to: Addressee, message: str) -> Question[str] | None:
        """In a group it may be someone else's."""
        sql = "SELECT question FROM sent WHERE platform = ? AND chat = ? AND message = ?"
        if question := self._db.value(sql, to.platform, to.chat, message):
            return self.get(question)
        sent_over = self.get(self._db.value(sql, to.platform, "", message)) if to.private else None
        return sent_over if sent_over and sent_over.person == to.person else None

    def latest(self, to: Addressee, under: str = "") -> list[Question[str]]:
        """The last batch that takes typed answers, or only of those under one message."""
        theirs = f"{_THEIRS} AND typed AND ?5 IN ('', thread, origin)"
        last = f"SELECT batch FROM questions WHERE {theirs} ORDER BY id DESC LIMIT 1"
        sql = f"SELECT {_COLUMNS} FROM questions WHERE {theirs} AND batch = ({last}) ORDER BY id"
        return list(map(_question, self._db.rows(sql, *to, under)))

    def in_batch(self, to: Addressee, batch: str) -> list[Question[str]]:
        sql = f"SELECT {_COLUMNS} FROM questions WHERE {_THEIRS} AND batch = ?5 ORDER BY id"
        return list(map(_question, self._db.rows(sql, *to, batch)))

    def last(self, to: Addressee) -> Question[str] | None:
        return self.get(
            self._db.value(f"SELECT max(id) FROM questions WHERE {_THEIRS} AND kind != ?5", *to, TIME_ZONE)
        )

    def newest(self, to: Addressee, kind: str, project: int | None) -> Question[str] | None:
        """Without a project, of any."""
        sql = f"SELECT max(id) FROM questions WHERE {_THEIRS} AND kind = ?5 AND (?6 IS NULL OR project = ?6)"
        return self.get(self._db.value(sql, *to, kind, project))

    def set_answer(self, question: int, answer: str) -> None:
        self._db.run("UPDATE questions SET answer = ? WHERE id = ?", answer, question)

    def last_message(self, question: int) -> str:
        """The id of the message that carries the question's buttons."""
        return (
            self._db.value("SELECT message FROM sent WHERE question = ? ORDER BY rowid DESC", question) or ""
        )
