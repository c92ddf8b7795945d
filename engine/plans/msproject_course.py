"""Where approved progress puts a task in time, by the rules that MS Project holds its fields to.

Duration is actual plus remaining duration, and the percent is the actual share of it. The actual part runs
from Start to Stop, and the rest from Resume to Finish.
"""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from engine.plans.hours import ROUND_THE_CLOCK, WorkingHours
from engine.plans.model import Activity, Standing
from engine.plans.msproject import ELAPSED_FORMATS
from engine.plans.msproject_record import TICK, ZERO, Record, in_ticks


@dataclass(frozen=True, slots=True)
class Course:
    """The dates and progress of a task, or of one assignment within it."""

    hours: WorkingHours
    start: datetime
    stop: datetime
    resume: datetime
    finish: datetime
    actual: timedelta
    remaining: timedelta
    share: float  # how much is done, 0 to 1
    has_start: bool  # whether it has an actual start
    has_finish: bool

    @property
    def duration(self) -> timedelta:
        return self.actual + self.remaining

    def part(self, first: float, last: float) -> "Course":
        """The stretch between two fractions of the duration, as when a resource joins late."""
        if (first, last) == (0, 1) or not self.duration:
            return self
        begins, ends = in_ticks(self.duration * first), in_ticks(self.duration * last)
        actual = min(max(self.actual - begins, ZERO), ends - begins)
        finish = self.finish if last == 1 else self._reaches(ends)
        start = self.start
        if begins:
            waits = self.resume if begins == self.actual else self._reaches(begins)
            start = min(self.hours.next_work(waits), finish)
        done = self.share == 1 or (bool(self.actual) and ends <= self.actual)
        if done:
            stop = resume = finish
        elif actual or not begins:
            stop, resume = self.stop, self.resume
        else:
            stop = resume = start
        return Course(
            self.hours,
            start,
            stop,
            resume,
            finish,
            actual,
            ends - begins - actual,
            share=1.0 if done else actual / max(ends - begins, TICK),
            has_start=self.has_start and (done or bool(actual) or not begins),
            has_finish=done and (self.has_finish or self.has_start),
        )

    def _reaches(self, length: timedelta) -> datetime:
        if length <= self.actual:
            return min(self.hours.after(self.start, length), self.stop)
        return self.hours.after(self.resume, length - self.actual)


def whole_percent(share: float) -> int:
    """Only finished work is at 100."""
    return 100 if share == 1 else min(round(round(100 * share, 6)), 99)


def write_dates(record: Record, course: Course) -> None:
    """A task and an assignment have the same fields for them."""
    under_way = course.has_start or course.share > 0
    record.set_moment("Start", course.start)
    record.set_moment("Finish", course.finish)
    record.set_moment("ActualStart", course.start if course.has_start else None)
    record.set_moment("ActualFinish", course.finish if course.has_finish else None)
    record.set_moment("Stop", course.stop if under_way else None)
    record.set_moment("Resume", course.resume if under_way else None)


class Plan:
    """A task as the file has it, before anything is written."""

    def __init__(self, task: Record, calendar: WorkingHours, working_day: timedelta) -> None:
        self._calendar, self._day = calendar, working_day
        self._hours = ROUND_THE_CLOCK if task.text("DurationFormat") in ELAPSED_FORMATS else calendar
        self._manual, self._remaining = task.flag("Manual"), task.length("RemainingDuration")
        self._start = task.moment("ActualStart") or task.moment("Start")
        self._finish = task.moment("ActualFinish") or task.moment("Finish")
        self._begun = bool(task.moment("ActualStart"))
        self._pause = self._pause_in(task)
        self.duration = self._duration_of(task)

    def _pause_in(self, task: Record) -> tuple[datetime, datetime] | None:
        """Some programs fill Stop and Resume with placeholders, which are no pause."""
        began, stop, resume = map(task.moment, ("ActualStart", "Stop", "Resume"))
        if began and stop and resume and began <= stop and self._hours.between(stop, resume):
            return stop, resume
        return None

    def _duration_of(self, task: Record) -> timedelta:
        if (own := task.length("Duration")) is not None:
            return own
        if self._start and self._finish:
            return self._hours.between(self._start, self._finish)
        return ZERO if task.flag("Milestone") else self._day  # as MS Project assumes

    def stretch(self, start: datetime | None, finish: datetime | None) -> tuple[float, float]:
        """The fractions of the task at which an assignment with these dates begins and ends."""
        if not (start and finish and self._start and self._finish):
            return 0, 1
        if start <= self._start and finish >= self._finish:
            return 0, 1
        hours = self._hours_within(self._start, self._finish)
        first, last, whole = (
            hours.between(self._start, each) - self._paused(each) for each in (start, finish, self._finish)
        )
        return (first / whole, min(last / whole, 1)) if ZERO <= first < min(last, whole) else (0, 1)

    def _paused(self, until: datetime) -> timedelta:
        return self._hours.between(self._pause[0], min(self._pause[1], until)) if self._pause else ZERO

    def course(self, activity: Activity, values: Standing, through: date | None) -> Course | None:
        """None for a task that has no date at all."""
        if not (start := self._new_start(values)):
            return None
        if values.status == "complete":
            return self._finished(start, activity, values)
        actual, remaining = self._durations(activity, values)
        stop = resume = self._hours.after(start, actual)
        if remaining and values.status == "in_progress":
            resume = self._hours.next_work(max([stop, *self._not_before(through)]))
        finish = self._hours.after(resume, remaining)
        share = actual / (actual + remaining) if remaining else values.percent / 100
        return Course(
            self._hours, start, stop, resume, finish, actual, remaining, share, bool(values.start), False
        )

    def _not_before(self, through: date | None) -> list[datetime]:
        """Work that is left waits out the planner's own pause, and cannot be done in the past."""
        moments = [self._pause[1]] if self._pause else []
        if through and not self._manual:  # only the planner moves a manually scheduled task
            moments.append(datetime.combine(through + timedelta(1), time()))
        return moments

    def _new_start(self, values: Standing) -> datetime | None:
        own = self._start
        day = values.start or min(filter(None, (own and own.date(), values.finish)), default=None)
        if not day:
            return None
        if own and not self.duration:  # A milestone keeps its time of day.
            return datetime.combine(day, own.time())
        if own and own.date() == day and (self._begun or own < self._calendar.closes(day)):
            return own
        return self._calendar.opens(day)

    def _finished(self, start: datetime, activity: Activity, values: Standing) -> Course:
        own = self._finish
        day = values.finish or max(own or start, start).date()
        if own and day == activity.actual_finish:
            start, finish = min(start, own), own
        elif not self.duration and day == start.date():
            finish = start
        elif own and own.date() == day and self._hours.between(start, own):
            finish = own
        else:
            finish = max(self._calendar.closes(day), start)
        hours = self._hours_within(start, finish)
        actual, began, ended = hours.between(start, finish), bool(values.start), bool(values.finish)
        return Course(hours, start, finish, finish, finish, actual, ZERO, 1, began, ended)

    def _hours_within(self, start: datetime, finish: datetime) -> WorkingHours:
        """A task done wholly on days off must not become a milestone."""
        return self._hours if self._hours.between(start, finish) else self._hours.without_days_off()

    def _durations(self, activity: Activity, values: Standing) -> tuple[timedelta, timedelta]:
        """Actual and remaining. The approved percent and days left both hold, so Duration may give way."""
        whole, share, old = self.duration, values.percent / 100, Standing.of(activity)
        left = self._remaining if values.remaining == old.remaining else None
        if left and left <= whole and values.percent == old.percent:
            return whole - left, left
        left = left or in_ticks(self._day * (values.remaining or 0))
        if ZERO < left <= whole and whole_percent(1 - left / whole) == whole_percent(share):
            return whole - left, left
        by_percent = whole * (1 - share)
        # Days left are rounded to hundredths, which on a short task is more than a percent.
        if not left or abs(left - by_percent) <= self._day / 100:
            left = min(max(in_ticks(by_percent), TICK), whole)
            return whole - left, left
        return in_ticks(left * share / (1 - share)), left
