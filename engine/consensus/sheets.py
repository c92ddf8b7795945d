"""A round as a workbook, to fill in and send back. Each row says whose it is, so rows may be sorted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.consensus import typed
from engine.consensus.model import Agenda, Mark, Marks, Round
from engine.documents.workbooks import TEXT, TO_FILL, Book
from engine.plans.sheets.cells import Sheet
from engine.plans.sheets.named_columns import headers
from engine.refusal import Refusal
from prompts.catalog import Language, say

_REFERENCE = re.compile(r"R(\d{1,12})-(\d{1,12})-(\d{1,6})")
Cell = str | float | None


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    note: str
    columns: Sequence[tuple[str, int]]  # headings and widths
    rows: Sequence[Sequence[Cell]]
    to_fill: int = 0  # how many of the last columns are left to fill in
    most: float = 0  # the greatest number allowed in the first column to fill in


@dataclass(frozen=True, slots=True)
class Returned:
    round: int
    person: int
    rows: list[tuple[int, int, str, str]]  # the sheet's row, the item, the answer and the reason


def workbook(title: str, tables: Sequence[Table]) -> bytes:
    book = Book()
    for table in tables:
        entry = len(table.columns) - table.to_fill
        looks = dict.fromkeys(range(entry, len(table.columns)), TO_FILL | TEXT)
        if table.most:
            looks[entry] = TO_FILL
        sheet = book.table(table.name, table.columns, table.rows, above=(title, table.note), looks=looks)
        if table.most:
            rule = {"validate": "decimal", "criteria": "between", "minimum": 0, "maximum": table.most}
            sheet.data_validation(3, entry, 2 + len(table.rows), entry, rule)
    return book.save()


def answer_sheet(
    round_: Round, person: int, marks: Marks, title: str, language: Language, notes: Sequence[str] = ()
) -> bytes:
    """With the person's own marks so far. `notes` has a text for each item, once the round is revealed."""
    agenda = round_.agenda

    def headed(**widths: int) -> list[tuple[str, int]]:
        return [(say(f"tender.{key}", language), width) for key, width in widths.items()]

    criteria = [[c.code, c.name[language], c.description[language]] for c in agenda.criteria]
    columns, key = headed(code=10, criterion=32, description=64), []
    items: Sequence[Sequence[Cell]] = criteria
    if agenda.kind == "labels":
        key = [Table(say("rounds.objectives_sheet", language), "", columns, criteria)]
        columns, items = headed(number=6, sentence=80), list(enumerate(agenda.sentences, 1))
    elif agenda.kind == "bids":
        columns = [*headed(bid=20), *columns, *headed(points=8)]
        items = [
            [bid, *criterion, points]
            for bid in agenda.bids
            for criterion, points in zip(criteria, agenda.weights, strict=True)
        ]
    rows: list[list[Cell]] = []
    for item, cells in enumerate(items):
        given: list[Cell] = [None, None]
        if mark := marks.get(item):
            given = [spelled(mark, language) if agenda.kind == "labels" else mark.value, mark.reason]
        reference = f"R{round_.id}-{person}-{item + 1}"
        rows.append([reference, *cells, *notes[item : item + 1], *given])
    reference_column, *to_fill = (
        (say(f"briefs.column_{role}", language).capitalize(), width)
        for role, width in (("reference", 14), ("answer", 16), ("reason", 40))
    )
    columns = [reference_column, *columns, *(headed(note=50) if notes else []), *to_fill]
    name, note = (say(f"rounds.{part}_{agenda.kind}", language) for part in ("name", "fill"))
    most = {"labels": 0, "weights": 1000, "bids": 1}[agenda.kind]
    return workbook(title, [Table(name, note, columns, rows, 2, most), *key])


def spelled(mark: Mark, language: Language) -> str:
    return " ".join(mark.codes) or say("labelling.none_words", language).split(",")[0]


def returned_in(sheets: Sequence[Sheet]) -> Returned | None:
    for sheet, header, columns in headers(sheets, "reference", "answer", "reason"):
        if columns.keys() >= {"reference", "answer"}:
            owners, rows, strays = set(), [], []
            for row in range(header + 1, len(sheet.rows)):
                reference, answer, reason = (
                    sheet.entry(row, columns.get(role)) for role in ("reference", "answer", "reason")
                )
                if found := _REFERENCE.fullmatch(reference):
                    owners.add((int(found[1]), int(found[2])))
                    rows += [(row + 1, int(found[3]) - 1, answer, reason)] if answer else []
                elif answer and len(sheet.filled(row)) > 2 and not sheet.is_total(row):
                    strays.append(row + 1)
            if len(owners) > 1:
                raise Refusal("rounds.mixed_sheet")
            if owners and strays:
                raise Refusal("rounds.bad_reference", row=strays[0])
            if owners:
                return Returned(*owners.pop(), rows)
    return None


def marks_in(returned: Returned, agenda: Agenda) -> Marks:
    marks: Marks = {}
    for row, item, answer, reason in returned.rows:
        if item in marks or not 0 <= item < agenda.size:
            raise Refusal("rounds.bad_reference", row=row)
        if not (mark := _mark(agenda, answer)):
            raise Refusal(f"rounds.bad_{agenda.kind}", row=row, text=answer[:40])
        marks[item] = Mark(mark.codes, mark.value, typed.reason(reason) or mark.reason)
        if agenda.rules.strict and not any(map(str.isalpha, marks[item].reason)):
            raise Refusal("bidding.row_needs_reason", row=row)
    if not marks:
        raise Refusal("rounds.blank_sheet")
    return marks


def _mark(agenda: Agenda, answer: str) -> Mark | None:
    if agenda.kind == "labels":
        return typed.labels(agenda.codes, answer)
    value = typed.number(answer)
    if value is None or (agenda.kind == "bids" and (value > 1 or "%" in answer)):
        return None
    return Mark(value=value)
