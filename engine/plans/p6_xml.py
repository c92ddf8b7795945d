"""P6's XML, translated into the tables that XER holds."""

from collections import defaultdict
from datetime import date
from xml.etree.ElementTree import Element

from engine.plans.fields import calendar, day, day_length, number
from engine.plans.limits import check
from engine.plans.markup import parse, words
from engine.plans.model import Calendar, ReadOptions, Schedule
from engine.plans.p6 import Row, Tables, build_schedule

# Element: its table, and its children as XER's fields.
_RECORDS = {
    "Project": (
        "PROJECT",
        """ObjectId:proj_id Id:proj_short_name Name:proj_name DataDate:last_recalc_date
        ActivityDefaultCalendarObjectId:clndr_id WBSCodeSeparator:name_sep_char""",
    ),
    "WBS": ("PROJWBS", "ObjectId:wbs_id ParentObjectId:parent_wbs_id Name:wbs_name Code:wbs_short_name"),
    "Activity": (
        "TASK",
        """ObjectId:task_id Id:task_code Name:task_name WBSObjectId:wbs_id CalendarObjectId:clndr_id
        Type:task_type Status:status_code PercentCompleteType:complete_pct_type
        PercentComplete:complete_fraction PlannedDuration:target_drtn_hr_cnt
        RemainingDuration:remain_drtn_hr_cnt TotalFloat:total_float_hr_cnt ActualStartDate:act_start_date
        ActualFinishDate:act_end_date RemainingEarlyStartDate:restart_date
        RemainingEarlyFinishDate:reend_date StartDate:early_start_date FinishDate:early_end_date
        PlannedStartDate:target_start_date PlannedFinishDate:target_end_date
        RemainingLateFinishDate:late_end_date""",
    ),
    "Relationship": (
        "TASKPRED",
        """SuccessorActivityObjectId:task_id PredecessorActivityObjectId:pred_task_id Type:pred_type
        Lag:lag_hr_cnt""",
    ),
    "ResourceAssignment": ("TASKRSRC", "ActivityObjectId:task_id PlannedCost:target_cost"),
    "ActivityExpense": ("PROJCOST", "ActivityObjectId:task_id PlannedCost:target_cost"),
    "ActivityCodeType": ("ACTVTYPE", "ObjectId:actv_code_type_id Name:actv_code_type"),
    "ActivityCode": (
        "ACTVCODE",
        """ObjectId:actv_code_id CodeTypeObjectId:actv_code_type_id Description:actv_code_name
        CodeValue:short_name""",
    ),
}
_FIELDS = {tag: dict(pair.split(":") for pair in pairs.split()) for tag, (_, pairs) in _RECORDS.items()}
_CODED = {"Type", "Status", "PercentCompleteType"}
_CODES = {
    "Start Milestone": "TT_Mile",
    "Finish Milestone": "TT_FinMile",
    "Level of Effort": "TT_LOE",
    "WBS Summary": "TT_WBS",
    "Not Started": "TK_NotStart",
    "In Progress": "TK_Active",
    "Completed": "TK_Complete",
    "Duration": "CP_Drtn",
    "Physical": "CP_Phys",
    "Units": "CP_Units",
    "Start to Start": "PR_SS",
    "Finish to Finish": "PR_FF",
    "Start to Finish": "PR_SF",
}
_OTHER_TAGS = """Calendar BaseCalendarObjectId HoursPerDay StandardWorkWeek StandardWorkHours DayOfWeek
    WorkTime Start HolidayOrExceptions HolidayOrException Date ValueObjectId PhysicalPercentComplete"""
_WANTED = {*_FIELDS, *(tag for fields in _FIELDS.values() for tag in fields), *_OTHER_TAGS.split()}
_WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]


def read_p6_xml(data: bytes, options: ReadOptions) -> Schedule:
    root = parse(data, _WANTED, options.encoding)
    elements = {words(each, "ObjectId"): each for each in root.iter("Calendar")}
    check("calendars", len(elements))
    calendars = {key: _calendar(key, elements) for key in elements}
    tables: Tables = defaultdict(list)
    for element in root:
        row = _add(tables, element)
        if element.tag == "Project":
            for child in element:
                _add(tables, child)["proj_id"] = row["proj_id"]
    for task in tables["TASK"]:
        _fill_float(task, calendars.get(task["clndr_id"], Calendar("")))
    return build_schedule(tables, calendars, options.project, "p6_xml")


def _add(tables: Tables, element: Element) -> Row:
    row = Row()
    if element.tag not in _FIELDS:
        return row
    for tag, field in _FIELDS[element.tag].items():
        if text := words(element, tag):
            row[field] = _CODES.get(text, "") if tag in _CODED else text
    tables[_RECORDS[element.tag][0]].append(row)
    if element.tag == "Activity":
        row["phys_complete_pct"] = str(100 * (number(element.findtext("PhysicalPercentComplete")) or 0))
        for code in element.iterfind("Code/ValueObjectId"):
            tables["TASKACTV"].append(Row(task_id=row["task_id"], actv_code_id=code.text or ""))
    return row


def _fill_float(task: Row, worked: Calendar) -> None:
    """P6 Professional leaves float out of XML, but gives the two finishes that it lies between."""
    early, late = day(task["reend_date"]), day(task["late_end_date"])
    if early and late and not task["total_float_hr_cnt"]:
        task["total_float_hr_cnt"] = str(worked.days_between(early, late) * worked.hours_per_day)


def _calendar(key: str, elements: dict[str, Element]) -> Calendar:
    own = elements[key]
    base = elements.get(words(own, "BaseCalendarObjectId"), Element(""))
    hours = day_length(number(own.findtext("HoursPerDay")), number(base.findtext("HoursPerDay")))
    return calendar(
        key, words(own, "Name"), _week(own) or _week(base), hours, _exceptions(base) | _exceptions(own)
    )


def _week(element: Element) -> list[int]:
    days = element.iterfind("StandardWorkWeek/StandardWorkHours")
    worked = {each.findtext("DayOfWeek") for each in days if each.findtext("WorkTime/Start")}
    return [weekday for weekday, name in enumerate(_WEEKDAYS) if name in worked]


def _exceptions(element: Element) -> dict[date, bool]:
    found = element.findall("HolidayOrExceptions/HolidayOrException")
    check("exceptions", len(found))
    return {
        when: bool(each.findtext("WorkTime/Start")) for each in found if (when := day(each.findtext("Date")))
    }
