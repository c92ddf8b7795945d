"""A pasted paragraph: its sentences' objectives, its weights, and the taps that correct its routing."""

from bot.conversation.admin import projects
from bot.conversation.display import short
from bot.conversation.field import linking, work
from bot.conversation.grid import objectives
from bot.conversation.shared import grids
from bot.conversation.turn import ANYONE, CLIENT, FIELD, ROLES, Answer, Ask, Reply, Turn, replies_of
from bot.runtime.slow import slowly
from engine.grid.editing import settle
from engine.grid.model import Brief, Draft, Grid
from engine.grid.reading.briefs import read_paragraph
from engine.grid.reading.sentences import identity
from engine.grid.scoring import score_brief
from engine.language.paragraphs import DOUBTFUL, PARAGRAPH, paragraph_odds
from engine.refusal import Refusal
from storage.questions import Question

_SENTENCES_SHOWN, _FEWEST_WORDS, _FEWEST_IN_DOUBT = 30, 4, 6


def takes_tasks(turn: Turn) -> bool:
    return bool(turn.roles() & FIELD and turn.chosen and turn.store.schedules.current(turn.chosen.id))


def is_paragraph(turn: Turn, text: str) -> bool:
    """Where no task could be linked, a doubtful text is read as a paragraph."""
    least = PARAGRAPH if takes_tasks(turn) else DOUBTFUL
    reads_so = len(text.split()) >= _FEWEST_WORDS and paragraph_odds(text) > least
    return reads_so and not (takes_tasks(turn) and work.is_field_talk(turn, text))


def _scored(turn: Turn, text: str) -> Brief:
    criteria = objectives.in_use(turn)
    key = turn.chosen and turn.chosen.id, repr(criteria), text
    return slowly(
        "scoring", key, lambda: score_brief(read_paragraph(text), objectives.scorer(turn, criteria))
    )


def score(turn: Turn, text: str) -> Reply:
    """A project's objectives and scorer are for its members, also in its group."""
    turn.require(frozenset(ROLES) if turn.chosen else ANYONE)
    if not text:
        raise Refusal("grid.paste_one")
    grid = settle(Draft((_scored(turn, text),)))
    buttons = ["add_to_grid"] if grid.weighted and turn.roles() & CLIENT else []
    buttons += ["task"] if takes_tasks(turn) else []
    weights = [turn.say("grid.paragraph_weights"), *grids.weight_lines(turn, grid)]
    lines = [
        *_sentence_lines(turn, grid),
        "",
        *(weights if grid.weighted else [turn.say("grid.weighs_nothing")]),
    ]
    lines += [] if grid.sources[0].trained else [f"⚠ {turn.say('grid.untrained')}"]
    return Reply("\n".join(lines), Ask("paragraph", {"text": text}, [turn.options(*buttons)], typed=False))


def _sentence_lines(turn: Turn, grid: Grid) -> list[str]:
    names, lines = {each.code: each.name[turn.language] for each in grid.criteria}, []
    for number, sentence in enumerate(grid.evidence[:_SENTENCES_SHOWN], 1):
        labels = [f"{code} {names[code]} · {sure:.0%}" for code, sure in sentence.labels.items()]
        lines.append(f"{number}. “{short(sentence.text, 160)}”")
        lines += [f"     {label}" for label in labels or [turn.say("grid.no_objective")]]
    if len(grid.evidence) > _SENTENCES_SHOWN:
        lines.append(turn.say("grid.more_sentences", count=len(grid.evidence) - _SENTENCES_SHOWN))
    return lines


def answer(turn: Turn, question: Question, value: str) -> Answer:
    turn.close(question, value)
    if value == "task":
        turn.require(FIELD)
        return linking.take_tasks(turn, question.data["text"], insist=True)
    turn.require(CLIENT)
    brief = _scored(turn, question.data["text"])

    def change() -> Reply:
        if not turn.chosen and turn.message.private:
            projects.create(turn, turn.say("grid.new_project"))
        before = turn.store.grids.draft(turn.project.id)
        if objectives.in_use(turn) != brief.criteria:
            raise Refusal("objectives.changed_meanwhile")
        known = {identity(each.text) for each in settle(before).evidence} if before else set()
        if not (new := {identity(each.text) for each in brief.sentences} - known):
            raise Refusal("grid.already_added")
        if before and any(each.source.sha256 == brief.source.sha256 for each in before.briefs):
            raise Refusal("grid.already_added")  # and since excluded
        added = turn.record("paragraph", short(brief.sentences[0].text, 60))
        turn.store.grids.add_brief(added, brief, None)
        lines = [turn.say("grid.paragraph_added", count=len(new)), ""]
        return grids.changed(turn, lines + grids.weight_lines(turn, settle(grids.draft(turn))), added)

    return change


def as_tasks(turn: Turn, text: str) -> Answer:
    """A text that might have been a paragraph is linked as a task, with a button to say otherwise."""
    linked = linking.take_tasks(turn, text)
    if (
        len(text.split()) < _FEWEST_IN_DOUBT
        or paragraph_odds(text) <= DOUBTFUL
        or work.is_field_talk(turn, text)
    ):
        return linked

    def change() -> list[Reply]:
        changes, mine = turn.store.changes, (turn.project.id, turn.person.id)
        earlier = changes.latest_by(*mine, 1)
        replies = replies_of(linked)
        made = [
            c.id for c in changes.latest_by(*mine, linking.MAX_LINES) if not earlier or c.id > earlier[0].id
        ]
        ask = Ask("misread", {"text": text, "changes": made}, [turn.options("paragraph")], typed=False)
        return [
            *replies,
            Reply(turn.say("grid.read_as_task"), ask),
        ]

    return change


def insist(turn: Turn, text: str) -> Answer:
    """`paragraph TEXT`, or `paragraph` alone after a text that was taken for a task."""
    last = turn.last_question()
    if not text and last and last.kind == "misread" and last.answer is None:
        turn.switch_to(last.project)
        turn.require(FIELD)
        return answer_misread(turn, last, "paragraph")
    return score(turn, text)


def answer_misread(turn: Turn, question: Question, value: str) -> Answer:
    reply = score(turn, question.data["text"])
    for offer in turn.open_questions():
        if offer.batch == question.batch:
            turn.close(offer, value)
    turn.close(question, value)

    def withdraw_tasks() -> Reply:
        for made in question.data["changes"]:
            if mention := turn.store.changes.standing(turn.project.id, made):
                turn.store.changes.undo(turn.project.id, turn.person.id, mention)
        return reply

    return withdraw_tasks
