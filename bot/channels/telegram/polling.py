"""Long polling. Asking for later updates confirms the earlier ones, so those are stored first."""

import asyncio
import time
from contextlib import suppress

from telegram import Bot, CallbackQuery, Update
from telegram.error import TelegramError

from bot.channels.base import Inbox
from bot.channels.telegram import PLATFORM
from bot.channels.telegram.updates import group_pastes, may_continue, read_messages, read_press

BATCH = 100
POLL_SECONDS = 25
PASTE_SECONDS = 1.5
KINDS = (Update.MESSAGE, Update.EDITED_MESSAGE, Update.CALLBACK_QUERY)


class Poller:
    def __init__(self, bot: Bot, inbox: Inbox) -> None:
        self._bot = bot
        self._inbox = inbox
        self._offset: int | None = None
        # These two track the updates that Telegram still holds, and so sends again.
        self._stored: set[int] = set()
        self._first_seen: dict[int, float] = {}

    async def poll(self) -> None:
        updates = await self._bot.get_updates(self._offset, BATCH, POLL_SECONDS, KINDS)
        fresh = [update for update in updates if update.update_id not in self._stored]
        waiting = await self._store_finished(fresh)
        await asyncio.gather(*(self._stop_spinner(u.callback_query) for u in fresh if u.callback_query))
        if waiting:
            if len(updates) == BATCH:  # the rest of the paste may lie beyond this batch
                self._offset = waiting[0].update_id
            await asyncio.sleep(0.2)
            return
        # Ids start again at random after an idle week, and an old offset would then discard new updates.
        self._offset = updates[-1].update_id + 1 if updates else None
        self._stored.clear()
        self._first_seen.clear()

    async def _store_finished(self, updates: list[Update]) -> list[Update]:
        """Store all but the pastes and albums whose next part may be on its way, and return those."""
        now = time.monotonic()
        runs = group_pastes(updates)
        last_words = {(update.effective_chat, update.effective_user): update for update in updates}
        waiting: list[Update] = []
        for run in runs:
            last = run[-1]
            unfinished = may_continue(last) and last is last_words[last.effective_chat, last.effective_user]
            if unfinished and now - self._first_seen.setdefault(last.update_id, now) < PASTE_SECONDS:
                waiting += run
            else:
                await self._store(run)
                self._stored.update(update.update_id for update in run)
        return waiting

    async def _store(self, run: list[Update]) -> None:
        parts = [part for update in run if (part := update.message or update.edited_message)]
        if query := run[0].callback_query:
            messages = list(filter(None, [read_press(query)]))
        elif not parts:
            return
        elif parts[0].migrate_to_chat_id or parts[0].migrate_from_chat_id:
            old = parts[0].migrate_from_chat_id or parts[0].chat_id
            new = parts[0].migrate_to_chat_id or parts[0].chat_id
            await self._inbox.chat_moved(PLATFORM, str(old), str(new))
            return
        else:
            messages = read_messages(parts, self._bot.bot)
        for incoming in messages:
            await self._inbox.accept(incoming)

    async def _stop_spinner(self, query: CallbackQuery) -> None:
        # Telegram refuses a late answer, as after a restart. The press still counts.
        with suppress(TelegramError):
            await self._bot.answer_callback_query(query.id, read_timeout=2)
