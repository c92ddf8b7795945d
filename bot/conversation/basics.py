"""`help` and `language`."""

from dataclasses import replace

from bot.conversation.turn import Answer, Command, Reply, Turn
from bot.conversation.words import means
from engine.refusal import Refusal
from prompts.catalog import Language

LANGUAGES: tuple[Language, ...] = ("en", "it")


def show_help(turn: Turn, commands: tuple[Command, ...]) -> Reply:
    """Only what this person may do."""
    roles = turn.roles()
    intro = [turn.say(f"commands.intro_{role}") for role in ("field", "planner") if {role, "planner"} & roles]
    intro += [
        turn.say(f"commands.intro_{role}") for role in ("committee", "client") if {role, "client"} & roles
    ]
    lines = [
        f"{turn.say(f'commands.{each.name}_words').split(',')[0]} – {turn.say(f'commands.{each.name}')}"
        for each in commands
        if each.roles & roles
    ]
    return Reply("\n\n".join([*intro, "\n".join(lines)]))


def language_named(_: Turn, argument: str) -> Language | None:
    return next((language for language in LANGUAGES if means(argument, language)), None)


def set_language(turn: Turn, argument: str) -> Answer:
    if not (language := language_named(turn, argument)):
        raise Refusal("chat.language_how")

    def change() -> Reply:
        turn.store.people.set_language(turn.person.id, language)
        turn.person = replace(turn.person, language=language)
        return turn.reply("chat.language_set")

    return change
