"""What goes wrong on a live job, done to a real `tieback serve`."""

import itertools
import resource
import shutil
import sqlite3
import sys
from contextlib import closing, contextmanager

import pytest

from bot.runtime.home import open_store
from engine.matching.encoder import BASE
from tests.fakes.driver import wait_for
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram
from tests.proofs.jobsite import enrol
from tests.support.paths import DATA
from tests.support.serving import Server
from tests.support.site import SMALL

PLANTED = [sys.executable, "-m", "tests.proofs.planted"]
VOICE = (DATA / "drywall.ogg").read_bytes()
MARKS = (f"ref{number}x" for number in itertools.count())


class Live:
    def __init__(self, home, slack, telegram, **settings):
        self.home, self.fakes, self.store = home, {"slack": slack, "telegram": telegram}, open_store(home)
        self.project = self.store.projects.add("Maple", "UTC").id
        self.server = Server(home, slack, telegram, command=PLANTED, **settings)

    def member(self, platform):
        person = self.fakes[platform].person("Sam")
        with self.store.transaction():
            enrol(self.store, self.project, person, "planner")
        return person

    def mentions(self, mark):
        with closing(sqlite3.connect(self.home / "tieback.db")) as db:
            return db.execute("SELECT count(*) FROM mentions WHERE instr(text, ?)", [mark]).fetchone()[0]

    def logged(self, words):
        return self.server.log.read_text().count(words)

    def start_again(self):
        self.server.process.wait(120)
        for fake in self.fakes.values():
            fake.drop_connections()
        self.server.launch()

    @contextmanager
    def holding(self):
        (self.home / "held").unlink(missing_ok=True)
        (self.home / "hold").touch()
        try:
            yield lambda: wait_for((self.home / "held").exists, 120)
        finally:
            (self.home / "hold").unlink()


def hear(person):
    while (heard := person.fake.next_message(person, timeout=120)).text.endswith("%…"):
        pass
    return heard.text


def send_task(person, **where):
    person.send(f"hang drywall level 3 {(mark := next(MARKS))} 20%", **where)
    return mark


def is_answered(person):
    return send_task(person) in hear(person)


def send_schedule(person):
    person.send(file=("Maple.csv", f"{SMALL}{(mark := next(MARKS))},Sitework,Fence\n".encode()))
    return mark


@pytest.fixture(scope="module")
def live(tmp_path_factory, matcher):
    home = tmp_path_factory.mktemp("faults") / "home"
    shutil.copytree(matcher.store.cache, home / "cache")
    with FakeSlack() as slack, FakeTelegram() as telegram:
        live = Live(home, slack, telegram)
        with live.server:
            send_schedule(planner := live.member("slack"))
            assert "10 activities" in hear(planner)
            yield live


@pytest.fixture(params=["slack", "telegram"])
def sam(live, request):
    return live.member(request.param)


def test_serving_makes_the_backup_that_it_missed(live):
    wait_for(lambda: list(live.home.glob("backups/nightly-*.db")))


@pytest.mark.parametrize("status", [429, 500, 503, "drop"])
def test_a_reply_outlasts_the_platforms_errors(live, sam, status):
    sam.fake.fail(status, times=1 if status == 429 else 2)
    assert is_answered(sam) and is_answered(sam)


def test_a_file_outlasts_them_too(sam):
    for status in (503, "drop"):
        sam.fake.fail(status, "download")
    assert send_schedule(sam) in hear(sam)


def test_a_dropped_connection_is_made_again(live, sam):
    sam.fake.fail(503, {"slack": "apps.connections.open", "telegram": "getUpdates"}[sam.fake.platform])
    sam.fake.drop_connections()
    assert is_answered(sam)


def test_a_closed_chat_keeps_its_report_and_blocks_nobody(live, sam):
    sam.fake.close_chat(sam)
    marks = [send_task(sam) for _ in range(5)]
    wait_for(lambda: live.logged(f"A reply to chat {sam.chat} was dropped") == 5)
    assert list(map(live.mentions, marks)) == [1] * 5
    assert is_answered(live.member(sam.fake.platform))


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process")
def test_a_full_disk_delays_everything_and_loses_nothing(live):
    slack, replied_to = live.fakes["slack"], live.member("slack")
    people = [live.member(platform) for platform in live.fakes]
    slack.delays[slack.SEND], slack.sockets.ack_seconds, posts = 0.5, 0.2, slack.calls[slack.SEND]
    first = send_task(replied_to)
    wait_for(lambda: slack.calls[slack.SEND] > posts)
    resource.prlimit(live.server.process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    try:
        marks = list(map(send_task, people))
        assert first in hear(replied_to)
        wait_for(lambda: not slack.unacknowledged())  # Slack has given up
        assert [fake.pending(wait=0.5) for fake in live.fakes.values()] == [[], []]
    finally:
        resource.prlimit(live.server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        slack.delays, slack.sockets.ack_seconds = {}, 3
    assert all(mark in hear(person) for mark, person in zip(marks, people, strict=True))
    assert list(map(live.mentions, [first, *marks])) == [1, 1, 1]
    assert is_answered(replied_to)


@pytest.mark.parametrize("word", ["poison", "panic"])
def test_a_message_that_crashes_its_handler_is_set_aside(live, sam, word):
    sam.send(f"hang {word} level 3 20%")
    assert "went wrong" in hear(sam)
    assert is_answered(sam) and live.mentions(word) == 0


def test_half_an_emoji_stops_nothing(live):
    sam = live.member("slack")
    sam.send(f"hang drywall \ud83d level 3 {(mark := next(MARKS))} 20%")
    assert mark in hear(sam)


def test_a_voice_note_holds_up_only_its_sender(live):
    speaker, other = live.member("telegram"), live.member("slack")
    with live.holding() as until_held:
        speaker.send_voice(VOICE)
        after = send_task(speaker)
        until_held()
        assert is_answered(other) and not speaker.fake.pending(speaker)
    assert "drywall" in hear(speaker).lower() and after in hear(speaker)


def test_a_flood_in_a_group_is_slowed_and_the_others_are_not(live):
    flooder, other, group = live.member("slack"), live.member("slack"), live.fakes["slack"].group("crew")
    live.store.projects.bind_group("slack", group.chat, live.project)
    flood = [send_task(flooder, chat=group, mention=True) for _ in range(50)]
    wait_for(lambda: not flooder.fake.unacknowledged(), 60)
    mark, heard = send_task(other, chat=group, mention=True), []
    while mark not in (text := flooder.fake.next_message(group).text):
        heard.append(text)
    assert sum(map(live.mentions, flood)) < len(flood)
    assert all(mark in text for mark, text in zip(flood, heard, strict=False))
    flooder.fake.close_chat(group)
    wait_for(lambda: all(map(live.mentions, flood)), 120)


def test_sigterm_leaves_an_import_to_the_next_start(live):
    planner = live.member("telegram")
    with live.holding() as until_held:
        mark = send_schedule(planner)
        until_held()
        assert live.server.stop() == 0
    live.start_again()
    assert mark in hear(planner)


def test_a_message_that_ends_the_process_is_set_aside(live):
    sender, other = live.member("telegram"), live.member("telegram")
    sender.send("hang fatal level 3 20%")
    live.server.process.wait(120)
    mark = send_task(other)
    for _ in range(3):
        live.start_again()
    assert "went wrong" in hear(sender)
    assert mark in hear(other) and is_answered(sender)


def test_a_model_that_fails_to_load_is_named_and_tried_again(home, models, tmp_path):
    folder = tmp_path / "models" / BASE
    shutil.copytree(models.locate(BASE), folder)
    weights = (folder / "model.safetensors").read_bytes()
    (folder / "model.safetensors").write_bytes(weights[:1000])
    with FakeSlack() as slack, FakeTelegram() as telegram:
        live = Live(home, slack, telegram, TIEBACK_MODELS=str(tmp_path / "models"))
        with live.server:
            send_schedule(sam := live.member("slack"))
            assert BASE in hear(sam)
            sam.send("project")
            assert "Maple" in hear(sam)
            (folder / "model.safetensors").write_bytes(weights)
            send_schedule(sam)
            assert "10 activities" in hear(sam) and is_answered(sam)

            slack.revoked = True
            slack.drop_connections()
            wait_for(lambda: live.logged("TIEBACK_SLACK_BOT_TOKEN"))
            assert is_answered(live.member("telegram"))
