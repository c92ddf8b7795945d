"""Small files of each format, written for these tests."""

import io
import zipfile

import openpyxl
import pytest
from openpyxl.styles import PatternFill

from engine.plans.model import ReadOptions
from engine.plans.reading import read_plan
from engine.refusal import Refusal


def read(data, name="", **options):
    return read_plan(data.encode() if isinstance(data, str) else data, name, ReadOptions(**options))


def refusal(data, **options):
    with pytest.raises(Refusal) as raised:
        read(data, **options)
    assert raised.value.message("en") != raised.value.message("it")
    return raised.value


def xer(**tables):
    lines = ["ERMHDR\t19.12\t2026-03-09\tProject"]
    for name, rows in tables.items():
        fields = list(dict.fromkeys(field for row in rows for field in row))
        lines += [f"%T\t{name}", "\t".join(["%F", *fields])]
        lines += ["\t".join(["%R", *(str(row.get(field, "")) for field in fields)]) for row in rows]
    return "\r\n".join([*lines, "%E", ""])


def task(number, name="Pour slab", **fields):
    return {"task_id": number, "proj_id": 1, "task_code": f"A{number}", "task_name": name, **fields}


SHIFTS = "((0||0(s|07:00|f|12:00)())(0||1(f|18:00|s|13:00)()))"
FOUR_TENS = (
    "(0||CalendarData()((0||DaysOfWeek()((0||1()())"
    + "".join(f"(0||{day}(){SHIFTS})" for day in (2, 3, 4, 5))
    + f"(0||6()())(0||7()())))(0||Exceptions()((0||0(d|46090)())(0||1(d|46095){SHIFTS})))))"
)

XER = xer(
    CALENDAR=[{"clndr_id": 7, "clndr_name": "Four tens", "clndr_data": FOUR_TENS}],
    PROJECT=[
        {"proj_id": 1, "proj_short_name": "MILL", "last_recalc_date": "2026-03-09 08:00", "clndr_id": 7}
    ],
    PROJWBS=[
        {"wbs_id": 12, "proj_id": 1, "parent_wbs_id": 11, "wbs_name": "Level 1", "wbs_short_name": "1"},
        {"wbs_id": 11, "proj_id": 1, "parent_wbs_id": 10, "wbs_name": "Façade", "wbs_short_name": "F"},
        {"wbs_id": 10, "proj_id": 1, "proj_node_flag": "Y", "wbs_name": "Mill Street"},
    ],
    TASK=[
        task(
            1,
            "Notice",
            wbs_id=10,
            task_type="TT_Mile",
            status_code="TK_Complete",
            act_start_date="2026-03-02 08:00",
        ),
        task(
            2,
            "Glaze café",
            wbs_id=12,
            status_code="TK_Active",
            complete_pct_type="CP_Drtn",
            target_drtn_hr_cnt=40,
            remain_drtn_hr_cnt=30,
            total_float_hr_cnt=-20,
            act_start_date="2026-03-05 07:00",
            early_start_date="2026-03-10 07:00",
            reend_date="2026-03-12 18:00",
            target_start_date="2026-03-03 07:00",
        ),
    ],
    TASKPRED=[{"task_id": 2, "pred_task_id": 1, "pred_type": "PR_SS", "lag_hr_cnt": 10}],
    TASKRSRC=[{"task_id": 2, "target_cost": "1000.50"}],
    PROJCOST=[{"task_id": 2, "target_cost": "200"}],
    ACTVTYPE=[{"actv_code_type_id": 3, "actv_code_type": "Responsibility"}],
    ACTVCODE=[{"actv_code_id": 4, "actv_code_type_id": 3, "actv_code_name": "Glazier"}],
    TASKACTV=[{"task_id": 2, "actv_code_id": 4}],
)


def element(tag, *children, **fields):
    inner = "".join(f"<{name}>{value}</{name}>" for name, value in fields.items())
    return f"<{tag}>{inner}{''.join(children)}</{tag}>\n"


P6_XML = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<APIBusinessObjects xmlns="http://xmlns.oracle.com/Primavera/P6">'
    + element("ActivityCodeType", ObjectId=3, Name="Responsibility")
    + element("ActivityCode", ObjectId=4, CodeTypeObjectId=3, CodeValue="GL", Description="Glazier")
    + element(
        "Calendar",
        element(
            "StandardWorkWeek",
            *(
                element("StandardWorkHours", element("WorkTime", Start="07:00:00"), DayOfWeek=day)
                for day in ("Monday", "Tuesday", "Wednesday", "Thursday")
            ),
            element("StandardWorkHours", element("WorkTime"), DayOfWeek="Friday"),
        ),
        element(
            "HolidayOrExceptions",
            element("HolidayOrException", Date="2026-03-09T00:00:00"),
            element("HolidayOrException", element("WorkTime", Start="07:00:00"), Date="2026-03-14T00:00:00"),
        ),
        ObjectId=7,
        Name="Four tens",
        HoursPerDay=10,
    )
    + element(
        "Project",
        element("WBS", ObjectId=12, ParentObjectId=11, Name="Level 1", Code="1"),
        element("WBS", ObjectId=11, Name="Façade", Code="F"),
        element(
            "Activity",
            ObjectId=1,
            Id="A1",
            Name="Notice",
            Type="Start Milestone",
            Status="Completed",
            ActualStartDate="2026-03-02T08:00:00",
        ),
        element(
            "Activity",
            element("Code", TypeObjectId=3, ValueObjectId=4),
            ObjectId=2,
            Id="A2",
            Name="Glaze café",
            WBSObjectId=12,
            CalendarObjectId=7,
            Status="In Progress",
            PercentCompleteType="Duration",
            PercentComplete=0.25,
            PlannedDuration=40,
            RemainingDuration=30,
            ActualStartDate="2026-03-05T07:00:00",
            RemainingEarlyFinishDate="2026-03-12T18:00:00",
            RemainingLateFinishDate="2026-03-10T18:00:00",
            PlannedStartDate="2026-03-03T07:00:00",
        ),
        element(
            "Relationship",
            PredecessorActivityObjectId=1,
            SuccessorActivityObjectId=2,
            Type="Start to Start",
            Lag=10,
        ),
        element("ResourceAssignment", ActivityObjectId=2, PlannedCost=1000.5),
        element("ActivityExpense", ActivityObjectId=2, PlannedCost=200),
        ObjectId=1,
        Id="MILL",
        Name="Mill Street",
        DataDate="2026-03-09T08:00:00",
        ActivityDefaultCalendarObjectId=7,
    )
    + element(
        "BaselineProject", *(element("Activity", ObjectId=n, Id=f"B{n}") for n in (7, 8, 9)), ObjectId=2
    )
    + "</APIBusinessObjects>"
)


def msproject(*tasks, more=""):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<Project xmlns="http://schemas.microsoft.com/project">'
        f"<Title>Mill Street</Title><CalendarUID>1</CalendarUID>{more}{element('Tasks', *tasks)}</Project>"
    )


MSPROJECT = msproject(
    element("Task", UID=0, ID=0, Name="Mill Street", OutlineLevel=0, Summary=1),
    element("Task", UID=5, ID=1, Name="Façade", OutlineLevel=1, Summary=1),
    element("Task", UID=8, ID=2, Name="<![CDATA[Pour &amp; cure]]>", OutlineLevel=2, PercentComplete=100),
    element("Task", UID=6, ID=3, IsNull=1),
    element(
        "Task",
        element("PredecessorLink", PredecessorUID=8, Type=3, LinkLag=9600),
        element("Baseline", Number=0, Start="2026-03-02T08:00:00"),
        element("ExtendedAttribute", FieldID=188743731, Value="East"),
        UID=9,
        ID=4,
        Name="Glaze",
        OutlineLevel=2,
        Start="2026-03-04T08:00:00",
        ActualStart="2026-03-04T08:00:00",
        Finish="2026-03-11T17:00:00",
        Duration="PT40H0M0S",
        RemainingDuration="PT36H0M0S",
        PercentComplete=10,
        TotalSlack=14400,
        Cost=125050,
    ),
    element("Task", UID=7, ID=5, Name="Handover", OutlineLevel=1, Milestone=1),
    more=element("ExtendedAttributes", element("ExtendedAttribute", FieldID=188743731, Alias="Area"))
    + element(
        "Calendars",
        element(
            "Calendar",
            element("WeekDays", element("WeekDay", DayType=7, DayWorking=1)),
            element(
                "Exceptions",
                element(
                    "Exception",
                    element("TimePeriod", FromDate="2026-03-09T00:00:00", ToDate="2026-03-10T23:59:00"),
                    Type=1,
                    DayWorking=0,
                ),
            ),
            UID=1,
        ),
    ),
)

SCHEDULE = [
    [
        "Activity ID",
        "WBS",
        "Activity Name",
        "Original Duration",
        "Start",
        "Finish",
        "% Complete",
        "Total Cost",
    ],
    [
        "0010",
        "Structure > Level 1",
        "Form, reinforce, pour",
        "7.5",
        "2026-03-02",
        "2026-03-13",
        "100",
        "12500.5",
    ],
    ["1.10", "Façade", 'Set 6" café sill', "10", "2026-03-16", "2026-04-03", "37.5", "900"],
]
LOOKAHEAD = [
    ["Area", "Task", "Trade", "Start", "Finish", "Planned Qty", "Actual Qty"],
    ["Level 1", "Hang, tape and finish", "Drywall", "2026-03-02", "2026-03-13", "120.5", "60.25"],
    ["Café", "Pull wire", "Electrical", "2026-03-16", "2026-03-17", "40", ""],
]


def xlsx(rows=None, style=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in (sheets or {"Plan": rows}).items():
        sheet = book.create_sheet(name)
        for row in cells:
            sheet.append(row)
        if style:
            style(sheet)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def paint(sheet, cells, colour):
    for row in sheet[cells]:
        for cell in row:
            cell.fill = PatternFill("solid", fgColor=colour)


def zipped(files):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return saved.getvalue()


def ods(rows, styles=""):
    spaces = {
        "office": "office",
        "table": "table",
        "text": "text",
        "style": "style",
        "fo": "xsl-fo-compatible",
    }
    declared = " ".join(
        f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for key, name in spaces.items()
    )
    content = (
        f"<office:document-content {declared}><office:automatic-styles>{styles}</office:automatic-styles>"
        f'<office:body><office:spreadsheet><table:table table:name="Plan">{rows}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def ods_row(cells, row="", cell=""):
    inner = "".join(
        f'<table:table-cell {cell} office:value-type="string">'
        f"<text:p>{text.replace('>', '&gt;')}</text:p></table:table-cell>"
        for text in cells
    )
    return f"<table:table-row {row}>{inner}</table:table-row>"
