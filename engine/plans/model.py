"""What a schedule and a look-ahead hold, whatever file they came from."""

import re
from bisect import bisect_right
from collections.abc import Container
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from typing import Literal, Self

Kind = Literal["task", "milestone", "level_of_effort"]
Status = Literal["not_started", "in_progress", "complete"]
PercentType = Literal["duration", "physical", "units"]
RelationKind = Literal["FS", "SS", "FF", "SF"]
Format = Literal["xer", "p6_xml", "msproject_xml", "mpp", "sheet"]
NOON = time(12)


@dataclass(frozen=True, slots=True)
class Calendar:
    key: str
    name: str = ""
    weekdays: tuple[int, ...] = (0, 1, 2, 3, 4)  # those worked; Monday is 0
    hours_per_day: float = 8.0
    holidays: tuple[date, ...] = ()  # in order, and only on weekdays that are worked
    extra_days: tuple[date, ...] = ()  # days worked that fall on a day of rest

    def days_between(self, first: date, last: date) -> int:
        """The working days after `first`, up to and including `last`; negative if `last` is earlier."""
        if last < first:
            return -self.days_between(last, first)
        weeks, rest = divmod((last - first).days, 7)
        usual = weeks * len(self.weekdays) + sum(
            (last.weekday() - back) % 7 in self.weekdays for back in range(rest)
        )
        extra, off = (
            bisect_right(days, last) - bisect_right(days, first) for days in (self.extra_days, self.holidays)
        )
        return usual + extra - off


ELAPSED = Calendar("elapsed", "", tuple(range(7)), 24.0)  # of work that runs round the clock, such as curing


@dataclass(frozen=True, slots=True)
class Relation:
    predecessor: str  # an activity's key
    kind: RelationKind = "FS"
    lag_days: float = 0.0


@dataclass(frozen=True, slots=True)
class Activity:
    key: str  # lasts across updates: P6's Activity ID, MS Project's UID, else WBS, name and occurrence
    id: str  # what the planner sees; the row number where a sheet has no ids
    name: str
    wbs: tuple[str, ...] = ()  # outermost first, without the project's own root
    kind: Kind = "task"
    status: Status | None = None
    start: date | None = None  # actual where there is one, else forecast
    finish: date | None = None
    percent: float | None = None  # 0 to 100, of its percent type
    percent_type: PercentType | None = None
    actual_start: date | None = None
    actual_finish: date | None = None
    planned_start: date | None = None  # P6's planned dates, MS Project's baseline
    planned_finish: date | None = None
    duration_days: float | None = None  # original duration; days are working days of its calendar
    remaining_days: float | None = None
    float_days: float | None = None  # total float
    calendar: str | None = None  # a calendar's key
    predecessors: tuple[Relation, ...] = ()
    cost: float | None = None  # budgeted
    codes: tuple[tuple[str, str], ...] = ()  # such as ("Responsibility", "Electrical")
    wbs_code: str = ""  # as P6's import workbook wants it, such as "TOWER.2.1"
    actual_start_time: time | None = None  # the time of day, which sheets do not give
    actual_finish_time: time | None = None
    # P6's own figures where ours are rounded, so that an export can hand them back as they came.
    unrounded_percent: float | None = field(default=None, compare=False)
    unrounded_remaining_days: float | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Omission:
    """One kind of thing that was skipped, or could not be read."""

    kind: str
    count: int
    examples: tuple[str, ...]


@dataclass(frozen=True, slots=True, weakref_slot=True)
class Schedule:
    name: str
    activities: tuple[Activity, ...]
    data_date: date | None = None
    other_projects: tuple[str, ...] = ()  # in the same file, not read; each is a `ReadOptions.project`
    project: str = ""  # P6's Project ID
    format: Format = "sheet"
    calendars: tuple[Calendar, ...] = ()
    data_time: time | None = None  # the time of day on the data date
    warnings: tuple[Omission, ...] = field(default=(), compare=False)

    @property
    def first_open_day(self) -> date | None:
        """The first day whose work it does not yet hold. A data date at noon or later includes that day."""
        if self.data_date and self.data_time and self.data_time >= NOON and self.data_date < date.max:
            return self.data_date + timedelta(1)
        return self.data_date

    def calendar_of(self, activity: Activity) -> Calendar:
        """Its own calendar, or a five-day week where the file has none."""
        return next((each for each in self.calendars if each.key == activity.calendar), Calendar(""))


@dataclass(frozen=True, slots=True)
class PlannedTask:
    text: str
    row: int  # the sheet's own number
    context: tuple[str, ...] = ()  # section, area, trade
    activity_id: str = ""  # as typed; often a cost code, so see `Lookahead.cites`
    start: date | None = None
    finish: date | None = None
    days: tuple[date, ...] = ()  # those marked in a day grid
    week: date | None = None  # where a file holds several weekly plans: the first day of this row's
    actual_start: date | None = None
    actual_finish: date | None = None
    percent: float | None = None  # 0 to 100: stated, or done over planned quantity, or 100 if complete
    status: Status | None = None
    quantity: float | None = None
    quantity_done: float | None = None
    unit: str = ""
    reason: str = ""  # why it was missed
    hidden: bool = False
    sheet: str = ""
    # These are kept out of the text by which a sheet that comes again is recognised.
    crew: str = field(default="", repr=False)
    constraint: str = field(default="", repr=False)


@dataclass(frozen=True, slots=True)
class Lookahead:
    tasks: tuple[PlannedTask, ...]
    sheet: str = ""
    task_column: str = ""  # its heading
    warnings: tuple[Omission, ...] = field(default=(), compare=False)

    def cites(self, schedule: Schedule) -> bool:
        """Whether the tasks' `activity_id`s are ids of this schedule, rather than cost codes or counters."""
        names = {activity.id.casefold(): activity.name for activity in schedule.activities}
        cells = {task.activity_id for task in self.tasks if any(map(str.isdigit, task.activity_id))}
        cited = {each for cell in cells for each in ids_listed(cell, names)}
        found = len(cited & names.keys()) / (len(cited) or 1)
        if not all(map(str.isdigit, cited)):
            return found >= 0.5  # the rest are slips, or have left the schedule
        if found < 0.8:
            return False
        # Any column of small numbers is a subset of MS Project's ids, so the wording must agree too.
        pairs = [(task.text, names[task.activity_id]) for task in self.tasks if task.activity_id in names]
        return 2 * sum(bool(_words(text) & _words(name)) for text, name in pairs) > len(pairs)


def ids_listed(cell: str, ids: Container[str]) -> list[str]:
    """In lower case, as `ids` are. A cell may list several, and one id may hold spaces or commas."""
    whole = cell.casefold()
    return [whole] if whole in ids else re.findall(r"[^\s,;/+&]+", whole)


def _words(text: str) -> set[str]:
    return {word for word in text.casefold().split() if len(word) > 3}


@dataclass(frozen=True, slots=True)
class ReadOptions:
    encoding: str | None = None
    project: str | None = None
    expect: Literal["schedule", "lookahead"] | None = None
    date_order: Literal["day_first", "month_first"] | None = None
    decimal_mark: Literal["point", "comma"] | None = None
    percent_scale: Literal["fractions", "percents"] | None = None
    sheet: str | None = None
    task_column: str | None = None  # a heading or a column's letter
    member: str | None = None  # a file within a zip


@dataclass(frozen=True, slots=True)
class Standing:
    """An activity's progress fields."""

    percent: float = 0.0
    start: date | None = None
    finish: date | None = None
    remaining: float | None = None  # working days

    @classmethod
    def of(cls, activity: Activity) -> Self:
        done = activity.status == "complete"
        percent = 100.0 if done else activity.percent or 0.0
        return cls(percent, activity.actual_start, activity.actual_finish, activity.remaining_days)

    @property
    def status(self) -> Status:
        if self.finish or self.percent == 100:
            return "complete"
        return "in_progress" if self.start or self.percent else "not_started"
