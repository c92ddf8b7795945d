from datetime import date, time

import pytest

from engine.plans.model import Schedule
from tests.plans.samples import MSPROJECT, P6_XML, XER, element, msproject, read, task, xer


@pytest.mark.parametrize(
    ("written", "first_open"),
    [
        ("2026-03-09", 9),
        ("2026-03-09 00:00", 9),
        ("2026-03-09 8:00", 9),
        ("2026-03-09 11:59", 9),
        ("2026-03-09 12:00", 10),
        ("2026-03-09 23:59", 10),
        ("2026-03-09 late", 9),
    ],
)
def test_a_data_date_late_in_the_day_includes_that_day(written, first_open):
    schedule = read(xer(PROJECT=[{"proj_id": 1, "last_recalc_date": written}], TASK=[task(1)]))
    assert (schedule.data_date, schedule.first_open_day) == (date(2026, 3, 9), date(2026, 3, first_open))


def test_ms_project_s_status_date_has_its_time():
    schedule = read(
        msproject(element("Task", UID=1, Name="Dig"), more="<StatusDate>2026-03-09T17:00:00</StatusDate>")
    )
    assert (schedule.data_time, schedule.first_open_day) == (time(17), date(2026, 3, 10))


def test_no_day_is_open_without_a_data_date():
    assert Schedule("", ()).first_open_day is None


@pytest.mark.parametrize(
    ("content", "hour"), [(XER, 7), (P6_XML, 7), (MSPROJECT, 8)], ids=["xer", "p6", "ms"]
)
def test_actual_dates_keep_their_time_of_day(content, hour):
    begun = read(content).activities[1]
    assert (begun.actual_start_time, begun.actual_finish_time) == (time(hour), None)
