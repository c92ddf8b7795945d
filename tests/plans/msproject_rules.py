"""What must hold in an exported MS Project file. It shares no code with the writer."""

import re
from datetime import datetime, time, timedelta

from lxml import etree
from pytest import approx

# The schema's order, for the fields that the writer adds and their neighbours.
ORDER = {
    "Task": """UID ID Name OutlineLevel Start Finish Duration ManualStart ManualFinish ManualDuration
        DurationFormat Work Stop Resume ResumeValid EffortDriven Milestone Summary FixedCostAccrual
        PercentComplete PercentWorkComplete Cost ActualStart ActualFinish ActualDuration ActualCost ActualWork
        RegularWork RemainingDuration RemainingCost RemainingWork ConstraintType CalendarUID PredecessorLink
        Baseline TimephasedData""",
    "Assignment": """UID TaskUID ResourceUID PercentWorkComplete ActualCost ActualFinish ActualOvertimeCost
        ActualOvertimeWork ActualStart ActualWork Cost Delay Finish HasFixedRateUnits OvertimeWork RegularWork
        RemainingCost RemainingOvertimeWork RemainingWork Start Stop Resume Units Work WorkContour Baseline
        TimephasedData""",
}
PROGRESS = """Start Finish Duration ManualStart ManualFinish ManualDuration Stop Resume PercentComplete
    PercentWorkComplete ActualStart ActualFinish ActualDuration ActualCost ActualWork RemainingDuration
    RemainingCost RemainingWork""".split()
ASSIGNED = [*PROGRESS, "Units", "Delay", "WorkContour"]
TICK = 1 / 599  # a tenth of a minute in hours, and a hair


def name(element):
    return etree.QName(element).localname


def value(text):
    if length := re.fullmatch(r"PT(\d+)H(\d+)M(\d+)S", text):
        return int(length[1]) + int(length[2]) / 60 + int(length[3]) / 3600
    if re.fullmatch(r"\d{4}-.*T.*", text):
        return datetime.fromisoformat(text)
    return float(text) if re.fullmatch(r"-?\d+(\.\d+)?", text) else text


class Fields(dict):
    """Lengths are in hours, and a field that is absent is None."""

    def __init__(self, element):
        super().__init__({name(each): value(each.text or "") for each in element if not len(each)})
        self.element = element

    def __missing__(self, tag):
        return None

    def all(self, path):
        return [Fields(each) for each in self.element.iterfind("{*}" + path.replace("/", "/{*}"))]


class File:
    def __init__(self, content):
        self.root = Fields(etree.fromstring(content))
        self.tasks, self.resources, self.calendars, self.assignments = (
            {each["UID"]: each for each in self.root.all(f"{kind}s/{kind}")}
            for kind in ("Task", "Resource", "Calendar", "Assignment")
        )
        self._days = {uid: self._days_of(each) for uid, each in self.calendars.items()}

    def assigned(self, uid):
        return [each for each in self.assignments.values() if each["TaskUID"] == uid]

    def _days_of(self, calendar):
        base = self.calendars.get(calendar["BaseCalendarUID"])
        days = self._days_of(base) if base else {}
        for each in calendar.all("WeekDays/WeekDay") + calendar.all("Exceptions/Exception"):
            times = each.all("WorkingTimes/WorkingTime") if each["DayWorking"] else []
            shifts = [[time.fromisoformat(t[end]) for end in ("FromTime", "ToTime")] for t in times]
            days[each["DayType"]] = shifts
            for period in each.all("TimePeriod"):
                days |= dict.fromkeys(span(period["FromDate"], period["ToDate"]), shifts)
        return days

    def worked(self, task, start, finish):
        if task["DurationFormat"] == 8:
            return (finish - start) / timedelta(hours=1)
        days = self._days.get(task["CalendarUID"]) or self._days[self.root["CalendarUID"]]
        overlaps = (
            min(datetime.combine(day, ends), finish) - max(datetime.combine(day, begins), start)
            for day in span(start, finish)
            for begins, ends in days.get(day, days[day.isoweekday() % 7 + 1])
        )
        return sum(max(each / timedelta(hours=1), 0) for each in overlaps)


def span(start, finish):
    return [start.date() + timedelta(n) for n in range((finish.date() - start.date()).days + 1)]


def check(original, written, changed, through=None):
    """`changed` has the approved values of each task that differs, by UID."""
    before, after = File(original), File(written)
    assert len(after.assignments) == len(after.root.all("Assignments/Assignment"))
    for uid, was in before.tasks.items():
        assert rest(was, PROGRESS, uid in changed) == rest(after.tasks[uid], PROGRESS, uid in changed)
    for uid, was in before.assignments.items():
        free = ASSIGNED + ["Work"] * (was["ResourceUID"] < 0)
        touched = was["TaskUID"] in changed
        assert rest(was, free, touched) == rest(after.assignments[uid], free, touched)
    for uid in after.assignments.keys() - before.assignments.keys():
        task = after.assignments[uid]["TaskUID"]
        assert task in changed and not before.assigned(task) and len(after.assigned(task)) == 1
    for uid, values in changed.items():
        task = after.tasks[uid]
        check_approved(before.tasks[uid], task, values)
        check_task(after, task, through)
        check_assignments(after, task)
        for each in (task, *after.assigned(uid)):
            check_record(each)


def is_daily_progress(element):
    return name(element) == "TimephasedData" and Fields(element)["Type"] in (1, 2, 3, 6, 11)


def rest(record, free, touched):
    kept = (e for e in record.element if not (touched and (name(e) in free or is_daily_progress(e))))
    return [etree.tostring(each, with_tail=False) for each in kept]


def check_approved(was, task, values):
    for tag, day in (("ActualStart", values.start), ("ActualFinish", values.finish)):
        assert (task[tag] and task[tag].date()) == day
        if was[tag] and was[tag].date() == day and task["Duration"]:
            assert task[tag] == was[tag]
    assert task["PercentComplete"] == (100 if values.finish else min(round(values.percent), 99))
    hours = 24 if task["DurationFormat"] == 8 else 8
    assert task["RemainingDuration"] / hours == approx(values.remaining, abs=0.011)


def check_task(file, task, through):
    start, finish, duration = task["Start"], task["Finish"], task["Duration"]
    assert duration == approx(task["ActualDuration"] + task["RemainingDuration"])
    if duration and not task["ActualFinish"]:
        assert min(100 * task["ActualDuration"] / duration, 99) == approx(task["PercentComplete"], abs=0.55)
    if task["ActualFinish"]:
        assert not task["RemainingDuration"]
        worked = file.worked(task, start, finish)
        assert duration == approx(worked) if worked else duration <= 10 * len(span(start, finish))
    else:
        assert file.worked(task, start, task["Stop"] or start) == approx(task["ActualDuration"])
        assert file.worked(task, task["Resume"] or start, finish) == approx(task["RemainingDuration"])
        if through and task["ActualStart"] and duration and not task["Manual"]:
            assert task["Resume"].date() > through
    if task["Milestone"]:
        assert start == finish and not duration
    if task["Manual"]:
        assert (task["ManualStart"], task["ManualFinish"], task["ManualDuration"]) == (
            start,
            finish,
            duration,
        )


def check_record(record):
    """A task or an assignment."""
    order = ORDER[name(record.element)].split()
    ranks = [order.index(name(each)) for each in record.element if name(each) in order]
    assert ranks == sorted(ranks) and not any(map(is_daily_progress, record.element))
    start, finish = record["Start"], record["Finish"]
    assert (
        start <= finish
        and record["ActualStart"] in (None, start)
        and record["ActualFinish"] in (None, finish)
    )
    if record["ActualStart"]:
        assert start <= record["Stop"] <= record["Resume"] <= finish
    else:
        assert not any(record[tag] for tag in ("Stop", "Resume", "ActualFinish", "ActualWork", "ActualCost"))
    assert (record["PercentWorkComplete"] == 100) == bool(record["ActualFinish"])
    for tag in ("Work", "Cost"):
        actual, left = record[f"Actual{tag}"] or 0, record[f"Remaining{tag}"] or 0
        assert min(actual, left) >= 0 and not (record["ActualFinish"] and left)
        assert not record[tag] or record[tag] == approx(actual + left)


def check_assignments(file, task):
    assignments = file.assigned(task["UID"])
    if not assignments:
        assert not task["ActualStart"]
        return
    assert min(each["Start"] for each in assignments) == task["Start"]
    assert max(each["Finish"] for each in assignments) == task["Finish"]
    labour = [each for each in assignments if file.resources.get(each["ResourceUID"], {}).get("Type") != 0]
    if task["Work"]:
        assert task["ActualWork"] == approx(sum(each["ActualWork"] for each in labour), abs=TICK)
    for each in assignments:
        assert each["WorkContour"] in (None, 0) and (each["ActualFinish"] or not task["ActualFinish"])
        if (
            (each["Start"], each["Finish"]) == (task["Start"], task["Finish"])
            and each["Work"]
            and task["Duration"]
        ):
            share = task["ActualDuration"] / task["Duration"]
            assert each["ActualWork"] == approx(each["Work"] * share, abs=TICK)
    # From units and work, MS Project must arrive at the same dates.
    for each in labour:
        start, finish = each["Start"], each["Finish"]
        if each["Work"] and file.worked(task, task["Start"], task["Finish"]):
            done = file.worked(task, start, each["Stop"] or start)
            pause = (task["Stop"], task["Resume"]) if task["Stop"] and not each["Stop"] else (finish, finish)
            left = file.worked(task, each["Resume"] or start, finish)
            left -= file.worked(task, max(pause[0], start), min(pause[1], finish))
            assert (each["ActualWork"], each["RemainingWork"]) == approx(
                (done * each["Units"], left * each["Units"]), abs=TICK * (1 + each["Units"])
            )
