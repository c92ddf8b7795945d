"""What the chat and the documents all say about a grid."""

from engine.documents.formats import day
from engine.grid.model import Edit, Evidence, Grid, Row, Section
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


def described(grid: Grid, edit: Edit, language: Language) -> str:
    names = {each.code: each.name[language] for each in grid.criteria}
    sections = [section_name(each, language) for each in grid.sections if each.key in edit.targets]
    text = say(
        f"grid.did_{edit.kind}",
        language,
        criteria=", ".join(f"{code} {names[code]}" for code in edit.codes)
        or say("grid.no_objective", language),
        targets=", ".join(sections or edit.targets),
        percent=shown(round(10 * edit.amount), language),
        total=round(edit.amount),
    )
    return f"{text} – {edit.reason}" if edit.reason else text


def record(grid: Grid, language: Language) -> list[tuple[str, list[str]]]:
    """Titled lists from which a reader can retrace the grid: its sources, exclusions and overrides."""
    sources = [
        f"{each.name or say('grid.pasted', language)} · SHA-256 {each.sha256}" for each in grid.sources
    ] + [
        say("grid.scanned_pages", language, pages=", ".join(map(str, each.scanned_pages)))
        for each in grid.sources
        if each.scanned_pages
    ]
    models = dict.fromkeys(
        each.model if each.trained else f"{each.model} · {say('grid.untrained', language)}"
        for each in grid.sources
    )
    edits = [
        f"{described(grid, edit, language)} ({edit.by}{f', {day(edit.on, language)}' if edit.on else ''})"
        for edit in grid.edits
    ]
    excluded = [section_name(each, language) for each in grid.sections if each.excluded]
    lists = {"sources": sources, "model": list(models), "exclusions": excluded, "overrides": edits}
    return [
        (say(f"tender.{key}", language), lines or [say("tender.none", language)])
        for key, lines in lists.items()
    ]
