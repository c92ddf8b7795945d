"""A job's history, month by month: reports, links, approvals, and the update that takes them in."""

from dataclasses import replace
from datetime import timedelta
from random import Random

from bot.runtime.ledgers import Ledgers
from engine.language.model import Facts
from engine.plans.model import ReadOptions
from engine.progress.model import Scope

MONTH = timedelta(30)


def _store_version(store, project, planner, schedule, file):
    change = store.changes.add(project, planner, "schedule", file[0])
    upload = store.uploads.keep(store.uploads.get(store.uploads.add(*file)), project)
    return store.schedules.add(change, upload, ReadOptions(), schedule)


def _report(store, project, person, chance, text, key, day):
    """Two reports. One task in twenty is never linked, and as many are outside the schedule."""
    task, roll = store.tasks.ensure(project, text).id, chance.random()
    for facts in (Facts(chance.randint(1, 9) * 10), Facts(blocked="crane") if roll > 0.98 else Facts(100)):
        store.tasks.mention(store.changes.add(project, person, "mention", text), task, text, day, facts)
    if roll > 0.05:
        links = {key: Scope(whole=chance.random() < 0.7)} if roll > 0.1 else {}
        store.tasks.decide(store.changes.add(project, person, "link", text), task, links)


def in_order(job, count):
    return sorted((job.case() for _ in range(count)), key=lambda case: int(case[1][1:]))


def store_history(store, project, person, job, cases, months, today):
    """`cases` are in the order of the work. The last month's reports still await the planner."""
    chance, schedule, file = Random(months), job.schedule, job.as_file()
    tasks_a_month = len(cases) // months
    for month, first in enumerate(today - MONTH * ago for ago in range(months, 0, -1)):
        schedule = replace(schedule, data_date=first)
        version = _store_version(store, project, person, schedule, file)
        keys, named = set(), {each.key: each for each in schedule.activities}
        for number, (text, key) in enumerate(cases[month * tasks_a_month :][:tasks_a_month]):
            keys.add(key)
            day = first + timedelta(chance.randint(1, 28))
            _report(store, project, person, chance, f"{text} ({first:%m%y}.{number})", key, day)
        if (last := first + MONTH) == today:
            break
        ledger = Ledgers(store, project, schedule, version).part(keys)
        change = store.changes.add(project, person, "approval", "")
        for each in ledger.pending(last):
            store.progress.decide(change, ledger.verdict(each.key, last, each.new, "Planner", last))
            named[each.key] = _updated(named[each.key], each.new)
        schedule = replace(schedule, activities=tuple(named.values()))


def _updated(activity, values):
    dates = {"actual_start": values.start, "actual_finish": values.finish}
    return replace(
        activity, percent=values.percent, status=values.status, remaining_days=values.remaining, **dates
    )
