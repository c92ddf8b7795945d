"""Times routine commands on a job of two years, beside the same job with only its last two months.

Run `python -m tests.proofs.history`; docs/reliability.md has the method.
"""

import argparse
import statistics
import time
from collections import defaultdict
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from bot.runtime.host import share_cores

share_cores()

from engine.matching.matcher import Matcher  # noqa: E402
from engine.models.store import ModelStore  # noqa: E402
from tests.proofs.jobsite import Job  # noqa: E402
from tests.proofs.years import in_order, store_history  # noqa: E402
from tests.support.site import Site  # noqa: E402

ROUNDS = 9


def timings(home, matcher, job, cases, months):
    """Median seconds from a message to its stored reply."""
    site, seconds, lately = Site(home, matcher), defaultdict(list), cases[-len(cases) // months :]
    at_hand = iter(Random(0).sample(lately, 2 * ROUNDS + 1))
    with site.store.transaction():
        project = site.store.projects.add("Job", "UTC").id
        site.store.projects.set_timezone(project, "UTC")
        site.store.people.set_project(1, project)
        store_history(site.store, project, 1, job, cases, months, site.now.date())

    def timed(label, text="", **more):
        start = time.perf_counter()
        replies = site.admin.say(text, **more)
        seconds[label].append(time.perf_counter() - start)
        assert "went wrong" not in replies[0].text, label
        return replies[0]

    def tap(label, reply, button):
        return timed(label, reply_to=reply, press=reply.buttons[button])

    timed("the first message after a start", next(at_hand)[0])
    for _ in range(ROUNDS):
        if (offer := timed("a task", f"{next(at_hand)[0]} 40%")).buttons:
            tap("a link", offer, next(iter(offer.buttons)))
        timed("a constraint", f"{next(at_hand)[1]} blocked, waiting on inspection")
        timed("lifting one", "inspection passed")
        for command in ("links", "review", "what's late?", "progress"):
            timed(command, command)
        timed("approve", "approve 1")
        tap("a step of update", timed("update", "update all"), "Done")
        timed("stop", "/help")
    return {label: statistics.median(each) for label, each in seconds.items() if label != "stop"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"activities": 4_000, "months": 24, "tasks": 10_000}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    with TemporaryDirectory() as young, TemporaryDirectory() as old, TemporaryDirectory() as cache:
        matcher = Matcher.load(ModelStore(cache=Path(cache)))
        job = Job("Job", options.activities)
        cases = in_order(job, options.tasks)
        months = max(options.months // 10, 1)
        short = timings(Path(young), matcher, job, cases[-len(cases) * months // options.months :], months)
        long = timings(Path(old), matcher, job, cases, options.months)
    for label, seconds in long.items():
        print(f"{label}: {short[label]:.3f} s, then {seconds:.3f} s; {seconds / short[label]:.1f} times")


if __name__ == "__main__":
    main()
