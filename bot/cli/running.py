"""`serve` and `chat`."""

import os
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from bot.cli import shared
from engine.refusal import Refusal


def serve() -> None:
    """Answer on Slack, on Telegram, or on both, whichever has its tokens set."""
    from bot.operating.nightly import Nightly
    from bot.runtime import server
    from bot.settings import Settings

    status = 0
    try:
        Nightly(settings := Settings()).refuse_a_lost_database()
        server.serve(settings)
    except Refusal as refusal:
        print(shared.one_line(refusal), file=sys.stderr, flush=True)
        status = 1
    # Work that is left to the next start may be inside torch, which aborts if Python shuts down around it.
    os._exit(status)


def chat(
    demo: Annotated[bool, typer.Option("--demo", help="Use the bundled project; nothing is kept.")] = False,
) -> None:
    """Talk to the bot here, a message a line. "/attach PATH" sends a file."""
    from bot.demo import tour
    from bot.operating.nightly import Nightly
    from bot.runtime.chat import Chat
    from bot.runtime.home import only_one, open_store
    from bot.runtime.workshop import Workshop
    from bot.settings import Settings
    from prompts.catalog import say

    def show(text: str) -> None:
        try:
            print(text if text.startswith(">") else f"{text}\n", flush=True)
        except BrokenPipeError:  # as after `| head`; the reply waits for the next chat
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)

    settings = Settings()
    if not demo:
        Nightly(settings).refuse_a_lost_database()
    with ExitStack() as stack:
        home = Path(stack.enter_context(TemporaryDirectory())) if demo else settings.home
        stack.enter_context(only_one("chat", home))
        store = open_store(home)
        session = Chat(
            store, Workshop(store, settings.model_store(), keep_vectors=not demo), show, Path.cwd()
        )
        if demo:
            tour.load(session, show)
        if sys.stdin.isatty():
            show(say("command.demo_welcome" if demo else "command.welcome", session.language))
            with suppress(ImportError):
                import readline  # noqa: F401  (line editing for input)
            with suppress(EOFError, KeyboardInterrupt):
                while True:
                    session.send(input("> "))
            return
        lines = 0
        for lines, line in enumerate(sys.stdin.buffer, 1):  # noqa: B007
            session.send(line.decode(errors="replace").strip())
        if demo and not lines:
            tour.play(session, show)
