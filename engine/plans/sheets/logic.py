"""A sheet's column of predecessors: how its links are spelt, and which rows their numbers mean."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from engine.plans.model import Relation, RelationKind
from engine.plans.sheets.durations import days_in, days_of
from engine.plans.sheets.hierarchy import IDS
from engine.plans.sheets.table import Table, is_filler

_KINDS: dict[str, RelationKind] = {
    **dict.fromkeys(("FS", "FI", "FC", "TI"), "FS"),
    **dict.fromkeys(("SS", "II", "CC"), "SS"),
    **dict.fromkeys(("FF", "TT"), "FF"),
    **dict.fromkeys(("SF", "IF", "CF", "IT"), "SF"),
}
# What follows the id: "SS+2 days", ": SS 2", " (FS-1)", "+3d", or GanttProject's "-FS=P-1D".
_TAIL = re.compile(rf"(?i)(?:[-: (\[]*({'|'.join(_KINDS)})[ =>,]*|[ (\[]*(?=[-+]))(.*?)[)\]]?")
_SEPARATOR = re.compile(r"[;,\n](?![^(]*\))")
_LONGEST = 100
Numbering = Mapping[str, int]  # from what the column calls a row, to that row


@dataclass(frozen=True, slots=True)
class _Link:
    row: int  # the predecessor's
    kind: RelationKind
    lag: float


def _written(table: Table, row: int) -> list[str]:
    cell = table.sheet.cell(row, table.column("predecessors"))
    text = cell if isinstance(cell, str) else table.text(row, "predecessors")
    text = re.sub("[–−]", "-", text)
    links = _SEPARATOR.split(re.sub(r"([-+] ?\d+),(\d+ ?(?![FSICT]{2})[a-zA-Z%])", r"\1.\2", text))
    return [link.strip()[:_LONGEST] for link in links if not is_filler(link.strip())]


def _link(table: Table, text: str, numbering: Numbering) -> _Link | None:
    """The longest id that leaves a readable tail, since an id may itself end in "FS" or "-2"."""
    if (
        whole := numbering.get(text.casefold().removesuffix(".0"), numbering.get(text.casefold()))
    ) is not None:
        return _Link(whole, "FS", 0.0)
    for end in range(len(text) - 1, 0, -1):
        row, tail = numbering.get(text[:end].casefold()), text[end:]
        # Without a kind or a unit, "3-5" may be a range, or an id that is not in the sheet.
        if row is None or not (parts := _TAIL.fullmatch(tail)) or re.fullmatch(r"-\d+", tail):
            continue
        if share := re.fullmatch(r"([-+]?\d+(?:\.\d+)?) ?e?%", parts[2].replace(" ", "")):
            duration = days_of(table, row, "duration")
            lag = None if duration is None else round(float(share[1]) * duration / 100, 4)
        else:
            lag = days_in(parts[2]) if parts[2] else 0.0
        if lag is not None:
            return _Link(row, _KINDS[(parts[1] or "FS").upper()], lag)
    return None


def _numberings(table: Table, rows: list[int]) -> Iterator[Numbering]:
    """The likeliest first. A column of ids leaves no doubt, unless links give names or unique ids."""

    def by_column(at: int | None) -> Numbering:
        texts = {row: table.sheet.text(row, at).casefold() for row in rows}
        uses = Counter(texts.values())
        found = {text: row for row, text in reversed(texts.items()) if text}
        return {text: row for text, row in found.items() if uses[text] == 1 or at == table.column(*IDS)}

    if (ids := table.column(*IDS)) is not None:
        yield by_column(ids)
    else:
        yield from map(by_column, table.columns("counter"))
        yield {str(number): row for number, row in enumerate(rows, 1)}
        yield {str(row - table.header.body + 1): row for row in rows}  # blank rows count too
        yield {str(number): row for number, row in enumerate(rows)}  # the project's own row is 0
        yield {str(row + 1): row for row in rows}
    yield from map(by_column, (*table.columns("unique_id", "wbs"), table.name))


def _credit(table: Table, row: int, link: _Link | None) -> int:
    """For a link that names another row, and more if the dates allow it."""
    if not link or link.row == row:
        return 0
    before, after = (
        table.day(each, end) or table.day(each, f"planned_{end}")
        for each, end in zip(
            (link.row, row), ("start" if e == "S" else "finish" for e in link.kind), strict=True
        )
    )
    return 1 if before and after and before > after and link.lag >= 0 else 2


def links_of(table: Table, keys: Mapping[int, str]) -> dict[int, list[Relation]]:
    """Each row's predecessors. `keys` has the rows that a link may name, summaries too."""
    written = {row: texts for row in keys if (texts := _written(table, row))}
    named = [row for row in table.rows if row in keys or table.sheet.text(row, table.name)]
    best: dict[int, list[_Link | None]] = {}
    most, perfect = -1, 2 * sum(map(len, written.values()))
    for numbering in _numberings(table, named):
        read = {row: [_link(table, text, numbering) for text in texts] for row, texts in written.items()}
        credit = sum(_credit(table, row, link) for row, links in read.items() for link in links)
        if credit > most:
            best, most = read, credit
        if credit == perfect or (table.column(*IDS) is not None and 4 * credit > perfect):
            break
    if table.column(*IDS) is None and 2 * most <= perfect:  # The dates bear out no way of counting rows.
        best = {row: [None] * len(texts) for row, texts in written.items()}
    relations: dict[int, list[Relation]] = {row: [] for row in keys}
    for row, links in best.items():
        for text, link in zip(written[row], links, strict=True):
            if link and link.row in keys and link.row != row:
                relations[row].append(Relation(keys[link.row], link.kind, link.lag))
            else:
                table.omit("links", row, table.column("predecessors"), text)
    return relations
