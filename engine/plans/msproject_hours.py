"""The working hours of an MS Project calendar, in which it counts a task's duration."""

from datetime import date
from xml.etree.ElementTree import Element

from engine.plans.fields import day, number, time_of_day
from engine.plans.hours import STANDARD, USUAL, Shifts, Week, WorkingHours, shift
from engine.plans.markup import parse, words
from engine.plans.msproject import exception_days

_TAGS = """Calendars Calendar UID BaseCalendarUID WeekDays WeekDay DayType DayWorking WorkingTimes WorkingTime
    FromTime ToTime TimePeriod FromDate ToDate Exceptions Exception Type Period WorkWeeks WorkWeek"""


class Calendars:
    """A file's calendars. Each is read only when needed, because every resource has one."""

    def __init__(self, data: bytes, encoding: str | None) -> None:
        root = parse(data, {"CalendarUID", *_TAGS.split()}, encoding)
        self._default = words(root, "CalendarUID")
        self._elements = {words(each, "UID"): each for each in root.iterfind("Calendars/Calendar")}
        self._read: dict[str, WorkingHours] = {}

    def hours(self, key: str) -> WorkingHours:
        """The working hours of that calendar, or else of the project's."""
        key = key if key in self._elements else self._default
        if key not in self._read:
            own = self._elements.get(key, Element(""))
            self._read[key] = _hours(self._elements.get(words(own, "BaseCalendarUID"), Element("")), own)
        return self._read[key]


def _hours(base: Element, own: Element) -> WorkingHours:
    week = {**STANDARD.week, **_week(base), **_week(own)}
    exceptions: dict[date, Shifts] = {}
    for element in (base, own):
        for each in element.findall("WeekDays/WeekDay") + element.findall("Exceptions/Exception"):
            if period := _period(each):
                exceptions |= dict.fromkeys(exception_days(each, *period), _shifts(each))
    seasons = [
        (*period, _week(each))
        for each in own.findall("WorkWeeks/WorkWeek") + base.findall("WorkWeeks/WorkWeek")
        if (period := _period(each))
    ]
    return WorkingHours(week if any(week.values()) else STANDARD.week, exceptions, seasons)


def _week(element: Element) -> Week:
    days = (
        (int(number(each.findtext("DayType")) or 0), each) for each in element.iterfind("WeekDays/WeekDay")
    )
    return {(kind - 2) % 7: _shifts(each) for kind, each in days if kind}  # Sunday is 1


def _period(element: Element) -> tuple[date, date] | None:
    texts = (words(element, f"TimePeriod/{tag}") for tag in ("FromDate", "ToDate"))
    first, last = (None if text == "NA" else day(text) for text in texts)
    return (first, last) if first and last else None


def _shifts(element: Element) -> Shifts:
    if words(element, "DayWorking") not in ("1", "true"):
        return []
    shifts = []
    for each in element.iterfind("WorkingTimes/WorkingTime"):
        begins, ends = (time_of_day(f"{date.min}T{words(each, tag)}") for tag in ("FromTime", "ToTime"))
        if begins and ends:
            shifts.append(shift(begins, ends))
    return sorted(shifts) or USUAL
