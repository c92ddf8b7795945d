"""Files as other tools write them. Those in `faults/` are model-written, each with its right values."""

import json
from datetime import date, datetime
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from engine.plans.omissions import told
from engine.plans.sheets.durations import days_in
from engine.plans.updates import with_keys_of
from tests.plans.samples import (
    SCHEDULE,
    XER,
    element,
    msproject,
    ods,
    ods_row,
    read,
    refusal,
    task,
    xer,
    xlsx,
)

FAULTS = Path(__file__).with_name("faults")
EXPECTED = json.loads((FAULTS / "expected.json").read_text(encoding="utf-8"))
ONLY_TOLD = {"formula-dates-a.xlsx": "formulas", "unread-month-a.csv": "cells"}


def holds(expected, found):
    if isinstance(expected, dict):
        return all(holds(value, found[key]) for key, value in expected.items())
    if isinstance(expected, list):
        return len(expected) == len(found) and all(map(holds, expected, found))
    return expected == found


def omitted(plan):
    assert told(plan.warnings, "en") != told(plan.warnings, "it") or not plan.warnings
    return {each.kind: each.count for each in plan.warnings}


def logic(schedule):
    names = {each.key: each.name for each in schedule.activities}
    return {
        each.name: [(names[link.predecessor], link.kind, link.lag_days) for link in each.predecessors]
        for each in schedule.activities
        if each.predecessors
    }


@pytest.mark.parametrize("name", EXPECTED)
def test_each_fault_is_read_right_or_told(name):
    case, content = EXPECTED[name], (FAULTS / name).read_bytes()
    if not case["count"]:
        assert refusal(content).key == "files.only_hidden"
        return
    plan = read(content, name)
    dumped = TypeAdapter(type(plan)).dump_python(plan, mode="json")
    records = dumped["activities" if case["kind"] == "schedule" else "tasks"]
    assert len(records) == case["count"]
    if name in ONLY_TOLD:
        assert ONLY_TOLD[name] in omitted(plan)
    else:
        assert [each for each in case["expect"] if not any(holds(each, r) for r in records)] == []


def test_a_clean_file_has_no_warnings():
    assert not read(xlsx(SCHEDULE)).warnings
    assert not read(XER).warnings


@pytest.mark.parametrize(
    ("text", "days"),
    [
        *[("3 wks", 15), ("2 mons?", 40), ("1d 4h", 1.5), ("-2 gg", -2), ("3 edays", 3), ("36 ehrs", 1.5)],
        *[
            ("P-1D", -1),
            ("PT12H0M0S", 1.5),
            ("2,5 días", 2.5),
            ("4 working days", 4),
            ("3 m", None),
            ("soon", None),
        ],
    ],
)
def test_durations_are_read_by_their_unit(text, days):
    assert days_in(text) == days


@pytest.mark.parametrize(
    ("written", "link"),
    [
        *[("7", ("FS", 0)), ("7ss+1 wk", ("SS", 5)), ("7+2d", ("FS", 2)), ("7 (FF -1)", ("FF", -1))],
        *[("7FS+50%", ("FS", 2)), ("7-SS>P3D", ("SS", 3)), ("7FC+1,5 días", ("FS", 1.5)), ("Dig", ("FS", 0))],
    ],
)
def test_links_are_read_in_each_spelling(written, link):
    schedule = read(f"ID;Task Name;Duration;Predecessors\n7;Dig;4;\n20;Pour;2;{written}\n")
    assert logic(schedule) == {"Pour": [("Dig", *link)]}


def test_whatever_gives_nothing_is_told():
    schedule = read(
        "Activity ID;Activity Name;Duration;Start;Finish;Predecessors;Active;Rain days\n"
        "A1;Dig;4 moons;2026-03-02;after Easter;A9;Yes;2\nA2;Pour;2;2026-03-20;2026-03-16;A1, A3;Yes;\n"
        "A3;Precast;2;2026-03-20;2026-03-23;;No;\n"
    )
    assert omitted(schedule) == {"inactive": 1, "links": 2, "cells": 2, "backwards": 1, "columns": 1}
    assert "F2 “A9”" in " ".join(told(schedule.warnings, "en"))
    assert logic(schedule) == {"Pour": [("Dig", "FS", 0)]}


@pytest.mark.parametrize(
    ("above", "first"),
    [("", 1), ("", 3), ("Barn,15,2026-03-02,2026-03-20,\n", 1), (",,,,\n", 2)],
    ids=["tasks", "sheet rows", "from the project's row", "blank rows too"],
)
def test_without_ids_the_dates_say_what_predecessor_numbers_count(above, first):
    schedule = read(
        f"Barn\nTask Name,Duration,Start,Finish,Predecessors\n{above}Dig,5,2026-03-02,2026-03-06,\n"
        f"Pour,5,2026-03-09,2026-03-13,{first}\nCure,5,2026-03-16,2026-03-20,{first + 1}FS+0d\n",
        expect="schedule",
    )
    assert logic(schedule) == {"Pour": [("Dig", "FS", 0)], "Cure": [("Pour", "FS", 0)]}


def test_links_of_summaries_reach_their_activities_in_a_sheet_and_in_xml():
    rows = [
        ("Permit", 1, ""),
        ("Frame", 1, "1"),
        ("Posts", 2, ""),
        ("Beams", 2, ""),
        ("Roof", 1, "2"),
        ("Tarp", 1, "2SS"),
    ]
    sheet = "ID,Task Name,Outline Level,Predecessors\n" + "".join(
        f"{n},{name},{level},{link}\n" for n, (name, level, link) in enumerate(rows, 1)
    )
    tasks = [
        element(
            "Task",
            element("PredecessorLink", PredecessorUID=link[0], Type=3 if link[1:] else 1) if link else "",
            UID=n,
            Name=name,
            OutlineLevel=level,
        )
        for n, (name, level, link) in enumerate(rows, 1)
    ]
    assert logic(read(sheet)) == logic(read(msproject(*tasks)))
    assert logic(read(sheet)) == {
        "Posts": [("Permit", "FS", 0)],
        "Beams": [("Permit", "FS", 0)],
        "Roof": [("Posts", "FS", 0), ("Beams", "FS", 0)],
        "Tarp": [("Posts", "SS", 0)],
    }


def test_an_elapsed_lag_is_in_calendar_days():
    link = element("PredecessorLink", PredecessorUID=1, LinkLag=2 * 24 * 600, LagFormat=8)
    tasks = element("Task", UID=1, Name="Pour"), element("Task", link, UID=2, Name="Strip")
    assert logic(read(msproject(*tasks))) == {"Strip": [("Pour", "FS", 2)]}


def test_a_link_to_another_project_is_told():
    content = xer(TASK=[task(1)], TASKPRED=[{"task_id": 1, "pred_task_id": 99}])
    assert omitted(read(content)) == {"outside_links": 1}


GROUPED = [
    ["Task Name", "Duration", "Start", "Finish"],
    ["Walls", "5", "2026-03-02", "2026-03-06"],
    ["Roof", "5", "2026-03-09", "2026-09-11"],
    ["Barn", "10", "2026-03-02", "2026-09-11"],
]


def grouping(*rows):
    return lambda sheet: sheet.row_dimensions.group(*rows, outline_level=1)


def test_a_summary_may_stand_below_its_group_and_folded_rows_have_none():
    assert [a.wbs for a in read(xlsx(GROUPED, grouping(2, 3))).activities] == [("Barn",)] * 2
    assert [a.wbs for a in read(xlsx(GROUPED, grouping(4, 4))).activities] == [()] * 3


def test_groups_are_read_in_ods():
    heading, walls, roof, barn = map(ods_row, GROUPED)
    content = ods(f"{heading}{barn}<table:table-row-group>{walls}{roof}</table:table-row-group>")
    assert [a.wbs for a in read(content).activities] == [("Barn",)] * 2


def test_an_activity_that_gains_headings_keeps_its_key():
    old = read(xlsx(GROUPED))
    new = with_keys_of(old, read(xlsx(GROUPED, grouping(2, 3))))
    assert [a.key for a in new.activities] == [a.key for a in old.activities[:2]]


def test_an_xer_that_was_saved_from_a_spreadsheet_reads_as_the_xer():
    assert read(xlsx([line.split("\t") for line in XER.splitlines()])) == read(XER)


def test_work_that_is_named_total_is_kept():
    plan = read(
        "Task,Trade,Qty\nSet out,Survey,4\nTotal station check,Survey,3\nTotal for the week,Survey,7\n",
        "week 12",
    )
    assert [each.text for each in plan.tasks] == ["Set out", "Total station check"]
    assert omitted(plan) == {"totals": 1}


def test_real_dates_beside_text_are_swapped_only_on_evidence():
    rows = [
        ["Activity ID", "Activity Name", "Start", "Finish"],
        ["A1", "Dig", datetime(2026, 3, 4), "27/11/2026"],
    ]
    schedule = read(xlsx(rows), expect="schedule")
    assert (schedule.activities[0].start, omitted(schedule)) == (date(2026, 3, 4), {"maybe_swapped": 1})


def test_a_percent_column_of_ones_and_noughts_is_asked_about():
    sheet = "Activity ID,WBS,Activity Name,% Complete\nA1,Yard,Dig,1\nA2,Yard,Pour,0\n"
    assert refusal(sheet).field == "percent_scale"
    assert [read(sheet, percent_scale=each).activities[0].percent for each in ("fractions", "percents")] == [
        100,
        1,
    ]
