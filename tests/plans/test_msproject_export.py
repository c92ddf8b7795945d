import shutil
from dataclasses import replace
from datetime import date, datetime, timedelta
from importlib.util import find_spec
from random import Random

import pytest

from engine.plans.model import Standing
from engine.plans.mpp import convert_to_xml
from engine.plans.msproject_writer import with_progress
from engine.refusal import Refusal
from tests.plans import msproject_files as files
from tests.plans.msproject_files import (
    MONDAY,
    OFFICE,
    any_progress,
    at,
    hours,
    office_file,
    project,
    site_file,
)
from tests.plans.msproject_rules import File, check
from tests.plans.samples import element, read


def march(day, hour=None, minute=0):
    return date(2026, 3, day) if hour is None else datetime(2026, 3, day, hour, minute)


def written(content, uid, values, through=None):
    activity = next(each for each in read(content).activities if each.key == str(uid))
    return with_progress(content, [(activity, values)], through=through)


def exported(content, uid, values, through=None):
    """The task and its assignments, in a file that keeps every rule."""
    result = written(content, uid, values, through)
    check(content, result, {uid: values}, through)
    return File(result).tasks[uid], File(result).assigned(uid)


def of(record, tags):
    return tuple(record[tag] for tag in tags.split())


def any_update(random, content):
    pairs = [(each, any_progress(random, each)) for each in read(content).activities if random.random() < 0.8]
    through = random.choice([None, pairs[0][0].start + timedelta(random.randint(0, 30))]) if pairs else None
    result = with_progress(content, pairs, through=through)
    check(content, result, {int(a.key): new for a, new in pairs if new != Standing.of(a)}, through)
    return result


@pytest.mark.parametrize("shape", [site_file, office_file])
@pytest.mark.parametrize("seed", range(12))
def test_the_rules_hold_through_one_update_after_another(shape, seed):
    random, content = Random(seed), shape()
    for _ in range(4):
        content = any_update(random, content)


def test_a_finished_task_lasts_from_start_to_finish_and_has_no_work_left():
    task, (crew,) = exported(office_file(), 2, Standing(100, march(9), march(13), 0))
    assert of(task, "Start Finish Duration ActualDuration") == (
        march(9, 8),
        march(13, 17),
        32,
        32,
    )  # a holiday
    assert of(crew, "ActualFinish ActualWork RemainingWork Units") == (march(13, 17), 40, 0, 1.25)


def test_a_late_start_moves_the_finish_by_the_task_s_own_hours():
    task, (nobody,) = exported(site_file(), 2, Standing(25, march(14), None, 1.5))
    # Saturday has four hours, and this Sunday two.
    assert of(task, "Start Stop Resume Finish") == (march(14, 7), march(14, 11), march(15, 8), march(17, 9))
    assert of(nobody, "ActualWork RemainingWork") == (4, 12)


def test_what_is_left_resumes_after_the_cut_off_unless_the_task_is_manual():
    values = Standing(40, MONDAY, None, 3)
    task, (nobody,) = exported(office_file(), 1, values, through=march(9))
    for each in (task, nobody):
        assert of(each, "Stop Resume Finish") == (march(3, 17), march(11, 8), march(13, 17))
    assert exported(office_file(), 6, values, through=march(9))[0]["Finish"] == march(6, 17)


def test_the_planner_s_own_pause_is_kept():
    paused = written(office_file(), 1, Standing(40, MONDAY, None, 3), through=march(22))
    task, _ = exported(paused, 1, Standing(60, MONDAY, None, 2), through=march(11))
    assert of(task, "Stop Resume Finish") == (march(4, 17), march(23, 8), march(24, 17))


def test_each_crew_is_as_far_as_its_own_part_of_the_task():
    task, crews = exported(office_file(), 3, Standing(40, MONDAY, None, 3))
    assert [of(each, "PercentWorkComplete Start") for each in crews] == [
        (40, march(2, 8)),
        (100, march(2, 8)),
        (0, march(5, 8)),
    ]
    assert of(task, "ActualWork PercentWorkComplete ActualCost") == (32, 44, 320000)


def test_materials_and_costs_accrue_their_own_way_and_are_not_work():
    task, (crew, concrete, crane) = exported(office_file(), 5, Standing(40, MONDAY, None, 3))
    assert of(concrete, "ActualWork Units ActualCost") == (12, 30, 300000)
    assert (crew["ActualCost"], crane["ActualCost"]) == (160000, 0)
    assert of(task, "ActualWork ActualCost") == (16, 160000 + 300000 + 40000)  # the last is of its fixed cost
    assert [each["Type"] for each in task.all("TimephasedData") + crew.all("TimephasedData")] == [9, 4]


def test_costs_that_were_typed_in_are_kept():
    values = Standing(40, MONDAY, None, 3)
    by_hand = File(written(office_file("<EditableActualCosts>1</EditableActualCosts>"), 5, values))
    assert not any(each["ActualCost"] for each in (by_hand.tasks[5], *by_hand.assigned(5)))
    crane = b"<ResourceUID>5</ResourceUID><PercentWorkComplete>0</PercentWorkComplete><ActualCost>"
    invoiced = office_file().replace(crane + b"0", crane + b"70000")
    assert of(exported(invoiced, 5, values)[1][2], "ActualCost RemainingCost") == (70000, 130000)


def test_overtime_is_split_like_the_rest():
    content = office_file().replace(
        b"<RegularWork>", b"<OvertimeWork>PT10H0M0S</OvertimeWork><RegularWork>", 1
    )
    (crew,) = File(written(content, 2, Standing(40, MONDAY, None, 6))).assigned(2)
    assert of(crew, "ActualOvertimeWork RemainingOvertimeWork Units") == (4, 6, 30 / 80)


def test_a_reopened_task_and_a_lower_percent_give_work_back():
    done = written(office_file(), 5, Standing(100, MONDAY, march(6), 0))
    task, (crew, _, crane) = exported(done, 5, Standing(80, MONDAY, None, 1))
    assert (task["ActualFinish"], crew["RemainingWork"], crane["ActualCost"]) == (None, 8, 0)
    further = written(office_file(), 5, Standing(80, MONDAY, None, 1))
    task, (crew, _, _) = exported(further, 5, Standing(20, MONDAY, None, 4))
    assert (task["Stop"], task["Finish"], crew["ActualWork"]) == (march(2, 17), march(6, 17), 8)


def test_a_milestone_keeps_its_hour():
    task, (nobody,) = exported(office_file(), 4, Standing(100, march(11), march(11), 0))
    assert task["ActualStart"] == task["ActualFinish"] == nobody["ActualFinish"] == march(11, 17)


def test_work_on_a_day_off_does_not_make_a_milestone():
    assert exported(office_file(), 1, Standing(100, march(7), march(7), 0))[0]["Duration"] == 8


def test_an_elapsed_duration_runs_through_nights_and_days_off():
    assert exported(office_file(), 7, Standing(0, march(6), None, 3))[0]["Finish"] == march(9, 8)


def test_percent_and_days_left_both_hold_where_the_duration_fits_neither():
    assert exported(office_file(), 1, Standing(50, MONDAY, None, 4))[0]["Duration"] == 64


def test_a_start_planned_for_closing_time_is_not_kept():
    content = project([OFFICE], [files.task(1, at(2, 17), at(3, 17), 8)])
    assert of(exported(content, 1, Standing(100, MONDAY, MONDAY, 0))[0], "Start Duration") == (march(2, 8), 8)


def test_a_finish_stays_on_its_day_in_a_calendar_that_runs_to_midnight():
    calendar = element("Calendar", files.week([(0, 0)]), UID=1)
    content = project([calendar], [files.task(1, at(2, 0), at(3, 0), 24)])
    task = File(written(content, 1, Standing(100, march(4), march(4), 0))).tasks[1]
    assert of(task, "ActualStart ActualFinish") == (march(4, 0), march(4, 23, 59))


def test_another_work_week_counts_for_its_period():
    short = element("WorkWeek", files.period(march(3)), files.week([(8, 12)]))
    calendar = OFFICE.replace("</Calendar>", element("WorkWeeks", short) + "</Calendar>")
    content = project([calendar], [files.task(1, at(2, 8), at(4, 17), 20)])
    assert File(written(content, 1, Standing(100, MONDAY, march(5), 0))).tasks[1]["Duration"] == 28


def test_a_manual_task_with_words_for_dates_gets_dates():
    row = element("Task", UID=1, Name="Dig", Manual=1, StartText="TBD")
    task = File(written(project([OFFICE], [row]), 1, Standing(50, MONDAY))).tasks[1]
    assert of(task, "ManualStart ManualFinish StartText") == (march(2, 8), march(2, 17), None)


def test_a_task_at_100_without_a_finish_stays_so():
    content = project([OFFICE], [files.task(1, at(2, 8), at(6, 17), 40, PercentComplete=100)])
    values = replace(Standing.of(read(content).activities[0]), start=march(3))
    task = File(written(content, 1, values)).tasks[1]
    assert of(task, "PercentComplete ActualFinish ActualDuration") == (100, None, 32)


def test_a_duration_beyond_any_calendar_is_refused():
    content = project([OFFICE], [files.task(1, at(2, 8), at(6, 17), 10**9, RemainingDuration=hours(10**9))])
    with pytest.raises(Refusal, match="not sent"):
        written(content, 1, Standing(50, MONDAY))


@pytest.mark.skipif(not (shutil.which("java") and find_spec("mpxj")), reason="needs Java and MPXJ")
def test_mpxj_reads_tasks_and_assignments_back():
    content = any_update(Random(1), office_file())
    ours, theirs = File(content), File(convert_to_xml(content))
    dates = "Start Finish ActualStart ActualFinish"
    for uid, task in ours.tasks.items():
        assert of(theirs.tasks[uid], f"{dates} PercentComplete") == of(task, f"{dates} PercentComplete")
    for uid, each in ours.assignments.items():
        assert of(theirs.assignments[uid], dates) == of(each, dates)
        assert (theirs.assignments[uid]["ActualWork"] or 0) == pytest.approx(
            each["ActualWork"] or 0, abs=0.01
        )
