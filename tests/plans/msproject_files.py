"""Small MS Project files in the shapes of real ones, and progress to write into them."""

from dataclasses import replace
from datetime import date, timedelta

from engine.plans.model import Standing
from tests.plans.samples import element

MONDAY = date(2026, 3, 2)
HOLIDAY = date(2026, 3, 10)
NOBODY = -65535


def hours(count):
    return f"PT{count}H0M0S"


def at(day, hour):
    return f"2026-03-{day:02}T{hour:02}:00:00"


def worked(*shifts):
    times = (element("WorkingTime", FromTime=f"{a:02}:00:00", ToTime=f"{b:02}:00:00") for a, b in shifts)
    return f"<DayWorking>{int(bool(shifts))}</DayWorking>" + element("WorkingTimes", *times)


def period(day):
    return element("TimePeriod", FromDate=f"{day}T00:00:00", ToDate=f"{day}T23:59:00")


def week(shifts, saturday=(), more=""):
    days = [(), *[shifts] * 5, saturday]
    return element(
        "WeekDays", *(element("WeekDay", worked(*each), DayType=n) for n, each in enumerate(days, 1)), more
    )


def project(calendars, tasks, resources=(), assignments=(), head=""):
    lists = {"Calendars": calendars, "Tasks": tasks, "Resources": resources, "Assignments": assignments}
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<Project xmlns="http://schemas.microsoft.com/project">'
        f"<Title>Mill</Title><CalendarUID>1</CalendarUID><MinutesPerDay>480</MinutesPerDay>{head}"
        + "".join(element(tag, *each) for tag, each in lists.items() if each)
        + "</Project>"
    ).encode()


def task(uid, start, finish, length, *children, **fields):
    named = {"UID": uid, "ID": uid, "Name": f"Task {uid}", "OutlineLevel": 1}
    return element("Task", *children, **named, Start=start, Finish=finish, Duration=hours(length), **fields)


def daily(kind, value):
    return element("TimephasedData", Type=kind, Start=at(2, 8), Finish=at(3, 8), Unit=2, Value=value)


OFFICE = element(
    "Calendar",
    week([(8, 12), (13, 17)], more=element("WeekDay", worked(), period(HOLIDAY), DayType=0)),
    UID=1,
)


def site_file():
    """Nobody is assigned to every task, with daily work and placeholder dates. Saturdays are short."""
    exceptions = element(
        "Exceptions",
        element("Exception", period(HOLIDAY), "<Type>1</Type>", worked()),
        element("Exception", period(date(2026, 3, 15)), "<Type>1</Type>", worked((8, 10))),
    )
    calendar = element("Calendar", week([(7, 12), (13, 16)], [(7, 11)]), exceptions, UID=1)
    spans = [(at(2, 7), at(6, 16), 40), (at(7, 9), at(11, 14), 16), (at(3, 9), at(3, 11), 2)]
    tasks, assignments = [], []
    for uid, (start, finish, length) in enumerate([*spans, (at(12, 9), at(12, 9), 0)], 1):
        progress = {"PercentComplete": 0, "PercentWorkComplete": 0, "RemainingDuration": hours(length)}
        kind = {"DurationFormat": 7, "Resume": start, "Milestone": int(not length)}
        tasks.append(task(uid, start, finish, length, **kind, **progress, CalendarUID=-1, Active=1, Manual=0))
        assignments.append(
            element(
                "Assignment",
                daily(1, hours(length)),
                **{"UID": uid, "TaskUID": uid, "ResourceUID": NOBODY, "Finish": finish},
                **{"RemainingWork": hours(length), "Start": start, "Stop": "1969-12-31T19:00:00"},
                **{"Resume": start, "Units": 1, "Work": hours(length), "WorkContour": 0},
            )
        )
    return project([calendar], tasks, assignments=assignments)


def assigned(uid, task, resource, start, finish, work, units, *children, cost=0, delay=0):
    return element(
        "Assignment",
        element("Baseline", Number=0, Work=hours(work)),
        *children,
        **{"UID": uid, "TaskUID": task, "ResourceUID": resource, "PercentWorkComplete": 0, "ActualCost": 0},
        **{"ActualWork": hours(0), "Cost": cost, "Delay": delay, "Finish": finish},
        **{"RegularWork": hours(work), "RemainingCost": cost, "RemainingWork": hours(work), "Start": start},
        **{"Units": units, "Work": hours(work), "WorkContour": 8},
    )


def office_file(head=""):
    """Few assignments, and task calendars, as from P6. Tasks 5 to 8 add what only MS Project has."""
    first, last = at(2, 8), at(6, 17)

    def planned(uid, start, finish, length, *children, work=0, cost=0, calendar=1, unit=7, **manual):
        fields = {"DurationFormat": unit, "Work": hours(work), "Milestone": int(not length)}
        fields |= {"FixedCostAccrual": 3, "PercentComplete": 0, "Cost": cost, "ActualDuration": hours(0)}
        fields |= {"ActualWork": hours(0), "RemainingDuration": hours(length), "CalendarUID": calendar}
        baseline = element("Baseline", Number=0, Start=start, Finish=finish)
        return task(uid, start, finish, length, baseline, *children, **manual, **fields)

    manual = planned(6, first, last, 40, ManualStart=first, ManualFinish=last, ManualDuration=hours(40))
    tasks = [
        planned(1, first, last, 40),
        planned(2, first, at(16, 17), 80, work=40),
        planned(3, first, last, 40, work=72, cost=720000),
        planned(4, last, last, 0),
        planned(5, first, last, 40, daily(9, hours(8)), daily(11, 0), work=40, cost=1000000),
        manual.replace("<OutlineLevel>", "<Manual>1</Manual><OutlineLevel>"),
        planned(7, first, at(5, 8), 72, unit=8),
        planned(8, first, at(9, 17), 40, calendar=2),
    ]
    resources = [
        *(element("Resource", UID=uid, Name=f"Crew {uid}", Type=1, AccrueAt=3) for uid in (1, 2, 3)),
        element("Resource", UID=4, Name="Concrete", Type=0, AccrueAt=1),
        element("Resource", UID=5, Name="Crane hire", Type=0, AccrueAt=2, IsCostResource=1),
    ]
    assignments = [
        assigned(1, 2, 1, first, at(16, 17), 40, 0.5),
        assigned(2, 3, 1, first, last, 40, 1, cost=400000),
        assigned(3, 3, 2, first, at(3, 17), 16, 1, cost=160000),
        assigned(4, 3, 3, at(5, 8), last, 16, 1, cost=160000, delay=14400),
        assigned(5, 5, 1, first, last, 40, 1, daily(1, hours(40)), daily(4, hours(40)), cost=400000),
        assigned(6, 5, 4, first, last, 30, 30, cost=300000),
        assigned(7, 5, 5, first, last, 0, 1, cost=200000),
    ]
    no_fridays = element("WeekDays", element("WeekDay", worked(), DayType=6))
    derived = element("Calendar", no_fridays, UID=2, BaseCalendarUID=1)
    return project([OFFICE, derived], tasks, resources, assignments, head)


def any_progress(random, activity):
    """What a planner might approve: also a lower percent, a reopened task, another start, or none."""
    old, duration = Standing.of(activity), activity.duration_days
    start = activity.start + timedelta(random.choice([0, 0, random.randint(-9, 20)]))
    finish = start + timedelta(random.choice([0, random.randint(0, 20)]))
    kind = random.choice(["finish", "finish", "percent", "percent", "days left", "start", "undo"])
    if kind == "undo":
        return Standing(0, None, None, duration)
    if activity.kind == "milestone":
        return Standing(100, start, start, 0)
    if kind == "finish" or not duration:
        return Standing(100, start, finish, 0)
    if kind == "start":
        return replace(old, start=min(start, old.finish or start))
    if kind == "percent":
        percent = random.choice([0, 1, 99, 99.7, 37.5, random.randint(1, 99)])
        return Standing(percent, start, None, round(duration * (1 - percent / 100), 2))
    left = random.randint(1, 15)
    return Standing(min(max(round(100 * (1 - left / duration), 2), 0), 99), start, None, left)
