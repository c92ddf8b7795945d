import subprocess
import sys
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.channels.pacing import Pacer
from bot.channels.pages import paginate, shorten, units

LEAKY_PROGRAM = """
import logging, threading, warnings
from bot.logs import configure_logging

def leak():
    raise ValueError("the token 42:sesame was rejected")

configure_logging(["42:sesame", ""])
logging.getLogger("bot.runtime.worker").info("GET /file/bot%s", "42%3Asesame")
warnings.warn("42:sesame")
thread = threading.Thread(target=leak)
thread.start()
thread.join()
leak()
"""


@settings(derandomize=True, deadline=None)
@given(st.text("ab \n🧱è", max_size=200), st.integers(2, 40))
def test_pages_fit_and_lose_only_blanks(text, limit):
    pages = paginate(text, limit)
    assert all(page.strip() and units(page) <= limit for page in pages)
    assert "".join("".join(pages).split()) == "".join(text.split())
    assert units(shorten(text, limit)) <= limit


def test_a_page_ends_at_a_paragraph_and_keeps_its_indent():
    assert paginate("first task\n\n  1 a\n  2 b", 19) == ["first task", "  1 a\n  2 b"]


def test_each_chat_has_a_burst_and_then_a_steady_pace():
    pacer = Pacer(interval=1, burst=3)
    assert [pacer.reserve("ana", now=0) for _ in range(5)] == [0, 0, 0, 1, 2]
    assert pacer.reserve("ben", now=0) == 0
    assert [pacer.reserve("ana", now=60) for _ in range(4)] == [0, 0, 0, 1]


def test_tokens_stay_out_of_logs_warnings_and_tracebacks():
    root = Path(__file__).parents[2]
    run = subprocess.run([sys.executable, "-c", LEAKY_PROGRAM], capture_output=True, text=True, cwd=root)
    assert (run.returncode, run.stdout) == (1, "")
    assert "sesame" not in run.stderr and "GET /file/bot[redacted]" in run.stderr
    assert run.stderr.count("ValueError: the token [redacted] was rejected") == 2
