import pytest

from bot.channels.base import ChannelDown, Undeliverable
from bot.channels.telegram import polling
from bot.messages import Button, File
from engine.refusal import Refusal
from tests.channels.harness import MENU, Bot
from tests.fakes.driver import Group, wait_for
from tests.fakes.telegram import FakeTelegram

PASTE = "\n".join(f"{number} hang drywall, level 3 east" for number in range(350))
YES = ((Button("Yes", "q1:yes"),),)


@pytest.fixture
def fake():
    with FakeTelegram() as fake:
        yield fake


def test_the_menu_is_published_in_each_language(fake, bot):
    assert fake.menus == {"": MENU["en"], "it": MENU["it"]}


def test_commands_for_another_bot_are_left_alone(bot, ana, site):
    ana.send("/undo@OtherBot", chat=site)
    ana.send("@TiebackBot2 hello", chat=site)
    ana.send("/find@tiebackbot roof", chat=site)
    ana.send("/links", chat=site)
    ana.send("🧱 slab poured @tiebackbot", chat=site)
    assert [bot.received().text for _ in range(3)] == ["/find roof", "/links", "🧱 slab poured"]


@pytest.mark.parametrize(
    "text", [PASTE, "una frase lunga " * 400 + "fine", "x" * 5000], ids=["lines", "words", "solid"]
)
def test_a_long_paste_arrives_whole_and_once(fake, bot, ana, text):
    fake.deliver_twice = True
    ana.send(text)
    assert bot.received().text == text
    wait_for(lambda: not fake.unacknowledged())
    assert not bot.inbox.unread


def test_a_paste_in_a_group_needs_only_one_mention(bot, ana, site):
    ana.send(PASTE, chat=site, mention=True)
    assert bot.received().text == PASTE


def test_an_unfinished_paste_is_not_confirmed_and_holds_up_nobody(fake, ana, monkeypatch):
    monkeypatch.setattr(polling, "PASTE_SECONDS", 3600)
    start = PASTE[:3000].rpartition("\n")[0]
    with Bot(fake) as bot:
        first = ana.send(start)
        fake.person("Ben").send("pour slab")
        assert bot.received().text == "pour slab"
        polls = fake.calls["getUpdates"]
        wait_for(lambda: fake.calls["getUpdates"] > polls + 1)
        assert not first.acknowledged and len(bot.inbox.deliveries) == 1
    fake.push(message=fake.raw_message(ana, ana.chat, text="last line", date=first.raw["date"]))
    with Bot(fake) as bot:
        assert bot.received().text == f"{start}\nlast line"


def test_a_long_message_with_no_sequel_is_passed_on(bot, ana):
    ana.send("x" * 3000)
    assert bot.received().text == "x" * 3000


def test_a_paste_across_two_batches_is_joined(fake, ana):
    ben = fake.person("Ben")
    for number in range(99):
        ben.send(f"task {number}")
    ana.send(PASTE)
    with Bot(fake) as bot:
        assert [bot.received().text for _ in range(100)][-1] == PASTE


def test_update_ids_may_start_again_after_a_quiet_spell(fake, ana, monkeypatch):
    monkeypatch.setattr(polling, "POLL_SECONDS", 0.05)
    with Bot(fake) as bot:
        sent = ana.send("pour slab")
        wait_for(lambda: sent.acknowledged)
        polls = fake.calls["getUpdates"]
        wait_for(lambda: fake.calls["getUpdates"] > polls)
        fake.next_update_id = 7
        ana.send("strip forms")
        assert [bot.received().text for _ in range(2)] == ["pour slab", "strip forms"]


def test_a_topic_is_answered_in_and_is_not_a_reply(fake, bot, ana, site):
    topic = fake.topic(site)
    ana.send("lunch?", reply_to=topic)
    ana.send("pour slab", reply_to=topic, mention=True)
    task = bot.received()
    assert (task.text, task.thread, task.reply_to) == ("pour slab", topic.id, "")
    bot.answer(task, "Which?", buttons=YES)
    question = fake.next_message(site)
    ana.press(question, "Yes")
    assert question.thread == bot.received().thread == topic.id


def test_an_upgraded_group_is_followed(fake, bot, site):
    first = site.chat
    fake.upgrade(site)
    wait_for(lambda: bot.inbox.moves)
    stale = Group(site.name, site.chat)
    fake.upgrade(site, announce=False)
    bot.say(stale, "Today's digest")
    assert fake.next_message(site).text == "Today's digest"
    assert bot.inbox.moves == [("telegram", first, stale.chat), ("telegram", stale.chat, site.chat)]


def test_an_anonymous_admin_has_no_id(fake, bot, site):
    placeholder = {"from": {"id": 1087968824, "is_bot": True, "first_name": "Group"}}
    group = {"id": int(site.chat), "type": "supergroup"}
    fake.push(message=fake.raw_message(None, site.chat, text="/approve", sender_chat=group, **placeholder))
    message = bot.received()
    assert (message.text, message.sender) == ("/approve", "")


def test_notices_are_dropped_and_a_sticker_is_not_a_file(fake, bot, ana):
    fake.push(
        message=fake.raw_message(ana, ana.chat, pinned_message=fake.raw_message(ana, ana.chat, text="x"))
    )
    ana.send_sticker()
    assert bot.received().attachment.kind == "other"
    assert len(bot.inbox.deliveries) == 1


def test_a_new_caption_does_not_send_the_file_again(bot, ana):
    sent = ana.send("rev 1", file=("hotel.xer", b"ERMHDR"))
    ana.edit(sent, "rev 2")
    assert [bot.received().attachment is None for _ in range(2)] == [False, True]


def test_a_button_stops_spinning_and_a_late_press_still_counts(fake, ana):
    with Bot(fake) as bot:
        bot.say(ana, "Link it?", buttons=YES)
    question = fake.next_message(ana)
    ana.press(question, "Yes")
    fake.spinning.clear()
    fresh = ana.press(question, "Yes")
    with Bot(fake) as bot:
        wait_for(lambda: fresh.acknowledged)
        assert len(bot.inbox.unread) == 2
    assert not fake.spinning and "too old" in fake.refusals[-1][1]


def test_the_limits_on_files_are_explained(fake, bot, ana):
    ana.send(file=("campus.xer", bytes(21 * 2**20)))
    with pytest.raises(Refusal, match=r"campus\.xer.* 20 MB"):
        bot.download(bot.received())
    with pytest.raises(Undeliverable):
        bot.say(ana, "Your export", file=File("all.zip", bytes(51 * 2**20)))
    assert not fake.calls["download"] and not fake.calls["sendDocument"]


def test_a_second_poller_is_reported_and_outlasted(fake, bot, ana, caplog):
    fake.poll_elsewhere()
    wait_for(lambda: "Another program" in caplog.text)
    ana.send("pour slab")
    assert bot.received().text == "pour slab"


def test_a_webhook_is_reported(fake):
    fake.webhook = True
    with Bot(fake) as bot:
        assert isinstance(bot.failure(), ChannelDown) and "webhook" in str(bot.failure())


def test_a_wrong_token_is_not_repeated(fake):
    with Bot(fake, TIEBACK_TELEGRAM_TOKEN="1:mistyped") as bot:
        failure = bot.failure()
    assert (
        isinstance(failure, ChannelDown) and "mistyped" not in str(failure) and failure.__suppress_context__
    )


def test_an_album_in_a_group_arrives_whole_with_its_caption_once(bot, ana, site):
    ana.send_album("lunch", [b"1", b"2"], chat=site)
    ana.send_album("east wall", [b"3", b"4", b"5"], chat=site, mention=True)
    album = [bot.received() for _ in range(3)]
    assert [(each.text, bot.download(each)) for each in album] == [
        ("east wall", b"3"),
        ("", b"4"),
        ("", b"5"),
    ]


def test_struck_words_are_not_read(fake, bot, ana):
    struck = [{"type": "strikethrough", "offset": 8, "length": 4}]
    fake.push(message=fake.raw_message(ana, ana.chat, text="🧱 wall 80% 60%", entities=struck))
    assert bot.received().text == "🧱 wall 60%"
