"""`language`."""

from dataclasses import replace

from bot.conversation.turn import Answer, Reply, Turn
from engine.language.words import means
from engine.refusal import Refusal
from prompts.catalog import Language

LANGUAGES: tuple[Language, ...] = ("en", "it")


def set_language(turn: Turn, argument: str) -> Answer:
    if not (language := next((each for each in LANGUAGES if means(argument, each)), None)):
        raise Refusal("chat.language_how")

    def change() -> Reply:
        turn.store.people.set_language(turn.person.id, language)
        turn.person = replace(turn.person, language=language)
        return turn.reply("chat.language_set")

    return change
