"""Which grid a person gets to see, and how it reads."""

import re
from dataclasses import replace

from bot.conversation.display import short
from bot.conversation.payloads import Payload, Undoable
from bot.conversation.replies import Ask, Reply, in_rows
from bot.conversation.roles import CLIENT, TENDER
from bot.conversation.turn import Turn
from bot.messages import File
from engine.grid.editing import settle
from engine.grid.model import Draft, Edit, Grid, Row
from engine.grid.reviewing import outside
from engine.grid.weights import TENTHS, by_group, points_shown, shown
from engine.grid.writing.wording import (
    described,
    evidence_for,
    reading_lines,
    rounding,
    section_name,
    status,
    warnings,
)
from engine.refusal import Refusal

_SECTIONS_AT_FIRST = 6
_VERSION = re.compile(r"(?i)(?:v|versione?)? ?(\d{1,4})")


class ShownGrid(Payload):
    kind, of_tender = "grid", True
    version: str  # empty for the draft
    start: int = 0  # of the next page of sections


class ChangedGrid(Undoable):
    kind, of_tender = "grid_changed", True


def draft(turn: Turn) -> Draft:
    if not (found := turn.store.grids.draft(turn.project.id)):
        raise Refusal("grid.none_yet")
    return found


def exists(turn: Turn) -> bool:
    """Whether there is a grid that the sender may see."""
    roles, grids = turn.roles, turn.store.grids
    if not turn.chosen or not roles & TENDER:
        return False
    return bool(grids.versions(turn.chosen.id)) or (bool(roles & CLIENT) and grids.has_draft(turn.chosen.id))


def last_published(turn: Turn) -> Grid | None:
    return turn.store.grids.published(turn.project.id, turn.store.grids.versions(turn.project.id))


def names_version(_: Turn, text: str) -> bool:
    return bool(_VERSION.fullmatch(text))


def visible(turn: Turn, version: str = "") -> Grid:
    """The client's draft, unless it is just what was last published. Others see only what is published."""
    turn.require(TENDER)
    if version:
        number = _VERSION.fullmatch(version)
        if not (number and (grid := turn.store.grids.published(turn.project.id, int(number[1])))):
            raise Refusal("grid.no_version", count=turn.store.grids.versions(turn.project.id))
        return grid
    latest = last_published(turn)
    if turn.roles & CLIENT and (found := turn.store.grids.draft(turn.project.id)):
        grid = settle(found)
        return latest if latest and latest.is_as(grid) else grid
    if not latest:
        raise Refusal("grid.none_yet" if turn.roles & CLIENT else "grid.none_published")
    return latest


def version_of(grid: Grid) -> str:
    return str(grid.publication.version) if grid.publication else ""


def answer_about(
    turn: Turn, grid: Grid, lines: list[str], *buttons: str, shown: Payload | None = None
) -> Reply:
    """A draft is never shown in a group. Even without buttons, the question marks what was last spoken of."""
    ask = Ask(shown or ShownGrid(version=version_of(grid)), in_rows(turn.options(*buttons), 2), typed=False)
    return Reply("\n".join(lines), ask, private=not grid.publication)


def _points(turn: Turn, points: float) -> str:
    return f" · {turn.say('grid.points', count=points, points=points_shown(points, turn.language))}"


def row_line(turn: Turn, grid: Grid, row: Row, with_points: bool = False) -> str:
    """Out of a hundred, the points are only shown before they are published."""
    points = _points(turn, row.points) if with_points or grid.total != 100 else ""
    name, rests_on = short(row.criterion.name[turn.language], 80), len(evidence_for(grid, row))
    return (
        f"{shown(row.tenths, turn.language)}{points} · {row.criterion.code} {name}"
        f"{' 📌' if row.pin else ''} ({turn.say('grid.sentences', count=rests_on)})"
    )


def weight_lines(turn: Turn, grid: Grid, with_points: bool = False) -> list[str]:
    points = _points(turn, grid.total) if with_points or grid.total != 100 else ""
    total = f"{shown(TENTHS, turn.language)}{points} · {turn.say('tender.total')}"
    return [
        *(row_line(turn, grid, row, with_points) for row in grid.weighted),
        total,
        *(rounding(grid, turn.language) if points else []),
    ]


def group_lines(turn: Turn, grid: Grid) -> list[str]:
    return [turn.say("grid.by_group")] + [
        f"{shown(sum(row.tenths for row in rows), turn.language)} · {short(group)}"
        for group, rows in by_group(grid, turn.language).items()
    ]


def _notes(turn: Turn, grid: Grid) -> list[str]:
    name, notes = grid.sources[0].name, reading_lines(grid, turn.language)
    notes[0] = f"{short(name)}: {notes[0]}" if name else notes[0]
    return notes + [f"⚠ {short(each, 400)}" for each in warnings(grid, turn.language)]


def present(turn: Turn, grid: Grid, title: str, opening: str = "") -> list[Reply]:
    """The chart, then the figures."""
    from engine.grid.writing.chart import chart

    if not grid.weighted:
        raise Refusal("grid.nothing_left")
    editable = not grid.publication
    lines = [*filter(None, [opening]), f"{title} · {status(grid, turn.language)}", *_notes(turn, grid)]
    lines += ["", turn.say("grid.by_objective", count=len(grid.weighted)), *weight_lines(turn, grid)]
    lines += ["", *group_lines(turn, grid)]
    if editable and len(grid.sections) > 1:
        heaviest = sorted(grid.sections, key=lambda section: -section.tenths)[:_SECTIONS_AT_FIRST]
        lines += ["", turn.say("grid.top_sections")]
        lines += [
            f"{shown(each.tenths, turn.language)} · {short(section_name(each, turn.language), 70)}"
            for each in heaviest
            if each.tenths
        ]
    lines += ["", turn.say("grid.ask_me", code=grid.rows[0].criterion.code)]
    buttons = ["sections", "edit", "publish"] if editable else ["sections"]
    buttons += ["other_aims"] if outside(grid) else []
    buttons += ["export"] if turn.roles & CLIENT else []
    picture = File(f"{turn.say('tender.grid_file')}.png", chart(grid, title, turn.language))
    return [
        Reply(turn.say("grid.chart"), file=picture, private=editable),
        answer_about(turn, grid, lines, *buttons),
    ]


def store_edit(turn: Turn, edit: Edit) -> tuple[Grid, str, int]:
    """Inside a transaction. Gives the new grid, what was done, and the change."""
    edit = replace(edit, by=turn.person.name, on=turn.today)
    grid = settle(draft(turn), edit)
    did = short(described(grid, edit, turn.language), 300)
    made = turn.record("edit", did)
    turn.store.grids.add_edit(made, edit)
    return grid, did, made


def edited(turn: Turn, edit: Edit) -> Reply:
    grid, did, made = store_edit(turn, edit)
    return changed(turn, [did, "", *weight_lines(turn, grid)], made)


def changed(turn: Turn, lines: list[str], change: int) -> Reply:
    ask = Ask(ChangedGrid(change=change), [turn.options("undo")], typed=False)
    return Reply("\n".join(lines), ask, private=True)
