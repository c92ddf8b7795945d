import shutil
from datetime import date
from importlib.util import find_spec

import pytest

from engine.plans.model import Relation
from tests.plans.samples import MSPROJECT, element, msproject, read, refusal

needs_mpxj = pytest.mark.skipif(
    not (shutil.which("java") and find_spec("mpxj")), reason="needs Java and MPXJ"
)
MPP = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600) + b"MSProject.MPP14"

# MPXJ cannot write .mpp. MS Project's text format takes the same road through it.
MPX = """MPX,Microsoft Project for Windows,4.0,ANSI
12,1,1,480,/,:,am,pm,20,20
0,MPXJ recognises a file by its first 512 bytes and passes over a shorter one.
20,Standard,0,1,1,1,1,1,0
25,2,08:00,12:00,13:00,17:00
25,3,08:00,12:00,13:00,17:00
25,4,08:00,12:00,13:00,17:00
25,5,08:00,12:00,13:00,17:00
25,6,08:00,12:00,13:00,17:00
30,Mill Street,,,Standard
60,ID,Unique ID,Name,Outline Level,Duration,% Complete,Start,Finish,Predecessors
61,90,98,1,3,40,44,50,51,70
70,1,11,Structure,1,10d,,02/03/2026,13/03/2026,
70,2,12,Pour slab,2,5d,40%,02/03/2026,06/03/2026,
70,3,15,Strip forms,2,5d,0%,09/03/2026,13/03/2026,2
""".replace("\n", "\r\n")


def test_tasks_without_summaries_and_blank_rows():
    schedule = read(MSPROJECT)
    assert [(each.key, each.id, each.name, each.wbs, each.kind) for each in schedule.activities] == [
        ("8", "2", "Pour & cure", ("Façade",), "task"),
        ("9", "4", "Glaze", ("Façade",), "task"),
        ("7", "5", "Handover", (), "milestone"),
    ]
    glaze = schedule.activities[1]
    assert (glaze.percent, glaze.duration_days, glaze.remaining_days, glaze.float_days) == (10, 5, 4.5, 3)
    assert (glaze.status, glaze.actual_start, glaze.planned_start) == (
        "in_progress",
        date(2026, 3, 4),
        date(2026, 3, 2),
    )
    assert (glaze.cost, glaze.codes, glaze.predecessors) == (
        1250.5,
        (("Area", "East"),),
        (Relation("8", "SS", 2),),
    )
    worked = schedule.calendar_of(glaze)
    assert (worked.weekdays, worked.holidays) == ((0, 1, 2, 3, 4, 5), (date(2026, 3, 9), date(2026, 3, 10)))


def test_a_key_outlasts_renumbering():
    (before,) = read(msproject(element("Task", UID=9, ID=1, Name="Glaze"))).activities
    _, after = read(
        msproject(element("Task", UID=10, ID=1, Name="Prime"), element("Task", UID=9, ID=2, Name="Glaze"))
    ).activities
    assert (before.key, before.id, after.key, after.id) == ("9", "1", "9", "2")


def test_slack_written_in_hours_is_taken_from_the_dates():
    row = element(
        "Task", UID=1, ID=1, Name="Glaze", Finish="2026-03-06", LateFinish="2026-04-03", TotalSlack=160
    )
    assert read(msproject(row)).activities[0].float_days == 20


def test_without_java_the_user_is_told_how_to_save_as_xml(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "Save it as MS Project XML" in str(refusal(MPP))


@needs_mpxj
def test_mpxj_converts_a_native_file():
    schedule = read(MPX)
    assert schedule.format == "mpp"
    assert [
        (each.key, each.id, each.name, each.wbs, each.percent, each.finish) for each in schedule.activities
    ] == [
        ("12", "2", "Pour slab", ("Structure",), 40, date(2026, 3, 6)),
        ("15", "3", "Strip forms", ("Structure",), 0, date(2026, 3, 13)),
    ]
    assert schedule.activities[1].predecessors == (Relation("12"),)


@needs_mpxj
def test_mpxj_refuses_a_damaged_mpp():
    assert refusal(MPP).key == "files.mpp_unreadable"
