"""What a look-ahead's row states."""

from datetime import date, timedelta

from engine.language.amounts import unit_of
from engine.language.model import Facts, Report
from engine.language.stated import read_stated
from engine.language.text import fold
from engine.plans.model import PlannedTask


def read_row(row: PlannedTask, today: date) -> Report:
    """Progress dates from the end of the row's week, or from today; a plan, from its start."""
    stated = read_stated(row.text)
    percent = stated.percent if row.percent is None else row.percent
    finished = row.actual_finish if row.actual_finish and row.actual_finish <= today else None
    facts = Facts(
        percent=None if row.actual_finish and not finished else percent,
        under_way=row.status == "in_progress",
        started=row.actual_start if row.actual_start and row.actual_start <= today else None,
        finished=finished if percent == 100 else None,
        quantity=row.quantity,
        quantity_done=row.quantity_done,
        unit=unit_of(row.unit) or fold(row.unit).strip(" ."),
        reason=row.reason,
    )
    week_end = row.week + timedelta(6) if row.week else today
    day = min(today, week_end) if facts.is_progress else row.start or row.week or today
    return Report(stated.task or row.text, facts, day)
