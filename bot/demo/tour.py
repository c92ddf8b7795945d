"""Loads the demo project, and plays a short tour of it."""

from collections.abc import Callable
from importlib.resources import files

from bot.chat import Chat
from bot.messages import File

SCHEDULE = "alder-court.xer"
TOUR = (
    "lvl 3 east hanging rock, about half",
    "1",
    "lvl 5 west hanging rock",
    "yes",
    "pump out the site toilets",
    "none",
    "links",
)


def demo_file(name: str) -> File:
    return File(name, files("bot.demo").joinpath(name).read_bytes())


def load(chat: Chat, show: Callable[[str], None]) -> None:
    if not any(chat.store.schedules.current(project.id) for project in chat.store.projects.all()):
        show(f"> /attach {SCHEDULE}")
        chat.attach(demo_file(SCHEDULE))


def play(chat: Chat, show: Callable[[str], None]) -> None:
    for line in TOUR:
        show(f"> {line}")
        chat.send(line)
