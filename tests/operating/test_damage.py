"""Bytes that change on the disk, killed processes, a disk that fills, and files that exhaust memory."""

import signal
import sqlite3
import subprocess
import sys
import threading
import zlib
from datetime import datetime, timedelta

import numpy as np
import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.demo.tour import BRIEF, demo_file
from bot.messages import Attachment
from bot.operating import deleting, nightly
from bot.runtime import stored_schedules
from bot.settings import Settings
from engine.grid.reading.briefs import read_brief
from engine.matching.vector_cache import embed_cached
from engine.matching.wordings import WordingModel
from engine.refusal import Refusal
from storage import snapshots
from tests.conversation.grid.test_grids import send
from tests.operating.samples import files_holding, query
from tests.support.site import SMALL


def zero(path, table, column):
    [(content,)] = query(path, f"SELECT {column} FROM {table}")
    query(path, f"UPDATE {table} SET {column} = ?", content[:20] + bytes(64) + content[84:])


@pytest.mark.parametrize(("table", "column"), [("schedule_versions", "schedule"), ("uploads", "content")])
def test_a_damaged_backup_is_named_and_restored_only_on_request(site, run, tmp_path, table, column):
    run("backup", "night.db")
    site.store.close()
    zero(tmp_path / "night.db", table, column)
    with pytest.raises(Refusal, match=r"damaged data: Maple\.csv"):
        run("restore", "night.db")
    run("restore", "night.db", "--despite-damage")
    with pytest.raises(Refusal, match=r"was saved, but these are damaged .* Maple\.csv"):
        run("backup", "again.db")
    site.restart()
    assert "Roof Membrane" in site.admin.one("find roof").text
    site.admin.attach("Maple.csv", SMALL)
    assert not snapshots.verify(site.store.path).damaged


@pytest.mark.parametrize("sent", [SMALL, SMALL + "A600,Sitework,Fence\n"])
def test_a_schedule_whose_file_is_damaged_too_is_mended_by_sending_one(site, sent):
    zero(site.store.path, "schedule_versions", "schedule")
    zero(site.store.path, "uploads", "content")
    site.restart()
    assert "damaged on the disk" in site.admin.one("find roof").text
    site.admin.attach("Maple.csv", sent)
    assert "Roof Membrane" in site.admin.one("find roof").text


def test_a_zeroed_report_is_named_and_tallies_and_briefs_are_mended(site):
    site.admin.one("A400 roof membrane is at 40%")
    site.admin.one("yes")
    send(site.admin, BRIEF, demo_file(BRIEF).content)
    for table, column in (("mentions", "text"), ("briefs", "brief"), ("tallies", "tally")):
        query(
            site.store.path,
            f"UPDATE {table} SET {column} = CAST(zeroblob(30) AS {'BLOB' if table == 'briefs' else 'TEXT'})",
        )
    site.restart()
    assert (
        "0% → 40%" in site.admin.one("progress").text and len(snapshots.verify(site.store.path).damaged) == 2
    )
    assert "Nothing was exported" in site.admin.one("project export").text
    assert "now mended" in site.admin.attach(BRIEF, demo_file(BRIEF).content).text
    assert "O.1" in site.admin.say("grid")[1].text and BRIEF not in snapshots.verify(site.store.path).damaged


def killed_at(function, *arguments):
    code = f"import os, pathlib, bot.cli, storage.snapshots\n{function} = lambda *_: os.kill(os.getpid(), 9)"
    done = subprocess.run([sys.executable, "-c", f"{code}\nbot.cli.main()", *arguments])
    assert done.returncode == -signal.SIGKILL


def test_a_killed_restore_leaves_a_database_and_a_killed_backup_no_trace(store, run, tmp_path):
    killed_at("storage.snapshots.copy", "backup", "kept/night.db")
    assert list((tmp_path / "kept").iterdir())
    run("backup", "kept/later.db")
    assert [file.name for file in (tmp_path / "kept").iterdir()] == ["later.db"]
    store.projects.add("Oak", "UTC")
    store.close()
    killed_at("pathlib.Path.replace", "restore", "kept/later.db")
    assert list(snapshots.verify(store.path).projects.values()) == ["Maple", "Oak"]


def test_damaged_caches_are_built_again(matcher, tmp_path):
    texts, file = ["hang drywall", "pour slab"], tmp_path / "vectors"
    vectors, wordings = embed_cached(matcher.encoder, texts, file, None), WordingModel(tmp_path).embed(texts)
    file.write_bytes(file.read_bytes()[:-900] + bytes(900))
    [model] = tmp_path.glob("*.bin")
    model.write_bytes(model.read_bytes()[:-90_000])
    assert np.array_equal(embed_cached(matcher.encoder, texts, file, None), vectors)
    assert np.array_equal(WordingModel(tmp_path).embed(texts), wordings)


def arrives(person, name, content):
    site = person.site
    site.worker.accept(person.message(attachment=Attachment("file", name)))
    site.worker.fetched(site.store.inbox.to_fetch("test")[0].id, name, content.encode())
    site.worker.drain(jobs=False)


def test_an_import_outlasts_a_full_disk_and_its_sender_is_told_once(site, monkeypatch):
    def full(*_):
        error = sqlite3.OperationalError("database or disk is full")
        error.sqlite_errorcode = sqlite3.SQLITE_FULL
        raise error

    arrives(site.admin, "Maple.csv", SMALL + "A600,Sitework,Fence\n")
    with monkeypatch.context() as patched:
        patched.setattr(site.store.schedules, "add", full)
        patched.setattr("bot.runtime.worker._LONGEST_PAUSE", 0)
        for _ in range(7):
            with pytest.raises(sqlite3.OperationalError):
                site.worker.run_next_job()
    site.worker.drain()
    told, done = (each.text for each in site.collect() if not each.text.endswith("%…"))
    assert "disk is full" in told and "10 activities" in done


def test_a_long_import_lets_another_projects_job_go_first(site, monkeypatch):
    bea, begun, may_end = site.member("Bea", "admin"), threading.Event(), threading.Event()
    bea.one("project new Oak")

    def slow(upload, options, schedule):
        if upload.name == "Maple.csv":
            begun.set()
            may_end.wait(60)
        return stored_schedules.basis_of(upload, options, schedule)

    monkeypatch.setattr("bot.conversation.planner.schedules.basis_of", slow)
    arrives(site.admin, "Maple.csv", SMALL + "A600,Sitework,Fence\n")
    (first := threading.Thread(target=site.worker.run_next_job)).start()
    assert begun.wait(60)
    arrives(bea, "Oak.csv", SMALL)
    assert site.worker.run_next_job() and not site.worker.run_next_job()
    assert [each.chat for each in site.collect() if "activities." in each.text] == ["Bea"]
    may_end.set()
    first.join()
    assert "10 activities" in site.collect()[-1].text


def test_a_large_database_is_wiped_only_in_a_lull(site, monkeypatch):
    monkeypatch.setattr(deleting, "_QUICK", 0)
    with site.store.transaction():
        deleting.delete(site.store, 1)
    assert not deleting.sweep(site.store, site.workshop)
    monkeypatch.setattr(deleting, "_QUIET", timedelta(minutes=-1))
    assert deleting.sweep(site.store, site.workshop) and not files_holding(site.home, "Maple")


def drawing_of(lines):
    stream = zlib.compress(b"0 0 m 9 9 l S\n" * lines)
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R>>",
        b"<</Length %d/Filter/FlateDecode>>stream\n%b\nendstream" % (len(stream), stream),
    ]
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % each for each in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


@pytest.mark.skipif(sys.platform != "linux", reason="Memory is limited only there.")
def test_a_brief_that_would_exhaust_memory_is_refused():
    tables = ("|a" * 250 + "|\n" + "|-" * 250 + "|\n" + "|\n" * 250 + "\n") * 100
    with pytest.raises(Refusal, match="too much memory"):
        read_brief(drawing_of(15_000_000), "plan.pdf")
    with pytest.raises(Refusal, match="100000 cells"):
        read_brief(tables.encode(), "wide.md")


def test_a_changed_percent_is_named(site):
    site.admin.one("A400 roof membrane is at 40%")
    assert not snapshots.verify(site.store.path).damaged
    query(site.store.path, "UPDATE mentions SET percent = 0")
    assert snapshots.verify(site.store.path).damaged


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "is gone"), (b"", "is empty"), (b"SQLite format 3\0" * 99, "is damaged")]
)
def test_a_lost_database_is_not_started_anew(store, run, content, cause):
    job = nightly.Nightly(Settings())
    job.run_if_due(datetime.now())
    store.close()
    store.path.unlink() if content is None else store.path.write_bytes(content)
    with pytest.raises(Refusal, match=f"{cause}.*tieback restore"):
        CliRunner().invoke(app, ["chat"], catch_exceptions=False)
    assert run("restore", job.files()[-1])["projects"] == ["Maple"]


def test_training_makes_no_database_where_one_is_missing(home, run):
    with pytest.raises(Refusal, match="no Tieback database"):
        run("train", "project")
    assert not (home / "tieback.db").exists()
