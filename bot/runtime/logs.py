"""Logs on standard error, with no token in them."""

import logging
import re
import sys
import threading
from collections.abc import Sequence
from urllib.parse import quote

_TICKET = re.compile(r"(?<=ticket=)[\w%-]+")  # Anyone who has this ticket can open Slack's socket.


class RedactingFormatter(logging.Formatter):
    """Redacts the finished line, since tokens also turn up in arguments and tracebacks."""

    def __init__(self, secrets: Sequence[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        # Telegram's token is part of every URL, where it may be percent-encoded.
        spellings = {spelling for secret in secrets if secret for spelling in (secret, quote(secret))}
        self._secrets = sorted(spellings, key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        for secret in self._secrets:
            line = line.replace(secret, "[redacted]")
        return _TICKET.sub("[redacted]", line)


def configure_logging(secrets: Sequence[str]) -> None:
    """Log Tieback's own progress, the libraries' warnings and every uncaught exception."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(RedactingFormatter(secrets))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for package in ("bot", "engine", "storage"):
        logging.getLogger(package).setLevel(logging.INFO)
    logging.captureWarnings(True)
    sys.excepthook = lambda _kind, error, _traceback: _log_uncaught(error)
    threading.excepthook = lambda failure: _log_uncaught(failure.exc_value)


def _log_uncaught(error: BaseException | None) -> None:
    logging.getLogger(__name__).critical("Uncaught exception", exc_info=error)
