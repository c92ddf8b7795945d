import io
from datetime import date, timedelta

import pytest
import xlwt
from openpyxl.styles import Font
from pydantic import TypeAdapter

from engine.plans.model import Lookahead
from tests.plans.samples import ods, ods_row, paint, read, refusal, xlsx

DAYS = [date(2026, 3, 2) + timedelta(n) for n in range(7)]


def test_a_day_grid_under_titles():
    def style(sheet):
        sheet.merge_cells("A1:K1")
        paint(sheet, "I5:J13", "DDDDDD")
        for cell in ("B6", "B9", "B10"):
            sheet[cell].font = Font(bold=True)
        paint(sheet, "A6:J6", "999999")
        paint(sheet, "A9:J9", "999999")
        paint(sheet, "E8:G8", "00AA00")
        sheet.row_dimensions[10].hidden = True

    rows = [
        ["Mill Street"],
        [],
        ["Activity ID", "Work Description      rev 4", "Responsibilty", *"MTWTFSS"],
        [None, None, None, *DAYS],
        [None, "Crew totals", None, 3, 3],
        [None, "Boiler house"],
        ["B12", "F/R/P slab", "Concrete", "X", 4],
        [None, "Total station survey", "Surveyor"],
        [None, "Yard"],
        [None, "F/R/P slab", "Concrete", None, None, None, None, None, "X"],
        [None, None, "Concrete"],
        [None, "Notes:"],
        [None, "Crane leaves Friday"],
    ]
    plan = read(xlsx(rows, style))
    assert [(task.row, task.text, task.context, task.days, task.hidden) for task in plan.tasks] == [
        (7, "F/R/P slab", ("Boiler house", "Concrete"), tuple(DAYS[:2]), False),
        (8, "Total station survey", ("Boiler house", "Surveyor"), tuple(DAYS[1:4]), False),
        (10, "F/R/P slab", ("Yard", "Concrete"), (DAYS[5],), True),
    ]
    assert (plan.tasks[1].start, plan.tasks[1].finish, plan.tasks[0].activity_id) == (DAYS[1], DAYS[3], "B12")
    stored = TypeAdapter(Lookahead)
    assert stored.validate_json(stored.dump_json(plan)) == plan


@pytest.mark.parametrize(
    "headings",
    [
        "Task,02/03/2026,03/03/2026,04/03/2026,05/03/2026,06/03/2026",
        "Week of 3/2/2026\nTask,Mon 3/2,Tue 3/3,Wed 3/4,Thu 3/5,Fri 3/6",
        "Week of 2 March 2026\nTask,M,T,W,Th,F",
        ",Marzo 2026\nActividad,L,M,M,J,V\n,2,3,4,5,6",
        "Aggiornato al 27/02/2026\n,2-mar,3-mar,4-mar,5-mar,6-mar\nLavorazione,lun,mar,mer,gio,ven",
    ],
)
def test_ways_to_head_a_grid(headings):
    (task,) = read(f"{headings}\nPour slab,,x,x,,\n").tasks
    assert task.days == (DAYS[1], DAYS[2])


def test_weekdays_of_an_unknown_week_give_no_dates():
    (task,) = read("Task,Mon,Tue,Wed,Thu,Fri\nPour slab,,x,x,,\n").tasks
    assert (task.text, task.days) == ("Pour slab", ())


@pytest.mark.parametrize(
    "headings",
    [
        "Location,Activity Description,Subcontractor,Start,Status",
        "Zona,Descrizione dell'attività,Impresa,Data di inizio,Stato",
        "Área,Descripción de la actividad,Especialidad,Fecha de inicio,Estado",
        "Local,Atividade Detalhada,Empresa,Início,Situação",
    ],
)
@pytest.mark.parametrize("word", ["Done", "ULTIMATA"])
def test_four_languages(headings, word):
    (task,) = read(f"{headings}\nEast,Pour slab,Concrete,2026-03-02,{word}\n").tasks
    assert (task.context, task.start, task.status, task.percent) == (
        ("East", "Concrete"),
        DAYS[0],
        "complete",
        100,
    )


def test_planned_and_actual_rows_make_one_task():
    def merge(sheet):
        for cells in ("A3:A6", "B3:B4", "B5:B6"):
            sheet.merge_cells(cells)

    rows = [
        ["Local", "Atividade", "P/R", "Programação"],
        [None, None, None, *DAYS[:6]],
        ["Dique", "Escavação", "P", 10, 10, 20],
        [None, None, "R", 5, 5],
        [None, "Reaterro", "P", None, None, None, 8],
        [None, None, "R"],
    ]
    dig, fill = read(xlsx(rows, merge)).tasks
    assert (dig.quantity, dig.quantity_done, dig.percent, dig.days) == (40, 10, 25, tuple(DAYS[:3]))
    assert (fill.context, fill.percent) == (("Dique",), None)


def test_nearly_all_of_a_quantity_is_not_complete():
    (task,) = read("Task,Qty,Installed\nPull wire,10000,9999\n").tasks
    assert (task.percent, task.status) == (99.9, "in_progress")


def test_a_tab_for_each_week():
    def week(monday, *marks):
        return [["Task", *(monday + timedelta(n) for n in range(5))], ["Pour slab", *marks]]

    later = DAYS[0] + timedelta(7)
    file = xlsx(
        W10=week(DAYS[0], "S.", "X."), W11=week(later, "X.", "C."), W12=week(later + timedelta(7), "SC")
    )
    assert [(task.sheet, task.status) for task in read(file).tasks] == [
        ("W10", "in_progress"),
        ("W11", "complete"),
        ("W12", None),
    ]
    assert read(file).tasks[1].week == later
    assert len(read(file, sheet="W11").tasks) == 1


def test_a_takt_chart():
    rows = [
        ["Zone", *DAYS[:5]],
        ["Level 1", "Framing", None, "Board", "Board"],
        ["Level 2", None, None, "Framing"],
    ]
    tasks = read(xlsx(rows, lambda sheet: paint(sheet, "B2:C2", "FFAA00"))).tasks
    assert [(task.text, task.context, task.start.day, task.finish.day) for task in tasks] == [
        ("Framing", ("Level 1",), 2, 3),
        ("Board", ("Level 1",), 4, 5),
        ("Framing", ("Level 2",), 4, 4),
    ]


@pytest.mark.parametrize(
    "rows",
    [
        ",ROOF,\n,Set curbs,Steel\n,Lay felt,\n,YARD,\n,Pave,Civil",
        ",Roof,\n,Set curbs,Steel\n,Lay felt,Roofer\n,Yard,\n,Pave,Civil",
        "Roof,,\n,Set curbs,Steel\n,Lay felt,\nYard,,\n,Pave,Civil",
        "Roof,Set curbs,Steel\n,Lay felt,\nYard,Pave,Civil",
    ],
    ids=["capitals", "bare rows", "another column", "written once"],
)
def test_sections_without_styles(rows):
    tasks = read(f"Area,Task,Trade\n{rows}\n").tasks
    assert [(task.text, task.context[0].title()) for task in tasks] == [
        ("Set curbs", "Roof"),
        ("Lay felt", "Roof"),
        ("Pave", "Yard"),
    ]


def test_a_list_that_is_known_to_be_tasks_loses_no_row():
    lines = ["ROOF", "Pour slab, east; then strip", "Totals", "Notes:", "task", "???", "Start, finish", "12"]
    tasks = read("\n".join(["task", *lines]), expect="lookahead").tasks
    assert [task.text for task in tasks] == lines
    assert [task.text for task in read("Pour slab\nStrip, east\n", expect="lookahead").tasks] == [
        "Pour slab",
        "Strip, east",
    ]


def test_two_columns_that_could_be_the_tasks_are_asked_about():
    file = "Activity,Task,Trade\nSlab on grade,Tie rebar,Steel\nFootings,Strip forms,Concrete\n"
    question = refusal(file)
    assert (question.field, set(question.choices)) == ("task_column", {"Activity", "Task"})
    assert (
        read(file, task_column="task").tasks[0].text
        == read(file, task_column="B").tasks[0].text
        == "Tie rebar"
    )


def test_codes_under_activity_are_not_the_tasks():
    (task,) = read("Activity,Description,Crew\nCON-100,Tie rebar,4\n").tasks
    assert task.text == "Tie rebar"


def test_an_unknown_heading_over_the_only_words():
    assert read("What,Start,Finish\nTie rebar,2026-03-02,2026-03-03\n").tasks[0].text == "Tie rebar"


def test_different_plans_in_one_workbook_are_asked_about():
    file = xlsx(
        Civil=[["Task", "Start"], ["Pave", DAYS[0]]],
        Roof=[["Task", "Finish"], ["Felt", DAYS[0]]],
        Key=[["X"]],
    )
    assert refusal(file).choices == ("Civil", "Roof")


def test_a_blank_form():
    assert "no tasks" in str(refusal("Item,Atividade,Local\n1,,\n2,,\n"))


def test_hidden_rows_and_bold_sections_in_xls_and_ods():
    sheet = (book := xlwt.Workbook()).add_sheet("Plan")
    for row, text in enumerate(["Task", "Roof", "Set curbs", "Lay felt"]):
        sheet.write(row, 0, text, xlwt.easyxf("font: bold on" if row < 2 else ""))
    sheet.row(3).hidden = True
    book.save(xls := io.BytesIO())
    rows = ods_row(["Task"]) + ods_row(["Roof"], cell='table:style-name="b"') + ods_row(["Set curbs"])
    rows += ods_row(["Lay felt"], row='table:visibility="collapse"')
    bold = '<style:style style:name="b"><style:text-properties fo:font-weight="bold"/></style:style>'
    for file in (xls.getvalue(), ods(rows, bold)):
        assert [(task.text, task.context, task.hidden) for task in read(file).tasks] == [
            ("Set curbs", ("Roof",), False),
            ("Lay felt", ("Roof",), True),
        ]


@pytest.mark.parametrize(
    ("ids", "rows", "cited"),
    [
        (("A10", "A20"), "a10,Tie rebar\nN/A,Clean up\nA20,Felt", True),
        (("A10", "A20"), "A10,Tie rebar\n104U,Clean up\n2027,Felt", False),
        (("1", "2"), "1,Clean up\n2,Order fencing", False),
        (("1", "2"), "1,Rebar for slab\n2,Roof felt", True),
    ],
)
def test_an_id_column_counts_only_where_it_holds_this_schedule_s_ids(ids, rows, cited):
    schedule = read("id,wbs,name\n{},Mill,Pour slab\n{},Mill,Roof membrane\n".format(*ids))
    assert read(f"Activity ID,Task\n{rows}\n", expect="lookahead").cites(schedule) is cited
