"""Whatever happens to a project, the tallies and its whole history tell the same."""

from dataclasses import replace
from datetime import date, timedelta
from random import Random

import pytest

from bot.runtime.known_links import KnownLinks
from bot.runtime.ledgers import Ledgers
from bot.runtime.unanswered import Unanswered
from engine.language.model import Facts
from engine.plans.model import Activity, ReadOptions, Schedule
from engine.progress.leftovers import SHOWN, idle, just_after, leftovers
from engine.progress.model import Scope
from engine.progress.outlook import WEEK, Outlook
from engine.progress.tallies import tallies_of
from storage.store import Store

START = date(2026, 3, 2)
KEYS = [f"A{number}" for number in range(14)]
FACTS = [
    *(Facts(percent) for percent in (0, 30, 60, 100, 100)),
    Facts(),
    Facts(remaining=9),
    Facts(40, remaining=20),
    Facts(blocked="crane"),
    Facts(lifts="crane"),
    Facts(promised=date(2027, 1, 1)),
]


class Job:
    def __init__(self, store, chance):
        self.store, self.chance, self.today = store, chance, START
        self.project, self.person = store.projects.add("Mill", "UTC").id, store.people.add("Pat")
        self.tasks = [store.tasks.ensure(self.project, f"task {number}").id for number in range(25)]
        activities = (
            Activity(key, key, key, start=START, duration_days=30, percent_type="duration") for key in KEYS
        )
        self.take(Schedule("Mill", tuple(activities), START))

    def change(self, kind="link"):
        return self.store.changes.add(self.project, self.person, kind, "")

    def take(self, schedule):
        upload = self.store.uploads.add("Mill", b"")
        version = self.store.schedules.add(self.change("schedule"), upload, ReadOptions(), schedule)
        self.ledgers = Ledgers(self.store, self.project, schedule, version)
        self.ledgers.rebuild()
        self.unanswered = Unanswered()

    def report(self):
        day, task = self.today - timedelta(self.chance.choice((0, 0, 9))), self.chance.choice(self.tasks)
        self.store.tasks.mention(
            self.change("mention"), task, "said", self.today, self.chance.choice(FACTS), day
        )

    def link(self):
        keys = self.chance.sample(KEYS, self.chance.choice((0, 1, 1, 1, 2)))
        links = {key: Scope(whole=self.chance.random() < 0.6) for key in keys}
        self.store.tasks.decide(self.change(), self.chance.choice(self.tasks), links)

    def weigh(self):
        if linked := [task for task in self.ledgers.whole().tasks if task.keys]:
            task = self.chance.choice(linked)
            self.store.scopes.set_share(
                self.change(), task.id, task.keys[0], self.chance.choice((None, 20, 100))
            )

    def decide(self):
        through, change = self.today - timedelta(self.chance.choice((0, 0, 12))), self.change("approval")
        ledger = self.ledgers.whole().as_of(through)
        for each in ledger.pending(through):
            values = self.chance.choice(
                (each.new, each.new, each.new, replace(each.new, percent=55, finish=None), None)
            )
            self.store.progress.decide(change, ledger.verdict(each.key, through, values, "Pat", self.today))

    def count_in(self):
        through = self.today - timedelta(5)
        late = [each.id for each in just_after(self.ledgers.whole(), through)]
        self.store.progress.count_in(self.change("approval"), late, through)

    def undo(self):
        latest = self.store.changes.latest_by(self.project, self.person, 20)
        if others := [each for each in latest if each.kind != "schedule"]:
            self.store.changes.undo(self.project, self.person, self.chance.choice(others))

    def update(self):
        ledger, schedule = self.ledgers.whole(), self.ledgers.schedule
        values = {each.key: ledger.standing(each.key) for each in schedule.activities}
        activities = (
            replace(a, percent=v.percent, status=v.status, actual_start=v.start, actual_finish=v.finish)
            for a in schedule.activities
            if (v := values[a.key]) and self.chance.random() > 0.05
        )
        self.take(replace(schedule, activities=tuple(activities), data_date=self.today))


def told(ledger, through, today):
    """All that the routine commands take from a ledger."""
    outlook, ledger = Outlook(ledger, today), ledger.as_of(through)
    pending = ledger.pending(through)
    found = leftovers(ledger, through, pending)
    return {
        "pending": pending,
        "approvals": ledger.approvals,
        "idle": len(idle(ledger, found)) + sum(len(each.idle) for each in ledger.unread),
        "shown": [each.mention for each in idle(ledger, found)[:SHOWN]],
        "later": [each for each in found if each.reason == "later"],
        "just after": just_after(ledger, through),
        "unlinked": sum(t.has_unlinked_progress for t in ledger.tasks)
        + sum(e.unlinked_progress for e in ledger.unread),
        "positions": [outlook.position(each) for each in ledger.schedule.activities],
        "constraints": outlook.constraints,
        "unanswered": outlook.unanswered(today),
    }


@pytest.mark.parametrize("seed", range(12))
def test_the_tallies_agree_with_the_whole_history(tmp_path, seed):
    store, chance, unread = Store(tmp_path / "tieback.db"), Random(seed), 0
    store.tasks._db.run("PRAGMA synchronous = OFF")
    job, known = Job(store, chance), KnownLinks(store)
    steps = {
        job.report: 12,
        job.link: 7,
        job.decide: 4,
        job.undo: 2,
        job.weigh: 1,
        job.count_in: 1,
        job.update: 0.6,
    }
    for step in chance.choices(list(steps), list(steps.values()), k=130):
        job.today += timedelta(chance.choice((0, 1, 4)))
        step()
        if chance.random() < 0.8:  # They must also be right before the transaction has caught up.
            job.ledgers.catch_up()
        whole, through = job.ledgers.whole(), job.today - timedelta(chance.choice((0, 0, 20)))
        current = job.ledgers.current(min(through, job.today - WEEK))
        assert told(current, through, job.today) == told(whole, through, job.today)
        unread += len(whole.tasks) - len(current.tasks)
        waiting = [t.id for t in whole.tasks if t.keys is None or set(t.keys) - whole.activities.keys()]
        assert [task.id for task in job.ledgers.to_review()] == waiting
        assert job.unanswered.of(job.ledgers, job.today, None) == Outlook(whole, job.today).unanswered(
            job.today
        )
        assert known.of(job.project) == KnownLinks(store).of(job.project)
    job.ledgers.catch_up()
    assert set(store.tallies.telling(job.project, date.min)) == set(tallies_of(job.ledgers.whole()))
    assert unread
