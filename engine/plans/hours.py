"""The working hours of a calendar."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta

Shifts = Sequence[tuple[timedelta, timedelta]]  # each start and end, counted from midnight
Week = Mapping[int, Shifts]  # Monday is 0
_DAY = timedelta(1)
USUAL: Shifts = [(timedelta(hours=8), timedelta(hours=12)), (timedelta(hours=13), timedelta(hours=17))]
_MOST_DAYS = 200 * 365  # longer than MS Project's own range of dates


@dataclass(frozen=True)
class WorkingHours:
    week: Week
    exceptions: Mapping[date, Shifts] = field(default_factory=dict)
    seasons: Sequence[tuple[date, date, Week]] = ()  # other weeks, each from one day to another

    def opens(self, when: date) -> datetime:
        """Work is also reported on days off, which are given the usual hours."""
        return _midnight(when) + (self.shifts(when) or self._usual())[0][0]

    def closes(self, when: date) -> datetime:
        """The end of the day's work. It is never midnight, which would read as the next day."""
        end = (self.shifts(when) or self._usual())[-1][1]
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
            for begins, ends in self.shifts(midnight.date()):
                if midnight + ends > start:
                    yield max(midnight + begins, start), midnight + ends
        raise OverflowError

    def shifts(self, when: date) -> Shifts:
        if when in self.exceptions:
            return self.exceptions[when]
        weeks = (week for first, last, week in self.seasons if first <= when <= last)
        return next((week for week in weeks if when.weekday() in week), self.week)[when.weekday()]

    def _usual(self) -> Shifts:
        return next(self.week[weekday] for weekday in range(7) if self.week[weekday])


STANDARD = WorkingHours({weekday: USUAL if weekday < 5 else [] for weekday in range(7)})
ROUND_THE_CLOCK = WorkingHours({weekday: [(timedelta(0), _DAY)] for weekday in range(7)})


def shift(begins: time, ends: time) -> tuple[timedelta, timedelta]:
    """One that does not end after it begins runs to midnight."""
    start, end = (datetime.combine(date.min, hour) - datetime.min for hour in (begins, ends))
    return start, end if end > start else _DAY


def hours_of(week: Week, exceptions: Mapping[date, Shifts]) -> WorkingHours:
    """A week without work is taken for the standard one."""
    full = {weekday: week.get(weekday, []) for weekday in range(7)}
    return WorkingHours(full if any(full.values()) else STANDARD.week, exceptions)


def _midnight(when: date) -> datetime:
    return datetime.combine(when, time())
