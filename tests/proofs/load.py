"""Times a real `tieback serve` under load, beside the same server when idle. Linux only.

Run `python -m tests.proofs.load`; docs/reliability.md has the method.
"""

import argparse
import itertools
import json
import re
import sys
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from importlib.resources import files
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from bot.runtime.home import open_store
from tests.fakes.driver import Message, Person
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram
from tests.proofs.jobsite import Job, enrol, store_links, store_schedule
from tests.proofs.years import in_order, store_history
from tests.support.serving import Server

VOICE = files("engine.speech").joinpath("sample.ogg").read_bytes()
PARAGRAPH = (
    "Gli ambienti didattici dovranno essere flessibili e adattarsi nel tempo a usi diversi. "
    "Il progetto dovrà ridurre i consumi energetici dell'edificio e aprire la scuola al quartiere."
)
CONFIRMED, SECONDS_TO_READ, PATIENCE = 0.8, 2, 600


@dataclass
class User:
    person: Person
    job: Job
    asked: tuple[Message, list[str]] | None = None  # the message that awaits its answer, and its labels
    offer: Message | None = None  # to be confirmed
    heard: list[Message] = field(default_factory=list)

    def hear(self):
        new = [m for m in self.person.fake.take_unread(self.person) if not m.text.endswith("%…")]
        self.heard += new
        return new


class Load:
    def __init__(self, home, fakes, options):
        self.options, self.chance, self.seconds = options, Random(0), defaultdict(list)
        self.crew, self.waiting, self.memory = [], [], []
        store, platforms = open_store(home), itertools.cycle(fakes)

        def user(project, job, *roles):
            person = next(platforms).person(f"Person {self.chance.random()}")
            return User(person, job), enrol(store, project, person, *roles)

        with store.transaction():
            for number in range(options.projects):
                job = Job(f"Job {number}", options.activities)
                project = store.projects.add(job.name, "UTC").id
                self.planner, planner = user(project, job, "planner")
                store_schedule(store, project, planner, job)
                last = number == options.projects - 1  # the one that is trained
                store_links(store, project, planner, job, 3_000 if last else options.links)
                self.crew += [
                    user(project, job, "field")[0] for _ in range(options.people // options.projects)
                ]
            self.flooder, _ = user(project, job, "field")
            job, project = Job("Old", options.activities), store.projects.add("Old", "UTC").id
            self.walkers = [user(project, job, "field") for _ in range(6)]
            store_history(store, project, self.walkers[0][1], job, in_order(job, 10_000), 24, date.today())
            self.walkers = [walker for walker, _ in self.walkers]
            self.importer, _ = user(store.projects.add("Large", "UTC").id, Job("Large", 40_000), "planner")

    def ask(self, user, labels, send):
        user.asked = send(), labels
        if user not in self.waiting:
            self.waiting.append(user)

    def task(self, user, labels):
        text = f"{user.job.case()[0]} {self.chance.choice(['', '', '30%', 'half done', 'finished'])}"
        self.ask(user, labels, lambda: user.person.send(text))

    def slow_request(self, user, kind):
        activity = self.chance.choice(user.job.schedule.activities).id
        text = f"suggest {activity}" if kind == "suggestions" else PARAGRAPH
        person = user.person
        self.ask(user, [kind], lambda: person.send_voice(VOICE) if kind == "voice" else person.send(text))

    def walk(self):
        """Each goes through `update` on the job of two years, with a tap every two seconds."""
        for user in self.walkers:
            if not user.asked and (not user.heard or time.monotonic() > user.heard[-1].at + SECONDS_TO_READ):
                step = user.heard[-1] if user.heard and "Done" in user.heard[-1].buttons else None
                answer = (
                    partial(user.person.press, step, "Done")
                    if step
                    else partial(user.person.send, "update all")
                )
                self.ask(user, ["steps of update"], answer)

    def free(self):
        return self.chance.choice([user for user in self.crew if not (user.asked or user.offer)])

    def listen(self):
        for user in list(self.waiting):
            if (heard := user.hear()) and user.asked:
                (sent, labels), user.asked = user.asked, None
                assert "went wrong" not in heard[0].text
                for label in labels:
                    self.seconds[label].append(heard[0].at - sent.at)
                if "tasks" in labels and "Search" in heard[0].buttons and self.chance.random() < CONFIRMED:
                    user.offer = heard[0]
            if user.offer and time.monotonic() > user.offer.at + SECONDS_TO_READ:
                offer, user.offer = user.offer, None
                user.asked = user.person.press(offer, offer.buttons[0]), ["confirmations"]
            if not (user.asked or user.offer):
                self.waiting.remove(user)
        time.sleep(0.01)

    def settle(self):
        deadline = time.monotonic() + PATIENCE
        while self.waiting:
            assert time.monotonic() < deadline, f"{len(self.waiting)} people were never answered"
            self.listen()

    def start_up(self, server, label):
        server.launch()
        for user in {user.job.name: user for user in (*self.crew, *self.walkers)}.values():
            self.task(user, [f"each project's first task, {label}"])
        self.settle()

    def idle(self):
        for _ in range(40):
            self.task(self.free(), ["baseline: one task at a time"])
            self.settle()

    def steady(self, server, acknowledgements):
        """Tasks arrive at random. An import, a training and a flood start along the way."""
        length, start = self.options.seconds, time.monotonic()
        large = self.importer.job.as_file()
        flood = [self.flooder.job.case()[0] for _ in range(500)]
        events = [  # when, what, whose, and how many answers end it
            (0.15, "an import", self.importer, 1, lambda person: person.send(file=large)),
            (0.50, "training", self.planner, 2, lambda person: person.send("train")),
            (0.75, "a flood", self.flooder, len(flood), lambda person: list(map(person.send, flood))),
        ]
        slow = itertools.cycle(["voice", "suggestions", "paragraphs"])
        running, lasted, next_task, next_slow = [], {}, 0.0, 0.0
        while (now := time.monotonic() - start) < length:
            if events and now > events[0][0] * length:
                _, name, user, answers, begin = events.pop(0)
                if name == "a flood":
                    self.seconds["Slack's acknowledgements before the flood"] = list(acknowledgements)
                begin(user.person)
                running.append((name, user, answers, now))
            for name, user, answers, began in list(running):
                if user.hear() and len(user.heard) >= answers:
                    running.remove((name, user, answers, began))
                    lasted[f"{name}, s"] = [round(now - began), user.heard[-1].text.splitlines()[0]]
            while now >= next_task:
                self.task(self.free(), ["tasks", *(f"tasks during {each[0]}" for each in running)])
                next_task += self.chance.expovariate(self.options.rate)
            if now >= next_slow:
                self.slow_request(self.free(), next(slow))
                next_slow += 10
            self.walk()
            if now >= 60 * len(self.memory):
                self.memory.append(megabytes(server, "VmRSS"))
            self.listen()
        self.settle()
        self.memory.append(megabytes(server, "VmRSS"))
        return lasted | {"flood answered so far": f"{len(self.flooder.heard)} of {len(flood)}"}

    def burst(self, count):
        """Each task bears a number, so that none is known already."""
        users = list(itertools.islice(itertools.cycle(self.crew), count))
        texts = [self.chance.choice(user.job.schedule.activities).name[:50] for user in users]
        start = time.monotonic()
        for number, (user, text) in enumerate(zip(users, texts, strict=True)):
            user.person.send(f"working on {text} ref{number}x 10%")
        missing = Counter(user.person.name for user in users)
        while missing and time.monotonic() < start + count / 3:
            missing -= Counter(user.person.name for user in self.crew for _ in user.hear())
            time.sleep(0.1)
        seconds = time.monotonic() - start
        return {"burst": {"sent": count, "unanswered": missing.total(), "s": round(seconds, 1)}}


def megabytes(server, name):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(rf"{name}:\s+(\d+)", status)[1]) // 1024


def spread(seconds):
    ordered = sorted(seconds)
    marks = {"median": 0.5, "p95": 0.95, "slowest": 1}
    return {
        "count": len(ordered),
        **{name: round(ordered[round(share * (len(ordered) - 1))], 2) for name, share in marks.items()},
        "within 2 s": round(sum(each <= 2 for each in ordered) / len(ordered), 3),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    sizes = {"projects": 20, "activities": 4_000, "links": 500, "people": 200, "rate": 3, "seconds": 600}
    for name, default in (sizes | {"burst": 500}).items():
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the embeddings for the next run")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch, FakeSlack() as slack, FakeTelegram() as telegram:
        home = Path(scratch, "home")
        load, server = Load(home, (slack, telegram), options), Server(home, slack, telegram)
        if options.cache:
            options.cache.mkdir(exist_ok=True)
            (home / "cache").symlink_to(options.cache.resolve())
        try:
            if not any((home / "cache").glob("project-*")):
                load.start_up(server, "with no caches")
                server.stop()
            load.start_up(server, "after a restart")
            load.idle()
            slack.sockets.waits.clear()
            figures = load.steady(server, slack.sockets.waits)
            load.seconds["Slack's acknowledgements"] = list(slack.sockets.waits)
            figures |= load.burst(options.burst)
            figures |= {"MB, each minute": load.memory, "MB, peak": megabytes(server, "VmHWM")}
        finally:
            server.kill()
            print(server.log.read_text(), file=sys.stderr)
    for name, value in (figures | {name: spread(each) for name, each in load.seconds.items()}).items():
        print(f"{name}: {json.dumps(value, ensure_ascii=False)}")


if __name__ == "__main__":
    main()
