"""`objectives`: shows the list, or replaces it with a ready one or the client's own."""

from collections.abc import Mapping
from typing import Any, Literal

from bot.conversation.outcome import Job, Outcome, Within
from bot.conversation.payloads import Payload
from bot.conversation.replies import Ask, Reply
from bot.conversation.roles import CLIENT, TENDER
from bot.conversation.shared import grids, projects, scorers
from bot.conversation.turn import Turn
from engine.grid.criteria import READY, built_in, ready_set
from engine.grid.model import Criterion
from engine.language.words import plain, spellings
from engine.refusal import Refusal
from storage.questions import Question


class Offered(Payload):
    kind, of_tender = "ready_set", True
    name: str


def _named(argument: str) -> str | None:
    return next(
        (each for each in ("school", *READY) if plain(argument) in spellings(f"objectives.{each}_words")),
        None,
    )


def takes(turn: Turn, argument: str) -> bool:
    return bool(turn.roles & TENDER and _named(argument))


def offer(turn: Turn, name: str) -> Reply:
    text = turn.say("objectives.offer", kind=turn.say(f"objectives.{name}_name"), count=len(ready_set(name)))
    return Reply(text, Ask(Offered(name=name), [turn.options("use_them")], typed=False), private=True)


def answer(turn: Turn, question: Question[Offered], _: Literal["use_them"]) -> Outcome:
    return Job("school_objectives", {"set": question.data.name}, holds=True)


def show(turn: Turn, argument: str) -> Outcome:
    if name := _named(argument):
        turn.require(CLIENT)
        return Job("school_objectives", {"set": name}, holds=True)
    criteria = scorers.in_use(turn)
    lines = [*scorers.listed(turn, criteria)]
    if criteria != built_in() and not scorers.learned(turn, criteria):
        lines += ["", turn.say("objectives.untrained")]
    lines += ["", turn.say("objectives.how")] if turn.roles & CLIENT else []
    return Reply("\n".join(lines), private=True)


def use_set(turn: Turn, job: Mapping[str, Any]) -> Outcome:
    return adopt(turn, ready_set(job["set"]) if job.get("set") in READY else built_in())


def adopt(turn: Turn, criteria: tuple[Criterion, ...]) -> Outcome:
    turn.require(CLIENT)
    if criteria == scorers.in_use(turn) == scorers.for_new_brief(turn):
        raise Refusal("objectives.unchanged")
    starts_project = projects.starts_project(turn)
    draft = None if starts_project else turn.store.grids.draft(turn.project.id)
    rescore = scorers.rescoring(turn, scorers.scorer(turn, criteria)) if draft else None
    lines = [turn.say("objectives.adopted", count=len(criteria)), *scorers.listed(turn, criteria), ""]
    if criteria != built_in() and not scorers.learned(turn, criteria):
        lines.append(turn.say("objectives.untrained"))
    if criteria in map(ready_set, READY):
        lines.append(turn.say("grid.model_written"))
    if draft and any(edit.names_objectives for edit in draft.edits):
        lines.append(turn.say("objectives.edits_left"))

    def change() -> Outcome:
        there = projects.create(turn, turn.say("grid.new_project")) if starts_project else turn
        if not rescore and turn.store.grids.has_draft(there.project.id):
            raise Refusal("objectives.changed_meanwhile")
        made = there.record("objectives", turn.say("objectives.subject"))
        turn.store.grids.set_objectives(made, criteria)
        ending = rescore(made) if rescore else [turn.say("objectives.next")]
        return Within(there, grids.changed(there, lines + ending, made))

    return change
