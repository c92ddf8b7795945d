"""Synthetic projects and their people, stored before the server starts."""

import csv
import io
from dataclasses import replace
from datetime import date
from random import Random

from engine.language.model import Facts
from engine.plans.model import ReadOptions, Schedule
from engine.progress.model import Scope
from engine.training.projects import Project


class Job:
    """Several synthetic projects as the phases of one, for as many distinct names as a real one has."""

    def __init__(self, name, size):
        self.name, self._chance, self._phases, activities = name, Random(name), [], []
        while len(activities) < size:
            phase, first = Project(Random(f"{name} {len(self._phases)}"), held_aside=True), len(activities)
            self._phases.append((phase, first))
            heading = f"Phase {len(self._phases)}"
            activities += [
                replace(each, id=f"A{first + n}", key=f"A{first + n}", wbs=(heading, *each.wbs))
                for n, each in enumerate(phase.activities)
            ]
        self.schedule = Schedule(name, tuple(activities[:size]))

    def case(self):
        """A task, and the key of an activity that covers it."""
        while True:
            phase, first = self._chance.choice(self._phases)
            case = phase.case()
            if case.right and (row := first + min(case.right)) < len(self.schedule.activities):
                return case.text, f"A{row}"

    def as_file(self):
        text = io.StringIO()
        rows = [(each.id, " > ".join(each.wbs), each.name) for each in self.schedule.activities]
        csv.writer(text).writerows([("activity_id", "wbs", "name"), *rows])
        return f"{self.name}.csv", text.getvalue().encode()


def enrol(store, project, person, *roles):
    """Makes a fake's person a member, as an invitation would."""
    number = store.people.add(person.name)
    store.people.add_account(number, person.fake.platform, person.id)
    for role in roles:
        store.projects.add_member(project, number, role)
    return number


def store_schedule(store, project, planner, job):
    change = store.changes.add(project, planner, "schedule", job.name)
    upload = store.uploads.keep(store.uploads.get(store.uploads.add(*job.as_file())), project)
    store.schedules.add(change, upload, ReadOptions(), job.schedule)


def store_links(store, project, person, job, count):
    for text, key in (job.case() for _ in range(count)):
        task = store.tasks.ensure(project, text).id
        mention = store.changes.add(project, person, "mention", text)
        store.tasks.mention(mention, task, text, date.today(), Facts())
        store.tasks.decide(store.changes.add(project, person, "link", text), task, {key: Scope()}, [key])
