"""A whole brief arrives as a file, and becomes the project's draft grid."""

from pathlib import PurePath

from bot.conversation.display import short
from bot.conversation.grid import objectives
from bot.conversation.outcome import Outcome, Within
from bot.conversation.roles import CLIENT, FIELD
from bot.conversation.shared import grids, projects, scorers
from bot.conversation.turn import Turn
from engine.grid.buildings import fitting_set
from engine.grid.criteria import built_in
from engine.grid.editing import settle
from engine.grid.model import Brief, Draft, Grid
from engine.grid.reading.briefs import is_brief, read_brief
from engine.grid.revising import Revision, moved_most, revision
from engine.grid.scoring import require_evidence, score_brief
from engine.grid.weights import shown
from engine.grid.writing.wording import described
from engine.refusal import Refusal
from storage.uploads import Upload


def claims(turn: Turn, upload: Upload) -> bool:
    """From the field, a PDF is more likely a printed schedule. From others, no text is a list of tasks."""
    roles = turn.roles
    if not roles & FIELD:
        return upload.name.lower().endswith(".txt") or is_brief(upload.content, upload.name)
    return bool(roles & CLIENT) and is_brief(upload.content, upload.name)


def take(turn: Turn, upload: Upload) -> Outcome:
    turn.require(CLIENT)
    starts_project = projects.starts_project(turn)
    title = short(PurePath(upload.name).stem, projects.MAX_NAME) if starts_project else turn.project.name
    unscored = read_brief(upload.content, upload.name)
    if damaged := [] if starts_project else turn.store.grids.damaged_briefs(turn.project.id, upload.id):
        return _mend(turn, damaged, score_brief(unscored, scorers.scorer(turn, scorers.for_new_brief(turn))))
    earlier = None if starts_project else turn.store.grids.draft(turn.project.id)
    criteria, first = scorers.for_new_brief(turn), earlier.briefs[0] if earlier else None
    scorer = scorers.scorer(turn, criteria)
    if first and (first.source.sha256, first.source.model) == (unscored.source.sha256, scorer.name):
        return grids.present(turn, grids.visible(turn), title, turn.say("briefs.unchanged"))
    brief = score_brief(unscored, scorer, turn.reporter("briefs.scoring", seconds=10))
    require_evidence(short(upload.name), settle(Draft((brief,))).evidence)
    revised = revision(earlier, brief) if earlier else None
    brief = revised.brief if revised else brief
    grid, opening = settle(Draft((brief,), brief.carried)), turn.say("briefs.replaces") if earlier else ""
    if earlier and revised:
        opening = "\n".join(_what_changed(turn, revised, settle(earlier), grid))
    replies = grids.present(turn, grid, title, opening)
    if criteria == built_in() and (fitting := fitting_set(brief.sentences)):
        replies.append(objectives.offer(turn, fitting))

    def activate() -> Outcome:
        there = projects.create(turn, title) if starts_project else turn
        if scorers.for_new_brief(there) != criteria or turn.store.grids.draft(there.project.id) != earlier:
            raise Refusal("objectives.changed_meanwhile")
        change = there.record("brief", short(upload.name))
        turn.store.grids.add_brief(change, brief, turn.store.uploads.keep(upload, there.project.id))
        return Within(there, replies)

    return activate


def _mend(turn: Turn, damaged: list[int], brief: Brief) -> Outcome:
    def change() -> Outcome:
        for each in damaged:
            turn.store.grids.mend_brief(each, brief)
        return turn.reply("briefs.mended")

    return change


def _what_changed(turn: Turn, revised: Revision, before: Grid, after: Grid) -> list[str]:
    kept = len(revised.brief.carried) - after.lapsed
    lines = [turn.say("briefs.revised", added=revised.added, removed=revised.removed, kept=kept)]
    lines += [
        turn.say("briefs.not_carried", edit=short(described(before, each, turn.language), 160))
        for each in revised.left[:10]
    ]
    lines += [
        f"{code}: {shown(old, turn.language)} → {shown(new, turn.language)}"
        for code, old, new in moved_most(before, after, 5)
    ]
    return [*lines, ""]
