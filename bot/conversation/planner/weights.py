"""`weight`: how much of an activity one of its tasks is."""

import re

from bot.conversation.display import short, title
from bot.conversation.outcome import Outcome
from bot.conversation.planner import closing
from bot.conversation.planner.progress import single
from bot.conversation.replies import Reply
from bot.conversation.shared.activities import activity_named
from bot.conversation.shared.ledgers import ledger_of
from bot.conversation.turn import Turn
from engine.refusal import Refusal

_WEIGHT = re.compile(r"(\S+)\s+(\d{1,3})\s+(\d{1,3}(?:\.\d+)?)\s?%?")


def takes(_: Turn, argument: str) -> bool:
    return bool(_WEIGHT.fullmatch(argument))


def weight(turn: Turn, argument: str) -> Outcome:
    found = _WEIGHT.fullmatch(argument)
    activity = found and activity_named(turn, found[1])
    if not found or not activity or float(found[3]) > 100:
        raise Refusal("approval.how_weight")

    def change() -> list[Reply]:
        ledger, through = ledger_of(turn, keys=[activity.key]), closing.cut_off(turn)
        parts = ledger.weighed(ledger.proposal(activity.key, through))
        if not 1 <= int(found[2]) <= len(parts):
            raise Refusal("approval.how_weight")
        part = parts[int(found[2]) - 1]
        text = turn.say("approval.weighted", task=short(part.text), share=found[3], activity=title(activity))
        recorded = turn.record("weight", text)
        for task in part.tasks:
            turn.store.scopes.set_share(recorded, task, activity.key, float(found[3]))
        return [turn.undoable(text, recorded), single(turn, activity.key, through)]

    return change
