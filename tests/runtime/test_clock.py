import sys

from tests.fakes.driver import wait_for
from tests.fakes.telegram import FakeTelegram
from tests.support.serving import Server

# Digests are held back until the backup has begun, and the backup never ends.
ENDLESS_BACKUP = """
import sys, threading
from bot.cli import main
from bot.operating import nightly
from bot.runtime import clock

begun = threading.Event()

def back_up(*_):
    begun.set()
    threading.Event().wait()

def queue_due(*_):
    begun.wait()
    print("digests were queued", file=sys.stderr, flush=True)

nightly.back_up, clock.queue_due = back_up, queue_due
main()
"""


def test_a_long_backup_delays_neither_digests_nor_the_end(tmp_path):
    command = [sys.executable, "-c", ENDLESS_BACKUP]
    with FakeTelegram() as fake, Server(tmp_path / "home", fake, command=command) as server:
        wait_for(lambda: "digests were queued" in server.log.read_text())
        assert server.stop() == 0
