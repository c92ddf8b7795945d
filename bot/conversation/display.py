"""Activities, dates and percents, as they read on a phone."""

from collections import Counter
from collections.abc import Sequence

from engine.documents.formats import day
from engine.plans.model import Activity, Lookahead, Schedule
from engine.plans.omissions import told
from prompts.catalog import Language, say

_PATH_WIDTH = 64


def short(text: str, width: int = 120) -> str:
    text = " ".join(text.split())
    return text if len(text) <= width else f"{text[: width - 1].rstrip()}…"


def percent(value: float) -> str:
    """Never rounded up to done, nor down to not started."""
    return f"{value:.0f}%" if value in (0, 100) else f"{min(max(value, 1), 99):.0f}%"


def title(activity: Activity) -> str:
    return f"{activity.id} {short(activity.name)}"


def path(activity: Activity) -> str:
    """The nearest headings that fit."""
    headings = [short(heading, 40) for heading in activity.wbs]
    while len(headings) > 2 and len(" › ".join(headings)) > _PATH_WIDTH:
        headings.pop(0)
    return " › ".join(headings)


def numbered(
    language: Language,
    activities: Sequence[Activity],
    notes: Sequence[str] = (),
    outcomes: Sequence[str] = (),
) -> str:
    """Two lines each, and one for an outcome. Those that would read the same also show their dates."""
    looks = Counter((activity.name, path(activity)) for activity in activities)
    lines = []
    for number, activity in enumerate(activities, 1):
        details = [activity.id, path(activity)]
        if looks[activity.name, path(activity)] > 1:
            details.append(" – ".join(day(d, language) for d in (activity.start, activity.finish) if d))
        note = f" · {notes[number - 1]}" if notes else ""
        lines += [f"{number}. {short(activity.name)}{note}", f"     {' · '.join(filter(None, details))}"]
        lines += [f"     {outcomes[number - 1]}"] if outcomes else []
    return "\n".join(lines)


def summary(schedule: Schedule, language: Language) -> str:
    """What was read. The sample favours names with accents, where a wrong code page would show."""
    activities = schedule.activities
    spread = [activities[len(activities) * part // 4] for part in (1, 2, 3)]
    accented = next((activity for activity in activities if not activity.name.isascii()), None)
    sample = list(dict.fromkeys(filter(None, [accented, *spread])))[:3]
    lines = [say("schedules.read", language, name=short(schedule.name), count=len(activities))]
    if schedule.data_date:
        lines.append(say("schedules.data_date", language, date=day(schedule.data_date, language)))
    lines += [f"• {title(activity)}" for activity in sample]
    if schedule.other_projects:
        others = short(", ".join(schedule.other_projects), 200)
        lines.append(say("schedules.other_projects", language, projects=others))
    return "\n".join([*lines, *warning_lines(schedule, language)])


def warning_lines(plan: Schedule | Lookahead, language: Language) -> list[str]:
    return [f"⚠ {each}" for each in told(plan.warnings, language)]
