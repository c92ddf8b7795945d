"""Messages as Slack delivers them: late, in attachments, or with markup."""

from datetime import UTC, datetime

import pytest

from bot.channels.slack.markup import plain_text
from tests.channels.harness import Bot
from tests.fakes.driver import wait_for
from tests.fakes.slack import FakeSlack


@pytest.fixture
def fake():
    with FakeSlack() as fake:
        yield fake


def end_outage(fake):
    fake.outage = False
    fake.drop_connections()


def test_what_was_written_in_a_long_outage_arrives_once_in_order_with_its_own_time(fake, bot, ana, site):
    first, asked = ana.send("drywall 80%"), ana.send("pour slab", chat=site, mention=True)
    bot.received(), bot.received()
    bot.inbox.threads.add((site.chat, asked.id))
    wait_for(lambda: bot.inbox.until)
    fake.outage = True
    missed = [ana.send(f"task {number}") for number in range(40)]
    ana.edit(first, "drywall 60%")
    ana.send("lunch?", chat=site)
    ana.send("2", reply_to=asked)
    fake.fail(500, "conversations.history")
    end_outage(fake)
    arrived = [bot.received() for _ in range(42)]
    private = [each for each in arrived if each.private]
    assert [each.text for each in private] == [*(each.text for each in missed), "drywall 60%"]
    assert private[-1].edited
    assert private[0].sent_at == datetime.fromtimestamp(float(missed[0].id), UTC)
    assert [(each.text, each.reply_to) for each in arrived if not each.private] == [("2", asked.id)]
    assert not fake.pending() and not bot.inbox.unread


def test_a_live_message_waits_for_the_missed_ones_of_its_chat(fake, bot, ana):
    wait_for(lambda: bot.inbox.until)
    fake.outage, fake.delays["conversations.history"] = True, 0.3
    ana.send("drywall 80%")
    end_outage(fake)
    ana.send("no, 60")
    assert [bot.received().text for _ in range(2)] == ["drywall 80%", "no, 60"]


def test_a_first_start_reads_no_history(fake, ana):
    fake.outage = True
    ana.send("before the app was set up")
    fake.outage = False
    with Bot(fake) as bot:
        ana.send("pour slab")
        assert bot.received().text == "pour slab"


def test_a_pasted_table_and_a_forwarded_message_are_read(fake, bot, ana):
    fake.paste(ana, [["Task", "Area", "%"], ["Hang <door>", "", "50"]])
    assert bot.received().text == "Task\tArea\t%\nHang <door>\t\t50"
    written = datetime(2026, 5, 29, 9, tzinfo=UTC)
    fake.forward(ana, "slab poured & cured", written)
    forwarded = bot.received()
    assert (forwarded.text, forwarded.sent_at) == ("slab poured & cured", written)


def test_a_link_preview_is_not_what_was_said(fake, bot, ana):
    fake.push(channel=ana.chat, user=ana.id, text="see this", attachments=[{"text": "Roof 100% done"}])
    assert bot.received().text == "see this"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("deck :white_check_mark: :+1::skin-tone-3:", "deck ✅ 👍"),
        ("~pour slab done~", ""),
        ("drywall ~80%~ 60%", "drywall 60%"),
        ("~50% done, ~20 m left at 10:30:15", "~50% done, ~20 m left at 10:30:15"),
        ("L1~L3 and L5~L7", "L1~L3 and L5~L7"),
    ],
)
def test_shortcodes_and_struck_words(markup, text):
    assert plain_text(markup, "UBOT") == text
