"""What the bot has asked, of whom, and what it offered, so that answers survive a restart."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from storage.database import Repository, now


@dataclass(frozen=True, slots=True)
class Question:
    project: int | None
    person: int
    platform: str
    chat: str  # empty if it was sent from elsewhere to the person's private chat
    thread: str
    origin: str  # the user's message that led to it
    batch: str  # shared by the questions of one answer
    kind: str
    data: dict[str, Any]
    options: dict[str, str]  # each button's value, and its label
    typed: bool  # whether a bare reply can answer it
    answer: str | None = None
    id: int = 0


ASIDE = "timezone"  # the kind of question that the bot asks unprompted, which displaces no other
_COLUMNS = "project, person, platform, chat, thread, origin, batch, kind, data, options, typed, answer, id"
_THEIRS = "person = ?1 AND platform = ?2 AND chat IN (?3, iif(?4, '', ?3))"


def _question(row: Any) -> Question:
    values = dict(zip(_COLUMNS.split(", "), row, strict=True))
    return Question(**values | {name: json.loads(values[name]) for name in ("data", "options")})


class Questions(Repository):
    def add(self, question: Question) -> int:
        values = asdict(question) | {
            "data": json.dumps(question.data),
            "options": json.dumps(question.options),
        }
        return self._db.insert("questions", **values | {"id": None, "asked_at": now()})

    def get(self, question: int) -> Question | None:
        row = self._db.row(f"SELECT {_COLUMNS} FROM questions WHERE id = ?", question)
        return _question(row) if row else None

    def in_message(
        self, person: int, platform: str, chat: str, private: bool, message: str
    ) -> Question | None:
        """In a group it may be someone else's."""
        sql = "SELECT question FROM sent WHERE platform = ? AND chat = ? AND message = ?"
        if question := self._db.value(sql, platform, chat, message):
            return self.get(question)
        sent_over = self.get(self._db.value(sql, platform, "", message)) if private else None
        return sent_over if sent_over and sent_over.person == person else None

    def latest(self, person: int, platform: str, chat: str, private: bool, under: str = "") -> list[Question]:
        """The last batch asked of the person in the chat, or only of those under one message."""
        theirs = f"{_THEIRS} AND typed AND ?5 IN ('', thread, origin)"
        last = f"SELECT batch FROM questions WHERE {theirs} ORDER BY id DESC LIMIT 1"
        sql = f"SELECT {_COLUMNS} FROM questions WHERE {theirs} AND batch = ({last}) ORDER BY id"
        return list(map(_question, self._db.rows(sql, person, platform, chat, private, under)))

    def last(self, person: int, platform: str, chat: str, private: bool = False) -> Question | None:
        sql = f"SELECT max(id) FROM questions WHERE {_THEIRS} AND kind != ?5"
        return self.get(self._db.value(sql, person, platform, chat, private, ASIDE))

    def aside(self, person: int, platform: str, chat: str, private: bool) -> Question | None:
        sql = f"SELECT max(id) FROM questions WHERE kind = '{ASIDE}' AND answer IS NULL AND {_THEIRS}"
        return self.get(self._db.value(sql, person, platform, chat, private))

    def set_answer(self, question: int, answer: str) -> None:
        self._db.run("UPDATE questions SET answer = ? WHERE id = ?", answer, question)

    def last_message(self, question: int) -> str:
        """The message that carries its buttons."""
        return (
            self._db.value("SELECT message FROM sent WHERE question = ? ORDER BY rowid DESC", question) or ""
        )
