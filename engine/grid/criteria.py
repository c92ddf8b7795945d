"""The list that a brief is scored against: the built-in objectives, or a client's own from a sheet."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from typing import get_args

from engine.grid.model import Criterion, Wording
from engine.grid.objectives import objectives
from engine.plans.reading import read_sheets
from engine.plans.refusals import NotAPlan
from engine.plans.sheets.cells import Sheet
from engine.plans.text import plain
from engine.refusal import Refusal
from prompts.catalog import Language, catalog, say

MAX_CRITERIA = 100
_LARGEST_BYTES = 5 * 2**20
_CODE = re.compile(r"\w[\w.\-/ ]{0,19}")


def in_every_language(text: str) -> Wording:
    return dict.fromkeys(get_args(Language), text)


def worded(key: str) -> Wording:
    return {language: say(key, language) for language in get_args(Language)}


def built_in() -> tuple[Criterion, ...]:
    return tuple(
        Criterion(
            each.code, *({str(k): v for k, v in w.items()} for w in (each.name, each.description, each.group))
        )
        for each in objectives()
    )


def list_key(criteria: Sequence[Criterion]) -> str:
    """What was learned for one list of objectives says nothing about another."""
    described = [(each.code, each.name["it"], each.description["it"]) for each in criteria]
    return hashlib.sha256(repr(described).encode()).hexdigest()[:12]


def sheets_of(data: bytes, quietly: bool = False) -> list[Sheet]:
    """`quietly` where another reader will try the file next, and say what is wrong with it."""
    if data.startswith(b"ERMHDR") or (quietly and len(data) > _LARGEST_BYTES):
        return []
    try:
        return read_sheets(data)
    except Refusal as refusal:
        if quietly or isinstance(refusal, NotAPlan):
            return []
        raise


def headers(sheets: Sequence[Sheet], *roles: str) -> Iterator[tuple[Sheet, int, dict[str, int]]]:
    """Each row that may be a header, with the columns that it has of those named."""
    for sheet in sheets:
        for row in range(min(len(sheet.rows), 50)):
            headings = {plain(sheet.text(row, column)): column for column in sheet.filled(row)}
            columns = {
                role: headings[word]
                for role in roles
                for words in catalog()[f"briefs.column_{role}"].values()
                for word in reversed(words.split(", "))
                if word in headings
            }
            yield sheet, row, columns


def criteria_in(sheets: Sequence[Sheet], strictly: bool = False) -> tuple[Criterion, ...]:
    """A schedule may have these columns too, among others: `strictly` allows only a weight and a note."""
    for sheet, row, columns in headers(sheets, "code", "name", "description", "group", "weight", "note"):
        fits = not strictly or len(sheet.filled(row)) == len(columns)
        if fits and columns.keys() >= {"code", "name", "description"}:
            return _listed(sheet, row + 1, columns)
    return ()


def read_criteria(data: bytes) -> tuple[Criterion, ...]:
    """From a sheet with the columns code, name and description, and perhaps group."""
    if not (criteria := criteria_in(sheets_of(data))):
        raise Refusal("briefs.no_objective_columns")
    return criteria


def _listed(sheet: Sheet, start: int, columns: dict[str, int]) -> tuple[Criterion, ...]:
    found: dict[str, Criterion] = {}
    for row in range(start, len(sheet.rows)):
        code, name, description, group = (
            sheet.text(row, columns.get(role)) for role in ("code", "name", "description", "group")
        )
        if not (code or name or description):
            continue
        if not _CODE.fullmatch(code) or not name:
            raise Refusal("briefs.bad_objective", row=row + 1)
        if code.casefold() in found:
            raise Refusal("briefs.repeated_objective", row=row + 1, code=code)
        found[code.casefold()] = Criterion(code, *map(in_every_language, (name, description, group or name)))
        if len(found) > MAX_CRITERIA:
            break
    if not 2 <= len(found) <= MAX_CRITERIA:
        raise Refusal("briefs.objective_count", limit=MAX_CRITERIA)
    return tuple(found.values())
