"""`tieback serve`: the channels that have tokens, around one worker."""

import asyncio
import signal
import sys
from collections.abc import Sequence

from bot.channels.base import Menu, Platform
from bot.channels.platforms import in_use
from bot.channels.terminal import PLATFORM as TERMINAL
from bot.conversation import actions
from bot.conversation.admin import invitations
from bot.conversation.session import Conversation
from bot.runtime import clock
from bot.runtime.home import only_one, open_store
from bot.runtime.host import share_cores
from bot.runtime.logs import configure_logging
from bot.runtime.postman import Postman
from bot.runtime.worker import Worker
from bot.runtime.workshop import Workshop
from bot.settings import Settings
from engine.language.words import plain
from engine.refusal import Refusal
from prompts.catalog import LANGUAGES, say
from storage.people import Invitation
from storage.store import Store

_SECONDS_TO_FINISH = 10


def _menu() -> Menu:
    """Telegram takes no accents in a command."""
    return {
        language: [
            (
                plain(say(f"commands.{c.name}_words", language).split(",")[0]),
                say(f"commands.{c.name}", language),
            )
            for c in actions.COMMANDS
        ]
        for language in LANGUAGES
    }


def serve(settings: Settings) -> None:
    if not (platforms := list(in_use().values())):
        raise Refusal("command.no_tokens")
    configure_logging([secret for platform in platforms for secret in platform.secrets()])
    share_cores()
    asyncio.run(_serve(settings, platforms))


def _offer_admin_code(store: Store) -> None:
    with store.transaction():
        store.people.revoke_invitations(None)
        code = (
            None
            if store.people.admins(except_on=TERMINAL)
            else invitations.issue(store, Invitation(admin=True))
        )
    if code:
        print(say("command.admin_code", code=code), file=sys.stderr, flush=True)


async def _serve(settings: Settings, platforms: Sequence[Platform]) -> None:
    channels = [platform.channel(_menu()) for platform in platforms]
    loop = asyncio.get_running_loop()
    with only_one("serve", settings.home):
        store = open_store(settings.home)
        _offer_admin_code(store)

        def on_reply() -> None:
            for postman in postmen:
                loop.call_soon_threadsafe(postman.wake)

        conversation = Conversation(store, Workshop(store, settings.model_store()), on_reply)
        worker = Worker(conversation, [channel.platform for channel in channels])
        postmen = [Postman(channel, worker) for channel in channels]
        stop = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        worker.start()
        stop_clock = clock.start(store, conversation.workshop, settings, worker.wake)
        running = asyncio.gather(*(postman.run() for postman in postmen))
        running.add_done_callback(lambda _: stop.set())
        await stop.wait()
        stop_clock()
        await asyncio.to_thread(worker.stop, _SECONDS_TO_FINISH)
        if running.done():
            running.result()
            raise Refusal("command.channels_down")
        await asyncio.gather(*(postman.flushed(_SECONDS_TO_FINISH / 2) for postman in postmen))
        running.cancel()
        await asyncio.gather(running, return_exceptions=True)
        store.checkpoint()
