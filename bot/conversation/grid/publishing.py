"""`publish`: after its doubtful sentences, the draft becomes a version that never changes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from bot.conversation.display import short
from bot.conversation.outcome import Outcome
from bot.conversation.payloads import Payload, YesOrNo
from bot.conversation.replies import Ask, Reply
from bot.conversation.shared import grids
from bot.conversation.turn import Turn
from engine.grid.editing import settle
from engine.grid.model import Edit, Grid, Publication
from engine.grid.reviewing import doubtful
from engine.grid.writing.wording import place, warnings
from engine.refusal import Refusal
from storage.questions import Question


class Publishing(Payload):
    kind, of_tender = "publish", True
    seen: list[str]
    version: int


class Doubts(Payload):
    kind, of_tender = "doubts", True
    texts: list[str]  # the sentence that is asked about, and those to come
    codes: list[str]


def _fingerprint(grid: Grid) -> list[str]:
    return [*(source.sha256 + source.model for source in grid.sources), *map(repr, grid.edits)]


def publish(turn: Turn, _: str) -> Reply:
    grid, latest = settle(grids.draft(turn)), grids.last_published(turn)
    if latest and latest.publication and latest.is_as(grid):
        raise Refusal("grid.already_published", version=latest.publication.version)
    texts = [each.text for each in doubtful(grid)]
    return _next(turn, grid, texts, [turn.say("grid.doubts", count=len(texts))] if texts else [])


def _next(turn: Turn, grid: Grid, texts: Sequence[str], opening: Sequence[str]) -> Reply:
    """The first of these sentences that is still in doubt, or else the last question."""
    in_doubt = {each.text: each for each in grid.evidence if each.doubt}
    if not (texts := [text for text in texts if text in in_doubt]):
        return _confirm(turn, grid)
    sentence, names = in_doubt[texts[0]], {each.code: each.name[turn.language] for each in grid.criteria}
    objectives = ", ".join(f"{code} {short(names[code], 60)}" for code in sentence.doubt)
    lines = [
        *opening,
        f"#{sentence.number} “{short(sentence.text, 600)}”",
        f"     {short(place(grid, sentence, turn.language), 70)}",
    ]
    lines.append(
        turn.say("grid.doubt_counted" if sentence.labels else "grid.doubt_left_out", objectives=objectives)
    )
    lines.append(turn.say("grid.doubt_other", number=sentence.number))
    asked = Doubts(texts=list(texts), codes=list(sentence.doubt))
    options = [turn.options("it_counts", "leave_it_out"), turn.options("skip_the_rest")]
    return Reply("\n".join(lines), Ask(asked, options), private=True)


def answer_doubt(
    turn: Turn, question: Question[Doubts], answer: Literal["it_counts", "leave_it_out", "skip_the_rest"]
) -> Outcome:
    if answer == "skip_the_rest":
        return _confirm(turn, settle(grids.draft(turn)))

    def change() -> Reply:
        text, *rest = question.data.texts
        if not any(each.text == text and each.doubt for each in settle(grids.draft(turn)).evidence):
            raise Refusal("chat.stale_button")
        codes = tuple(question.data.codes) if answer == "it_counts" else ()
        return _next(turn, grids.store_edit(turn, Edit("label", codes, (text,)))[0], rest, [])

    return change


def _confirm(turn: Turn, grid: Grid) -> Reply:
    if not grid.weighted:
        raise Refusal("grid.nothing_left")
    version = turn.store.grids.versions(turn.project.id) + 1
    lines = [*grids.weight_lines(turn, grid, with_points=True), ""]
    lines += [f"⚠ {short(each, 400)}" for each in warnings(grid, turn.language)]
    lines.append(turn.say("grid.publish_it", version=version, total=grid.total))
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
