import gc
import re
import sqlite3
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from types import SimpleNamespace

import pytest

from bot.conversation import actions
from bot.conversation.kinds import JobKind
from bot.messages import Attachment
from bot.operating import deleting
from engine.refusal import Refusal
from storage import erasure
from tests.operating.samples import dump, files_holding, fill, jpeg, link, query, send_photo
from tests.support.paths import DATA
from tests.support.site import SMALL

# What belongs to the installation. `Erasure.delete` deals with a project's share of each by name.
SHARED = {"people", "accounts", "contacts", "inbox", "sent", "erasures", "listening", "deleted_projects"}


def confirmation(person, command="project delete"):
    return re.search(r"(delete|elimina) \d{4}", person.one(command).text)[0]


def test_every_table_loses_the_project_and_keeps_the_others(store, home, run):
    fill(store.path, 1, "maple")
    before = dump(store.path)
    tables = fill(store.path, store.projects.add("Zebra", "UTC").id, "zebra")
    assert set(before) - tables <= SHARED
    query(store.path, "DELETE FROM jobs WHERE project = 2")  # its message is no real one
    with closing(sqlite3.connect(store.path)) as db:  # as where SQLite leaves freed pages as they are
        db.executescript("PRAGMA secure_delete = OFF; CREATE TABLE t AS SELECT 'zebra'; DROP TABLE t")
    assert files_holding(home, "zebra")
    assert run("project", "delete", "zebra", "--confirm", "Zebra")["wiped"]
    assert dump(store.path) == before
    assert files_holding(home, "zebra") == []


def test_no_cascade_scans_a_table_that_grows(store):
    unindexed = query(
        store.path,
        """SELECT m.name FROM sqlite_master m, pragma_foreign_key_list(m.name) k
        WHERE m.type = 'table' AND k."table" NOT IN ('projects', 'people')
        AND NOT EXISTS (SELECT 1 FROM pragma_table_info(m.name) WHERE pk = 1 AND name = k."from")
        AND NOT EXISTS (SELECT 1 FROM pragma_index_list(m.name) i, pragma_index_info(i.name) c
            WHERE c.seqno = 0 AND c.name = k."from")""",
    )
    assert unindexed == []


def test_an_admin_deletes_it_and_nothing_is_left(site, home, models):
    sam = site.member("Sam", "field")
    link(sam, "blacktop", "A500")
    send_photo(site.admin, jpeg("blue"))
    site.now += timedelta(hours=1)
    send_photo(waiting := site.member("Pat", "field"), jpeg())
    site.admin.one("project new Zebra")
    site.admin.attach("zebra.csv", SMALL.replace("Roof", "Zebra"))
    site.admin.press(site.admin.one("project bind", chat="crew"), "Yes")
    zoe = site.member("Zebrowski", "field")
    send_photo(zoe, jpeg() + b"zebra", "zebra membrane 50%")
    zoe.attach("zebra.bin", b"\0zebra")
    site.worker.accept(zoe.message("zebra, which crashes"))
    site.store.inbox.set_aside(site.store.erasure.open_messages()[0][0])
    schedule, cache = weakref.ref(site.workshop.schedule(2).schedule), models.cache / "project-2.safetensors"
    assert cache.exists()

    heard = site.admin.say(confirmation(site.admin))
    assert "now about Maple" in heard[0].text and "Backups and exports" in heard[1].text and len(heard) == 2
    gc.collect()
    assert (files_holding(home, "zebra"), cache.exists(), schedule()) == ([], False, None)
    assert query(site.store.path, "SELECT name FROM people") == [("Ada",), ("Sam",), ("Pat",)]
    assert "blacktop" in sam.one("links").text
    assert "photo kept" in waiting.one("roof membrane 10%").text


def test_it_cannot_be_confirmed_by_accident(site):
    ada, bea = site.admin, site.member("Bea", "admin")
    assert "private chat" in ada.say("project delete", chat="crew")[0].text
    assert "admin" in site.member("Pat", "planner").one("project delete").text
    words = confirmation(ada)
    for text in ("yes", "delete", "delete 1", words.split()[1]):
        assert "Nothing was deleted" in ada.one(text).text
    bea.say(words)
    ada.say(words, edited=True)
    ada.say(press=f"{query(site.store.path, 'SELECT max(id) FROM questions')[0][0]}:confirmed")
    words = confirmation(ada)
    site.workshop.loaded._models["listener"] = SimpleNamespace(transcribe=lambda *_: words)
    voice = (DATA / "drywall.ogg").read_bytes()
    assert words in site.deliver(ada.message(attachment=Attachment("voice", "note")), voice)[0].text
    ada.say(f"{confirmation(ada)} door frames")
    words = confirmation(ada)
    site.now += timedelta(minutes=11)
    assert "Too much time" in ada.one(words).text
    assert len(site.store.projects.all()) == 1
    ada.one("language it")
    assert "eliminato" in ada.one(confirmation(ada, "progetto elimina Maple")).text
    assert site.store.projects.all() == []


def test_the_command_wants_the_name_again(store, run):
    for arguments in (["Maple"], ["1", "--confirm", "yes"]):
        with pytest.raises(Refusal, match="Nothing was deleted"):
            run("project", "delete", *arguments)
    with pytest.raises(Refusal, match=r"Maple \(1\)"):
        run("project", "delete", "Oak", "--confirm", "Oak")
    assert store.projects.all()


def test_work_under_way_ends_cleanly_and_reaches_no_other_project(site, home, run, monkeypatch):
    site.admin.one("project new Zebra")
    site.admin.attach("plan.csv", SMALL)
    bea = site.member("Bea", "admin")
    bea.one("project zebra")

    def delete():
        site.worker.accept(bea.message("zebra roof membrane 50%"))
        run("project", "delete", "Zebra", "--confirm", "Zebra")

    def deleted_meanwhile(turn, _):
        with ThreadPoolExecutor() as elsewhere:  # a handler's own connection is read-only
            elsewhere.submit(delete).result()
        return lambda: turn.record("train", "zebra")

    monkeypatch.setitem(actions.JOBS, "train", JobKind(actions.PLANNER, deleted_meanwhile))
    heard = site.admin.say("train")
    assert [each.chat for each in heard if "did not act" in each.text] == ["Ada", "Bea"]
    assert not [each for each in heard if "went wrong" in each.text]
    assert site.store.tasks.undecided(1) == [] and files_holding(home, "zebra") == []
    schedule = weakref.ref(site.workshop._open[2].schedule)
    assert deleting.sweep(site.store, site.workshop)
    gc.collect()
    assert schedule() is None


def test_a_reader_only_delays_the_wipe(store, home, run, monkeypatch):
    monkeypatch.setattr(erasure, "_LOG_TRIES", 1)
    with closing(sqlite3.connect(store.path)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM projects").fetchall()
        assert not run("project", "delete", "Maple", "--confirm", "maple")["wiped"]
    assert store.erasure.pending() and store.erasure.wipe() and not store.erasure.pending()
    assert files_holding(home, "maple") == []
