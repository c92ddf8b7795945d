from datetime import date, time

import pytest
from pydantic import TypeAdapter

from engine.plans.model import Activity, Calendar, Relation, Schedule
from tests.plans.samples import P6_XML, XER, read, refusal, task, xer


@pytest.mark.parametrize("file", [XER, P6_XML], ids=["xer", "xml"])
def test_everything_that_progress_needs_is_kept(file):
    schedule = read(file)
    assert (schedule.name, schedule.project, schedule.data_date) == ("Mill Street", "MILL", date(2026, 3, 9))
    notice, glaze = schedule.activities
    assert (notice.wbs, notice.kind, notice.percent, notice.finish) == (
        (),
        "milestone",
        100,
        date(2026, 3, 2),
    )
    assert glaze == Activity(
        key="A2",
        id="A2",
        name="Glaze café",
        wbs=("Façade", "Level 1"),
        status="in_progress",
        start=date(2026, 3, 5),
        finish=date(2026, 3, 12),
        percent=25,
        percent_type="duration",
        actual_start=date(2026, 3, 5),
        planned_start=date(2026, 3, 3),
        duration_days=4,
        remaining_days=3,
        float_days=-2,
        calendar="7",
        predecessors=(Relation("A1", "SS", 1),),
        cost=1200.5,
        codes=(("Responsibility", "Glazier"),),
        wbs_code="MILL.F.1",
        actual_start_time=time(7),
    )
    worked = Calendar("7", "Four tens", (0, 1, 2, 3), 10, (date(2026, 3, 9),), (date(2026, 3, 14),))
    assert schedule.calendar_of(glaze) == worked
    stored = TypeAdapter(Schedule)
    assert stored.validate_json(stored.dump_json(schedule)) == schedule


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("file", [XER, P6_XML], ids=["xer", "xml"])
def test_encodings_read_alike(file, encoding):
    assert read(file.encode(encoding)) == read(file)


def test_another_code_page_can_be_named():
    data = xer(TASK=[task(1, "Кладка стен")]).encode("cp1251")
    assert read(data, encoding="cp1251").activities[0].name == "Кладка стен"
    assert "klingon" in str(refusal(data, encoding="klingon"))


def test_optional_tables_and_blank_fields_are_not_needed():
    (activity,) = read(xer(TASK=[task(1, create_date="", target_drtn_hr_cnt="", wbs_id=5)])).activities
    assert (activity.id, activity.name, activity.wbs, activity.duration_days) == ("A1", "Pour slab", (), None)


def test_spaces_at_the_ends_of_lines():
    assert read(XER.replace("\r\n", "  \n")) == read(XER)


def test_decimal_commas():
    row = task(1, complete_pct_type="CP_Phys", phys_complete_pct="37,5", target_drtn_hr_cnt="7.5")
    (activity,) = read(xer(TASK=[row])).activities
    assert (activity.percent, activity.duration_days * 8) == (37.5, 7.5)


def test_units_percent():
    row = task(1, complete_pct_type="CP_Units", act_work_qty=10, remain_work_qty=25, remain_equip_qty=5)
    assert read(xer(TASK=[row])).activities[0].percent == 25


def test_junk_in_an_unused_table_leaves_names_intact():
    junk = b"%T\tPOBS\r\n%F\tpobs_name\r\n%R\t\x00\x81\xff\xfe\n\x9d\r\n%T\tTASK\r\n"
    assert read(XER.encode().replace(b"%T\tTASK\r\n", junk)) == read(XER)


@pytest.mark.parametrize("written", ['Set 6"" Base', 'Set 6" Base'])
def test_quotation_marks_do_not_move_later_columns(written):
    first, second = read(xer(TASK=[task(1, written, act_start_date="2026-03-02 08:00"), task(2)])).activities
    assert (first.name, first.start, second.id) == ('Set 6" Base', date(2026, 3, 2), "A2")


def test_namesakes_are_kept_apart():
    assert [each.key for each in read(xer(TASK=[task(1), task(2)])).activities] == ["A1", "A2"]


def test_the_largest_live_project_is_read_and_another_can_be_chosen():
    projects = [
        {"proj_id": 1, "proj_short_name": "FEB", "last_recalc_date": "2026-02-01 00:00"},
        {"proj_id": 2, "proj_short_name": "MAR", "last_recalc_date": "2026-03-01 00:00"},
        {"proj_id": 3, "proj_short_name": "EMPTY", "last_recalc_date": "2026-04-01 00:00"},
        {"proj_id": 4, "proj_short_name": "SMALL", "last_recalc_date": "2026-05-01 00:00"},
        {"proj_id": 5, "proj_short_name": "BASE", "orig_proj_id": 2},
    ]
    sizes = {1: 2, 2: 2, 4: 1, 5: 3}
    tasks = [task(10 * key + n, proj_id=key, task_code=f"A{n}") for key in sizes for n in range(sizes[key])]
    file = xer(PROJECT=projects, TASK=tasks)
    assert (read(file).project, read(file).other_projects) == ("MAR", ("FEB", "SMALL", "BASE"))
    assert len(read(file, project="small").activities) == 1
    question = refusal(file, project="APR")
    assert (question.field, question.choices) == ("project", ("MAR", "FEB", "SMALL", "BASE"))


@pytest.mark.parametrize("file", [XER, P6_XML], ids=["xer", "xml"])
def test_a_file_cut_anywhere_is_refused(file):
    for length in range(200, len(file) - 4, 37):
        assert refusal(file[:length]).key == "files.truncated"


@pytest.mark.parametrize(
    ("tables", "key"),
    [
        ({"PROJECT": [{"proj_id": 1}]}, "no_activities"),
        ({"TASK": [task(1), task(2, task_code="A1")]}, "repeated_id"),
        ({"TASK": [task(1, act_start_date="soon")]}, "bad_field"),
        ({"TASK": [task(1, target_drtn_hr_cnt="nan")]}, "bad_field"),
        ({"TASK": [task(1, wbs_id=1)], "PROJWBS": [{"wbs_id": 1, "parent_wbs_id": 1}]}, "limit_wbs_depth"),
    ],
)
def test_faults_are_named(tables, key):
    assert refusal(xer(**tables)).key == f"files.{key}"


def test_control_characters_in_xml_notes_are_passed_over():
    assert read(P6_XML.replace("<Project>", "<Project><Note>\x00\x1b&#x0;</Note>")) == read(P6_XML)
