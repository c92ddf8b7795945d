from dataclasses import replace
from datetime import date, datetime
from io import BytesIO

import openpyxl
import pytest

from engine.plans.model import Standing
from engine.plans.p6_writer import import_workbook
from tests.plans.samples import read, task, xer

DAY = date(2026, 3, 5)


def exported(fields, **changes):
    (activity,) = read(xer(TASK=[task(1, **{"status_code": "TK_Active", **fields})])).activities
    content = import_workbook([(activity, replace(Standing.of(activity), **changes))])
    names, _, row = openpyxl.load_workbook(BytesIO(content))["TASK"].iter_rows(values_only=True)
    return dict(zip(names, row, strict=True))


def at(clock):
    return datetime.fromisoformat(f"{DAY} {clock}")


@pytest.mark.parametrize("clock", ["00:00", "07:00", "10:40", "22:15"])
def test_an_untouched_date_keeps_its_time(clock):
    assert exported({"act_start_date": f"{DAY} {clock}"}, percent=50)["act_start_date"] == at(clock)
    done = {
        "status_code": "TK_Complete",
        "act_start_date": "2026-03-02 14:20",
        "act_end_date": f"{DAY} {clock}",
    }
    row = exported(done, start=date(2026, 3, 3))
    assert (row["act_start_date"], row["act_end_date"]) == (datetime(2026, 3, 3, 8), at(clock))


@pytest.mark.parametrize(("began", "ended"), [("07:00", "17:00"), ("22:15", "22:15")])
def test_a_new_finish_is_never_before_the_start(began, ended):
    row = exported({"act_start_date": f"{DAY} {began}"}, percent=100, finish=DAY)
    assert (row["act_start_date"], row["act_end_date"]) == (at(began), at(ended))


def test_a_new_start_is_never_after_the_finish():
    row = exported({"act_start_date": "2026-03-02 08:00", "act_end_date": f"{DAY} 00:00"}, start=DAY)
    assert row["act_start_date"] == row["act_end_date"] == at("00:00")


@pytest.mark.parametrize(("began", "clock"), [("", "17:00"), (f"{DAY} 08:00", "08:00")])
def test_a_milestone_is_one_moment(began, clock):
    row = exported({"task_type": "TT_Mile", "act_start_date": began}, percent=100, start=DAY, finish=DAY)
    assert row["act_start_date"] == row["act_end_date"] == at(clock)


@pytest.mark.parametrize(
    ("fields", "percent"),
    [
        ({"complete_pct_type": "CP_Drtn", "target_drtn_hr_cnt": 80}, 100 * (80 - 26.6667) / 80),
        ({"complete_pct_type": "CP_Units", "act_work_qty": 1, "remain_work_qty": 2}, 100 / 3),
        ({"complete_pct_type": "CP_Phys", "phys_complete_pct": 12.3456}, 12.3456),
    ],
)
def test_untouched_figures_are_not_rounded(fields, percent):
    fields = {**fields, "remain_drtn_hr_cnt": 26.6667, "act_start_date": "2026-03-02 08:00"}
    row = exported(fields, start=DAY)
    assert (row["complete_pct"], 8 * row["remain_drtn_hr_cnt"]) == pytest.approx(
        (percent, 26.6667), abs=1e-10
    )
    row = exported(fields, percent=80, remaining=2)
    assert (row["complete_pct"], row["remain_drtn_hr_cnt"]) == (80, 2)


def test_a_corrected_start_does_not_complete_an_activity_held_at_100():
    row = exported({"phys_complete_pct": 100, "act_start_date": "2026-03-02 08:00"}, start=DAY)
    assert (row["status_code"], row["complete_pct"], row["act_end_date"]) == ("In Progress", 100, None)


def test_a_reopened_activity_loses_its_finish():
    done = {"status_code": "TK_Complete", "act_start_date": f"{DAY} 07:00", "act_end_date": f"{DAY} 15:00"}
    row = exported(done, percent=80, finish=None, remaining=1)
    assert list(row.values()) == ["A1", "In Progress", at("07:00"), None, 80, 1]
