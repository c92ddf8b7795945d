"""Projects: creating and switching them, their members, time zone and groups."""

from collections.abc import Callable
from functools import partial

from bot.channels.terminal import PLATFORM as TERMINAL
from bot.conversation.admin import time_zones, whole_project
from bot.conversation.outcome import Outcome, Within
from bot.conversation.payloads import Payload, YesOrNo
from bot.conversation.replies import Ask, Reply
from bot.conversation.roles import ADMIN
from bot.conversation.shared.projects import create, zone_named
from bot.conversation.turn import Turn
from engine.language.words import first_word, means, plain
from engine.refusal import Refusal
from storage.people import Person
from storage.projects import Project
from storage.questions import Question


class Binding(Payload):
    kind = "bind"
    project: int
    name: str


def _named(turn: Turn, name: str) -> Project | None:
    listed = enumerate(turn.store.projects.open_to(turn.person), 1)
    return next(
        (project for number, project in listed if plain(name) in (plain(project.name), str(number))), None
    )


def _subcommand(argument: str) -> Callable[[Turn, str], Outcome] | None:
    return next(
        (handle for word, handle in _SUBCOMMANDS.items() if means(first_word(argument)[0], word)), None
    )


def takes(turn: Turn, argument: str) -> bool:
    return bool(_subcommand(argument) or _named(turn, argument))


def project(turn: Turn, argument: str) -> Outcome:
    if not argument:
        return _list(turn)
    if not (chosen := _named(turn, argument)):
        if not (handle := _subcommand(argument)):
            raise Refusal("projects.unknown")
        turn.require(ADMIN)
        return handle(turn, first_word(argument)[1])

    def switch() -> Reply:
        turn.store.people.set_project(turn.person.id, chosen.id)
        return Reply(turn.say("projects.switched", name=chosen.name), private=True)

    return switch


def _list(turn: Turn) -> Reply:
    listed = enumerate(turn.store.projects.open_to(turn.person), 1)
    lines = [f"{number}. {each.name}{' ✓' if each == turn.chosen else ''}" for number, each in listed]
    about = turn.say("projects.list", projects="\n".join(lines)) if lines else turn.say("access.no_project")
    return Reply(
        f"{about}\n\n{turn.say('projects.admin_help')}" if turn.person.admin else about, private=True
    )


def _new(turn: Turn, name: str) -> Outcome:
    if not name:
        raise Refusal("projects.name_needed")

    def change() -> Outcome:
        there = create(turn, name)
        text = turn.say("projects.created", name=there.project.name, timezone=there.project.timezone)
        return Within(there, Reply(text, private=True))

    return change


def _timezone(turn: Turn, name: str) -> Outcome:
    if not (zone := zone_named(name)):
        raise Refusal("projects.timezone_how", timezone=turn.project.timezone)
    return time_zones.set_zone(turn, zone)


def _people(turn: Turn) -> list[Person]:
    """In the order that they came, so that a newcomer does not renumber the list."""
    members = [turn.store.people.get(person) for person in turn.store.projects.members(turn.project.id)]
    return sorted({*members, *turn.store.people.admins(except_on=TERMINAL)}, key=lambda person: person.id)


def _members(turn: Turn, _: str) -> Reply:
    def line(person: Person) -> str:
        roles = ["admin"] if person.admin else sorted(turn.store.projects.roles(turn.project.id, person.id))
        return f"#{person.id} {person.name}: {', '.join(turn.say(f'access.role_{role}') for role in roles)}"

    lines = "\n".join(map(line, _people(turn))) or "–"
    return Reply(turn.say("projects.members", name=turn.project.name, members=lines), private=True)


def _remove(turn: Turn, name: str) -> Outcome:
    named = [
        person for person in _people(turn) if plain(name).lstrip("#") in (plain(person.name), str(person.id))
    ]
    if len(named) != 1:
        raise Refusal("projects.remove_whom")
    if named[0].id == turn.person.id:
        raise Refusal("projects.remove_self")

    def change() -> Reply:
        turn.store.projects.remove_member(turn.project.id, named[0].id)
        turn.store.people.set_admin(named[0].id, False)
        turn.store.people.revoke_invitations(named[0].id)
        return Reply(turn.say("projects.removed", person=named[0].name, name=turn.project.name), private=True)

    return change


def _bind(turn: Turn, name: str) -> Reply:
    if turn.message.private:
        raise Refusal("projects.bind_in_group")
    if not (chosen := _named(turn, name) if name else turn.store.projects.current(turn.person)):
        raise Refusal("projects.unknown")
    ask = Ask(Binding(project=chosen.id, name=chosen.name), [turn.options("yes", "no")])
    return Reply(turn.say("projects.bind_warning", name=chosen.name), ask)


def answer_bind(turn: Turn, question: Question[Binding], answer: YesOrNo) -> Outcome:
    if answer == "no":
        return turn.reply("chat.left_as_is")

    def change() -> Reply:
        turn.store.projects.bind_group(turn.message.platform, turn.message.chat, question.data.project)
        return turn.reply("projects.bound", name=question.data.name)

    return change


def _unbind(turn: Turn, _: str) -> Outcome:
    if turn.message.private:
        raise Refusal("projects.bind_in_group")

    def change() -> Reply:
        turn.store.projects.unbind_group(turn.message.platform, turn.message.chat)
        return turn.reply("projects.unbound")

    return change


def _whole(handle: Callable[[Turn], Outcome], turn: Turn, name: str) -> Outcome:
    """Of the project that is named, or else the current one."""
    if not turn.message.private:
        raise Refusal("operating.private_only")
    if not (chosen := _named(turn, name) if name else turn.project):
        raise Refusal("projects.unknown")
    turn = turn.switched_to(chosen.id, ADMIN)
    return Within(turn, handle(turn))


_SUBCOMMANDS: dict[str, Callable[[Turn, str], Outcome]] = {
    "new": _new,
    "timezone": _timezone,
    "members": _members,
    "remove": _remove,
    "bind": _bind,
    "unbind": _unbind,
    "export": partial(_whole, whole_project.export),
    "delete": partial(_whole, whole_project.ask_to_delete),
}
