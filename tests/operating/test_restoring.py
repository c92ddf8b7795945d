import gzip
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from bot.runtime import clock
from bot.runtime.home import only_one, open_store
from bot.runtime.workshop import RANKER
from engine.matching.ranker import Ranker
from engine.refusal import Refusal
from storage import resuming, snapshots
from tests.operating.samples import dump, jpeg, link, query, send_photo
from tests.support.paths import RELEASES
from tests.support.site import CODE


@pytest.fixture
def restore(site, run):
    def stop_restore_and_start(*arguments, lost=False):
        site.store.close()
        if lost:
            shutil.rmtree(site.home)
        done = run("restore", *arguments)
        site.restart()
        return done

    return stop_restore_and_start


def test_the_conversation_carries_on(site, run, restore):
    sam, learned = site.member("Sam", "field"), Ranker.shipped().to_bytes()
    send_photo(sam, jpeg(), "roof membrane 50%")
    sam.one("A400")
    site.store.projects.set_learned(1, RANKER, learned)
    run("backup", "night.db")
    link(sam, "blacktop", "A500")
    done = restore("night.db")
    assert (done["projects"], done["shut_out"]) == (["Maple"], [])
    assert "roof membrane · 50%" in sam.one("links").text and "blacktop" not in sam.one("links").text
    assert "Linked" in link(sam, "hang rock level 3", "A320").text
    [photo] = site.store.reports.photos(1, site.now.date(), site.now.date())
    assert site.store.uploads.get(photo.upload).content == jpeg()
    assert site.store.projects.learned(1, RANKER) == learned
    assert ("blacktop",) in query(done["replaced"], "SELECT text FROM tasks")


@pytest.mark.parametrize("lost", [False, True])
def test_nothing_is_done_again(site, run, restore, lost):
    sam = site.member("Sam", "field")
    code = CODE.search(site.admin.one("invite planner").text)[0]
    sam.offered("paint walls")
    site.worker.accept(site.admin.message("report"))
    site.worker.accept(sam.message("links"))
    site.worker.drain(jobs=False)
    site.worker.accept(sam.message("help"))
    run("backup", "night.db")
    site.person("Pat").say(code)
    later = [sam.offered(text) for text in ("drywall", "studs")]
    restore("night.db", "--keep-access", lost=lost)
    site.worker.drain()
    assert site.collect() == []
    sam.one("1")  # meant for a list that this database never showed
    site.person("Eve").one(code)
    assert not site.store.people.by_account("test", "Eve")
    for text in ("framing", "paint", "roof", "paving"):
        sam.offered(text)
    for list_ in later:
        assert "no longer applies" in sam.press(list_, "1")[0].text
    assert site.store.tasks.decided(1) == []


def test_a_digest_is_not_sent_twice(site, run, restore):
    site.now = datetime.now(UTC) - timedelta(30)
    site.admin.say("digest on")
    run("backup", "night.db")

    def queued():
        for hours in range(0, 4 * 24, 2):
            clock.queue_due(site.store, site.workshop, datetime.now(UTC) - timedelta(hours=hours))
        return query(site.store.path, "SELECT kind FROM jobs")

    assert queued()
    restore("night.db")
    assert site.store.digests.all() and not queued()


def test_those_removed_since_stay_out(site, run, restore):
    sam, pat, bea = site.member("Sam", "field"), site.member("Pat", "planner"), site.member("Bea", "admin")
    site.admin.press(site.admin.one("project bind", chat="crew"), "Yes")
    run("backup", "night.db")
    site.admin.say("project remove Pat")
    site.admin.say("project remove Bea")
    site.admin.say("project unbind", chat="crew")
    done = restore("night.db")
    assert (done["shut_out"], done["groups_unbound"]) == (["Pat", "Bea"], 1)
    assert ["Roof Membrane" in each.one("find roof").text for each in (sam, pat, bea)] == [True, False, False]
    assert "Roof Membrane" not in sam.one("find roof", chat="crew").text


def test_with_no_database_to_vouch_for_them_people_wait_for_the_operator(site, run, restore):
    sam = site.member("Sam", "field")
    run("backup", "night.db")
    assert restore("night.db", lost=True)["shut_out"] == ["Ada", "Sam"]
    assert "Roof Membrane" not in sam.one("find roof").text
    assert restore("night.db", "--keep-access")["shut_out"] == []
    assert "Roof Membrane" in sam.one("find roof").text


def test_a_bad_file_changes_nothing(store, run):
    whole = Path(run("backup", "night.db")["path"]).read_bytes()
    Path("cut.db").write_bytes(whole[: len(whole) // 2])
    Path("holed.db").write_bytes(whole[:8192] + bytes(4096) + whole[12288:])
    Path("empty.db").touch()
    Path("cut.zip").write_bytes(b"PK\x03\x04 and no more")
    query("other.db", "CREATE TABLE projects (id)")
    query("night.db", "INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('tieback', 'later')")
    before = dump(store.path)
    for name, reason in {
        "cut.db": "damaged",
        "holed.db": "damaged",
        "cut.zip": "damaged",
        "empty.db": "not a Tieback",
        "other.db": "not a Tieback",
        "night.db": "newer Tieback",
        "missing.db": "cannot be read",
    }.items():
        with pytest.raises(Refusal, match=reason):
            run("restore", name)
    assert dump(store.path) == before
    assert not [each for each in store.path.parent.iterdir() if each.is_dir()]


@pytest.mark.parametrize("corrupt", [None, b"", b"garbage" * 1000], ids=["sound", "emptied", "garbled"])
def test_what_a_crash_left_is_kept_aside_whole(store, run, tmp_path, monkeypatch, corrupt):
    run("backup", "night.db")
    store.projects.add("Only in the log", "UTC")
    crashed = shutil.copytree(store.path.parent, tmp_path / "crashed")
    if corrupt is not None:
        (crashed / "tieback.db").write_bytes(corrupt)
    left = {name: (crashed / name).read_bytes() for name in ("tieback.db", "tieback.db-wal")}
    monkeypatch.setenv("TIEBACK_HOME", str(crashed))
    aside = Path(run("restore", "night.db")["replaced"])
    assert [file.name for file in crashed.glob("tieback.db*")] == ["tieback.db"]
    assert list(snapshots.verify(crashed / "tieback.db").projects.values()) == ["Maple"]
    assert {name: aside.with_name(name).read_bytes() for name in left} == left
    if corrupt is None:
        assert run("restore", aside)["projects"] == ["Maple", "Only in the log"]


@pytest.mark.parametrize("command", ["serve", "chat"])
def test_it_and_a_running_command_exclude_each_other(store, home, run, monkeypatch, command):
    run("backup", "night.db")
    store.close()
    with only_one(command, home), pytest.raises(Refusal, match=f"`tieback {command}` is using"):
        run("restore", "night.db")

    def start_meanwhile(*_):
        with pytest.raises(Refusal, match="tieback restore"), only_one(command, home):
            pass
        return ["refused"], 0

    monkeypatch.setattr(resuming, "resume", start_meanwhile)
    assert run("restore", "night.db")["shut_out"] == ["refused"]


def test_a_backup_of_an_earlier_release_is_brought_up_to_date(home, run):
    released = gzip.decompress((RELEASES / "release-0.1.0.db.gz").read_bytes())
    Path("old.db").write_bytes(released)
    assert run("restore", "old.db")["shut_out"] == []
    assert Path("old.db").read_bytes() == released
    assert open_store(home).people.by_account("terminal", "local").admin
