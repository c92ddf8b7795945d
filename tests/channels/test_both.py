"""What Slack and Telegram must do alike."""

import asyncio
import traceback
from datetime import UTC, datetime, timedelta

import pytest

from bot.channels.base import ChannelDown, Undeliverable
from bot.messages import MAX_FILE_BYTES, Attachment, Button, File, Outgoing
from engine.refusal import Refusal
from tests.channels.harness import Bot
from tests.fakes.driver import wait_for

CHOICES = ((Button("1", "q7:1"), Button("2", "q7:2")), (Button("None of these", "q7:none"),))
AWKWARD = (
    "🧱 <!channel> <@U1> <b>x</b> *a* _b_ `c` &lt; & @everyone https://example.com/a example.com 1.2.3.4"
)


def test_a_task_is_answered_and_confirmed_with_a_button(fake, bot):
    gio = fake.person("Giò Neri", language="it")
    sent = gio.send("cartongesso piano 3")
    task = bot.received()
    assert (task.platform, task.chat, task.sender, task.message) == (fake.platform, gio.chat, gio.id, sent.id)
    assert (task.text, task.sender_name, task.language[:2]) == ("cartongesso piano 3", "Giò Neri", "it")
    assert task.private and not task.thread and not task.reply_to
    assert abs(datetime.now(UTC) - task.sent_at) < timedelta(minutes=5)

    ids = bot.answer(task, "1  Drywall\n2  Framing", buttons=CHOICES)
    question = fake.next_message(gio)
    assert (question.text, question.buttons) == ("1  Drywall\n2  Framing", ["1", "2", "None of these"])
    assert ids == [question.id] and not question.thread and not question.reply_to

    gio.press(question, "2")
    press = bot.received()
    assert (press.press, press.reply_to, press.sender, press.thread) == ("q7:2", question.id, gio.id, "")
    bot.answer(press, "Linked.", settles=question.id)
    assert fake.next_message(gio).text == "Linked."
    assert question.settled and question.text == "1  Drywall\n2  Framing"
    assert fake.refusals == []


def test_buttons_go_after_a_restart_and_a_double_click_does_no_harm(fake, ana):
    with Bot(fake) as bot:
        bot.say(ana, "Which?", buttons=CHOICES)
    question = fake.next_message(ana)
    with Bot(fake) as bot:
        fake.wait_until_listening()
        for _ in range(2):
            ana.press(question, "1")
            bot.answer(bot.received(), "Linked.", settles=question.id)
            assert fake.next_message(ana).text == "Linked."
    assert question.settled


def test_text_stays_text_both_ways(fake, bot, ana):
    ana.send(AWKWARD)
    assert bot.received().text == AWKWARD
    bot.say(ana, AWKWARD)
    shown = fake.next_message(ana)
    assert (shown.text, shown.live) == (AWKWARD, [])


def test_commands_read_alike(bot, ana, site):
    ana.send("/find level 3 & roof")
    assert bot.received().text == "/find level 3 & roof"
    ana.send("/links", chat=site, mention=True)
    command = bot.received()
    assert (command.text, command.chat, command.private) == ("/links", site.chat, False)


def test_a_group_passes_on_only_what_is_for_the_bot(fake, bot, ana, site):
    chatter = ana.send("lunch?", chat=site)
    ana.send("at noon", reply_to=chatter)
    ana.send_photo(chat=site)
    asked = ana.send("pour slab", chat=site, mention=True)
    task = bot.received()
    assert (task.text, task.private) == ("pour slab", False)

    bot.answer(task, "Which?", buttons=CHOICES)
    bot.inbox.threads.add((site.chat, task.thread))
    question = fake.next_message(site)
    assert question.reply_to == asked.id
    ana.send("2", reply_to=question)
    reply = bot.received()
    assert (reply.text, reply.thread) == ("2", task.thread)
    assert reply.reply_to == (asked.id if fake.platform == "slack" else question.id)
    ana.press(question, "1")
    press = bot.received()
    assert (press.reply_to, press.thread, press.private) == (question.id, task.thread, False)
    wait_for(lambda: not fake.unacknowledged())
    assert {message.text for message in bot.inbox.deliveries} == {"pour slab", "2", ""}


def test_a_burst_keeps_its_order(bot, ana):
    for number in range(130):
        ana.send(f"task {number}")
    assert [bot.received().text for _ in range(130)] == [f"task {number}" for number in range(130)]


def test_a_second_delivery_has_the_same_key(fake, bot, ana):
    bot.say(ana, "Which?", buttons=CHOICES)
    fake.deliver_twice = True
    ana.send("pour slab")
    ana.send("/links")
    ana.press(fake.next_message(ana), "1")
    wait_for(lambda: not fake.unacknowledged())
    assert (len(bot.inbox.deliveries), len(bot.inbox.unread)) == (6, 3)


def test_nothing_is_acknowledged_until_it_is_stored(fake, bot, ana):
    if fake.platform == "slack":
        fake.sockets.ack_seconds = 1
    bot.inbox.full = True
    sent = ana.send("pour slab")
    wait_for(lambda: bot.inbox.failures >= 2)
    assert not sent.acknowledged
    bot.inbox.full = False
    assert bot.received().text == "pour slab"
    wait_for(lambda: sent.acknowledged)


def test_an_edit_is_marked_and_never_reruns_a_command(bot, ana):
    sent = ana.send("pour slab")
    original = bot.received()
    ana.edit(sent, "/undo")
    ana.edit(sent, "pour slab L2")
    edit = bot.received()
    assert (edit.text, edit.edited, edit.message) == ("pour slab L2", True, original.message)


def test_each_file_is_a_message_and_can_be_downloaded(bot, ana):
    ana.send("this week", file=[("città.xer", b"ERMHDR\t\xe0"), ("week.csv", b"task\n")])
    first, second = bot.received(), bot.received()
    assert (first.text, first.attachment.kind, first.attachment.name) == ("this week", "file", "città.xer")
    assert (second.text, second.attachment.size) == ("this week", 5)
    assert (bot.download(first), bot.download(second)) == (b"ERMHDR\t\xe0", b"task\n")


def test_photos_and_voice_notes_are_told_apart(bot, ana):
    ana.send_photo("east wall", content=b"jpeg")
    ana.send_voice(b"opus")
    photo, voice = bot.received(), bot.received()
    assert (photo.attachment.kind, photo.text, bot.download(photo)) == ("photo", "east wall", b"jpeg")
    assert (voice.attachment.kind, bot.download(voice)) == ("voice", b"opus")


@pytest.mark.parametrize(("size", "key"), [(MAX_FILE_BYTES + 1, "too_big"), (10, "file_gone")])
def test_a_file_that_cannot_be_had_is_refused_by_name(bot, size, key):
    with pytest.raises(Refusal) as refusal:
        bot.run(bot.channel.download(Attachment("file", "big.xer", "F0", size)))
    assert refusal.value.key == f"channels.{key}"
    assert "big.xer" in refusal.value.message("it")


def test_a_failed_download_can_be_tried_again(fake, bot, ana):
    ana.send(file=("week.csv", b"task\n"))
    message = bot.received()
    fake.fail(503, "download")
    with pytest.raises(Exception, match="503") as failure:
        bot.download(message)
    assert not isinstance(failure.value, Refusal | ChannelDown)
    assert bot.download(message) == b"task\n"


@pytest.mark.parametrize("text", ["Your export, example.com", "word " * 300 + "end"], ids=["short", "long"])
def test_a_file_goes_to_a_private_chat_with_its_text(fake, bot, ana, text):
    bot.send(Outgoing("", ana.id, text, CHOICES, File("città.xlsx", b"PK\0\1")))
    shown = fake.next_message(ana)
    assert (shown.text, shown.file_name, shown.file_bytes, shown.live) == (text, "città.xlsx", b"PK\0\1", [])
    assert shown.buttons == ["1", "2", "None of these"]


def test_long_text_is_split_at_lines_with_the_buttons_last(fake, bot, ana):
    text = "\n".join(f"{number} 🧱🧱🧱 <Drywall & tape> @level{number}" for number in range(400))
    ids = bot.say(ana, text, buttons=CHOICES)
    pages = [fake.next_message(ana) for _ in ids]
    assert len(pages) > 3 and [page.id for page in pages] == ids
    assert "\n".join(page.text for page in pages) == text
    assert [bool(page.buttons) for page in pages] == [False] * (len(pages) - 1) + [True]
    assert not any(page.live for page in pages)


@pytest.mark.parametrize("rows", [1, 60])
def test_many_buttons_and_long_labels_fit(fake, bot, ana, rows):
    buttons = [Button(f"{number} " + "Drywall " * 20, f"q:{number}") for number in range(60)]
    bot.say(ana, "Which?", buttons=(tuple(buttons),) if rows == 1 else tuple((b,) for b in buttons))
    assert list(fake.next_message(ana).data.values()) == [button.data for button in buttons]


def test_chats_are_served_side_by_side_from_the_start(fake):
    people = [fake.person(f"Worker {number}") for number in range(10)]

    async def greet(channel):
        await asyncio.gather(*(channel.send(Outgoing("", person.id, person.name), []) for person in people))

    with Bot(fake) as bot:
        bot.run(greet(bot.channel))
    assert [fake.next_message(person).text for person in people] == [person.name for person in people]


def test_a_rate_limit_is_waited_out(fake, bot, ana):
    fake.fail(429)
    bot.say(ana, "Linked.")
    assert [message.text for message in fake.pending(ana, wait=0)] == ["Linked."]
    assert fake.calls[fake.SEND] == 2


@pytest.mark.parametrize("status", [500, 502])
def test_a_server_error_is_passing(fake, bot, ana, status):
    fake.fail(status)
    with pytest.raises(Exception, match=str(status)) as failure:
        bot.say(ana, "Linked.")
    assert not isinstance(failure.value, Undeliverable | ChannelDown)
    assert bot.say(ana, "Linked.") == [fake.next_message(ana).id]


def test_a_closed_chat_is_undeliverable(fake, bot, ana):
    fake.close_chat(ana)
    with pytest.raises(Undeliverable):
        bot.say(ana, "Your digest")


def test_listening_survives_a_bad_start_and_a_dropped_connection(fake, ana):
    first_call = "auth.test" if fake.platform == "slack" else "getMe"
    fake.fail(503, first_call)
    fake.fail("drop", first_call)
    with Bot(fake) as bot:
        fake.wait_until_listening()
        fake.drop_connections()
        ana.send("pour slab")
        assert bot.received().text == "pour slab"


def test_a_revoked_token_stops_the_channel_and_is_not_shown(fake, bot, ana):
    fake.revoked = True
    with pytest.raises(ChannelDown):
        bot.say(ana, "Linked.")
    fake.drop_connections()
    failure = bot.failure()
    assert isinstance(failure, ChannelDown) and "TIEBACK_" in str(failure)
    report = "".join(traceback.format_exception(failure))
    assert not any(value in report for name, value in fake.env.items() if name.endswith("TOKEN"))
    with pytest.raises(ChannelDown):
        bot.say(ana, "Linked.")
