"""`train`: fine-tunes the matcher on this project's links."""

from collections.abc import Mapping
from typing import Any

from bot.conversation.turn import Answer, Reply, Turn
from bot.runtime.workshop import RANKER


def train(turn: Turn, _: str) -> Answer:
    name = turn.opened.schedule.name
    turn.start_job("train", {})
    return turn.reply("training.started", name=name)


def run(turn: Turn, _: Mapping[str, Any]) -> Answer:
    outcome = turn.workshop.train(turn.opened)

    def activate() -> Reply:
        if outcome.learned:
            turn.store.projects.set_learned(turn.project.id, RANKER, outcome.learned)
        marks = {"tasks": outcome.held_aside, "before": outcome.right_before, "after": outcome.right_after}
        return turn.reply("training.kept" if outcome.learned else "training.not_kept", **marks)

    return activate
