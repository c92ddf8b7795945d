"""Loads the demo project, and plays a short tour of it."""

from collections.abc import Callable
from importlib.resources import files

from bot.messages import File
from bot.runtime.chat import Chat

SCHEDULE = "alder-court.xer"
BRIEF = "dip-scuola.md"
TOUR = (
    "lvl 3 east hanging rock, about half",
    "1",
    "lvl 5 west hanging rock",
    "yes",
    "renew the skid steer rental",
    "none",
    "links",
    "/attach look-ahead.csv",
    "accept",
    "tasks for drywall level 4 east",
    "1 2",
    "Brick Veneer East finished 4 Jun 2026",
    "yes",
    "framing L5 west started 3 Jun 2026, 40% on 5 Jun 2026",
    "yes",
    "shoot track level 5 east, done 2 Jun 2026",
    "A5100",
    "progress 5 Jun 2026",
    "approve all",
    "export",
    "baseline 1",
    "report 5 Jun 2026",
    "Classrooms should be easy to rearrange for group work, and open straight onto the garden.",
    f"/attach {BRIEF}",
    "why O.1?",
    "total 70",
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
        if line.startswith("/attach "):
            chat.attach(demo_file(line.removeprefix("/attach ")))
        else:
            chat.send(line)
