"""Look-aheads drawn as charts or folded into groups, and schedules whose cells mislead."""

from datetime import date, timedelta

import pytest

from tests.plans.samples import read, xlsx


def march(*days):
    return [date(2026, 3, day) for day in days]


def bars(plan):
    return [(task.text, task.start.day, task.finish.day) for task in plan.tasks]


def kinds(plan):
    return {each.kind: each.count for each in plan.warnings}


@pytest.mark.parametrize(
    "weeks",
    [march(2, 9, 16), march(6, 13, 20), march(1, 8, 15), [f"W/E {day:%d/%m/%Y}" for day in march(8, 15, 22)]],
)
def test_a_weeks_column_is_its_working_days(weeks):
    plan = read(xlsx([["Task", "Trade", *weeks], ["Dig", "Civil", "x", "x"], ["Pour", "Civil", "", "", "x"]]))
    assert bars(plan) == [("Dig", 2, 13), ("Pour", 16, 20)]


def test_a_chart_of_rooms_follows_arrows_and_its_legend_and_tells_other_codes():
    rows = [["Room", *march(2, 3, 4, 5, 6)], [101, "Drywall", "→", "→", "P", "P"], [102, "Q", "Screed", '"']]
    plan = read(xlsx([*rows, [], ["P", "Paint"]]))
    assert bars(plan) == [("Drywall", 2, 4), ("Paint", 5, 6), ("Screed", 3, 4)]
    assert kinds(plan) == {"cells": 1}


@pytest.mark.parametrize("above", [True, False])
def test_a_groups_summary_is_its_tasks_place(above):
    rows = [["Task", "Trade", "Start", "Finish"]]
    for level in ("Level 1", "Level 2"):
        tasks = [["Hang", "Drywall", *march(2, 3)], ["Tape", "Drywall", *march(4, 16)]]
        rows += [[level, "", *march(2, 16)], *tasks] if above else [*tasks, [level]]

    def fold(sheet):
        for number, row in enumerate(rows, 1):
            sheet.row_dimensions[number].outlineLevel = int(row[0] in ("Hang", "Tape"))

    found = [(task.text, task.context[0]) for task in read(xlsx(rows, fold), expect="lookahead").tasks]
    assert found == [("Hang", "Level 1"), ("Tape", "Level 1"), ("Hang", "Level 2"), ("Tape", "Level 2")]


HEADINGS = ["Activity ID", "Activity Name", "Duration", "Start", "Finish"]


def test_a_total_without_an_id_is_no_activity_and_hours_are_read():
    rows = [["A1", "Total shutdown", timedelta(hours=40), *march(2, 13)], ["A2", "Pour", 5, *march(16, 20)]]
    plan = read(
        xlsx([HEADINGS, *rows, ["", "Civil total", 9, *march(2, 20)], ["", "Job total", 9, *march(2, 20)]])
    )
    assert [(each.name, each.duration_days) for each in plan.activities] == [
        ("Total shutdown", 5),
        ("Pour", 5),
    ]


def test_durations_show_that_every_date_was_swapped():
    rows = [
        ["A1", "Dig", 5, date(2026, 2, 3), date(2026, 6, 3)],
        ["A2", "Pour", 4, date(2026, 9, 3), date(2026, 12, 3)],
    ]
    assert [each.finish for each in read(xlsx([HEADINGS, *rows])).activities] == march(6, 12)
    rows[0][2], rows[1][2] = 87, 66
    assert [each.finish.month for each in read(xlsx([HEADINGS, *rows])).activities] == [6, 12]


def test_predecessor_numbers_that_the_dates_contradict_are_left_out():
    rows = [[f"Step {n}", 1, day, day, n + 2] for n, day in enumerate(march(16, 17, 18, 19))]
    plan = read(xlsx([["Task Name", "Duration", "Start", "Finish", "Predecessors"], *rows]))
    assert not any(each.predecessors for each in plan.activities) and kinds(plan) == {"links": 4}
