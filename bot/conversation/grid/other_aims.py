"""The brief's aims that fit no objective, and adding a criterion for a group of them."""

from bot.conversation.display import short
from bot.conversation.grid import edits
from bot.conversation.outcome import Outcome
from bot.conversation.payloads import Payload
from bot.conversation.replies import Ask, Reply, in_rows, numbers
from bot.conversation.shared import grids
from bot.conversation.turn import Turn
from engine.grid.editing import free_code, settle
from engine.grid.model import Draft, Edit, Grid
from engine.grid.reviewing import outside
from engine.grid.writing.wording import emphasised, status
from engine.refusal import Refusal
from storage.questions import Question

_GROUPS, _QUOTES, _LOOSE = 8, 2, 6


class OtherAims(Payload):
    kind, of_tender = "other_aims", True
    names: list[str]  # of the ready objectives on offer, in English


def show(turn: Turn, grid: Grid) -> Reply:
    groups = outside(grid)
    named = [each for each in groups if each.criterion][:_GROUPS]
    loose = [aim for each in groups if each not in named for aim in each.aims]
    lines = [status(grid, turn.language), turn.say("grid.other_aims" if groups else "grid.no_other_aims")]
    titled = [
        (f"{number}. {each.criterion.name[turn.language]}", each.aims, _QUOTES)
        for number, each in enumerate(named, 1)
        if each.criterion
    ]
    for title, aims, most in [
        *titled,
        *([(turn.say("grid.loose_aims"), tuple(loose), _LOOSE)] if loose else []),
    ]:
        lines += ["", f"{title} · {turn.say('grid.sentences', count=len(aims))}"]
        lines += [
            f"#{each.number} “{short(each.text, 200)}” {emphasised(each, turn.language)}".strip()
            for each in aims[:most]
        ]
    if grid.publication or not groups:
        return grids.answer_about(turn, grid, lines)
    lines += ["", turn.say("grid.how_add_aims" if named else "grid.how_add")]
    offered = OtherAims(names=[each.criterion.name["en"] for each in named if each.criterion])
    return Reply("\n".join(lines), Ask(offered, in_rows(numbers(len(named)), 4)), private=True)


def answer(turn: Turn, question: Question[OtherAims], answer: int) -> Outcome:
    name = question.data.names[answer - 1]

    def adding(draft: Draft) -> Edit:
        for group in outside(settle(draft)):
            if (criterion := group.criterion) and criterion.name["en"] == name:
                texts = tuple(each.text for each in group.aims)
                # The tender's papers are in Italian.
                return Edit(
                    "add",
                    (free_code(draft),),
                    texts,
                    name=criterion.name["it"],
                    reason=criterion.description["it"],
                )
        raise Refusal("chat.stale_button")

    return edits.make(turn, adding)
