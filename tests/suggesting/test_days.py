from datetime import date, timedelta
from random import Random

from engine.plans.model import Activity, Calendar, Standing
from engine.suggesting.days import remainder, shared_out

MONDAY, WEEK = date(2026, 6, 1), Calendar("", holidays=(date(2026, 6, 4),))


def left(start, finish, standing=None, today=MONDAY, first=MONDAY, **fields):
    days = {"start": MONDAY + timedelta(start), "finish": MONDAY + timedelta(finish)}
    activity = Activity("A", "A", "Tile", **days, **fields)
    found = remainder(activity, standing or Standing.of(activity), WEEK, today, first)
    return round(found.percent), [day.day for day in found.days]


def test_days_keep_to_the_calendar_and_to_what_is_left():
    assert left(1, 7, status="not_started") == (0, [2, 3, 5, 8])
    assert left(-7, 7, status="in_progress", percent=40, today=date(2026, 6, 3)) == (40, [3, 5, 8])


def test_late_work_starts_again_today():
    assert left(-30, -20, status="in_progress", percent=50, duration_days=6) == (50, [1, 2, 3])
    assert left(-30, -20, status="not_started", remaining_days=2) == (0, [1, 2])


def test_reported_days_left_overrule_the_schedules_finish():
    assert left(-7, 30, Standing(80, MONDAY, remaining=2), remaining_days=20) == (80, [1, 2])


def test_days_before_the_look_ahead_count_as_worked():
    assert left(0, 10, status="not_started", first=date(2026, 6, 8)) == (50, [8, 9, 10, 11])
    assert left(-4, 1) == (50, [1, 2])


def test_tasks_fill_the_days_in_order():
    rng = Random(0)
    for _ in range(500):
        days = [MONDAY + timedelta(n) for n in range(rng.randint(1, 40))]
        shares = shared_out(days, [rng.choice((0.15, 1)) for _ in range(rng.randint(1, 9))])
        flat = [day for share in shares for day in share]
        assert all(shares) and flat == sorted(flat) and set(flat) == set(days)
        assert len(flat) == max(len(days), len(shares))


def test_work_that_waits_to_resume_gets_only_its_last_days():
    assert left(-30, 10, status="in_progress", percent=80, remaining_days=2) == (80, [10, 11])
