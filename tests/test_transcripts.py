"""One conversation, on all three channels, through the real command."""

import os
import queue
import re
import subprocess
import threading
from contextlib import ExitStack

import pytest

from bot.demo.tour import SCHEDULE, demo_file
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram
from tests.support.serving import TIEBACK, Server, environment
from tests.support.site import CODE, SMALL

MARKUP = "<!channel> <b>*x*</b> & `y` @all"
TRANSCRIPT = [
    ("say", "hang rock level 3", ["no master schedule yet"]),
    ("attach", (SCHEDULE, demo_file(SCHEDULE).content), ["Alder Court: 309 activities"]),
    ("attach", ("cut.xer", demo_file(SCHEDULE).content[:50_000]), ["cut short|incomplete|ends"]),
    ("say", "hello", ["I’m here"]),
    (
        "say",
        "lvl 3 east hanging rock, about half",
        [r"“lvl 3 east hanging rock” · 50%\s+1\. Drywall L3 East"],
    ),
    ("say", "1", ["Linked to A3120 Drywall L3 East: 20% → 50%"]),
    ("say", f"A3100 studs {MARKUP}", [re.escape(MARKUP)]),
    ("restart", None, []),
    ("press", "Show list", [r"\n *5\. "]),
    ("press", "None of these", ["Kept as work outside the schedule"]),
    ("say", "/links", [r"(?s)2 links.*outside the schedule.*→ A3120 Drywall L3 East"]),
    ("say", "undo", ["Undone", "A3100"]),
    ("say", "LVL 3 EAST hanging rock 75%", ["Already linked to A3120"]),
]


class OnPlatform:
    def __init__(self, fake, home, stack):
        self.fake, self.server = stack.enter_context(fake), stack.enter_context(Server(home, fake))
        self.person = fake.person("Ada")
        self.say(self.server.admin_code())
        assert "now an admin" in self.hear()

    def say(self, text):
        self.person.send(text)

    def attach(self, file):
        self.person.send(file=file)

    def press(self, label):
        self.person.press(self.last, label)

    def restart(self, _):
        assert self.server.stop() == 0
        self.fake.drop_connections()
        self.server.__enter__()

    def hear(self):
        self.last = self.fake.next_message(self.person, timeout=120)
        assert not self.last.live
        return self.last.text

    def finish(self):
        assert self.fake.pending() == [] and self.fake.refusals == []
        assert "Traceback" not in self.server.log.read_text()


class InTerminal:
    def __init__(self, home, stack):
        self.home, self.lines = home, queue.Queue()
        self._start()
        stack.callback(lambda: self.process.kill())

    def _start(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        self.process = subprocess.Popen([*TIEBACK, "chat"], env=environment(self.home), **pipes)
        output = self.process.stdout
        threading.Thread(target=lambda: [self.lines.put(line) for line in output], daemon=True).start()

    def say(self, text):
        print(text, file=self.process.stdin)

    press = say

    def attach(self, file):
        path = self.home.parent / file[0]
        path.write_bytes(file[1])
        self.say(f"/attach {path}")

    def restart(self, _):
        self.finish()
        self._start()

    def hear(self):
        return "".join(iter(lambda: self.lines.get(timeout=120), "\n"))

    def finish(self):
        self.process.stdin.close()
        assert self.process.wait(60) == 0 and self.lines.empty()


@pytest.mark.parametrize("channel", ["slack", "telegram", "terminal"])
def test_the_main_job(channel, home):
    fake = {"slack": FakeSlack, "telegram": FakeTelegram}.get(channel)
    with ExitStack() as stack:
        user = OnPlatform(fake(), home, stack) if fake else InTerminal(home, stack)
        for action, argument, expected in TRANSCRIPT:
            getattr(user, action)(argument)
            for pattern in expected:
                while (heard := user.hear()).strip().endswith("%…"):
                    pass
                assert re.search(pattern, heard), (argument, heard)
            if channel == "telegram" and "309 activities" in heard:  # its profiles have no time zone
                assert user.hear().startswith("Which time zone is Alder Court in?")
                heard = ""
        user.finish()


def test_both_platforms_in_one_server_with_faults(tmp_path):
    with (
        FakeSlack() as slack,
        FakeTelegram() as telegram,
        Server(tmp_path / "home", slack, telegram) as server,
    ):
        slack.deliver_twice = telegram.deliver_twice = True
        ada, sam, crew = slack.person("Ada"), telegram.person("Sam", "it"), telegram.group("crew")

        def talk(person, text="", **more):
            person.send(text, **more)
            return person.fake.next_message(more.get("chat") or person, timeout=120)

        assert "invitato" in talk(sam, "links").text
        talk(ada, server.admin_code())
        slack.fail(503)
        assert "9 activities" in talk(ada, file=("Maple.csv", SMALL.encode())).text
        talk(sam, CODE.search(talk(ada, "/invite admin").text)[0])
        talk(sam, "sì", chat=crew, reply_to=talk(sam, "/progetto associa", chat=crew))
        sam.send("not for the bot", chat=crew)
        offer = talk(sam, "A320 cartongesso", chat=crew, mention=True)
        telegram.fail(429)
        sam.press(offer, "Sì")
        assert telegram.next_message(crew).text == "Collegata a A320 Drywall L3."

        second = subprocess.run(
            [*TIEBACK, "serve"], env=environment(server.home, **slack.env), capture_output=True, text=True
        )
        assert second.returncode and "already using" in second.stderr

        telegram.revoked = True
        telegram.drop_connections()
        assert "(Sam, " in talk(ada, "links").text
        assert slack.pending() == telegram.pending() == []
        tokens = [value for name, value in (slack.env | telegram.env).items() if name.endswith("TOKEN")]
        assert not any(token in server.log.read_text() for token in tokens)
        assert os.stat(server.home).st_mode & 0o077 == 0  # noqa: PTH116
