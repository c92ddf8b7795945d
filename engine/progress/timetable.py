"""When each scheduled message is due, by the clock on site."""

from collections import Counter
from datetime import date, datetime, time, timedelta

from engine.language.days import monday_of
from engine.plans.model import Calendar, Schedule
from engine.progress.outlook import layout_of

MORNING, AFTERNOON, EVENING = time(7), time(15), time(19)


def site_calendar(schedule: Schedule) -> Calendar:
    """The calendar that most field work follows."""
    uses = Counter(each.calendar for each in layout_of(schedule).field_work)
    return max(schedule.calendars, key=lambda each: uses[each.key], default=Calendar(""))


def due(now: datetime, calendar: Calendar) -> list[tuple[str, datetime]]:
    """The latest of each kind that is still worth sending. Nothing goes out at night or on a day off."""

    def worked(day: date) -> bool:
        return calendar.days_between(day - timedelta(1), day) > 0

    def at(day: date, hour: time) -> datetime:
        return datetime.combine(day, hour, now.tzinfo)

    today = now.date()
    if not (worked(today) and MORNING <= now.time() < EVENING):
        return []
    mondays = monday_of(today) - timedelta(7), monday_of(today)
    last, this = ([day for n in range(7) if worked(day := monday + timedelta(n))] for monday in mondays)
    ends = [
        at(max((day for day in week if day.weekday() < 5), default=week[-1]), AFTERNOON)
        for week in (last, this)
        if week
    ]
    found = [("misses", at(this[0], MORNING))]
    found += [
        (kind, end) for end in [end for end in ends if end <= now][-1:] for kind in ("report", "unanswered")
    ]
    found.append(
        ("walk", at(today, MORNING)) if now.time() < AFTERNOON else ("reminder", at(today, AFTERNOON))
    )
    return found
