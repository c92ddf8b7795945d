"""A project's time zone: from its creator's profile, or else asked of an admin, once."""

from functools import cache
from zoneinfo import available_timezones

from bot.channels.terminal import PLATFORM as TERMINAL
from bot.conversation.turn import Answer, Ask, Option, Reply, Turn, in_rows
from engine.language.words import plain
from storage.questions import ASIDE, Question

_SECONDS_TO_TYPE = 86_400


@cache
def _zones() -> dict[str, str]:
    """By full name, and by city."""
    zones = sorted(available_timezones())
    cities = {plain(zone.rpartition("/")[2]): zone for zone in reversed(zones) if not zone.startswith("Etc/")}
    return cities | {plain(zone): zone for zone in zones}


def zone_named(name: str) -> str | None:
    return _zones().get(plain(name))


def set_zone(turn: Turn, zone: str) -> Answer:
    def change() -> Reply:
        turn.store.projects.set_timezone(turn.project.id, zone)
        return turn.reply("projects.timezone_set", timezone=zone)

    return change


def ask_once(turn: Turn) -> list[Reply]:
    """Inside a transaction. A project that nobody has joined yet is only its creator's business."""
    message, projects = turn.message, turn.store.projects
    if message.platform == TERMINAL or message.scheduled or not turn.chosen or not turn.belongs:
        return []
    admins = [each.id for each in turn.store.people.admins(except_on=TERMINAL)]
    if turn.person.admin and not projects.members(turn.chosen.id):
        admins = [turn.person.id]
    if not admins or not projects.settle_zone(turn.chosen.id):
        return []
    replies = []
    for admin in admins:
        if admin == turn.person.id and message.private:
            replies.append(_question(turn, None))
        elif (theirs := turn.as_if_from(admin)).message.platform != TERMINAL:
            replies.append(_question(theirs, admin))
    return replies


def _question(turn: Turn, to: int | None) -> Reply:
    now = turn.project.timezone
    likely = [zone_named(turn.message.timezone), *turn.say("projects.usual_zones").split()]
    options = [Option(zone, zone) for zone in dict.fromkeys(likely) if zone and zone != now]
    rows = [*in_rows(options, 2), [Option(now, turn.say("projects.keep_zone", timezone=now))]]
    ask = Ask(ASIDE, {"until": turn.message.sent_at.timestamp() + _SECONDS_TO_TYPE}, rows, typed=False)
    return Reply(turn.say("projects.which_zone", name=turn.project.name, timezone=now), ask, to=to)


def read_answer(turn: Turn, question: Question, text: str) -> str | None:
    fresh = turn.message.reply_to or turn.message.sent_at.timestamp() < question.data["until"]
    return zone_named(text) if fresh else None


def answer(turn: Turn, question: Question, zone: str) -> Answer:
    turn.close(question, zone)
    return set_zone(turn, zone)
