from datetime import date

import pytest
from openpyxl.styles import Alignment

from engine.plans.model import Relation
from tests.plans.samples import read, refusal, xlsx

OUTLINES = {
    "levels": """ID,Name,Duration,Outline Level
0,Mill Street,9 days,0
1,Structure,9 days,1
2,Level 1,5 days,2
3,Pour slab,5 days,3
4,Roof,4 days,1
5,Set curbs,4 days,2
""",
    "a column called Level": """Level,Task Name,Duration,Start,Finish
1,Structure,9,2026-03-02,2026-03-13
2,Level 1,5,2026-03-02,2026-03-06
3,Pour slab,5,2026-03-02,2026-03-06
1,Roof,4,2026-03-16,2026-03-19
2,Set curbs,4,2026-03-16,2026-03-19
""",
    "outline numbers": "EDT;Nombre de tarea\n1;Structure\n1.1;Level 1\n1.1.1;Pour slab\n"
    "2;Roof\n2.1;Set curbs\n",
    "spaces": "Task Name,Duration\nStructure,9\n   Level 1,5\n      Pour slab,5\nRoof,4\n   Set curbs,4\n",
    "bands": """Activity ID,Activity Name,Original Duration
Mill Street,,9
  Structure,,9
    Level 1,,5
      A10,Pour slab,5
  Roof,,4
    A20,Set curbs,4
""",
    "codes with names": """Activity ID,WBS Code,WBS Name,Activity Name
A5,MILL.1,Structure,Survey
A10,MILL.1.1,Level 1,Pour slab
A20,MILL.2,Roof,Set curbs
""",
    "a column for each level": "ID,WBS 1,WBS 2,Name\nA10,Structure,Level 1,Pour slab\nA20,Roof,,Set curbs\n",
}


@pytest.mark.parametrize("way", OUTLINES)
def test_ways_to_show_the_wbs(way):
    found = {each.name: each.wbs for each in read(OUTLINES[way]).activities if each.name != "Survey"}
    assert found == {"Pour slab": ("Structure", "Level 1"), "Set curbs": ("Roof",)}


def test_indented_cells():
    def indent(sheet):
        sheet["A3"].alignment = sheet["A4"].alignment = Alignment(indent=1)

    file = xlsx([["Task Name", "Duration"], ["Roof", 4], ["Set curbs", 2], ["Lay membrane", 2]], indent)
    assert [(each.id, each.wbs) for each in read(file).activities] == [("3", ("Roof",)), ("4", ("Roof",))]


def test_areas_stand_in_for_levels_that_have_only_a_number():
    file = "Activity ID,WBS Code,Building,WBS Name,Activity Name\nA1,MILL.Works.2.5,Annex,Roof,Set curbs\n"
    assert read(file).activities[0].wbs == ("Works", "Annex", "Roof")


def test_floors_are_not_an_outline():
    file = "Activity ID,Level,Activity Name\nA1,1,Pour slab\nA2,2,Pour slab\nA3,1,Paint\n"
    assert [each.wbs for each in read(file).activities] == [("Level 1",), ("Level 2",), ("Level 1",)]


def test_p6_s_two_rows_of_headings():
    first, second = read(
        "task_code,status_code,wbs_id,task_name,target_drtn_hr_cnt,start_date,end_date,pred_details,user_field_9\n"
        "Activity ID,Activity Status,WBS Code,Activity Name,Original Duration(h),(*)Start,(*)Finish,"
        "(*)Predecessor Details,Area\n"
        "A10,Completed,MILL.1,Notice,0,,13-Mar-26 A,,\n"
        "A20,In Progress,MILL.1,Pour slab,40,16-Mar-26,20-Mar-26,A10: SS 2,East\n"
    ).activities
    assert (first.kind, first.start, first.actual_finish, first.percent) == (
        "milestone",
        *[date(2026, 3, 13)] * 2,
        100,
    )
    assert (second.duration_days, second.actual_start, second.actual_finish) == (5, date(2026, 3, 16), None)
    assert (second.predecessors, second.codes) == ((Relation("A10", "SS", 2),), (("Area", "East"),))
    assert second.wbs_code == "MILL.1"


def test_stacked_headings():
    (activity,) = read(
        "WBS,Activity Name,Planned,,Actual,\n,,Start,Finish,Start,Finish\n"
        "Roof,Set curbs,2026-03-02,2026-03-06,2026-03-04,\n"
    ).activities
    assert (activity.planned_start, activity.start, activity.finish) == tuple(
        date(2026, 3, n) for n in (2, 4, 6)
    )


def test_ids_stay_as_they_are_shown():
    def formats(sheet):
        sheet["A2"].number_format, sheet["A3"].number_format, sheet["D2"].number_format = "0000", "0.00", "0%"

    rows = [
        ["Activity ID", "WBS", "Name", "% Complete"],
        [10, "Roof", "Curbs", 0.01],
        [1.1, "Roof", "Felt"],
        [7, "Roof", "Tile"],
    ]
    activities = read(xlsx(rows, formats)).activities
    assert [(each.id, each.percent) for each in activities] == [("0010", 1), ("1.10", None), ("7", None)]


def test_keys_outlast_an_inserted_row():
    before = read("ID,Task Name,Duration,Predecessors\n1,Pour,1 wk,\n2,Pour,2 days,1FS+4 hrs\n").activities
    after = read("ID,Task Name,Duration\n1,Form,1 day\n2,Pour,1 wk\n3,Pour,2 days\n").activities
    assert [each.key for each in before] == [each.key for each in after[1:]] == ["Pour #1", "Pour #2"]
    assert (before[0].duration_days, before[1].predecessors) == (5, (Relation("Pour #1", "FS", 0.5),))
    assert read("ID,Unique ID,Task Name,Duration\n1,41,Pour,2 days\n").activities[0].key == "41"


def test_an_activity_without_a_name_is_kept():
    file = "activity_id,wbs,name,start\nA1,Roof,Curbs,2026-03-02\nA2,Roof, ,2026-03-03\n"
    assert [each.id for each in read(file).activities] == ["A1", "A2"]


def test_an_id_on_two_activities_is_refused_but_a_row_for_each_resource_is_not():
    file = "Activity ID,WBS,Name,Resources\nA1,Roof,Curbs,Crane\nA1,Roof,Curbs,Riggers\n"
    assert len(read(file).activities) == 1
    assert "Rows 2 and 4" in str(refusal(file + "A1,Roof,Felt,Roofers\n"))
