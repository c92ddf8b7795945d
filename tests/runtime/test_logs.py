import subprocess
import sys

from tests.support.paths import ROOT

LEAKY_PROGRAM = """
import logging, threading, warnings
from bot.runtime.logs import configure_logging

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


def test_tokens_stay_out_of_logs_warnings_and_tracebacks():
    run = subprocess.run([sys.executable, "-c", LEAKY_PROGRAM], capture_output=True, text=True, cwd=ROOT)
    assert (run.returncode, run.stdout) == (1, "")
    assert "sesame" not in run.stderr and "GET /file/bot[redacted]" in run.stderr
    assert run.stderr.count("ValueError: the token [redacted] was rejected") == 2
