"""Activities as people name them, and as replies do."""

from collections.abc import Sequence

from bot.conversation.display import title
from bot.conversation.turn import Turn
from engine.plans.model import Activity


def activity_named(turn: Turn, written: str) -> Activity | None:
    return turn.opened.by_id.get(written.lstrip("#").casefold()) if turn.version else None


def titles(turn: Turn, keys: Sequence[str]) -> str:
    return " + ".join(title(turn.opened.by_key[key]) for key in keys)
