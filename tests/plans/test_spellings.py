"""The same plan, saved as different people and programs save it."""

import csv
import io
import re
from dataclasses import replace
from datetime import date

import pytest
import xlwt

from engine.plans.model import Lookahead, ReadOptions
from tests.plans.samples import LOOKAHEAD, SCHEDULE, ods, ods_row, read, refusal, xlsx, zipped


def saved(rows, delimiter=",", encoding="utf-8"):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding)


def changed(rows, pattern, change):
    return [
        [change(cell) if at and re.fullmatch(pattern, cell) else cell for at, cell in enumerate(row)]
        for row in rows
    ]


def dated(spell):
    return lambda rows: saved(changed(rows, r"\d+-\d+-\d+", lambda cell: spell(date.fromisoformat(cell))))


def typed(rows):
    return changed(rows, r"[\d.-]+", as_value)


def as_value(cell):
    return date.fromisoformat(cell) if "-" in cell else float(cell)


def xls(rows):
    sheet = (book := xlwt.Workbook()).add_sheet("Plan")
    for row, cells in enumerate(typed(rows)):
        for column, cell in enumerate(cells):
            sheet.write(
                row, column, cell, xlwt.easyxf(num_format_str="D-MMM-YY" if isinstance(cell, date) else "")
            )
    book.save(data := io.BytesIO())
    return data.getvalue()


WAYS = {
    "semicolons": lambda rows: saved(rows, ";"),
    "tabs in UTF-16": lambda rows: saved(rows, "\t", "utf-16"),
    "decimal commas": lambda rows: saved(
        changed(rows, r"\d+\.\d+", lambda cell: cell.replace(".", ",")), ";"
    ),
    "thousands": lambda rows: saved(changed(rows, r"\d+\.\d+", lambda cell: f"{float(cell):,}")),
    "BOM": lambda rows: saved(rows, encoding="utf-8-sig"),
    "Windows-1252": lambda rows: saved(rows, encoding="cp1252"),
    "separator hint": lambda rows: b"sep=;\r\n" + saved(rows, ";"),
    "title rows": lambda rows: saved([["Mill Street, phase 2"], ["Start", "March"], [], *rows], ";"),
    "empty rows": lambda rows: saved([rows[0], [], rows[1], [""] * 7, rows[2], []]),
    "repeated headings": lambda rows: saved([rows[0], rows[1], rows[0], rows[2]]),
    "empty first column": lambda rows: saved([["", *row] for row in rows]),
    "capital headings": lambda rows: saved([[f" {cell.upper()} " for cell in rows[0]], *rows[1:]]),
    "day first": dated(lambda day: f"{day:%d/%m/%Y}"),
    "month first": dated(lambda day: f"{day.month}/{day.day}/{day:%y} 8:00 AM"),
    "dots": dated(lambda day: f"{day:%d.%m.%y}"),
    "P6": dated(lambda day: f"{day:%d-%b-%y}*"),
    "MS Project": dated(lambda day: f"{day:%a %m/%d/%y}"),
    "long": dated(lambda day: f"{day:%A, %B} {day.day}, {day.year}"),
    "Italian": dated(lambda day: f"{day.day} {['marzo', 'aprile'][day.month - 3]} {day.year} 08.00"),
    "Spanish": dated(lambda day: f"{day.day} de {['marzo', 'abril'][day.month - 3]} de {day.year}"),
    "serial": dated(lambda day: str((day - date(1899, 12, 30)).days)),
    "xlsx": lambda rows: xlsx(typed(rows)),
    "xls": xls,
    "ods": lambda rows: ods("".join(map(ods_row, rows))),
    "zipped": lambda rows: zipped(
        {"out/plan.csv": saved(rows), "__MACOSX/._plan.csv": "x", "read me.pdf": "x"}
    ),
}


def meaning(plan):
    if isinstance(plan, Lookahead):
        return [replace(task, row=0, sheet="") for task in plan.tasks]
    return plan.activities


def test_the_clean_files():
    first, second = read(saved(SCHEDULE)).activities
    assert (first.id, first.wbs, first.duration_days, first.cost) == (
        "0010",
        ("Structure", "Level 1"),
        7.5,
        12500.5,
    )
    assert (second.key, second.name, second.percent, second.finish) == (
        "1.10",
        'Set 6" café sill',
        37.5,
        date(2026, 4, 3),
    )
    first, second = read(saved(LOOKAHEAD)).tasks
    assert (first.text, first.context, first.percent) == ("Hang, tape and finish", ("Level 1", "Drywall"), 50)
    assert (second.row, second.start, second.percent) == (3, date(2026, 3, 16), None)


@pytest.mark.parametrize("rows", [SCHEDULE, LOOKAHEAD], ids=["schedule", "lookahead"])
@pytest.mark.parametrize("way", WAYS)
def test_same_result(rows, way):
    assert meaning(read(WAYS[way](rows))) == meaning(read(saved(rows)))


def test_dates_that_the_column_cannot_decide_are_asked_about():
    file = "Task,Start\nPour slab,03/04/2025\nStrip forms,05/04/2025\n"
    question = refusal(file)
    assert (question.field, question.choices) == ("date_order", ("day_first", "month_first"))
    assert "03/04/2025" in str(question)
    assert question.label("day_first", "it") == "Prima il giorno (31/12)"
    assert question.answer(ReadOptions(sheet="A"), "day_first") == ReadOptions(
        sheet="A", date_order="day_first"
    )
    assert read(file, date_order="day_first").tasks[0].start == date(2025, 4, 3)
    assert read(file, date_order="month_first").tasks[0].start == date(2025, 3, 4)


@pytest.mark.parametrize(
    "rows",
    [
        "Pour,03/04/2025,\nStrip,,13/04/2025",
        "Pour,Thu 03/04/2025,",
        "Pour,03/04/2025,02/05/2025\nStrip,09/05/2025,01/06/2025",
    ],
    ids=["another date", "its weekday", "starts before finishes"],
)
def test_what_decides_the_order(rows):
    assert read(f"Task,Start,Finish\n{rows}\n").tasks[0].start == date(2025, 4, 3)


def test_a_number_that_reads_two_ways_is_asked_about():
    file = "Task;Quantity\nPour slab;1.250\n"
    assert refusal(file).field == "decimal_mark"
    assert read(file, decimal_mark="comma").tasks[0].quantity == 1250
    assert read(file + "Strip forms;0.5\n").tasks[0].quantity == 1.25


@pytest.mark.parametrize(
    ("written", "percents"),
    [
        (["0.5", "1"], [50, 100]),
        (["50", "1"], [50, 1]),
        (["0.5%", "1 %"], [0.5, 1]),
        (["done", ""], [100, None]),
    ],
)
def test_the_scale_of_percents_is_the_column_s(written, percents):
    tasks = read("Task,Progress\n" + "".join(f"Pour,{cell}\n" for cell in written)).tasks
    assert [task.percent for task in tasks] == percents


@pytest.mark.parametrize(
    ("rows", "key", "named"),
    [
        ("Pour,31/02/2026", "bad_date", "Row 2"),
        ("Pour,2026-W10-1", "bad_date", "2026-W10-1"),
        ("Pour,13/03/2026\nStrip,03/14/2026\nPaint,03/04/2026", "mixed_dates", "03/14/2026"),
        ("Pour,2026-03-02\nStrip, east,2026-03-03", "ragged_row", "Row 3"),
        ('Pour,2026-03-02\n"Strip,2026-03-03\nPaint,2026-03-04', "bad_quote", "Row 3"),
    ],
)
def test_a_fault_is_named(rows, key, named):
    fault = refusal(f"Task,Start\n{rows}\n")
    assert fault.key == f"files.{key}"
    assert named in str(fault)


def test_a_csv_cut_in_its_last_row_is_refused():
    assert refusal(saved([*SCHEDULE, ["A3", "Roof", "Set cur"]]).rstrip()).key == "files.truncated"
