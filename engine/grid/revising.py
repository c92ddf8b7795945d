"""Carries the client's edits over to a revised brief, and says what changed."""

from dataclasses import dataclass, replace

from engine.grid.editing import section_key, settle, title_of
from engine.grid.model import Brief, Draft, Edit, Grid
from engine.grid.reading.sentences import identity

_LEAST_SHARED = 0.3  # of the shorter one's sentences; with fewer, it is another brief


@dataclass(frozen=True, slots=True)
class Revision:
    brief: Brief  # with the edits that it carries
    added: int  # sentences
    removed: int
    left: tuple[Edit, ...]  # those whose section or sentence is gone


def revision(earlier: Draft, brief: Brief) -> Revision | None:
    old = {identity(each.text) for one in earlier.briefs for each in one.sentences}
    new = {identity(each.text) for each in brief.sentences}
    if len(old & new) < _LEAST_SHARED * min(len(old), len(new)):
        return None
    before, carried, left = settle(earlier), [], []
    for edit in before.edits:
        same_list = earlier.briefs[0].criteria == brief.criteria or not edit.names_objectives
        if same_list and (moved := _moved(edit, earlier, brief, new)):
            carried.append(moved)
        else:
            left.append(edit)
    return Revision(replace(brief, carried=tuple(carried)), len(new - old), len(old - new), tuple(left))


def _moved(edit: Edit, earlier: Draft, brief: Brief, sentences: set[str]) -> Edit | None:
    if edit.kind in ("label", "emphasis"):
        return edit if identity(edit.targets[0]) in sentences else None
    if edit.kind not in ("exclude", "include"):
        return edit
    wanted = {name for one in earlier.briefs for key, name in _names(one).items() if key in edit.targets}
    targets = tuple(key for key, name in _names(brief).items() if name in wanted)
    return replace(edit, targets=targets) if targets else None


def _names(brief: Brief) -> dict[str, tuple[str, int]]:
    """A section is known by its title, whatever its number, and by how many before it have that title."""
    titles = [identity(title_of(heading)) for heading in brief.headings] if brief.source.name else []
    return {section_key(brief, at): (title, titles[:at].count(title)) for at, title in enumerate(titles)}


def moved_most(before: Grid, after: Grid, count: int) -> list[tuple[str, int, int]]:
    """Codes with their tenths of a percent, before and after."""
    old, new = ({row.criterion.code: row.tenths for row in grid.rows} for grid in (before, after))
    moves = [(code, old.get(code, 0), new.get(code, 0)) for code in {**new, **old}]
    return sorted((each for each in moves if each[1] != each[2]), key=lambda each: -abs(each[1] - each[2]))[
        :count
    ]
