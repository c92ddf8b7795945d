"""What keeps one message quick: batching, flood limits, and queries that ignore other projects' history."""

from collections import defaultdict
from contextlib import nullcontext

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.messages import Attachment
from bot.runtime import floods, worker
from engine.matching import encoder
from engine.progress.model import Scope
from tests.support.site import CODE, SMALL, ids_in

TASKS = [
    "screwing off board 3rd flr 30%",
    "rolling on primer lvl 2",
    "torching cap sheet",
    "forms for the pads",
]


def test_waiting_tasks_of_two_projects_share_one_model_call(site, matcher, monkeypatch):
    people = [site.member(name, "field") for name in ("Sam", "Kim")]
    site.admin.one("project new Oak")
    site.admin.attach("Oak.csv", SMALL)
    people += [site.member(name, "field") for name in ("Lee", "Max")]
    by_model, pooled = defaultdict(list), encoder.pooled
    monkeypatch.setattr(
        encoder, "pooled", lambda *given: by_model[given[0]].append(given[2]) or pooled(*given)
    )
    calls, multilingual = by_model[matcher.encoder.model], matcher.judges.multilingual
    multilingual._remembered.clear()
    matcher.encoder._remembered.clear()
    for person, task in zip(people, TASKS, strict=True):
        site.worker.accept(person.message(task))
    site.worker.drain()
    together = site.collect()
    assert len(by_model[multilingual.model]) == 1
    # The later calls are for the activities of the one task whose percent has to be judged.
    assert len(calls[0]) > len(TASKS) and "torching cap sheet" in calls[0]
    assert not set(calls[0]) & {text for call in calls[1:] for text in call} and len(calls) <= 3
    matcher.encoder._remembered.clear()
    singly = [person.one(task) for person, task in zip(people, TASKS, strict=True)]
    assert len(calls) > len(TASKS) + 2
    assert {each.chat: each.text for each in together} == {each.chat: each.text for each in singly}
    assert len(together) == len(TASKS) and ids_in(singly[0])


def test_a_file_that_is_fetched_again_after_its_answer_stops_nothing(site, sam):
    site.worker.accept(sam.message(attachment=Attachment("file", "week.csv")))
    [received] = site.store.inbox.to_fetch("test")
    for _ in range(2):
        site.worker.fetched(received.id, "week.csv", b"task\nhang drywall level 3\n")
        site.worker.drain()
    assert len(site.collect()) == 1 and sam.one("links")


def test_a_flood_past_the_limit_is_refused_once_and_the_rest_is_answered(site, sam, monkeypatch):
    monkeypatch.setattr(worker, "MOST_WAITING", 5)
    for _ in range(9):
        site.worker.accept(sam.message("links"))
    site.worker.accept(site.admin.message("links"))
    site.worker.drain()
    heard = site.collect()
    assert "not taking new ones" in heard[0].text
    assert [each.chat for each in heard[1:]] == ["Sam", "Ada", "Sam", "Sam", "Sam", "Sam"]


def test_a_stranger_who_keeps_writing_is_ignored_but_can_still_join(site):
    eve = site.person("Eve")
    assert [len(eve.say("hello")) for _ in range(7)] == [1, 1, 1, 1, 1, 0, 0]
    assert "Maple" in eve.one(CODE.search(site.admin.one("invite field").text)[0]).text


def test_jobs_are_limited_and_taken_in_turn(site, sam):
    for person in [sam] * (floods.MOST_JOBS + 1) + [site.admin]:
        site.worker.accept(person.message("review workbook"))
        site.worker.drain(jobs=False)
    assert "still working on 10" in site.collect()[0].text
    site.worker.run_next_job()
    site.worker.run_next_job()
    assert [each.chat for each in site.collect()] == ["Sam", "Ada"]


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4)), max_size=60))
def test_an_allowance_holds_in_every_window_and_is_given_in_full(arrivals):
    allowance, now, taken = floods.Allowance(each=2, together=5, seconds=10), 0, []
    for who, pause in arrivals:
        now += pause
        lately = [taker for moment, taker in taken if moment > now - 10]
        allowed = lately.count(who) < 2 and len(lately) < 5
        assert allowance.take(who, now) == allowed
        taken += [(now, who)] * allowed


def add_history(site, project, count):
    store = site.store
    with store.transaction():
        for number in range(count):
            task, change = (
                store.tasks.ensure(project, f"a{count} {number}"),
                store.changes.add(project, 1, "link", ""),
            )
            store.tasks.mention(change, task.id, task.text, site.now.date(), None)
            store.tasks.decide(change, task.id, {"A100": Scope()}, [])


def database_steps(site, level):
    """SQLite's instructions, in hundreds, for a morning's messages. Unlike seconds, they repeat exactly."""
    steps = []
    for connection in (nullcontext(), site.store.reading()):
        with connection:
            site.store.tasks._db._db.conn.set_progress_handler(lambda: steps.append(1), 100)
    site.admin.press(site.admin.offered(f"hang drywall level {level} 50%"), "1")
    for text in ("no, 60%", "links", "review", "progress", "what is late?", "update", "approve all", "undo"):
        assert "went wrong" not in site.admin.say(text)[0].text
    return len(steps)


@pytest.mark.parametrize(("whose", "most"), [("another project", 1.5), ("its own", 7)])
def test_the_database_works_in_proportion_to_the_projects_own_history(site, whose, most):
    other = site.store.projects.add("Oak", "UTC").id
    add_history(site, 1, 50)
    before = database_steps(site, 2)
    add_history(site, *((1, 250) if whose == "its own" else (other, 3_000)))
    assert database_steps(site, 3) < most * before
