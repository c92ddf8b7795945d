"""Kills a real `tieback serve` at random moments while people work, and checks that nothing was lost.

Run `python -m tests.proofs.kills`; docs/reliability.md has the method.
"""

import argparse
import itertools
import re
import sqlite3
import sys
import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from bot.runtime.home import open_store
from tests.fakes.driver import wait_for
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram
from tests.proofs.jobsite import enrol
from tests.support.serving import Server
from tests.support.site import SMALL

WORK = ("hang drywall level 3", "paint walls level 2", "pour footings", "frame studs", "lay asphalt")
STORED = {
    "task": "SELECT text FROM mentions WHERE planned IS NULL",
    "confirmation": "SELECT text FROM decisions JOIN tasks ON tasks.id = task",
    "schedule": "SELECT subject FROM schedule_versions JOIN changes ON changes.id = change",
    "look-ahead": "SELECT text FROM mentions WHERE planned IS NOT NULL",
}
OPEN = """SELECT (SELECT count(*) FROM inbox WHERE state IN ('fetching', 'ready'))
    + (SELECT count(*) FROM jobs) + (SELECT count(*) FROM outbox)"""
WHILE_STARTING, SECONDS_AT_WORK, SECONDS_TO_RETRY, PATIENCE = 0.15, 1.5, 20, 300


class Kills:
    """Each person is a generator that yields while they wait. All that they send bears a mark of its own."""

    def __init__(self, home, fakes, seed):
        self.home, self.fakes, self.chance = home, fakes, Random(seed)
        self.marks = (f"ref{number}x" for number in itertools.count())
        self.sent, self.answered, self.answers, self.people = [], set(), Counter(), []
        self.going_on, self.caught = True, Counter()
        store = open_store(home)
        with store.transaction():
            for fake in fakes:
                fake.deliver_twice = True
                project, planner = store.projects.add(fake.platform, "UTC").id, fake.person("Planner")
                enrol(store, project, planner, "planner")
                self.people.append(self.planner(planner))
                for person in [each.person("Foreman") for each in fakes * 2]:
                    enrol(store, project, person, "field")
                    self.people.append(self.foreman(person))

    def exchange(self, kind, mark, person, send, expected):
        """A person tries again if the platform says that it could not reach the bot."""
        until = time.monotonic() + self.chance.uniform(0, 0.3)
        while time.monotonic() < until:
            yield
        self.sent.append((kind, mark, message := send()))
        while message.acknowledged or time.monotonic() < message.at + SECONDS_TO_RETRY:
            for heard in person.fake.take_unread(person):
                assert "went wrong" not in heard.text, (kind, mark)
                if re.search(expected, heard.text):
                    self.answered.add((kind, mark))
                    self.answers[kind] += 1
                    return heard
            yield
        return None

    def foreman(self, person):
        while self.going_on and self.answers["schedule"] < len(self.fakes) + 1:
            yield
        while self.going_on:
            yield from self.report(person, next(self.marks))

    def report(self, person, mark):
        text = f"{self.chance.choice(WORK)} {mark} 40%"
        offer = yield from self.exchange("task", mark, person, lambda: person.send(text), mark)
        while offer and ("confirmation", mark) not in self.answered:
            yield from self.exchange(
                "confirmation", mark, person, lambda: person.press(offer, offer.buttons[0]), "Linked|Kept as"
            )

    def planner(self, person):
        schedule = SMALL
        yield from self.upload("schedule", next(self.marks), person, schedule, "9 activities")
        while self.going_on:
            mark = next(self.marks)
            schedule += f"{mark},Sitework,Fence {mark}\n"
            yield from self.upload("schedule", mark, person, schedule, mark)
            mark = next(self.marks)
            yield from self.upload("look-ahead", mark, person, f"task\nRoof flashing {mark}\n", mark)

    def upload(self, kind, mark, person, content, expected):
        file = f"{mark}.csv", content.encode()
        yield from self.exchange(kind, mark, person, lambda: person.send(file=file), expected)

    def work_until(self, done):
        deadline = time.monotonic() + PATIENCE
        while not done():
            assert time.monotonic() < deadline, f"never answered: {self.unanswered()}"
            self.people = [person for person in self.people if next(person, "gone") != "gone"]
            time.sleep(0.005)

    def work_for(self, seconds):
        end = time.monotonic() + seconds
        self.work_until(lambda: time.monotonic() > end)

    def kill_once(self, server):
        """Most kills come once tasks are being answered, since starting takes most of a short life."""
        before = self.answers["task"]
        server.launch()
        try:
            if self.chance.random() < WHILE_STARTING:
                self.work_for(self.chance.uniform(0, 5))
            else:
                self.work_until(lambda: self.answers["task"] > before + len(self.people))
                self.work_for(self.chance.uniform(0, SECONDS_AT_WORK))
            assert server.process.poll() is None, server.log.read_text()
        finally:
            server.kill()
        held = {
            "a message in hand": "inbox WHERE in_hand AND state = 'ready'",
            "an import": "jobs",
            "a reply": "outbox",
        }
        self.caught.update(name for name, rows in held.items() if self.query(f"SELECT 1 FROM {rows}"))

    def finish(self, server):
        self.going_on = False
        with server:
            self.work_until(lambda: not self.people)
            wait_for(lambda: not any(fake.unacknowledged() for fake in self.fakes), PATIENCE)
            wait_for(lambda: self.query(OPEN) == [0], PATIENCE)
            assert server.stop() == 0

    def query(self, sql):
        """Read-only, so that recovering the database is left to the server."""
        with closing(sqlite3.connect(f"file:{self.home / 'tieback.db'}?mode=ro", uri=True)) as db:
            return [row[0] for row in db.execute(sql)]

    def acknowledged(self):
        return {(kind, mark) for kind, mark, message in self.sent if message.acknowledged}

    def unanswered(self):
        return sorted(self.acknowledged() - self.answered)

    def audit(self):
        stored = Counter(
            (kind, re.search(r"ref\d+x", text)[0]) for kind, sql in STORED.items() for text in self.query(sql)
        )
        faults = {
            "lost": sorted((self.acknowledged() | self.answered) - set(stored)),
            "stored twice": [each for each, count in stored.items() if count > 1],
            "unanswered": self.unanswered(),
            "set aside": self.query("SELECT id FROM inbox WHERE state = 'failed'"),
            "damage": [line for line in self.query("PRAGMA integrity_check") if line != "ok"],
            "dangling rows": self.query("PRAGMA foreign_key_check"),
        }
        return Counter(kind for kind, _ in stored), faults


def prove(home, kills, seed):
    """What was stored, what the kills interrupted, and the faults by kind."""
    with FakeSlack() as slack, FakeTelegram() as telegram:
        run, server = Kills(home, [slack, telegram], seed), Server(home, slack, telegram)
        try:
            for _ in range(kills):
                run.kill_once(server)
            run.finish(server)
        finally:
            print(
                re.sub(r"(?m)^(?:Nobody is admin|\S+ \S+ INFO ).*\n", "", server.log.read_text()),
                file=sys.stderr,
            )
        stored, faults = run.audit()
        return stored, run.caught, faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        stored, caught, faults = prove(Path(scratch, "home"), options.kills, options.seed)
    print(f"kills: {options.kills}\nof which caught: {dict(caught)}\nstored: {dict(stored)}")
    for name, found in faults.items():
        print(f"{name}: {len(found)}", *found)
    raise SystemExit(any(faults.values()))


if __name__ == "__main__":
    main()
