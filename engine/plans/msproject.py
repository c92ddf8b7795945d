"""MS Project's XML (MSPDI)."""

import re
from collections import Counter
from dataclasses import replace
from datetime import date, timedelta
from xml.etree.ElementTree import Element

from engine.plans.fields import calendar, day, day_length, in_days, number, time_of_day
from engine.plans.limits import check
from engine.plans.markup import parse, words
from engine.plans.model import ELAPSED, Activity, Calendar, ReadOptions, Relation, RelationKind, Schedule
from engine.plans.omissions import Omissions
from engine.plans.outline import leaves, leaves_under
from engine.plans.summary_links import handed_down
from engine.refusal import Refusal

_TAGS = """Name Title StatusDate MinutesPerDay CalendarUID Tasks Task UID ID IsNull Summary Milestone
    OutlineLevel WBS Start Finish ActualStart ActualFinish LateFinish Duration RemainingDuration TotalSlack
    PercentComplete Cost PredecessorLink PredecessorUID Type LinkLag LagFormat Baseline Number Calendars
    Calendar BaseCalendarUID WeekDays WeekDay DayType DayWorking TimePeriod FromDate ToDate Exceptions
    Exception Period Occurrences ExtendedAttributes ExtendedAttribute FieldID FieldName Alias Value Values
    ValueID Description OutlineCodes OutlineCode Resources Resource Assignments Assignment TaskUID
    ResourceUID Active ExternalTask CrossProject DurationFormat"""
_DURATION = re.compile(r"-?P(?:([\d.]+)D)?T?(?:([\d.]+)H)?(?:([\d.]+)M)?(?:([\d.]+)S)?")
RELATIONS: dict[str, RelationKind] = {"0": "FF", "1": "FS", "2": "SF", "3": "SS"}
ELAPSED_FORMATS = {"4", "6", "8", "10", "12", "20", "36", "38", "40", "42", "44", "52"}
PERCENT_LAGS = {"19", "20", "51", "52"}
_TENTHS_OF_A_MINUTE = 600  # in an hour


def read_msproject(data: bytes, options: ReadOptions) -> Schedule:
    root, omitted = parse(data, set(_TAGS.split()), options.encoding), Omissions()
    own = root.find("Tasks/Task[UID='0']")  # the project's summary row
    tasks = live_tasks(root, omitted)
    outline = [(number(task.findtext("OutlineLevel")) or 0, words(task, "Name")) for task in tasks]
    found = [(tasks[at], wbs) for at, wbs in leaves(outline) if not flag(tasks[at], "Summary")]
    check("activities", len(found))
    if not found:
        raise Refusal("files.no_activities")
    project = _Project(root, [task for task, _ in found], tasks, omitted)
    activities = [project.activity(task, wbs) for task, wbs in found]
    if not _slack_is_believable([task for task, _ in found]):
        activities = [
            replace(activity, float_days=project.float_from_dates(task))
            for activity, (task, _) in zip(activities, found, strict=True)
        ]
    under = {
        key_of(tasks[at]): [key_of(tasks[leaf]) for leaf in below if not flag(tasks[leaf], "Summary")]
        for at, below in leaves_under([depth for depth, _ in outline]).items()
    }
    activities = handed_down(activities, under, {key: project.links(project.rows[key]) for key in under})
    used = {activity.calendar for activity in activities}
    return Schedule(
        name=words(root, "Title") or words(root if own is None else own, "Name"),
        activities=tuple(activities),
        data_date=_day(root, "StatusDate"),
        format="msproject_xml",
        calendars=tuple(each for each in (*project.calendars.values(), ELAPSED) if each.key in used),
        data_time=time_of_day(root.findtext("StatusDate")),
        warnings=omitted.counted(),
    )


def live_tasks(root: Element, omitted: Omissions) -> list[Element]:
    """Work and its summaries, without blank rows or the project's own."""
    tasks = []
    for task in root.iterfind("Tasks/Task"):
        if flag(task, "IsNull") or task.findtext("UID") == "0":
            continue
        if task.findtext("Active") in ("0", "false"):
            omitted.note("inactive", words(task, "Name"))
        elif flag(task, "ExternalTask"):
            omitted.note("external", words(task, "Name"))
        elif words(task, "Name") or flag(task, "Summary"):
            tasks.append(task)
        else:
            omitted.note("nameless", f"ID {words(task, 'ID')}")
    return tasks


class _Project:
    """What a task refers to elsewhere in the file."""

    def __init__(self, root: Element, tasks: list[Element], rows: list[Element], omitted: Omissions) -> None:
        self.rows, self._omitted = {key_of(row): row for row in rows}, omitted  # summaries too
        self.hours = day_length((number(root.findtext("MinutesPerDay")) or 0) / 60)
        self.default_calendar = words(root, "CalendarUID")
        if len(self.rows) < len(rows) or "" in self.rows:
            raise Refusal("files.damaged")
        self.ids_are_unique = len({words(task, "ID") for task in tasks} - {""}) == len(tasks)
        elements = {words(each, "UID"): each for each in root.iterfind("Calendars/Calendar")}
        used = {self.default_calendar, *(words(task, "CalendarUID") for task in tasks)}
        check("calendars", len(used))
        self.calendars = {key: _calendar(key, elements, self.hours) for key in elements if key in used}
        self.field_names = {
            words(each, "FieldID"): words(each, "Alias")
            for each in root.iterfind("ExtendedAttributes/ExtendedAttribute")
        }
        self.code_values = {
            words(each, "ValueID"): words(each, "Description") or words(each, "Value")
            for each in root.iterfind("OutlineCodes/OutlineCode/Values/Value")
        }
        names = {words(each, "UID"): words(each, "Name") for each in root.iterfind("Resources/Resource")}
        self.resources: dict[str, list[tuple[str, str]]] = {}
        for each in root.iterfind("Assignments/Assignment"):
            if name := names.get(words(each, "ResourceUID")):
                self.resources.setdefault(words(each, "TaskUID"), []).append(("Resource", name))

    def activity(self, task: Element, wbs: tuple[str, ...]) -> Activity:
        began, ended = _day(task, "ActualStart"), _day(task, "ActualFinish")
        percent = min(max(number(task.findtext("PercentComplete")) or (100.0 if ended else 0.0), 0.0), 100.0)
        baseline = next(
            (each for each in task.iterfind("Baseline") if words(each, "Number") == "0"), Element("")
        )
        slack, cost = number(task.findtext("TotalSlack")), number(task.findtext("Cost"))
        return Activity(
            key=key_of(task),
            id=words(task, "ID") if self.ids_are_unique else key_of(task),
            name=words(task, "Name"),
            wbs=wbs,
            kind="milestone" if flag(task, "Milestone") else "task",
            status="complete" if percent == 100 else "in_progress" if percent or began else "not_started",
            start=began or _day(task, "Start"),
            finish=ended or _day(task, "Finish"),
            percent=percent,
            percent_type="duration",
            actual_start=began,
            actual_finish=ended,
            planned_start=_day(baseline, "Start"),
            planned_finish=_day(baseline, "Finish"),
            duration_days=self._days(task, "Duration"),
            remaining_days=self._days(task, "RemainingDuration"),
            float_days=None if slack is None else in_days(slack / _TENTHS_OF_A_MINUTE, self.hours),
            calendar=self._calendar(task).key or None,
            predecessors=self.links(task),
            cost=cost / 100 if cost else None,  # written in cents
            codes=(*self._codes(task), *self.resources.get(key_of(task), ())),
            wbs_code=words(task, "WBS"),
            actual_start_time=time_of_day(task.findtext("ActualStart")),
            actual_finish_time=time_of_day(task.findtext("ActualFinish")),
        )

    def links(self, task: Element) -> tuple[Relation, ...]:
        relations = []
        for link in task.iterfind("PredecessorLink"):
            if words(link, "PredecessorUID") in self.rows and not flag(link, "CrossProject"):
                relations.append(self._relation(link))
            else:
                self._omitted.note("outside_links", words(task, "Name"))
        return tuple(relations)

    def float_from_dates(self, task: Element) -> float | None:
        finish, late = _day(task, "Finish"), _day(task, "LateFinish")
        return float(self._calendar(task).days_between(finish, late)) if finish and late else None

    def _calendar(self, task: Element) -> Calendar:
        if words(task, "DurationFormat") in ELAPSED_FORMATS:
            return ELAPSED
        own = self.calendars.get(words(task, "CalendarUID"))
        return own or self.calendars.get(self.default_calendar) or Calendar("")

    def _days(self, task: Element, tag: str) -> float | None:
        return in_days(hours_in(task.findtext(tag)), self._day_in(words(task, "DurationFormat")))

    def _day_in(self, unit: str) -> float:
        return ELAPSED.hours_per_day if unit in ELAPSED_FORMATS else self.hours

    def _relation(self, link: Element) -> Relation:
        before, lag = words(link, "PredecessorUID"), number(link.findtext("LinkLag")) or 0
        if words(link, "LagFormat") in PERCENT_LAGS:
            days = (self._days(self.rows[before], "Duration") or 0) * lag / 100
        else:
            days = lag / _TENTHS_OF_A_MINUTE / self._day_in(words(link, "LagFormat"))
        return Relation(before, RELATIONS.get(words(link, "Type"), "FS"), round(days, 4))

    def _codes(self, task: Element) -> list[tuple[str, str]]:
        """The custom fields to which the planner gave a name."""
        fields = [*task.iterfind("ExtendedAttribute"), *task.iterfind("OutlineCode")]
        values = (
            (self.field_names.get(words(each, "FieldID")), self.code_values.get(words(each, "ValueID")), each)
            for each in fields
        )
        codes = [(name, value or words(each, "Value")) for name, value, each in values if name]
        return [code for code in codes if code[1]]


def hours_in(text: str | None) -> float | None:
    """A duration or an amount of work, such as PT7H30M0S."""
    if not text or not (parts := _DURATION.fullmatch(text)):
        return None
    days, hours, minutes, seconds = (number(part) or 0 for part in parts.groups())
    return 24 * days + hours + minutes / 60 + seconds / 3600


def key_of(task: Element) -> str:
    return words(task, "UID") or words(task, "ID")


def flag(element: Element, tag: str) -> bool:
    return element.findtext(tag) in ("1", "true")


def _day(element: Element, tag: str) -> date | None:
    text = element.findtext(tag)
    return None if text == "NA" else day(text)


def _slack_is_believable(tasks: list[Element]) -> bool:
    """Other programs write slack in hours, which shows as under a day on tasks that may slip for weeks."""
    verdicts: Counter[bool] = Counter()
    for task in tasks:
        finish, late, slack = (
            _day(task, "Finish"),
            _day(task, "LateFinish"),
            number(task.findtext("TotalSlack")),
        )
        if finish and late and slack and abs((late - finish).days) > 14:
            verdicts[abs(slack) >= 8 * _TENTHS_OF_A_MINUTE] += 1
    return verdicts[True] >= verdicts[False]


def _calendar(key: str, elements: dict[str, Element], hours: float) -> Calendar:
    own = elements[key]
    week = {weekday: weekday < 5 for weekday in range(7)}
    exceptions: dict[date, bool] = {}
    for element in (elements.get(words(own, "BaseCalendarUID"), Element("")), own):
        days = element.findall("WeekDays/WeekDay")
        for each in days:
            if kind := int(number(each.findtext("DayType")) or 0):
                week[(kind - 2) % 7] = flag(each, "DayWorking")  # Sunday is 1
        spent = 0
        for each in days + element.findall("Exceptions/Exception"):
            first, last = _day(each, "TimePeriod/FromDate"), _day(each, "TimePeriod/ToDate")
            if first and last:
                dates = exception_days(each, first, last)
                check("exceptions", (spent := spent + len(dates)) / 2)  # The file lists each twice.
                exceptions |= dict.fromkeys(dates, flag(each, "DayWorking"))
    return calendar(key, words(own, "Name"), (each for each in week if week[each]), hours, exceptions)


def exception_days(exception: Element, first: date, last: date) -> list[date]:
    """A run of days. One that recurs spans years, and MS Project lists its days under WeekDays as well."""
    if words(exception, "Type") not in ("", "1", "7") or words(exception, "Period") not in ("", "0", "1"):
        return []
    check("exceptions", (last - first).days)
    return [first + timedelta(offset) for offset in range((last - first).days + 1)]
