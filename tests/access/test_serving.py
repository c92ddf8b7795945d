"""Outsiders against a real `tieback serve`, on both platforms, and what its log shows."""

import sqlite3
from contextlib import closing

from bot.runtime.logs import RedactingFormatter
from tests.access.table import COMMANDS, LINKED
from tests.access.world import MAPLE, STRANGER, rows_of
from tests.channels.harness import Bot
from tests.fakes.driver import wait_for
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram
from tests.support.serving import Server
from tests.support.site import CODE

TEXTS = {row.step.split()[0]: row.step for row in COMMANDS}.values()  # one for each command


def outsiders(world, fake):
    people, rex = world.store.people, fake.person("Rex")
    people.add_account(person := people.add("Rex"), fake.platform, rex.id)
    world.store.projects.add_member(MAPLE, person, "planner")
    world.store.projects.remove_member(MAPLE, person)
    return [rex, fake.person("Eve"), *([fake.guest("Gus")] if fake.platform == "slack" else [])]


def talk(person, text, chat=None):
    person.send(text, chat=chat)
    return person.fake.next_message(chat or person)


class Platform:
    """An outsider gets only a few answers a minute, so those who press are not those who write."""

    def __init__(self, world, fake):
        self.fake, self.admin = fake, fake.person("Pat")
        self.writers, self.pressers = outsiders(world, fake), outsiders(world, fake)
        self.groups = {each.id: fake.group("crew") for each in (self.admin, *self.writers)}
        world.store.people.add_account(world.pat, fake.platform, self.admin.id)
        for group in self.groups.values():
            world.store.projects.bind_group(fake.platform, group.chat, MAPLE)

    def press_after_removal(self, db):
        pia, group = self.fake.person("Pia"), self.groups[self.admin.id]
        assert "Welcome" in talk(pia, CODE.search(talk(self.admin, "/invite planner").text)[0]).text
        offer = talk(pia, "/baseline", group)  # needs no model
        assert "Pia" in talk(self.admin, f"/project remove #{rows_of(db)['people'][-1][0]}").text
        before, real = rows_of(db), offer.data["1"]
        for person in (pia, *self.pressers):
            for data in (real, real, "99999:1"):
                person.press_data(offer, data)
                assert self.fake.next_message(group).text == STRANGER
        assert rows_of(db) == before

    def write_everything(self):
        """The number of messages sent."""
        for person in self.writers:
            for chat in (None, self.groups[person.id]):
                person.send(file=("week.csv", b"Task\nHang rock\n"), chat=chat, mention=bool(chat))
            for text in TEXTS:
                person.send(text)
                person.send(text, chat=self.groups[person.id])
        return 2 * len(self.writers) * (len(TEXTS) + 1)

    def fail_a_download(self):
        """The file's address holds Telegram's token, and its headers hold Slack's."""
        self.fake.fail("drop", "download")
        self.fake.fail(500, "download")
        self.admin.send(file=("empty.csv", b"\n"))


def test_outsiders_get_one_sentence_and_change_nothing(world, tmp_path):
    def count(rows):
        return db.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]

    world.enter(LINKED)
    (home := tmp_path / "home").mkdir()
    with (
        FakeSlack() as slack,
        FakeTelegram() as telegram,
        closing(sqlite3.connect(home / "tieback.db")) as db,
    ):
        platforms = [Platform(world, fake) for fake in (slack, telegram)]
        slack.sockets.ack_seconds = 120  # for hundreds at once
        world.save()[0].backup(db)
        with Server(home, slack, telegram) as server:
            for each in platforms:
                each.press_after_removal(db)
            before = rows_of(db)
            expected = count("inbox") + sum(each.write_everything() for each in platforms)
            wait_for(lambda: count("inbox WHERE state = 'done'") == expected and not count("outbox"), 120)
            assert rows_of(db) == before and slack.calls["download"] == telegram.calls["getFile"] == 0
            for each in platforms:
                answers = each.fake.pending(wait=0)
                assert {(answer.text, answer.file_name, *answer.buttons) for answer in answers} == {
                    (STRANGER, None)
                }
                chats = {answer.chat for answer in answers}
                assert all({person.chat, each.groups[person.id].chat} & chats for person in each.writers)
                each.fail_a_download()
            replies = [each.fake.next_message(each.admin).text for each in platforms]
    shown = "\n".join([server.log.read_text(), *replies])
    tokens = [value for name, value in (slack.env | telegram.env).items() if name.endswith("TOKEN")]
    assert "Slack's file server answered 500" in shown and "NetworkError" in shown
    assert not any(token.rpartition(":")[2] in shown for token in tokens) and not CODE.search(shown)


def test_the_ticket_of_a_refused_socket_stays_out_of_the_log(caplog):
    with FakeSlack() as slack:
        slack.sockets.ticket = lambda: "f00d-cafe"
        with Bot(slack):
            wait_for(lambda: "f00d-cafe" in caplog.text)
    assert "f00d" not in "\n".join(map(RedactingFormatter([]).format, caplog.records))
