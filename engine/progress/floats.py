"""Whether a report or a constraint eats an activity's float. The file's own figures are enough for that."""

import math
from dataclasses import dataclass
from datetime import date, timedelta

from engine.plans.model import Activity, Calendar, Standing


@dataclass(frozen=True, slots=True)
class Overrun:
    days: int  # working days past its scheduled finish
    spare: float  # the float that it had


def overrun(activity: Activity, calendar: Calendar, values: Standing, resumes: date) -> Overrun | None:
    """None unless it takes at least half of the float. What remains goes on from the day `resumes`."""
    if activity.finish is None or activity.float_days is None or activity.kind != "task":
        return None
    if values.status == "complete":
        days = calendar.days_between(activity.finish, values.finish) if values.finish else 0
    else:
        by_percent = (activity.duration_days or 0) * (1 - values.percent / 100)
        left = math.ceil(by_percent if values.remaining is None else values.remaining)
        days = calendar.days_between(activity.finish, resumes - timedelta(1)) + left
    return (
        Overrun(days, max(activity.float_days, 0)) if days > 0 and 2 * days >= activity.float_days else None
    )
