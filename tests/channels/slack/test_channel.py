import pytest
import yaml

from bot.channels.base import ChannelDown, NotInChat, Undeliverable
from bot.channels.slack.events import plain_text
from bot.channels.slack.files import belongs_to_slack
from engine.refusal import Refusal
from tests.channels.harness import Bot
from tests.fakes.driver import wait_for
from tests.fakes.slack import APP_TOKEN, BOT_TOKEN, FakeSlack
from tests.support.paths import ROOT


@pytest.fixture
def fake():
    with FakeSlack() as fake:
        yield fake


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<@UBOT>: pour slab", "pour slab"),
        ("pour <@UBOT|tieback> slab", "pour slab"),
        ("<@UBOT>", ""),
        ("ask <@U7|ana> in <#C1|site>, <!here>", "ask @ana in #site, @here"),
        (
            "<http://D.Lgs|D.Lgs>. 36, <https://example.com/?a=1&amp;b=2>",
            "D.Lgs. 36, https://example.com/?a=1&b=2",
        ),
        ("&lt;@UBOT&gt; &amp;lt; &copy;", "<@UBOT> &lt; &copy;"),
    ],
)
def test_markup_is_read_as_it_was_typed(markup, text):
    assert plain_text(markup, "UBOT") == text


def test_the_bare_command_asks_for_help(bot, ana):
    ana.send("/")
    assert bot.received().text == "/help"


def test_a_mention_has_one_key_for_both_of_its_events(fake, bot, ana, site):
    sent = ana.send("pour slab", chat=site, mention=True)
    wait_for(lambda: not fake.unacknowledged())
    assert (len(bot.inbox.deliveries), len(bot.inbox.unread)) == (2, 1)
    assert bot.received().thread == sent.id


def test_a_thread_is_answered_under_its_parent(fake, bot, ana, site):
    for where in (ana, site):
        bot.say(where, "Today's digest")
        digest = fake.next_message(where)
        ana.send("why?", reply_to=digest)
        reply = bot.received()
        assert (reply.thread, reply.reply_to) == (digest.id, digest.id)
        bot.answer(reply, "Because.")
        assert fake.next_message(where).thread == digest.id


def test_what_no_person_wrote_is_acknowledged_and_dropped(fake, bot, ana):
    written = {"user": ana.id, "text": "see example.com", "ts": "1.1"}
    noise = [
        fake.push(channel=ana.chat, user="U9", bot_id="B9", text="build passed"),
        fake.push(channel=ana.chat, user="USLACKBOT", text="reminder"),
        fake.push(channel=ana.chat, user=ana.id, subtype="channel_join", text="joined"),
        fake.push(channel=ana.chat, subtype="message_deleted", previous_message=written),
        fake.push(channel=ana.chat, subtype="message_changed", message=written, previous_message=written),
        fake.push(type="reaction_added", user=ana.id),
    ]
    wait_for(lambda: all(event.acknowledged for event in noise))
    assert bot.inbox.deliveries == []


def test_a_profile_that_never_comes_does_not_keep_the_message_out(fake, bot, ana):
    fake.delays["users.info"] = 3600
    sent = ana.send("pour slab")
    ana.send("strip forms")
    assert [(m.text, m.sender_name) for m in (bot.received(), bot.received())] == [
        ("pour slab", ""),
        ("strip forms", ""),
    ]
    wait_for(lambda: sent.acknowledged)
    assert fake.calls["users.info"] == 1


def test_a_guest_is_known_by_id_and_their_stub_is_fetched(fake, bot, site):
    guest = fake.guest("Sub")
    guest.send(file=("week.csv", b"task\n"), chat=site, mention=True)
    message = bot.received()
    assert (message.sender, message.sender_name, message.attachment.name) == (guest.id, "", "week.csv")
    assert bot.download(message) == b"task\n"


def test_the_sign_in_page_is_not_taken_for_the_file(fake, bot, ana):
    page = b"<!DOCTYPE html><table></table>"
    ana.send(file=("export.xls", page))
    message = bot.received()
    assert bot.download(message) == page
    fake.may_read_files = False
    with pytest.raises(Refusal, match="files:read"):
        bot.download(message)


def test_the_token_goes_only_to_slack(fake, bot, ana):
    ana.send(file=("week.csv", b"task\n"))
    message = bot.received()
    with FakeSlack() as drive:
        fake.files[message.attachment.ref]["url_private_download"] = f"{drive.url}/files/F1"
        with pytest.raises(Refusal, match="outside Slack"):
            bot.download(message)
        assert not drive.calls


@pytest.mark.parametrize(
    ("url", "trusted"),
    [
        ("https://files.slack.com/files-pri/T1-F1/a.xer", True),
        ("http://files.slack.com/a", False),
        ("https://notslack.com/a", False),
        ("https://slack.com.example/a", False),
        ("https://files.slack.com@drive.example/a", False),
    ],
)
def test_slack_is_told_from_its_lookalikes(url, trusted):
    assert belongs_to_slack(url, "https://slack.com/api/") is trusted


def test_only_a_command_is_answered_privately_where_the_bot_cannot_write(fake, bot, ana, site):
    ben = fake.person("Ben")
    ben.send("pour slab", chat=site, mention=True)
    task = bot.received()
    fake.remove_bot(site)
    ana.send("/help", chat=site)
    with pytest.raises(NotInChat):
        bot.answer(bot.received(), "Send me a task.")
    with pytest.raises(Undeliverable) as raised:
        bot.answer(task, "Which?")
    assert raised.type is Undeliverable


def test_the_bot_reconnects_when_asked_to(fake, bot, ana):
    fake.refresh_connections()
    ana.send("pour slab")
    assert bot.received().text == "pour slab"
    assert fake.calls["apps.connections.open"] == 2


@pytest.mark.parametrize(
    ("setting", "token"), [("TIEBACK_SLACK_BOT_TOKEN", APP_TOKEN), ("TIEBACK_SLACK_APP_TOKEN", BOT_TOKEN)]
)
def test_the_wrong_token_is_named(fake, setting, token):
    with Bot(fake, **{setting: token}) as bot:
        assert isinstance(bot.failure(), ChannelDown) and setting in str(bot.failure())


def test_the_manifest_asks_for_what_the_channel_uses():
    manifest = yaml.safe_load((ROOT / "docs/slack-manifest.yaml").read_text())
    scopes, settings = set(manifest["oauth_config"]["scopes"]["bot"]), manifest["settings"]
    heard = {event.removeprefix("message.") for event in settings["event_subscriptions"]["bot_events"]}
    assert heard == {"im", "mpim", "channels", "groups"}
    used = {"chat:write", "commands", "files:read", "files:write", "im:write", "users:read"}
    assert scopes == used | {f"{kind}:history" for kind in heard}
    assert settings["socket_mode_enabled"] and settings["interactivity"]["is_enabled"]
    assert not manifest["features"]["app_home"]["messages_tab_read_only_enabled"]
