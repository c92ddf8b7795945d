"""Starts a project, as a first schedule, a first brief and `project new` all do."""

from functools import cache
from zoneinfo import available_timezones

from tzlocal import get_localzone_name

from bot.channels.inert import inert
from bot.conversation.roles import ADMIN
from bot.conversation.turn import Turn
from engine.language.words import plain

MAX_NAME = 80


@cache
def _zones() -> dict[str, str]:
    """By full name, and by city."""
    zones = sorted(available_timezones())
    cities = {plain(zone.rpartition("/")[2]): zone for zone in reversed(zones) if not zone.startswith("Etc/")}
    return cities | {plain(zone): zone for zone in zones}


def zone_named(name: str) -> str | None:
    return _zones().get(plain(name))


def starts_project(turn: Turn) -> bool:
    return not turn.chosen and turn.message.private


def create(turn: Turn, name: str) -> Turn:
    """Inside a write. The sender's private chat moves to the new project, and so does the turn."""
    turn.require(ADMIN)
    projects, name = turn.store.projects, " ".join(inert(name).split())[:MAX_NAME]
    taken = {plain(each.name) for each in projects.all()}
    numbered = (name if number == 1 else f"{name} {number}" for number in range(1, len(taken) + 2))
    zone = zone_named(turn.message.timezone)
    project = projects.add(
        next(n for n in numbered if plain(n) not in taken), zone or get_localzone_name() or "UTC"
    )
    if zone:
        projects.settle_zone(project.id)
    turn.store.people.set_project(turn.person.id, project.id)
    return turn.of_project(project.id)
