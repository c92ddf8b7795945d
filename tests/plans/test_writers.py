import shutil
from dataclasses import replace
from datetime import date, datetime
from importlib.util import find_spec
from io import BytesIO

import openpyxl
import pytest
from lxml import etree

from engine.plans.model import Activity, Standing
from engine.plans.mpp import convert_to_xml
from engine.plans.msproject_writer import with_progress
from engine.plans.p6_writer import import_workbook
from engine.plans.reading import read_plan
from tests.plans.samples import element, msproject

DATES = {"Start": "2026-03-02T08:00:00", "Finish": "2026-03-06T17:00:00", "Duration": "PT40H0M0S"}
ORIGINAL = msproject(
    *(
        element("Task", UID=n, ID=n, Name=name, OutlineLevel=1, **DATES, PercentComplete=0, Notes="keep")
        for n, name in enumerate(("<![CDATA[Dig & fill]]>", "Façade", "Roof"), 1)
    )
).encode()
VALUES = (Standing(100, date(2026, 3, 3), date(2026, 3, 5), 0), Standing(40, date(2026, 3, 4), None, 3))


@pytest.fixture
def written():
    return with_progress(ORIGINAL, list(zip(read_plan(ORIGINAL).activities, VALUES, strict=False)))


def fields(content):
    tasks = etree.fromstring(content).iterfind("{*}Tasks/{*}Task")
    return {(n, etree.QName(each).localname, each.text) for n, task in enumerate(tasks) for each in task}


def test_only_progress_fields_change(written):
    changed = fields(ORIGINAL) ^ fields(written)
    assert {task for task, _, _ in changed} == {0, 1} and b"<![CDATA[Dig & fill]]>" in written
    assert {tag.removeprefix("Actual") for _, tag, _ in changed} == {
        "Start", "Finish", "PercentComplete", "Duration", "RemainingDuration",
        "Stop", "Resume", "PercentWorkComplete",
    }  # fmt: skip
    # Only the finished task has another duration: the three days between its actual dates.
    assert {each for each in changed if each[1] == "Duration"} == {
        (0, "Duration", "PT40H0M0S"),
        (0, "Duration", "PT24H0M0S"),
    }


@pytest.mark.skipif(not (shutil.which("java") and find_spec("mpxj")), reason="needs Java and MPXJ")
def test_mpxj_reads_the_same_progress_back(written):
    done, begun, _ = map(Standing.of, read_plan(convert_to_xml(written)).activities)
    assert (replace(done, remaining=done.remaining or 0), begun) == VALUES  # MPXJ leaves a zero out


def test_the_p6_workbook_has_its_field_names_and_keeps_text_as_text():
    activity = Activity("0010", "0010", "Dig", wbs_code="JOB.1")
    book = openpyxl.load_workbook(BytesIO(import_workbook([(activity, each) for each in VALUES])))
    names, _, done, begun = book["TASK"].iter_rows(values_only=True)
    assert dict(zip(names, done, strict=True)) == {
        "task_code": "0010",
        "status_code": "Completed",
        "act_start_date": datetime(2026, 3, 3, 8),
        "act_end_date": datetime(2026, 3, 5, 17),
        "complete_pct": 100,
        "remain_drtn_hr_cnt": 0,
    }
    assert (begun[1], *begun[3:]) == ("In Progress", None, 40, 3)
    formula = import_workbook([(replace(activity, id="=1+1"), VALUES[0])])
    cell = openpyxl.load_workbook(BytesIO(formula))["TASK"]["A3"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
