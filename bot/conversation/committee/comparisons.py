"""`compare`: the project's brief beside other briefs and a standard grid."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import PurePath
from typing import Any

from bot.conversation.committee import side_by_side
from bot.conversation.display import short
from bot.conversation.outcome import Job, Outcome
from bot.conversation.replies import Reply
from bot.conversation.roles import CLIENT
from bot.conversation.shared import grids, scorers
from bot.conversation.turn import Turn
from engine.consensus.comparing import Weights, above, as_percents, below
from engine.grid.criteria import list_key
from engine.grid.editing import settle
from engine.grid.model import Criterion, Draft, Grid
from engine.grid.reading.briefs import read_brief
from engine.grid.scoring import require_evidence, score_brief
from engine.language.words import first_word, plain, spellings
from engine.refusal import Refusal
from storage.uploads import Upload

_MOST_BRIEFS = 6


def captioned(caption: str) -> bool:
    return plain(first_word(caption.removeprefix("/"))[0]) in spellings("commands.compare_words")


def takes(_: Turn, argument: str) -> bool:
    return plain(argument) in spellings("comparing.clear_words")


def compare(turn: Turn, argument: str) -> Outcome:
    if not takes(turn, argument):
        return Job("compare", holds=True)

    def clear() -> Reply:
        for added in turn.store.comparisons.briefs(turn.project.id):
            if change := turn.store.changes.standing(turn.project.id, added):
                turn.store.changes.undo(turn.project.id, turn.person.id, change)
        return Reply(turn.say("comparing.cleared"), private=True)

    return clear


def add_brief(turn: Turn, upload: Upload) -> Outcome:
    """The draft is left as it is."""
    turn.require(CLIENT)
    unscored, own = read_brief(upload.content, upload.name), grids.draft(turn).briefs[0]

    def check() -> None:
        others = turn.store.comparisons.briefs(turn.project.id).values()
        if any(each.source.sha256 == unscored.source.sha256 for each in (own, *others)):
            raise Refusal("comparing.already_there")
        if len(others) >= _MOST_BRIEFS:
            raise Refusal("comparing.too_many", limit=_MOST_BRIEFS)

    check()
    report = turn.reporter("briefs.scoring", seconds=10)
    brief = score_brief(unscored, scorers.scorer(turn, own.criteria), report)
    require_evidence(short(upload.name), settle(Draft((brief,))).evidence)

    def change() -> Reply:
        check()
        made = turn.record("compared", short(upload.name))
        turn.store.comparisons.add_brief(made, brief)
        return grids.changed(turn, [turn.say("comparing.added", name=short(upload.name))], made)

    return change


def set_standard(turn: Turn, name: str, criteria: Sequence[Criterion], weights: dict[str, float]) -> Outcome:
    def change() -> Reply:
        made = turn.record("compared", short(name))
        turn.store.comparisons.set_standard(made, list_key(criteria), weights)
        count = sum(map(bool, weights.values()))
        return grids.changed(turn, [turn.say("comparing.standard_set", count=count)], made)

    return change


def _grids(turn: Turn, draft: Draft) -> dict[str, Grid]:
    """All by the present scorer, so that a difference is one between the texts."""
    scorer, found = scorers.scorer(turn, draft.briefs[0].criteria), dict[str, Grid]()
    others = turn.store.comparisons.briefs(turn.project.id).values()
    for each in (draft, *(Draft((brief,)) for brief in others)):
        briefs = tuple(b if b.source.model == scorer.name else score_brief(b, scorer) for b in each.briefs)
        name = short(PurePath(briefs[0].source.name).stem or turn.project.name, 40)
        taken = name in found or name == turn.say("comparing.standard")
        found[f"{name} #{len(found) + 1}" if taken else name] = settle(Draft(briefs, each.edits))
    return found


def run(turn: Turn, _: Mapping[str, Any]) -> Outcome:
    draft = grids.draft(turn)
    criteria = draft.briefs[0].criteria
    given = turn.store.comparisons.standard(turn.project.id, list_key(criteria))
    if not given and not turn.store.comparisons.briefs(turn.project.id):
        raise Refusal("comparing.how")
    settled = _grids(turn, draft)
    briefs = {name: side_by_side.from_text(grid, criteria) for name, grid in settled.items()}
    if empty := [name for name, weights in briefs.items() if not any(weights)]:
        raise Refusal("briefs.no_objectives", name=empty[0], count=len(settled[empty[0]].evidence))
    weights = as_percents([given.get(each.code, 0) for each in criteria])
    standard = {turn.say("comparing.standard"): weights} if given else {}
    title, columns = f"{turn.project.name} · {turn.say('comparing.title')}", briefs | standard
    lines = [title, *([] if draft.briefs[0].source.trained else [f"⚠ {turn.say('grid.untrained')}"])]
    lines += [turn.say("weighing.agreement")]
    lines += [side_by_side.pair_line(turn, columns, *pair) for pair in combinations(columns, 2)]
    for name, grid in settled.items():
        lines += [
            "",
            turn.say("comparing.particular", name=name),
            *_particular(turn, criteria, grid, name, columns),
        ]
    bars = standard or dict(list(briefs.items())[:1])
    marks = {name: each for name, each in briefs.items() if name not in bars}
    return [*side_by_side.files(turn, criteria, bars, marks, title), Reply("\n".join(lines), private=True)]


def _particular(
    turn: Turn, criteria: Sequence[Criterion], grid: Grid, name: str, columns: Mapping[str, Weights]
) -> list[str]:
    own, others, lines = columns[name], [each for other, each in columns.items() if other != name], []
    for key, positions, nearest in (("more", above(own, others), max), ("less", below(own, others, 2), min)):
        for at in positions:
            figures = own[at], nearest(each[at] for each in others)
            here, elsewhere = (side_by_side.percent(turn, figure) for figure in figures)
            objective = side_by_side.named(turn, criteria[at])
            lines.append(turn.say(f"comparing.{key}", objective=objective, here=here, elsewhere=elsewhere))
            if key == "more":
                _, quote = max((each.labels.get(criteria[at].code, 0), each.text) for each in grid.evidence)
                lines.append(f"     “{short(quote, 160)}”")
    return lines or [turn.say("weighing.no_difference")]
