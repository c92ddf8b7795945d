"""`language`."""

from bot.conversation.outcome import Outcome
from bot.conversation.replies import Reply
from bot.conversation.turn import Turn
from engine.language.words import means
from engine.refusal import Refusal
from prompts.catalog import LANGUAGES, say


def set_language(turn: Turn, argument: str) -> Outcome:
    if not (language := next((each for each in LANGUAGES if means(argument, each)), None)):
        raise Refusal("chat.language_how")

    def change() -> Reply:
        turn.store.people.set_language(turn.person.id, language)
        return Reply(say("chat.language_set", language))

    return change
