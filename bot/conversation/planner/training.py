"""`train`: fine-tunes the matcher on this project's links."""

from collections.abc import Mapping
from typing import Any

from bot.conversation.outcome import Job, Outcome
from bot.conversation.replies import Reply
from bot.conversation.turn import Turn
from bot.runtime.workshop import RANKER


def train(turn: Turn, _: str) -> Outcome:
    return [Job("train"), turn.reply("training.started", name=turn.opened.schedule.name)]


def run(turn: Turn, _: Mapping[str, Any]) -> Outcome:
    outcome = turn.workshop.train(turn.opened)

    def activate() -> Reply:
        if outcome.learned:
            turn.store.projects.set_learned(turn.project.id, RANKER, outcome.learned)
        marks = {"tasks": outcome.held_aside, "before": outcome.right_before, "after": outcome.right_after}
        return turn.reply("training.kept" if outcome.learned else "training.not_kept", **marks)

    return activate
