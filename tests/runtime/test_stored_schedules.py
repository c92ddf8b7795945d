import gzip
import json
import zlib
from dataclasses import replace
from datetime import date, time

import pytest

from bot.runtime import stored_schedules
from bot.runtime.home import open_store
from engine.plans.model import ReadOptions
from engine.plans.reading import read_plan
from storage.database import Database
from tests.plans.samples import MSPROJECT, P6_XML, SCHEDULE, XER, read, task, xer, xlsx, zipped
from tests.support.paths import RELEASES

NEW = ("actual_start_time", "actual_finish_time", "unrounded_percent", "unrounded_remaining_days")
DEFAULTS = ReadOptions()


@pytest.fixture
def store(tmp_path):
    return open_store(tmp_path)


def released(store, schedule, content, options=DEFAULTS):
    """Stores the schedule as a release without times did."""
    project, person = store.projects.add("Mill", "UTC").id, store.people.add("Ada")
    change = store.changes.add(project, person, "schedule", "mill")
    version = store.schedules.add(change, store.uploads.add("mill", content), options, schedule)
    db = Database(store.path)
    fields = json.loads(zlib.decompress(db.value("SELECT schedule FROM schedule_versions")))
    del fields["data_time"]
    for activity in fields["activities"]:
        for name in NEW:
            del activity[name]
    db.run("UPDATE schedule_versions SET schedule = ?", zlib.compress(json.dumps(fields).encode()))
    return version


@pytest.mark.parametrize("text", [XER, P6_XML, MSPROJECT], ids=["xer", "p6", "ms"])
def test_an_older_version_gets_its_times_once(store, text, monkeypatch):
    version = released(store, read(text), text.encode())
    assert store.schedules.load(version) != read(text)
    assert stored_schedules.load(store, version) == store.schedules.load(version) == read(text)
    monkeypatch.delattr(stored_schedules, "read_plan")
    assert stored_schedules.load(store, version) == read(text)


def test_nothing_but_times_is_taken_and_only_for_the_same_dates(store):
    today = read(XER)
    notice, glaze = today.activities
    activities = (
        replace(notice, actual_start=date(2026, 1, 1), actual_start_time=None),
        replace(glaze, name='Say "data_time": now', percent=7),
        replace(glaze, key="gone", actual_start_time=None),
    )
    then = replace(today, name="As it was", activities=activities)
    assert stored_schedules.load(store, released(store, then, XER.encode())) == then


def test_the_file_is_read_with_its_own_options(store):
    projects = [
        {"proj_id": n, "proj_short_name": f"P{n}", "last_recalc_date": f"2026-03-09 {8 * n:02}:00"}
        for n in (1, 2)
    ]
    text = xer(PROJECT=projects, TASK=[task(1), task(2), task(3, proj_id=2)])
    content, options = zipped({"a.xer": text, "b.xer": XER}), ReadOptions(project="P2", member="a.xer")
    version = released(store, read_plan(content, "", options), content, options)
    assert stored_schedules.load(store, version).data_time == time(16)


@pytest.mark.parametrize("content", [b"", XER.encode()[:200], b"%PDF"])
def test_a_file_that_no_longer_reads_leaves_the_schedule_as_it_is(store, content):
    version = released(store, read(XER), content)
    before = store.schedules.load(version)
    assert stored_schedules.load(store, version) == before and store.schedules.lacking_times(version)


def test_a_sheet_is_not_read_again(store, monkeypatch):
    content = xlsx(SCHEDULE)
    version = released(store, read(content), content)
    monkeypatch.delattr(stored_schedules, "read_plan")
    assert stored_schedules.load(store, version) == read(content)


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_a_released_database_gets_its_times(release, tmp_path):
    stored = RELEASES / f"release-{release}.db.gz"
    (tmp_path / "tieback.db").write_bytes(gzip.decompress(stored.read_bytes()))
    store = open_store(tmp_path)
    version = store.schedules.current(1).id
    before, after = store.schedules.load(version), stored_schedules.load(store, version)
    assert [each.percent for each in after.activities] == [each.percent for each in before.activities]
    assert after.format == "sheet" or (after.data_time and not store.schedules.lacking_times(version))
