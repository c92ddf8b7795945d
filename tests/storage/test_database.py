import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.runtime.home import open_store
from engine.plans.model import ReadOptions
from engine.progress.model import Scope
from engine.refusal import Refusal
from storage.database import Database
from storage.tasks import identity


def test_it_is_durable(tmp_path):
    db = Database(tmp_path / "db")
    assert [db.value(f"PRAGMA {name}") for name in ("journal_mode", "synchronous", "foreign_keys")] == [
        "wal",
        2,
        1,
    ]


def test_a_failed_transaction_leaves_nothing(tmp_path):
    store = open_store(tmp_path)
    with pytest.raises(ZeroDivisionError), store.transaction():
        store.projects.add("Maple", "UTC")
        raise ZeroDivisionError
    assert store.projects.all() == []


def test_a_newer_database_is_refused(tmp_path):
    open_store(tmp_path)
    with sqlite3.connect(tmp_path / "tieback.db") as db:
        db.execute(
            "INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('tieback', 'from_the_future')"
        )
    with pytest.raises(Refusal, match="newer Tieback"):
        open_store(tmp_path)


def test_a_schedule_comes_back_whole_and_goes_with_its_project(tmp_path, demo):
    store = open_store(tmp_path)
    project, person = store.projects.add("Maple", "UTC").id, store.people.add("Ada")
    change = store.changes.add(project, person, "schedule", "a.xer")
    upload = store.uploads.keep(store.uploads.get(store.uploads.add("a.xer", b"bytes")), project)
    store.tasks.decide(change, store.tasks.ensure(project, "hang rock").id, {"A1": Scope()}, [])
    assert store.schedules.load(store.schedules.add(change, upload, ReadOptions(), demo)) == demo
    db = Database(tmp_path / "tieback.db")
    db.run("DELETE FROM projects")
    assert [
        db.value(f"SELECT count(*) FROM {t}") for t in ("uploads", "schedule_versions", "tasks", "decisions")
    ] == [0] * 4


@given(st.lists(st.from_regex(r"[a-z]{1,6}|[0-9]{1,2}", fullmatch=True), min_size=1, max_size=5))
def test_case_and_punctuation_make_no_new_task(words):
    assert identity(" ".join(words)) == identity(f" {',  '.join(words).upper()}.")


def test_what_makes_another_task():
    texts = [
        identity("slab level 1"),
        identity("slab level -1"),
        identity("slab level 1", ["Shop"]),
        identity("slab level 1", (), 2),
    ]
    assert len(set(texts)) == 4
