from io import BytesIO
from pathlib import Path
from random import Random
from zipfile import ZipFile

import openpyxl
import pytest

from bot.channels.base import Platform
from engine.refusal import Refusal
from storage import extracts
from tests.operating.samples import dump, fill, jpeg, link, send_photo
from tests.support.site import SMALL

FORMULA = '=HYPERLINK("x") roof membrane'


def test_every_table_is_copied_and_nothing_of_another_project(store, tmp_path):
    fill(store.path, store.projects.add("Zebra", "UTC").id, "zebra")
    tables, files = fill(store.path, 1, "maple"), []
    extracts.extract(store.path, 1, tmp_path / "copy.db", lambda *file: files.append(file[2:]))
    copied = {table for table, rows in dump(tmp_path / "copy.db").items() if len(rows) == 1}
    # Digests go with their asker's account, which `fill` does not make.
    assert tables - copied == {"invitations", "jobs", "outbox", "questions", "digests"}
    assert files == [(True, b"maple")]
    assert b"zebra" not in (tmp_path / "copy.db").read_bytes().lower()


def test_a_person_can_read_it_and_an_empty_folder_can_take_it(site, run, tmp_path, monkeypatch):
    sam = site.member("Sam", "field")
    send_photo(sam, jpeg(), f"{FORMULA} 50%", name="../../<b>roof.jpg")
    sam.one("A400")
    site.admin.say("progress")
    site.admin.say("approve all")
    site.store.projects.set_learned(1, "other", b"weights")
    site.admin.one("project new Zebra")
    site.admin.attach("zebra.csv", SMALL)
    link(site.member("Zebrowski", "field"), "zebra crossing", "A500")

    file = site.admin.one("project export maple").file
    archive = ZipFile(BytesIO(file.content))
    assert archive.read("files/0001-Maple.csv") == SMALL.encode()
    assert archive.read("photos/0002-_..__b_roof.jpg") == jpeg()
    book = openpyxl.load_workbook(archive.open("project.xlsx"))
    for content in (
        *map(archive.read, archive.namelist()),
        str([list(each.values) for each in book]).encode(),
    ):
        assert b"zebr" not in content.lower()
    words = book["Reports"]["E2"]
    assert (words.value, words.data_type) == (f"{FORMULA} 50%", "s")
    assert [list(book[name].values)[1][2] for name in ("Links", "Approvals")] == ["A400", "Yes"]
    assert list(book["Members"].values)[1:] == [("Sam", "field")]

    Path(file.name).write_bytes(file.content)
    with pytest.raises(Refusal, match="holds other projects"):
        run("restore", file.name)
    site.home = tmp_path / "empty"
    monkeypatch.setenv("TIEBACK_HOME", str(site.home))
    assert run("restore", file.name)["shut_out"] == ["Sam"]
    run("restore", file.name, "--keep-access")
    site.restart()
    assert "roof membrane · 50%" in sam.one("links").text
    assert (site.store.uploads.get(2).content, site.store.projects.learned(1, "other")) == (
        jpeg(),
        b"weights",
    )
    assert not site.store.people.by_account("test", "Ada")


def test_a_part_of_an_export_is_refused(store, run):
    store.uploads.keep(store.uploads.get(store.uploads.add("plan.xer", b"plan")), 1)
    with ZipFile(run("project", "export", "maple")["path"]) as whole, ZipFile("part.zip", "w") as part:
        part.write(database := whole.extract("restore/project.db"), "restore/project.db")
    with pytest.raises(Refusal, match="Restore the zip itself"):
        run("restore", database)
    with pytest.raises(Refusal, match="lacks its file number 1"):
        run("restore", "part.zip")


def test_too_large_for_the_chat_is_left_to_the_command(site, run, monkeypatch):
    monkeypatch.setattr(Platform, "largest_file", 1)
    uploads = site.store.uploads
    uploads.keep(uploads.get(uploads.add("big.pdf", Random(0).randbytes(10**6))), 1)
    reply = site.admin.one("project export")
    assert not reply.file and reply.text.endswith("tieback project export 1")
    assert run("project", "export", 1, "all.zip")["bytes"] > 10**6
    assert Path("all.zip").stat().st_mode & 0o777 == 0o600
    assert run("project", "list")["projects"][0].items() >= {"id": 1, "name": "Maple", "files": 2}.items()
