"""P6's XML, translated into the tables that XER holds."""

from collections import defaultdict
from datetime import date, timedelta
from xml.etree.ElementTree import Element

from engine.plans.fields import day, day_length, in_whole_days, number, time_of_day
from engine.plans.hours import Shifts, WorkingHours, hours_of, shift
from engine.plans.limits import check
from engine.plans.markup import parse, words
from engine.plans.model import Calendar, ReadOptions, Schedule
from engine.plans.p6 import Row, Tables, build_schedule

# Element: its table, and its children as XER's fields.
_RECORDS = {
    "Project": (
        "PROJECT",
        """ObjectId:proj_id Id:proj_short_name Name:proj_name DataDate:last_recalc_date
        ActivityDefaultCalendarObjectId:clndr_id WBSCodeSeparator:name_sep_char
        PlannedStartDate:plan_start_date MustFinishByDate:plan_end_date""",
    ),
    "ScheduleOptions": (
        "SCHEDOPTIONS",
        """OutOfSequenceScheduleType:sched_retained_logic
        RelationshipLagCalendar:sched_calendar_on_relationship_lag
        StartToStartLagCalculationType:sched_lag_early_start_flag
        UseExpectedFinishDates:sched_use_expect_end_flag
        MakeOpenEndedActivitiesCritical:sched_open_critical_flag""",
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
        RemainingLateFinishDate:late_end_date PrimaryConstraintType:cstr_type PrimaryConstraintDate:cstr_date
        SecondaryConstraintType:cstr_type2 SecondaryConstraintDate:cstr_date2
        ExpectedFinishDate:expect_end_date ResumeDate:resume_date
        ExternalEarlyStartDate:external_early_start_date ExternalLateFinishDate:external_late_end_date""",
    ),
    "Relationship": (
        "TASKPRED",
        """SuccessorActivityObjectId:task_id PredecessorActivityObjectId:pred_task_id Type:pred_type
        Lag:lag_hr_cnt""",
    ),
    "ResourceAssignment": (
        "TASKRSRC",
        """ActivityObjectId:task_id PlannedCost:target_cost ResourceObjectId:rsrc_id RemainingUnits:remain_qty
        RemainingUnitsPerTime:remain_qty_per_hr RemainingLag:relag_drtn_hr_cnt""",
    ),
    "Resource": ("RSRC", "ObjectId:rsrc_id CalendarObjectId:clndr_id"),
    "ActivityExpense": ("PROJCOST", "ActivityObjectId:task_id PlannedCost:target_cost"),
    "ActivityCodeType": ("ACTVTYPE", "ObjectId:actv_code_type_id Name:actv_code_type"),
    "ActivityCode": (
        "ACTVCODE",
        """ObjectId:actv_code_id CodeTypeObjectId:actv_code_type_id Description:actv_code_name
        CodeValue:short_name""",
    ),
}
_FIELDS = {tag: dict(pair.split(":") for pair in pairs.split()) for tag, (_, pairs) in _RECORDS.items()}
_CODED = {"Type", "Status", "PercentCompleteType", "PrimaryConstraintType", "SecondaryConstraintType"}
_CODED |= _FIELDS["ScheduleOptions"].keys()
_CODES = {
    "Start Milestone": "TT_Mile",
    "Finish Milestone": "TT_FinMile",
    "Level of Effort": "TT_LOE",
    "Resource Dependent": "TT_Rsrc",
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
    "Start On": "CS_MSO",
    "Start On or After": "CS_MSOA",
    "Start On or Before": "CS_MSOB",
    "Finish On": "CS_MEO",
    "Finish On or After": "CS_MEOA",
    "Finish On or Before": "CS_MEOB",
    "As Late As Possible": "CS_ALAP",
    "Mandatory Start": "CS_MANDSTART",
    "Mandatory Finish": "CS_MANDFIN",
    "Successor Activity Calendar": "rcal_Successor",
    "24 Hour Calendar": "rcal_24Hour",
    "Project Default Calendar": "rcal_ProjDefault",
    **dict.fromkeys(("1", "true", "Retained Logic"), "Y"),
    **dict.fromkeys(("0", "false", "Actual Dates", "Progress Override"), "N"),
}
_OTHER_TAGS = """Calendar BaseCalendarObjectId HoursPerDay StandardWorkWeek StandardWorkHours DayOfWeek
    WorkTime Start Finish HolidayOrExceptions HolidayOrException Date ValueObjectId PhysicalPercentComplete"""
_WANTED = {*_FIELDS, *(tag for fields in _FIELDS.values() for tag in fields), *_OTHER_TAGS.split()}
_WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]


def read_p6_xml(data: bytes, options: ReadOptions) -> Schedule:
    tables, calendars, _ = tables_of(data, options)
    return build_schedule(tables, calendars, options.project, "p6_xml")


def tables_of(
    data: bytes, options: ReadOptions
) -> tuple[Tables, dict[str, Calendar], dict[str, WorkingHours]]:
    root = parse(data, _WANTED, options.encoding)
    elements = {words(each, "ObjectId"): each for each in root.iter("Calendar")}
    check("calendars", len(elements))
    bases = {
        key: elements.get(words(own, "BaseCalendarObjectId"), Element("")) for key, own in elements.items()
    }
    hours = {key: _hours(own, bases[key]) for key, own in elements.items()}
    calendars = {key: _calendar(key, own, bases[key], hours[key]) for key, own in elements.items()}
    tables: Tables = defaultdict(list)
    for element in root:
        row = _add(tables, element)
        if element.tag == "Project":
            for child in element:
                _add(tables, child)["proj_id"] = row["proj_id"]
    for task in tables["TASK"]:
        _fill_float(task, calendars.get(task["clndr_id"], Calendar("")))
    return tables, calendars, hours


def _add(tables: Tables, element: Element) -> Row:
    row = Row()
    if element.tag not in _FIELDS:
        return row
    for tag, field in _FIELDS[element.tag].items():
        if text := words(element, tag):
            row[field] = _CODES.get(text, "") if tag in _CODED else text
    tables[_RECORDS[element.tag][0]].append(row)
    if words(element, "OutOfSequenceScheduleType") == "Progress Override":
        row["sched_progress_override"] = "Y"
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


def _calendar(key: str, own: Element, base: Element, hours: WorkingHours) -> Calendar:
    length = day_length(number(own.findtext("HoursPerDay")), number(base.findtext("HoursPerDay")))
    return in_whole_days(key, words(own, "Name"), hours, length)


def _hours(own: Element, base: Element) -> WorkingHours:
    return hours_of(_week(own) or _week(base), _exceptions(base) | _exceptions(own))


def _week(element: Element) -> dict[int, Shifts]:
    days = {each.findtext("DayOfWeek"): _shifts(each) for each in element.iterfind("StandardWorkWeek/*")}
    return {weekday: days[name] for weekday, name in enumerate(_WEEKDAYS) if days.get(name)}


def _exceptions(element: Element) -> dict[date, Shifts]:
    found = element.findall("HolidayOrExceptions/HolidayOrException")
    check("exceptions", len(found))
    return {when: _shifts(each) for each in found if (when := day(each.findtext("Date")))}


def _shifts(element: Element) -> Shifts:
    """P6 writes the last minute that is worked, as 11:59."""
    found = []
    for each in element.iterfind("WorkTime"):
        begins, last = (time_of_day(f"{date.min}T{words(each, tag)}") for tag in ("Start", "Finish"))
        if begins:
            start, end = shift(begins, last or begins)
            found.append(
                (start, min(end + timedelta(minutes=bool(last and last.minute % 5 == 4)), timedelta(1)))
            )
    return sorted(found)
