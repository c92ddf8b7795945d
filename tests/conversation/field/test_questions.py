"""Questions to the bot, and the bot's own: the walk and the scheduled messages."""

import asyncio
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from io import BytesIO
from zoneinfo import ZoneInfo

import openpyxl
import pytest

from bot.runtime import clock
from bot.runtime.postman import Postman
from engine.plans.model import Activity, Calendar, Relation, Schedule
from engine.progress.ledger import Ledger
from engine.progress.outlook import Outlook
from engine.progress.timetable import due
from tests.support.site import Site

DATED = """id,wbs,name,start,finish
A220,Interiors > Level 2,Drywall L2,2026-05-25,2026-06-04
A310,Interiors > Level 3,Metal Stud Framing L3,2026-05-18,2026-05-29
A320,Interiors > Level 3,Drywall L3,2026-06-15,2026-06-26
A400,Envelope,Roof Membrane,2026-07-06,2026-07-17
"""
ROME = ZoneInfo("Europe/Rome")


@pytest.fixture
def site(tmp_path, matcher):
    site = Site(tmp_path, matcher)
    site.admin.attach("Maple.csv", DATED)
    site.admin.one("project timezone Europe/Rome")
    return site


def at(site, day, hour, month=6):
    site.now = datetime(2026, month, day, hour, 1, tzinfo=ROME).astimezone(UTC)
    clock.queue_due(site.store, site.workshop, site.now)
    site.worker.drain()


def heard_at(site, *when):
    at(site, *when)
    return site.collect()


def test_questions_are_answered_and_change_nothing(site, sam):
    assert "6 Jul – 17 Jul" in sam.one("when's the roof membrane?").text
    late = sam.one("what's late on level 3?")
    assert "A310" in late.text and "4 days past" in late.text and "A220" not in late.text and not late.buttons
    this_week = sam.one("what's due this week?").text
    assert "A220" in this_week and "A320" not in this_week
    assert "nothing about" in sam.one("when is the swimming pool?").text
    assert site.store.tasks.undecided(1) == []
    sam.say("drywall L2 40%")
    sam.one("A220")
    assert "Sam, 2 Jun: “drywall L2 40%”" in sam.one("who reported on drywall level 2?").text


def test_a_started_predecessor_frees_only_what_waits_for_its_start():
    deck = Activity("1", "1", "Deck", percent=50)
    after = Activity("2", "2", "Roofing", predecessors=(Relation("1"),))
    beside = replace(after, key="3", predecessors=(Relation("1", "SS"),))
    outlook = Outlook(Ledger(Schedule("S", (deck, after, beside)), [], []), date(2026, 6, 2))
    assert (outlook.open_predecessors(after), outlook.open_predecessors(beside)) == ([deck], [])


def test_the_walk_takes_one_tap_each_and_the_rest_goes_to_the_planner(site, sam):
    first = sam.one("update")
    assert "A310" in first.text
    [second] = sam.press(first, "Done")
    assert "A220" in second.text
    sam.press(second, "Skip")
    assert "0% → 100%" in site.admin.one("progress").text

    book = openpyxl.load_workbook(BytesIO(site.admin.one("update workbook").file.content))
    assert [cell.value for cell in book.active["A"][3:]] == ["A220"]
    for written, answer in (("soon", "Row 4"), (0.6, "Noted news of 1")):
        book.active["I4"] = written
        book.save(content := BytesIO())
        assert answer in site.admin.attach("update.xlsx", content.getvalue()).text
    assert "0% → 60%" in site.admin.one("progress").text
    assert "Nothing there" in sam.one("update").text


def test_each_scheduled_message_is_queued_once(site, sam):
    sam.one("digest")
    assert heard_at(site, 3, 6) == []
    [walk] = heard_at(site, 3, 7)
    assert "A310" in walk.text
    assert "A220" in sam.one("80").text
    corrected, again = sam.say("no, 85")
    assert "Corrected for A310" in corrected.text and "A220" in again.text
    site.restart()
    assert heard_at(site, 3, 8) == heard_at(site, 3, 7) == []  # also with the clock put back
    assert heard_at(site, 3, 15) == heard_at(site, 6, 7) == []  # nothing to review; a Saturday
    assert len(heard_at(site, 11, 10)) == 1  # after days of downtime, only today's
    sam.one("digest off")
    assert heard_at(site, 12, 7) == []


def test_the_morning_stays_at_seven_when_summer_time_ends():
    def kinds(day, hour):
        return dict(due(datetime(2026, 10, day, hour, tzinfo=UTC).astimezone(ROME), Calendar("")))

    assert "walk" in kinds(23, 5) and "walk" not in kinds(26, 5) and "walk" in kinds(26, 6)


def test_misses_get_a_reason_and_the_planner_a_report(site, sam):
    at(site, 1, 6)
    sam.say("drywall L2 done by Friday")
    sam.one("A220")
    sam.one("digest")
    site.admin.one("digest")
    files = [each.file.name for each in heard_at(site, 5, 15) if each.file]
    assert files == ["report-2026-06-05.pdf", "update-2026-06-05.xlsx"]
    [missed] = [each for each in heard_at(site, 8, 7) if each.chat == "Sam" and "Why?" in each.text]
    sam.press(missed, "Weather")
    assert site.store.progress.mentions(1, range(1000))[1][-1].facts.reason == "Weather"


def test_one_who_was_removed_meanwhile_gets_nothing(site, sam):
    class Channel:
        platform, sent = "test", False

        async def listen(self, inbox):
            pass

        async def send(self, message, _):
            self.sent = True

    async def deliver():
        postman = Postman(channel, site.worker)
        running = asyncio.create_task(postman.run())
        await postman.flushed(10)
        running.cancel()

    sam.one("digest")
    at(site, 3, 7)
    assert site.store.outbox.first_in_line("test")
    site.store.projects.remove_member(1, site.store.people.by_account("test", "Sam").id)
    channel = Channel()
    asyncio.run(deliver())
    assert not channel.sent and site.collect() == heard_at(site, 4, 7) == []


def test_a_start_after_the_scheduled_finish_is_shown_alone(site, sam):
    site.now += timedelta(400)
    sam.say("roof membrane started today, 10%")
    sam.one("A400")
    answer = sam.one("when's the roof membrane?").text
    assert "7 Jul · " in answer and "17 Jul" not in answer
