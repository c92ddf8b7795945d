"""The working hours of an MS Project calendar, in which it counts a task's duration."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from xml.etree.ElementTree import Element

from engine.plans.fields import day, number, time_of_day
from engine.plans.markup import parse, words
from engine.plans.msproject import exception_days

_TAGS = """Calendars Calendar UID BaseCalendarUID WeekDays WeekDay DayType DayWorking WorkingTimes WorkingTime
    FromTime ToTime TimePeriod FromDate ToDate Exceptions Exception Type Period WorkWeeks WorkWeek"""
Shifts = Sequence[tuple[timedelta, timedelta]]  # each start and end, counted from midnight
Week = Mapping[int, Shifts]  # Monday is 0
_DAY = timedelta(1)
_USUAL: Shifts = [(timedelta(hours=8), timedelta(hours=12)), (timedelta(hours=13), timedelta(hours=17))]
_STANDARD: Week = {weekday: _USUAL if weekday < 5 else [] for weekday in range(7)}
_MOST_DAYS = 200 * 365  # longer than MS Project's own range of dates


@dataclass(frozen=True)
class WorkingHours:
    week: Week
    exceptions: Mapping[date, Shifts] = field(default_factory=dict)
    seasons: Sequence[tuple[date, date, Week]] = ()  # other weeks, each from one day to another

    def opens(self, when: date) -> datetime:
        """Work is also reported on days off, which are given the usual hours."""
        return _midnight(when) + (self._shifts(when) or self._usual())[0][0]

    def closes(self, when: date) -> datetime:
        """The end of the day's work. It is never midnight, which would read as the next day."""
        end = (self._shifts(when) or self._usual())[-1][1]
        return _midnight(when) + min(end, _DAY - timedelta(minutes=1))

    def without_days_off(self) -> "WorkingHours":
        return WorkingHours({weekday: shifts or self._usual() for weekday, shifts in self.week.items()})

    def between(self, start: datetime, finish: datetime) -> timedelta:
        worked = timedelta(0)
        for begins, ends in self._periods(start):
            if begins >= finish:
                break
            worked += min(ends, finish) - begins
        return worked

    def after(self, start: datetime, length: timedelta) -> datetime:
        """The moment at which that much work is finished."""
        periods, moment = self._periods(start), start
        while length > timedelta(0):
            begins, ends = next(periods)
            moment = begins + min(length, ends - begins)
            length -= moment - begins
        return moment

    def next_work(self, moment: datetime) -> datetime:
        return next(self._periods(moment))[0]

    def _periods(self, start: datetime) -> Iterator[tuple[datetime, datetime]]:
        for offset in range(_MOST_DAYS):
            midnight = _midnight(start.date() + timedelta(offset))
            for begins, ends in self._shifts(midnight.date()):
                if midnight + ends > start:
                    yield max(midnight + begins, start), midnight + ends
        raise OverflowError

    def _shifts(self, when: date) -> Shifts:
        if when in self.exceptions:
            return self.exceptions[when]
        weeks = (week for first, last, week in self.seasons if first <= when <= last)
        return next((week for week in weeks if when.weekday() in week), self.week)[when.weekday()]

    def _usual(self) -> Shifts:
        return next(self.week[weekday] for weekday in range(7) if self.week[weekday])


ROUND_THE_CLOCK = WorkingHours({weekday: [(timedelta(0), _DAY)] for weekday in range(7)})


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
    week = {**_STANDARD, **_week(base), **_week(own)}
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
    return WorkingHours(week if any(week.values()) else _STANDARD, exceptions, seasons)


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
            shifts.append((_since_midnight(begins), _since_midnight(ends) if ends > begins else _DAY))
    return sorted(shifts) or _USUAL


def _midnight(when: date) -> datetime:
    return datetime.combine(when, time())


def _since_midnight(hour: time) -> timedelta:
    return datetime.combine(date.min, hour) - datetime.min
