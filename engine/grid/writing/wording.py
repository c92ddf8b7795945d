"""What the chat and the documents all say about a grid."""

import textwrap
from collections import Counter

from engine.documents.formats import day, figure
from engine.grid.model import STANCES, Edit, Evidence, Grid, Row, Section
from engine.grid.weights import shown
from prompts.catalog import Language, say


def status(grid: Grid, language: Language) -> str:
    if not (published := grid.publication):
        return say("grid.draft", language)
    return say(
        "grid.version", language, version=published.version, by=published.by, day=day(published.on, language)
    )


def section_name(section: Section, language: Language) -> str:
    title = section.title or say("grid.pasted" if section.pasted else "grid.opening", language)
    return f"{section.handle} {title}"


def evidence_for(grid: Grid, row: Row) -> list[tuple[Evidence, float]]:
    """The surest first."""
    codes = row.codes
    found = [(each, max(each.labels.get(code, 0) for code in codes)) for each in grid.evidence]
    return sorted((pair for pair in found if pair[1]), key=lambda pair: -pair[1])


def place(grid: Grid, evidence: Evidence, language: Language) -> str:
    """Its page or, in a document without pages, its section."""
    if evidence.page:
        return say("grid.page", language, page=evidence.page)
    return section_name(next(each for each in grid.sections if each.key == evidence.section), language)


def emphasised(sentence: Evidence, language: Language) -> str:
    if sentence.emphasis == 1:
        return ""
    key = "grid.priority" if sentence.emphasis > 1 else "grid.secondary"
    return say(key, language, times=figure(sentence.emphasis, language, 2))


def added_codes(grid: Grid) -> set[str]:
    return {edit.codes[0] for edit in grid.edits if edit.kind == "add"}


def name_of(grid: Grid, row: Row, language: Language) -> str:
    """As the documents print it."""
    name = row.criterion.name[language]
    return (
        f"{name} ({say('tender.added_by_client', language)})" if added_codes(grid) & set(row.codes) else name
    )


def reading_lines(grid: Grid, language: Language) -> list[str]:
    """How many sentences were read, and what became of them."""
    stating = [each for each in grid.evidence if each.labels]
    lines = [say("grid.read", language, count=len(grid.evidence), stating=len(stating))]
    stances = Counter(each.stance for each in grid.evidence if not each.labels)
    if left_out := [
        f"{say(f'grid.stance_{each}', language)} {stances[each]}" for each in STANCES[1:] if stances[each]
    ]:
        lines.append(say("grid.left_out", language, kinds=", ".join(left_out)))
    if stressed := [f"#{each.number} {emphasised(each, language)}" for each in stating if each.emphasis != 1]:
        lines.append(
            say("grid.stressed", language, sentences=", ".join(stressed[:8]) + ("…" if stressed[8:] else ""))
        )
    return lines + ([say("grid.repeats", language, count=grid.repeats)] if grid.repeats else [])


def warnings(grid: Grid, language: Language) -> list[str]:
    """What the chat, the command line and every document say beside the weights."""
    notes = [
        say("grid.scanned_pages", language, pages=", ".join(map(str, each.scanned_pages)))
        for each in grid.sources
        if each.scanned_pages
    ]
    notes += [] if grid.sources[0].trained else [say("grid.untrained", language)]
    notes += [say(f"grid.{key}", language) for key in grid.cautions]
    if aims := [each for each in grid.evidence if each.stance == "aim" and not each.labels]:
        notes.append(say("grid.aims_outside", language, count=len(aims)))
    if first := [each for each in aims if each.emphasis > 1]:
        notes.append(say("grid.priority_outside", language, text=textwrap.shorten(first[0].text, 200)))
    if grid.lapsed:
        notes.append(say("grid.lapsed", language, count=grid.lapsed))
    return notes


def rounding(grid: Grid, language: Language) -> list[str]:
    return [say("grid.remainder", language, code=grid.remainder)] if grid.remainder else []


def method(grid: Grid, language: Language) -> str:
    parts = [say("tender.method", language, sentences=len(grid.evidence))]
    parts += [say("tender.method_stances", language)] if any(each.stance for each in grid.evidence) else []
    parts += (
        [say("tender.method_emphasis", language)]
        if any(e.emphasis != 1 for e in grid.evidence if e.labels)
        else []
    )
    parts += (
        [say("tender.method_adopted", language)] if any(each.kind == "adopt" for each in grid.edits) else []
    )
    return " ".join([*parts, *rounding(grid, language)])


def described(grid: Grid, edit: Edit, language: Language) -> str:
    names = {each.code: each.name[language] for each in grid.criteria}
    sections = [section_name(each, language) for each in grid.sections if each.key in edit.targets]
    text = say(
        "grid.did_add_aims" if edit.kind == "add" and edit.targets else f"grid.did_{edit.kind}",
        language,
        criteria=", ".join(f"{code} {names.get(code, '')}" for code in edit.codes)
        or say("grid.no_objective", language),
        targets=", ".join(sections or edit.targets),
        percent=shown(round(10 * edit.amount), language),
        total=round(edit.amount),
        times=figure(edit.amount, language, 2),
        codes=", ".join(edit.codes),
        name=edit.name,
        sentences=len(edit.targets),
    )
    return f"{text} – {edit.reason}" if edit.reason else text


def changes(grid: Grid, language: Language) -> list[str]:
    return [
        f"{described(grid, edit, language)} ({edit.by}{f', {day(edit.on, language)}' if edit.on else ''})"
        for edit in grid.edits
    ]


def record(grid: Grid, language: Language) -> list[tuple[str, list[str]]]:
    """Titled lists from which a reader can retrace the grid: its sources, exclusions and overrides."""
    lists = {
        "warnings": warnings(grid, language),
        "sources": [
            f"{each.name or say('grid.pasted', language)} · SHA-256 {each.sha256}" for each in grid.sources
        ],
        "model": list(dict.fromkeys(each.model for each in grid.sources)),
        "exclusions": [section_name(each, language) for each in grid.sections if each.excluded],
        "overrides": changes(grid, language),
    }
    return [
        (say(f"tender.{key}", language), lines or [say("tender.none", language)])
        for key, lines in lists.items()
    ]
