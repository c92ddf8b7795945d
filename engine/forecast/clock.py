"""A calendar as two scales: minutes of the day, and minutes of work done by then."""

from bisect import bisect_left, bisect_right
from datetime import date, datetime, timedelta
from itertools import accumulate

from engine.plans.hours import WorkingHours

DAY, FAR = 1440, 10**12
_MINUTE = timedelta(minutes=1)


def minute_of(moment: datetime) -> int:
    return moment.toordinal() * DAY + moment.hour * 60 + moment.minute + (moment.second >= 30)


def moment_of(minute: int) -> datetime:
    return datetime.fromordinal(minute // DAY) + minute % DAY * _MINUTE


class Clock:
    """Exact from day `first` to day `last`. Beyond them all time counts, so that no lookup fails."""

    __slots__ = ("_after", "_before", "_ends", "_starts")

    def __init__(self, hours: WorkingHours, first: int, last: int) -> None:
        shifts = [(-FAR, first * DAY)]
        for day in range(first, last):
            shifts += [
                (
                    day * DAY + begins.days * DAY + begins.seconds // 60,
                    day * DAY + ends.days * DAY + ends.seconds // 60,
                )
                for begins, ends in hours.shifts(date.fromordinal(day))
            ]
        shifts.append((last * DAY, FAR))
        self._starts, self._ends = [start for start, _ in shifts], [end for _, end in shifts]
        self._after = list(accumulate(end - start for start, end in shifts))
        self._before = [0, *self._after]

    def worked(self, minute: int) -> int:
        at = bisect_right(self._starts, minute) - 1
        return self._after[at] if minute >= self._ends[at] else self._before[at] + minute - self._starts[at]

    def start_at(self, worked: int) -> int:
        """When work goes on after that much. At the end of a shift, it is the start of the next."""
        at = bisect_right(self._after, worked)
        return self._starts[at] + worked - self._before[at]

    def finish_at(self, worked: int) -> int:
        """When that much is done. At the start of a shift, it is the end of the one before."""
        at = bisect_left(self._after, worked)
        return self._starts[at] + worked - self._before[at]

    def later(self, minute: int, lag: int) -> int:
        return self.finish_at(self.worked(minute) + lag) if lag else minute

    def earlier(self, minute: int, lag: int) -> int:
        return self.start_at(self.worked(minute) - lag) if lag else minute
