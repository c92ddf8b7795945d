"""What users stored with a release must open, whole, in every later one. The fixtures never change."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.conversation.payloads import KINDS
from bot.runtime.chat import Chat
from bot.runtime.home import open_store
from bot.runtime.workshop import Workshop

ANSWERS = {
    "0.1.0": {
        "links": "Drywall L3 · 60%",
        "review": "Roof › Weld membrane seams",
        "export links": "approved changes: 1",
        "grid v1": "O.1 Spatial flexibility",
    },
    "0.2.0": {
        "project Maple": "Maple",
        "links rock": "A220 hang rock · 70%",
        "find roof": "Roof Membrane",
        "export links": "approved changes: 1",
        "report": "report",
        "grid v1": "H.1 Infection",
        "weights": "H.2",
        "bids": "Quercia",
    },
    "0.3.0": {
        "project Maple": "Maple",
        "links corridor": "A420 Drywall L4",
        "constraints": "waiting on track, Acme",
        "export links": "approved changes: 2",
        "grid v1": "H.1 Infection",
        "bids": "Quercia",
    },
}


@pytest.fixture(params=ANSWERS)
def release(request, tmp_path):
    stored = Path(__file__).with_name(f"release-{request.param}.db.gz").read_bytes()
    (tmp_path / "tieback.db").write_bytes(gzip.decompress(stored))
    return request.param


def test_migrating_keeps_every_value(release, tmp_path):
    with closing(sqlite3.connect(tmp_path / "tieback.db")) as db:
        columns = db.execute(
            "SELECT t.name, group_concat(c.name) FROM sqlite_master t, pragma_table_info(t.name) c"
            " WHERE t.type = 'table' AND t.name NOT LIKE '%sqlite%' GROUP BY t.name"
        ).fetchall()

        def values():
            return {table: db.execute(f"SELECT {names} FROM {table}").fetchall() for table, names in columns}

        before = values()
        open_store(tmp_path)
        after = values()
    # A question's kind and data take their present shape, and lose nothing.
    names = dict(columns)["questions"].split(",")
    for old, new in zip(before.pop("questions"), after.pop("questions"), strict=True):
        old, new = dict(zip(names, old, strict=True)), dict(zip(names, new, strict=True))
        assert KINDS[new.pop("kind")].model_validate_json(new["data"]) and old.pop("kind")
        assert json.loads(old.pop("data")).items() <= json.loads(new.pop("data")).items() and old == new
    assert before["changes"] and after == before


def test_an_answered_message_that_0_1_0_left_waiting_is_closed(tmp_path):
    stored = Path(__file__).with_name("release-0.1.0.db.gz").read_bytes()
    (tmp_path / "tieback.db").write_bytes(gzip.decompress(stored))
    with closing(sqlite3.connect(tmp_path / "tieback.db")) as db, db:
        assert db.execute("UPDATE inbox SET state = 'ready' WHERE message IS NULL").rowcount
    assert open_store(tmp_path).inbox.ready(["terminal", "test"], [], None) == []


def test_the_conversation_carries_on(release, tmp_path, matcher, monkeypatch):
    monkeypatch.setenv("LANG", "C.UTF-8")
    store, shown = open_store(tmp_path), []
    chat = Chat(store, Workshop(store, matcher.store, matcher=matcher), shown.append, tmp_path)
    for message, expected in ANSWERS[release].items():
        shown.clear()
        chat.send(message)
        assert expected in "\n".join(shown)
    assert b"Drywall L3" in store.uploads.get(store.schedules.current(1).upload).content
