import pytest

from engine.plans import reading
from engine.plans.limits import LIMITS
from engine.plans.model import Lookahead, ReadOptions, Schedule
from engine.plans.reading import SentFile, read_links
from engine.plans.refusals import Ambiguity, NotAPlan
from engine.plans.sheets.named_columns import find_table, headers
from engine.plans.sheets.workbook import read_workbook
from engine.refusal import Refusal
from tests.plans.samples import MSPROJECT, XER, ods, ods_row, read, refusal, xlsx, zipped

PROSE = "La scuola sarà aperta al quartiere, con una palestra.\n" * 9
OTHERS = {
    "pdf": b"%PDF-1.7\ntask\nPour slab\n",
    "picture": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
    "noise": bytes(range(256)) * 4,
    "docx": zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": "<document/>"}),
    "doc": b"\xd0\xcf\x11\xe0" + "WordDocument\0".encode("utf-16-le"),
    "other xml": "<?xml version='1.0'?><svg/>",
    "prose": PROSE,
    "a chapter on works": PROSE + 'Lavori\n"Aperti" a tutti.\n' + PROSE,
    "a list in a sentence": PROSE + "Si indicano lavori, durata, costo, e ogni altra cosa.\n" + PROSE,
    "markdown": "# Brief\n\n| Attività | Durata |\n|---|---|\n| Progetto | 90 |\n",
    "objectives": "code,name,description\nA.1,Daylight,Rooms get daylight\n",
}


@pytest.mark.parametrize("kind", OTHERS)
def test_other_files_are_left_for_other_readers(kind):
    assert isinstance(refusal(OTHERS[kind]), NotAPlan)


def test_content_decides_and_the_name_only_names():
    assert read(XER, "photo.jpg").name == "Mill Street"
    assert read("id,wbs,name\nA1,Roof,Felt\n", "Depot.xer").name == "Depot"


@pytest.mark.parametrize(
    ("file", "kind"),
    [
        ("id,name,start,finish\nA1,Felt,2026-03-02,2026-03-06\n", Schedule),
        ("Attività,Inizio,Fine\nScavi,2026-03-02,2026-04-06\nTetto,2027-01-04,2027-02-01\n", Schedule),
        ("Attività,Inizio,Fine\nScavi,2026-03-02,2026-03-06\n", Lookahead),
        ("Description,Subcontractor\nPour slab,Concrete\n", Lookahead),
        ("3 week look-ahead\nActivity ID,Activity Name,Start\nA1,Felt,2026-03-02\n", Lookahead),
    ],
)
def test_schedule_or_lookahead(file, kind):
    assert isinstance(read(file), kind)


def test_a_sheet_that_could_be_either_is_asked_about():
    file = "ID,Task,Start\nA1,Felt,2026-03-02\n"
    assert refusal(file).field == "expect"
    assert isinstance(read(file, expect="schedule"), Schedule)
    assert isinstance(read(file, expect="lookahead"), Lookahead)


def test_a_zip_of_several_plans_is_asked_about():
    file = zipped({"march.xer": XER, "april.xml": MSPROJECT})
    assert refusal(file).choices == ("march.xer", "april.xml")
    assert read(file, member="april.xml") == read(MSPROJECT)


def test_links():
    assert read_links(b'\xef\xbb\xbfActivity_ID;Task\n0010;Pour, east\n\n1.10;"Felt"\n') == [
        ("Pour, east", "0010"),
        ("Felt", "1.10"),
    ]
    assert read_links(b"task,activity_id\n") == []
    with pytest.raises(Refusal, match="Row 2"):
        read_links(b"task,activity_id\nPour,\n")
    with pytest.raises(Refusal, match="task and activity_id"):
        read_links(b"task\nPour\n")


def far_corner(sheet):
    sheet["XFD1048576"] = "x"


BAD = {
    "empty": lambda: b"\xef\xbb\xbf \r\n",
    "damaged": lambda: xlsx([["task"]])[:-30],
    "password": lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage\0".encode("utf-16-le"),
    "xml_entities": lambda: MSPROJECT.replace("<Project ", '<!DOCTYPE Project [<!ENTITY a "b">]><Project '),
    "bad_xml": lambda: MSPROJECT.replace("</Title>", ""),
    "limit_xml_depth": lambda: MSPROJECT.replace("<Title>", "<a>" * 100),
    "limit_cells": lambda: xlsx([["task"]], far_corner),
    "limit_rows": lambda: "task\n" + "\n" * 600_000,
    "limit_columns": lambda: "task" + ",a" * 20_000 + "\n",
    "limit_tasks": lambda: "task\n" + "Pour\n" * 10_001,
    "limit_text": lambda: "task,trade\n" + "Pour " * 500 + ",Concrete\n",
    "limit_members": lambda: zipped({f"{n}.csv": "" for n in range(2001)}),
}


@pytest.mark.parametrize("key", BAD)
def test_bad_files_are_refused_by_cause(key):
    assert refusal(BAD[key]()).key == f"files.{key}"


def test_repeated_ods_cells_cannot_fill_the_memory():
    row = ods_row(["x"], 'table:number-rows-repeated="1000000"', 'table:number-columns-repeated="16000"')
    assert refusal(ods(row)).key in ("files.limit_cells", "files.damaged")


@pytest.mark.parametrize(
    ("limit", "file"),
    [
        ("megabytes", XER),
        ("unzipped", zipped({"a.xer": XER})),
        ("activities", XER),
        ("activities", MSPROJECT),
        ("activities", "id,wbs,name\nA1,Roof,Felt\n"),
        ("lines", XER),
        ("calendars", XER),
        ("exceptions", XER),
        ("exceptions", MSPROJECT),
        ("xml_tags", MSPROJECT),
        ("xml_fields", MSPROJECT),
    ],
    ids=lambda value: value if value in LIMITS else "",
)
def test_each_reader_keeps_the_limits(monkeypatch, limit, file):
    monkeypatch.setitem(LIMITS, limit, 0)
    assert refusal(file).key == f"files.limit_{limit}"


def test_a_file_is_parsed_once_for_all_its_readers(monkeypatch):
    opened = []
    monkeypatch.setattr(reading, "read_workbook", lambda data: opened.append(data) or read_workbook(data))
    file = SentFile(zipped({"week.xlsx": xlsx([["Task", "Start"], ["Pour slab", "03/04/2026"]])}))
    assert file.sheets() is file.sheets(quietly=True)
    with pytest.raises(Ambiguity):
        file.plan(ReadOptions())
    assert file.plan(ReadOptions(date_order="day_first")).tasks[0].start.month == 4
    assert len(opened) == 1


def test_a_long_note_does_not_stop_the_search_for_other_tables():
    file = SentFile(f"task,notes\nPour slab,{'Mind the sleeves. ' * 200}\n".encode())
    assert find_table(file.sheets(), "walk.columns", required=(8, 9)) is None
    assert not any(columns for _, _, columns in headers(file.sheets(), "code", "weight"))
    assert file.plan(ReadOptions()).tasks[0].text == "Pour slab"
