"""A project's time zone: from its creator's profile, or else asked of an admin, once."""

from bot.channels.terminal import PLATFORM as TERMINAL
from bot.conversation.outcome import Outcome
from bot.conversation.payloads import Payload, Text
from bot.conversation.replies import Ask, Option, Reply, in_rows
from bot.conversation.shared.projects import zone_named
from bot.conversation.turn import Turn
from storage.questions import TIME_ZONE, Question

_SECONDS_TO_TYPE = 86_400


class WhichZone(Payload):
    kind = TIME_ZONE
    until: float  # a typed name counts until then


def set_zone(turn: Turn, zone: str) -> Outcome:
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
    ask = Ask(WhichZone(until=turn.seconds + _SECONDS_TO_TYPE), rows, typed=False)
    return Reply(turn.say("projects.which_zone", name=turn.project.name, timezone=now), ask, to=to)


def read_answer(turn: Turn, question: Question[WhichZone], text: str) -> Text | None:
    zone = zone_named(text) if turn.message.reply_to or turn.seconds < question.data.until else None
    return Text(zone) if zone else None


def answer(turn: Turn, _: Question[WhichZone], zone: Text) -> Outcome:
    return set_zone(turn, zone.root)
