"""A pasted paragraph: its sentences' objectives, its weights, and adding it to the draft."""

from functools import partial

from bot.conversation.display import short
from bot.conversation.outcome import Later, Outcome, Within
from bot.conversation.payloads import Payload
from bot.conversation.replies import Ask, Reply
from bot.conversation.roles import ANYONE, CLIENT, ROLES
from bot.conversation.shared import grids, projects, scorers
from bot.conversation.turn import Turn
from engine.grid.editing import settle
from engine.grid.model import Brief, Draft, Grid
from engine.grid.reading.briefs import read_paragraph
from engine.grid.reading.sentences import identity
from engine.grid.scoring import score_brief
from engine.grid.writing.wording import emphasised
from engine.refusal import Refusal

_SENTENCES_SHOWN = 30


class Paragraph(Payload):
    kind, of_tender, changes_subject = "paragraph", True, True
    text: str


def _scored(turn: Turn, text: str) -> Brief:
    return score_brief(read_paragraph(text), scorers.scorer(turn, scorers.in_use(turn)))


def score(turn: Turn, text: str) -> Later:
    """A project's objectives and scorer are for its members, also in its group."""
    turn.require(frozenset(ROLES) if turn.chosen else ANYONE)
    if not text:
        raise Refusal("grid.paste_one")
    return Later("scoring", lambda: _shown(turn, text, settle(Draft((_scored(turn, text),)))))


def _shown(turn: Turn, text: str, grid: Grid) -> Reply:
    buttons = ["add_to_grid"] if grid.weighted and turn.roles & CLIENT else []
    buttons += ["task"] if turn.takes_tasks else []
    weights = [turn.say("grid.paragraph_weights"), *grids.weight_lines(turn, grid)]
    lines = [
        *_sentence_lines(turn, grid),
        "",
        *(weights if grid.weighted else [turn.say("grid.weighs_nothing")]),
    ]
    lines += [] if grid.sources[0].trained else [f"⚠ {turn.say('grid.untrained')}"]
    return Reply("\n".join(lines), Ask(Paragraph(text=text), [turn.options(*buttons)], typed=False))


def _sentence_lines(turn: Turn, grid: Grid) -> list[str]:
    names, lines = {each.code: each.name[turn.language] for each in grid.criteria}, []
    for number, sentence in enumerate(grid.evidence[:_SENTENCES_SHOWN], 1):
        labels = [f"{code} {names[code]} · {sure:.0%}" for code, sure in sentence.labels.items()]
        lines.append(f"{number}. “{short(sentence.text, 160)}”")
        labels += filter(None, [emphasised(sentence, turn.language)])
        if not sentence.labels:
            labels = [
                turn.say(
                    "grid.aim_outside" if sentence.stance == "aim" else "grid.no_aim",
                    stance=turn.say(f"grid.stance_{sentence.stance}"),
                )
            ]
        lines += [f"     {label}" for label in labels]
    if len(grid.evidence) > _SENTENCES_SHOWN:
        lines.append(turn.say("grid.more_sentences", count=len(grid.evidence) - _SENTENCES_SHOWN))
    return lines


def add_to_grid(turn: Turn, text: str) -> Later:
    turn.require(CLIENT)
    return Later("scoring", lambda: partial(_add, turn, _scored(turn, text)))


def _add(turn: Turn, brief: Brief) -> Outcome:
    if projects.starts_project(turn):
        turn = projects.create(turn, turn.say("grid.new_project"))
    before = turn.store.grids.draft(turn.project.id)
    if scorers.in_use(turn) != brief.criteria:
        raise Refusal("objectives.changed_meanwhile")
    known = {identity(each.text) for each in settle(before).evidence} if before else set()
    new = {identity(each.text) for each in brief.sentences} - known
    # A paragraph that was added and then excluded has new sentences, but is still there.
    if not new or (before and any(each.source.sha256 == brief.source.sha256 for each in before.briefs)):
        raise Refusal("grid.already_added")
    added = turn.record("paragraph", short(brief.sentences[0].text, 60))
    turn.store.grids.add_brief(added, brief, None)
    lines = [
        turn.say("grid.paragraph_added", count=len(new)),
        "",
        *grids.weight_lines(turn, settle(grids.draft(turn))),
    ]
    return Within(turn, grids.changed(turn, lines, added))
