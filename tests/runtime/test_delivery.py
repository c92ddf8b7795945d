"""The real postman and channels, between the fakes and the conversation."""

import asyncio
import threading
from contextlib import contextmanager, suppress

import pytest

from bot.channels.platforms import PLATFORMS
from bot.conversation.admin import invitations
from bot.conversation.posting import queue
from bot.conversation.replies import Reply
from bot.messages import File, Incoming
from bot.runtime.postman import Postman
from bot.runtime.worker import Worker
from storage.people import Invitation
from tests.channels.harness import MENU
from tests.fakes.driver import wait_for
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram
from tests.support.paths import DATA
from tests.support.site import SMALL, Site


@pytest.fixture
def site(tmp_path, matcher):
    return Site(tmp_path, matcher)


@contextmanager
def serving(site, fake):
    settings = {name.removeprefix("TIEBACK_").lower(): value for name, value in fake.env.items()}
    worker, stop = Worker(site.worker.conversation, [fake.platform]), threading.Event()

    async def serve():
        postman = Postman(PLATFORMS[fake.platform](**settings).channel(MENU), worker)
        running = asyncio.create_task(postman.run())
        while not stop.is_set():
            await asyncio.to_thread(worker.drain)
            postman.wake()
            await asyncio.sleep(0.02)
        running.cancel()
        with suppress(asyncio.CancelledError):
            await running

    thread = threading.Thread(target=lambda: asyncio.run(serve()))
    thread.start()
    try:
        fake.wait_until_listening()
        yield
    finally:
        stop.set()
        thread.join()


def answer(person, *said, **more):
    person.send(*said, **more)
    return person.fake.next_message(person)


def set_up(site, fake):
    ana = fake.person("Ana")
    answer(ana, invitations.issue(site.store, Invitation(admin=True)))
    assert "9 activities" in answer(ana, file=("yard.csv", SMALL.encode())).text
    answer(ana, "project timezone UTC")
    fake.pending(), fake.take_unread(ana)
    return ana


def linked(ana, text):
    offer = ana.fake.next_message(ana)
    ana.press(offer, offer.buttons[0])
    assert text in ana.fake.next_message(ana).text


@pytest.mark.parametrize("platform", [FakeSlack, FakeTelegram])
def test_a_failure_on_a_later_page_repeats_neither_the_file_nor_an_earlier_page(site, platform):
    with platform() as fake:
        ana = fake.person("Ana")
        pages = [word * 500 for word in ("first ", "later ", "final ")]
        to = Incoming(fake.platform, "1", ana.chat, ana.id, site.now)
        queue(site.store, to, Reply("\n".join(page.strip() for page in pages), file=File("plan.xlsx", b"PK")))
        fake.fail("pass")
        fake.fail(500)
        with serving(site, fake):
            wait_for(lambda: not site.store.outbox.first_in_line(fake.platform))
        assert [each.file_name or each.text[:5] for each in fake.take_unread(ana)] == [
            *("plan.xlsx", "first", "later", "final")
        ]


def test_slack_is_caught_up_after_a_restart_and_pasted_rows_are_a_look_ahead(site):
    with FakeSlack() as fake:
        with serving(site, fake):
            ana = set_up(site, fake)
        fake.outage = True
        ana.send("A400 40%")
        fake.outage = False
        with serving(site, fake):
            assert "Roof Membrane" in fake.next_message(ana).text
            fake.paste(ana, [["Task", "Area"], ['Hang 5/8" board', "Level 2"], ["Paint", "Level 3"]])
            assert "Pasted rows.tsv: 2 tasks" in fake.next_message(ana).text
            assert not fake.pending()


def test_a_command_that_is_answered_privately_keeps_its_buttons(site):
    with FakeSlack() as fake, serving(site, fake):
        ana, crew = set_up(site, fake), fake.group("Crew")
        ana.send("/project bind", chat=crew)
        ana.press(fake.next_message(crew), "Yes")
        fake.next_message(crew)
        fake.remove_bot(crew)
        ana.send("/hanging drywall level 3", chat=crew)
        linked(ana, "Linked to A320")


def test_a_reaction_does_not_bring_back_a_corrected_percent(site):
    with FakeTelegram() as fake, serving(site, fake):
        ana = set_up(site, fake)
        first = ana.send("drywall level 3 80%")
        linked(ana, "80%")
        assert "60%" in answer(ana, "no, 60").text
        fake.react(first)
        assert "60%" in answer(ana, "progress").text


def test_an_iphone_photo_is_kept_and_an_unreadable_one_does_not_lose_its_caption(site):
    with FakeTelegram() as fake, serving(site, fake):
        ana = set_up(site, fake)
        ana.send("drywall level 3 80%", file=("IMG_0412.HEIC", (DATA / "orange.heic").read_bytes()))
        linked(ana, "80%")
        assert site.store.people._db.value("SELECT count(*) FROM photos") == 1
        assert "can’t open" in answer(ana, "roof membrane 30%", file=("cut.heic", b"ftyp")).text
        linked(ana, "30%")


def test_symbols_do_not_make_a_task_a_brief(site):
    site.admin.attach("yard.csv", SMALL)
    assert site.workshop.loaded.reader.read("scavi & rinterri < 2 m", site.now.date()).intent == "work"
