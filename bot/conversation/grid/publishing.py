"""`publish`: the draft becomes a version that never changes."""

from dataclasses import replace

from bot.conversation.outcome import Outcome
from bot.conversation.payloads import Payload, YesOrNo
from bot.conversation.replies import Ask, Reply
from bot.conversation.shared import grids
from bot.conversation.turn import Turn
from engine.grid.editing import settle
from engine.grid.model import Grid, Publication
from engine.refusal import Refusal
from storage.questions import Question


class Publishing(Payload):
    kind, of_tender = "publish", True
    seen: list[str]
    version: int


def _fingerprint(grid: Grid) -> list[str]:
    return [*(source.sha256 + source.model for source in grid.sources), *map(repr, grid.edits)]


def publish(turn: Turn, _: str) -> Reply:
    grid, latest = settle(grids.draft(turn)), grids.last_published(turn)
    if not grid.weighted:
        raise Refusal("grid.nothing_left")
    if latest and latest.publication and replace(latest, publication=None) == grid:
        raise Refusal("grid.already_published", version=latest.publication.version)
    version = turn.store.grids.versions(turn.project.id) + 1
    lines = [
        *grids.weight_lines(turn, grid),
        "",
        turn.say("grid.publish_it", version=version, total=grid.total),
    ]
    if pointless := [row.criterion.code for row in grid.weighted if not row.points]:
        lines.insert(-1, turn.say("grid.no_points", codes=", ".join(pointless)))
    # It is not `typed`, since an "ok" that comes later in the chat must not publish.
    ask = Ask(Publishing(seen=_fingerprint(grid), version=version), [turn.options("yes", "no")], typed=False)
    return Reply("\n".join(lines), ask, private=True)


def answer(turn: Turn, question: Question[Publishing], answer: YesOrNo) -> Outcome:
    if answer == "no":
        return turn.reply("chat.left_as_is")

    def change() -> Reply:
        grid, version = settle(grids.draft(turn)), turn.store.grids.versions(turn.project.id) + 1
        if (_fingerprint(grid), version) != (question.data.seen, question.data.version):
            raise Refusal("grid.changed_meanwhile")
        grid = replace(grid, publication=Publication(version, turn.person.name, turn.today))
        turn.store.grids.publish(turn.project.id, turn.record("publication", str(version)), grid)
        return grids.answer_about(turn, grid, [turn.say("grid.published", version=version)], "export")

    return change
