import errno
import gzip
import subprocess
import sys
import threading
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from bot.operating import disk, nightly
from bot.runtime import clock
from bot.runtime.home import open_store
from bot.runtime.workshop import Workshop
from bot.settings import Settings
from engine.refusal import Refusal
from storage import snapshots
from tests.fakes.driver import wait_for
from tests.operating.samples import query
from tests.support.paths import RELEASES
from tests.support.serving import environment

NOON = datetime(2026, 6, 2, 12)


def test_a_backup_is_of_one_moment_while_others_write(store, run):
    stop, person = threading.Event(), store.people.add("Ada")

    def write():
        while not stop.is_set():
            with store.transaction():
                store.changes.add(1, person, "photo", "")
                store.uploads.add("photo.jpg", bytes(20_000))

    writer = threading.Thread(target=write)
    writer.start()
    try:
        wait_for(lambda: store.records.size(1).changes)
        made = [run("backup", f"{number}.db") for number in range(3)]
    finally:
        stop.set()
        writer.join()
    for each in made:
        path = Path(each["path"])
        [(changes, uploads)] = query(path, "SELECT (SELECT count(*) FROM changes), count(*) FROM uploads")
        assert changes == uploads > 0
        assert (path.stat().st_mode & 0o777, path.stat().st_size) == (0o600, each["bytes"])


def test_it_leaves_an_older_source_as_it_is_and_needs_no_torch(home, tmp_path):
    released = gzip.decompress((RELEASES / "release-0.1.0.db.gz").read_bytes())
    home.mkdir()
    (home / "tieback.db").write_bytes(released)
    script = "import sys; from bot.cli import app; app(['backup', 'out'], standalone_mode=False)"
    script += "; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], env=environment(home), check=True)
    assert [(file.name, file.read_bytes()) for file in home.iterdir()] == [("tieback.db", released)]
    [made] = (tmp_path / "out").iterdir()
    assert snapshots.verify(made).projects


def test_no_database_no_backup(home, run):
    with pytest.raises(Refusal, match="no Tieback database"):
        run("backup")
    assert not home.exists()


def test_nothing_is_overwritten(store, run, tmp_path):
    Path("mine.db").write_text("mine")
    with pytest.raises(Refusal, match="exists already"):
        run("backup", "mine.db")
    with pytest.raises(Refusal, match="exists already"), disk.new_file(tmp_path / "late.db"):
        Path("late.db").write_text("late")
    assert {file.name: file.read_text() for file in tmp_path.glob("*.db*")} == {
        "mine.db": "mine",
        "late.db": "late",
    }


def test_a_full_disk_leaves_no_file(store, run, monkeypatch):
    def fill_up(_, target):
        target.write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(snapshots, "copy", fill_up)
    with pytest.raises(Refusal, match="disk filled up"):
        run("backup", "out")
    monkeypatch.setattr(disk, "free_bytes", lambda _: disk.RESERVE)
    with pytest.raises(Refusal, match="too full"):
        run("backup", "out")
    assert not list(Path("out").iterdir())


def test_a_copy_that_fails_its_check_is_never_named(store, run):
    query(store.path, "INSERT INTO members VALUES (99, 99, 'field')")
    with pytest.raises(Refusal, match="damaged"):
        run("backup", "out")
    assert not list(Path("out").iterdir())


def test_one_a_night_and_only_its_own_are_pruned(store, home, tmp_path, run):
    settings = Settings(backups=tmp_path / "shared", backups_kept=2)
    open_store(tmp_path / "other")
    other = nightly.Nightly(Settings(home=tmp_path / "other", backups=settings.backups))
    other.run_if_due(NOON - timedelta(30))
    by_hand = Path(run("backup", settings.backups)["path"])

    def after(hours):
        restarted = nightly.Nightly(settings)
        restarted.run_if_due(NOON + timedelta(hours=hours))
        return [file.stem[-11:-4] for file in restarted.files()]

    assert after(0) == after(1) == after(13) == ["0602-12"]
    assert after(14) == ["0602-12", "0603-02"]
    assert after(24 * 9) == ["0603-02", "0611-12"]
    assert after(-48) == ["0531-12", "0611-12"]  # the clock was set back
    assert by_hand.exists() and len(other.files()) == 1


def test_a_failure_prunes_nothing_is_recorded_and_is_tried_again(store, home, monkeypatch, caplog):
    job = nightly.Nightly(Settings(backups_kept=1))
    job.run_if_due(NOON)
    before, tomorrow = job.files(), NOON + timedelta(1)
    with monkeypatch.context() as full:
        full.setattr(disk, "free_bytes", lambda _: disk.RESERVE)
        job.run_if_due(tomorrow)
    job.run_if_due(tomorrow + timedelta(minutes=1))
    assert job.files() == before and "too full" in caplog.text
    assert "too full" in (home / nightly.FAILURE).read_text()
    (home / "backups" / f".{before[0].name}.killed{disk.PARTIAL}").touch()
    job.run_if_due(tomorrow + timedelta(hours=1))
    assert list((home / "backups").iterdir()) == job.files() != before
    assert not (home / nightly.FAILURE).exists()


def test_it_is_on_by_default_and_can_be_switched_off(store, home, monkeypatch):
    nightly.Nightly(Settings(backups_kept=0)).run_if_due(NOON)
    assert not (home / "backups").exists()
    stop = clock.start(store, Workshop(store, Settings().model_store()), Settings(), lambda: None)
    wait_for(nightly.Nightly(Settings()).files)
    stop()
    monkeypatch.setenv("TIEBACK_BACKUPS_KEPT", "a week")
    with pytest.raises(Refusal, match="TIEBACK_BACKUPS_KEPT is not valid"):
        Settings()
