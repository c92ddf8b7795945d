"""What `serve` does for its folder, on a thread of its own so that no message waits for it."""

import logging
import threading
from collections.abc import Callable
from datetime import datetime

from bot.operating.deleting import sweep
from bot.operating.nightly import Nightly
from bot.runtime.workshop import Workshop
from bot.settings import Settings
from storage.store import Store

log = logging.getLogger(__name__)
_SECONDS_BETWEEN = 60


def start(store: Store, workshop: Workshop, settings: Settings) -> Callable[[], None]:
    """Returns what stops it. Unlike the scheduler's threads, it does not keep the process for a backup."""
    stopping, nightly = threading.Event(), Nightly(settings)

    def repeat() -> None:
        while not stopping.is_set():
            try:
                nightly.run_if_due(datetime.now())
                sweep(store, workshop)
            except Exception:
                log.exception("The data folder's upkeep failed, and is tried again")
            stopping.wait(_SECONDS_BETWEEN)

    threading.Thread(target=repeat, daemon=True).start()
    return stopping.set
