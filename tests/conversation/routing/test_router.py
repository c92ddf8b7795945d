"""300 model-written messages. The held-out third played no part in building the reader."""

import pytest

from bot.demo.tour import SCHEDULE, demo_file
from storage.questions import Addressee
from tests.support.paths import DATA
from tests.support.site import Site

# A diary note is no task, and neither is the question that "never mind" gets.
KINDS = {
    "answer": "question",
    "chatter": "chatter",
    "note": "chatter",
    "withdraw": "chatter",
    "paragraph": "paragraph",
}


@pytest.fixture(scope="module")
def busy_site(tmp_path_factory, matcher):
    from engine.grid.scorer import Scorer

    site = Site(tmp_path_factory.mktemp("router"), matcher, Scorer.load(matcher.store))
    site.admin.attach(SCHEDULE, demo_file(SCHEDULE).content)
    return site


def messages(name):
    lines = (DATA / f"{name}.tsv").read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines]


def way_of(site, kind, text):
    """Judged by what happened. A task and a report take the same way."""
    sender, store = site.member(f"Foreman {site.number()}", "field"), site.store
    person = store.people.by_account("test", sender.name).id
    if kind in ("correction", "chatter"):
        sender.say("drywall level 3 west 50%")
    before = {change.id for change in store.changes.latest_by(1, person, 50) if change.kind != "note"}
    asked = store.questions.last(Addressee(person, "test", sender.name, True))
    replies = sender.say(text)
    after = {change.id for change in store.changes.latest_by(1, person, 50) if change.kind != "note"}
    if after != before:
        return "correction" if before - after else "work"
    last = store.questions.last(Addressee(person, "test", sender.name, True))
    if last != asked and last.kind == "which_reading" and kind in ("task", "report"):
        return "work"
    return KINDS.get(last.kind, last.kind) if last != asked else replies[0].text


def misrouted(site, labelled):
    ways = [(kind, text, way_of(site, kind, text)) for kind, text in labelled]
    return [each for each in ways if each[2] != {"task": "work", "report": "work"}.get(each[0], each[0])]


def test_held_out_messages_go_the_right_way_and_their_chatter_changes_nothing(busy_site):
    wrong = misrouted(busy_site, messages("held-out"))
    assert len(wrong) <= 5, wrong
    assert not [each for each in wrong if each[0] == "chatter" and each[2] in ("work", "correction")]


def test_the_other_chatter_is_taken_as_chatter(busy_site):
    assert misrouted(busy_site, [each for each in messages("tuning") if each[0] == "chatter"]) == []
