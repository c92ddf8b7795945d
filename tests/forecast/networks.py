"""Small P6 files. Work begins on Monday 2 March 2026, and its days run from 8 to 5 with an hour's break."""

from engine.forecast.basis import Basis
from engine.forecast.clock import moment_of
from engine.plans.model import ReadOptions
from engine.plans.networks import read_network
from tests.plans.samples import read, task, xer

SHIFTS = "((0||0(s|08:00|f|12:00)())(0||1(s|13:00|f|17:00)()))"


def calendar(number, weekdays, exceptions=""):
    days = "".join(f"(0||{day}(){SHIFTS if day in weekdays else '()'})" for day in range(1, 8))
    data = f"(0||CalendarData()((0||DaysOfWeek()({days}))(0||Exceptions()({exceptions}))))"
    return {"clndr_id": number, "clndr_name": str(number), "day_hr_cnt": 8, "clndr_data": data}


FIVE_DAYS, SEVEN_DAYS, SHORT_WEEK = 1, 2, 3
CALENDARS = [
    calendar(FIVE_DAYS, range(2, 7)),
    calendar(SEVEN_DAYS, range(1, 8)),
    # Tuesday the 3rd is a holiday, and Wednesday the 4th has two hours.
    calendar(SHORT_WEEK, range(2, 7), "(0||0(d|46084)())(0||1(d|46085)((0||0(s|08:00|f|10:00)())))"),
]


def morning(day):
    return f"2026-03-{day:02} 08:00"


def evening(day):
    return f"2026-03-{day:02} 17:00"


def work(number, days, name="Work", clndr_id=FIVE_DAYS, **fields):
    lengths = {"target_drtn_hr_cnt": 8 * days, "remain_drtn_hr_cnt": 8 * days}
    return task(number, name, clndr_id=clndr_id, **lengths | fields)


def begun(number, left, on, **fields):
    return work(number, left, status_code="TK_Active", act_start_date=morning(on), **fields)


def done(number, first, last):
    return work(
        number, 0, status_code="TK_Complete", act_start_date=morning(first), act_end_date=evening(last)
    )


def link(before, after, kind="FS", lag=0):
    return {"pred_task_id": before, "task_id": after, "pred_type": f"PR_{kind}", "lag_hr_cnt": 8 * lag}


def p6_file(tasks, links=(), now=2, must_finish_by="", **options):
    project = {"proj_id": 1, "proj_short_name": "Mill", "clndr_id": FIVE_DAYS, "plan_start_date": morning(2)}
    return xer(
        CALENDAR=CALENDARS,
        PROJECT=[project | {"last_recalc_date": morning(now), "plan_end_date": must_finish_by}],
        SCHEDOPTIONS=[{"proj_id": 1, **options}],
        TASK=tasks,
        TASKPRED=links,
    ).encode()


def basis_of(content):
    schedule = read(content)
    return Basis(schedule, read_network(content, "", ReadOptions(), schedule))


def dates_in(content):
    """By id: the days of March on which its remaining work starts and finishes, and its float."""
    basis = basis_of(content)
    dates = basis.dates
    return {
        basis.activities[key].id: (
            moment_of(dates.starts[at]).day,
            moment_of(dates.finishes[at]).day,
            dates.floats[at],
        )
        for key, at in basis.position.items()
        if not basis.network.nodes[at].actual_finish
    }


def scheduled(*arguments, **options):
    return dates_in(p6_file(*arguments, **options))
