"""`help`: the words that this person may use, on one screen, and a line on each when asked."""

from bot.conversation.kinds import Command
from bot.conversation.replies import Reply
from bot.conversation.roles import ADMIN, ANYONE, FIELD, PLANNER
from bot.conversation.turn import Turn
from engine.language.words import plain, spellings

_GROUPS = ("site", "planning", "tender", "general")


def _group(command: Command) -> str:
    if command.roles in (FIELD, PLANNER):
        return "site" if command.roles == FIELD else "planning"
    return "general" if command.roles & (ANYONE | PLANNER) else "tender"


def _word(turn: Turn, command: Command) -> str:
    return turn.say(f"commands.{command.name}_words").split(",")[0]


def named(commands: tuple[Command, ...], word: str) -> list[Command]:
    """One command, or a group of them. Without a slash, "help the painters" is a task."""
    typed = plain(word.removeprefix("/"))
    return [each for each in commands if typed in spellings(f"commands.{each.name}_words")] or [
        each for each in commands if typed in spellings(f"commands.group_{_group(each)}")
    ]


def _introduction(turn: Turn, roles: frozenset[str]) -> list[str]:
    if roles & ADMIN:
        return [turn.say("commands.intro_admin")]
    pairs = ("field", "planner"), ("planner", "planner"), ("committee", "client"), ("client", "client")
    return [turn.say(f"commands.intro_{role}") for role, above in pairs if {role, above} & roles]


def show(turn: Turn, commands: tuple[Command, ...], word: str) -> Reply:
    roles = turn.roles
    theirs = tuple(each for each in commands if each.roles & roles)
    if asked := named(theirs, word):
        return Reply(
            "\n".join(f"{_word(turn, each)} – {turn.say(f'commands.{each.name}')}" for each in asked)
        )
    lines = [
        f"{turn.say(f'commands.group_{group}')}: {', '.join(words)}"
        for group in _GROUPS
        if (words := [_word(turn, each) for each in theirs if _group(each) == group])
    ]
    return Reply("\n\n".join([*_introduction(turn, roles), "\n".join(lines), turn.say("commands.help_more")]))
