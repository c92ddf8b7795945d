"""`grid`, `sections` and `publish`, and which grid a person gets to see."""

import re
from dataclasses import replace

from bot.conversation.display import short
from bot.conversation.turn import CLIENT, TENDER, Answer, Ask, Reply, Turn
from bot.messages import File
from engine.grid.criteria import built_in
from engine.grid.editing import settle
from engine.grid.model import Draft, Grid, Publication, Row
from engine.grid.reading.briefs import about_a_school
from engine.grid.weights import TENTHS, by_group, shown
from engine.grid.writing.wording import section_name, status
from engine.refusal import Refusal
from storage.questions import Question

_SECTIONS_AT_FIRST, _PAGE = 6, 25
_VERSION = re.compile(r"(?i)(?:v|versione?)? ?(\d{1,4})")


def draft(turn: Turn) -> Draft:
    if not (found := turn.store.grids.draft(turn.project.id)):
        raise Refusal("grid.none_yet")
    return found


def exists(turn: Turn) -> bool:
    """Whether there is a grid that the sender may see."""
    roles, grids = turn.roles(), turn.store.grids
    if not turn.chosen or not roles & TENDER:
        return False
    return bool(grids.versions(turn.chosen.id)) or (bool(roles & CLIENT) and grids.has_draft(turn.chosen.id))


def _latest(turn: Turn) -> Grid | None:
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
    latest = _latest(turn)
    if turn.roles() & CLIENT and (found := turn.store.grids.draft(turn.project.id)):
        grid = settle(found)
        return latest if latest and replace(latest, publication=None) == grid else grid
    if not latest:
        raise Refusal("grid.none_yet" if turn.roles() & CLIENT else "grid.none_published")
    return latest


def answer_about(turn: Turn, grid: Grid, lines: list[str], *buttons: str, **data: object) -> Reply:
    """A draft is never shown in a group. Even without buttons, the question marks what was last spoken of."""
    version = str(grid.publication.version) if grid.publication else ""
    rows = [turn.options(*buttons[:2]), turn.options(*buttons[2:])]
    ask = Ask("grid", {"version": version, **data}, rows, typed=False)
    return Reply("\n".join(lines), ask, private=not grid.publication)


def row_line(turn: Turn, grid: Grid, row: Row) -> str:
    points = f" · {turn.say('grid.points', count=row.points)}" if grid.total != 100 else ""
    name = short(row.criterion.name[turn.language], 80)
    return (
        f"{shown(row.tenths, turn.language)}{points} · {row.criterion.code} {name}{' 📌' if row.pin else ''}"
    )


def weight_lines(turn: Turn, grid: Grid) -> list[str]:
    points = f" · {turn.say('grid.points', count=grid.total)}" if grid.total != 100 else ""
    total = f"{shown(TENTHS, turn.language)}{points} · {turn.say('tender.total')}"
    return [*(row_line(turn, grid, row) for row in grid.weighted), total]


def group_lines(turn: Turn, grid: Grid) -> list[str]:
    return [turn.say("grid.by_group")] + [
        f"{shown(sum(row.tenths for row in rows), turn.language)} · {short(group)}"
        for group, rows in by_group(grid, turn.language).items()
    ]


def _notes(turn: Turn, grid: Grid) -> list[str]:
    source = grid.sources[0]
    read = turn.say("grid.read", count=len(grid.evidence), stating=sum(bool(e.labels) for e in grid.evidence))
    notes = [f"{short(source.name)}: {read}" if source.name else read]
    if grid.repeats:
        notes.append(turn.say("grid.repeats", count=grid.repeats))
    if source.scanned_pages:
        notes.append(turn.say("grid.scanned_pages", pages=short(", ".join(map(str, source.scanned_pages)))))
    if not source.trained:
        notes.append(f"⚠ {turn.say('grid.untrained')}")
    if source.name and grid.criteria[0] == built_in()[0] and not about_a_school(grid.evidence):
        notes.append(turn.say("grid.not_a_school"))
    if grid.lapsed:
        notes.append(turn.say("grid.lapsed", count=grid.lapsed))
    return notes


def present(turn: Turn, grid: Grid, title: str, opening: str = "") -> list[Reply]:
    """The chart, then the figures."""
    from engine.grid.writing.chart import chart

    if not grid.weighted:
        raise Refusal("grid.nothing_left")
    editable = not grid.publication
    lines = [*filter(None, [opening]), f"{title} · {status(grid, turn.language)}", *_notes(turn, grid)]
    lines += ["", turn.say("grid.by_objective"), *weight_lines(turn, grid), "", *group_lines(turn, grid)]
    if editable and len(grid.sections) > 1:
        heaviest = sorted(grid.sections, key=lambda section: -section.tenths)[:_SECTIONS_AT_FIRST]
        lines += ["", turn.say("grid.top_sections")]
        lines += [
            f"{shown(each.tenths, turn.language)} · {short(section_name(each, turn.language), 70)}"
            for each in heaviest
            if each.tenths
        ]
    lines += ["", turn.say("grid.ask_me", code=grid.rows[0].criterion.code)]
    buttons = ["sections", *["edit", "publish"] * editable, *["export"] * bool(turn.roles() & CLIENT)]
    picture = File(f"{turn.say('tender.grid_file')}.png", chart(grid, title, turn.language))
    return [
        Reply(turn.say("grid.chart"), file=picture, private=editable),
        answer_about(turn, grid, lines, *buttons),
    ]


def takes(turn: Turn, argument: str) -> bool:
    """On site, "grid 4" is a place."""
    return names_version(turn, argument) and exists(turn)


def show(turn: Turn, argument: str) -> Answer:
    return present(turn, visible(turn, argument), turn.project.name)


def sections(turn: Turn, version: str, start: int = 0) -> Reply:
    grid, lines = visible(turn, version), [turn.say("grid.sections")]
    for section in grid.sections[start : start + _PAGE]:
        share = turn.say("grid.excluded") if section.excluded else shown(section.tenths, turn.language)
        about = [share, turn.say("grid.sentences", count=section.sentences)]
        about += [turn.say("grid.page", page=section.page)] if section.page else []
        lines += [short(section_name(section, turn.language), 70), f"     {' · '.join(about)}"]
    if not grid.publication:
        lines += ["", turn.say("grid.how_exclude")]
    more = ["more"] if start + _PAGE < len(grid.sections) else []
    return answer_about(turn, grid, lines, *more, start=start + _PAGE)


def publish(turn: Turn, _: str) -> Reply:
    grid, latest = settle(draft(turn)), _latest(turn)
    if not grid.weighted:
        raise Refusal("grid.nothing_left")
    if latest and latest.publication and replace(latest, publication=None) == grid:
        raise Refusal("grid.already_published", version=latest.publication.version)
    version = turn.store.grids.versions(turn.project.id) + 1
    lines = [*weight_lines(turn, grid), "", turn.say("grid.publish_it", version=version, total=grid.total)]
    if pointless := [row.criterion.code for row in grid.weighted if not row.points]:
        lines.insert(-1, turn.say("grid.no_points", codes=", ".join(pointless)))
    # Not `typed`: an "ok" that comes later in the chat must not publish.
    ask = Ask(
        "publish", {"seen": _fingerprint(grid), "version": version}, [turn.options("yes", "no")], typed=False
    )
    return Reply("\n".join(lines), ask, private=True)


def _fingerprint(grid: Grid) -> list[str]:
    return [*(source.sha256 + source.model for source in grid.sources), *map(repr, grid.edits)]


def answer_publish(turn: Turn, question: Question, value: str) -> Answer:
    turn.close(question, value)
    if value == "no":
        return turn.reply("chat.left_as_is")

    def change() -> Reply:
        grid, version = settle(draft(turn)), turn.store.grids.versions(turn.project.id) + 1
        if (_fingerprint(grid), version) != (question.data["seen"], question.data["version"]):
            raise Refusal("grid.changed_meanwhile")
        grid = replace(grid, publication=Publication(version, turn.person.name, turn.today))
        turn.store.grids.publish(turn.project.id, turn.record("publication", str(version)), grid)
        return answer_about(turn, grid, [turn.say("grid.published", version=version)], "export")

    return change


def changed(turn: Turn, lines: list[str], change: int) -> Reply:
    ask = Ask("grid_changed", {"change": change}, [turn.options("undo")], typed=False)
    return Reply("\n".join(lines), ask, private=True)
