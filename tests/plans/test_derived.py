import weakref

from engine.plans.model import Activity, Schedule
from engine.progress.outlook import layout_of


def test_a_layout_lasts_as_long_as_its_schedule_however_many_there_are():
    schedules = [Schedule(f"Job {n}", (Activity("A1", "A1", "Pour slab"),)) for n in range(20)]
    layouts = [weakref.ref(layout_of(schedule)) for schedule in schedules]
    assert [layout_of(schedule) for schedule in schedules] == [layout() for layout in layouts]
    schedules.clear()
    assert not any(layout() for layout in layouts)
