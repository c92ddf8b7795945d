"""Progress as workbooks: what awaits approval, and what was approved, with who said what and when."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from io import BytesIO

import xlsxwriter

from engine.documents.row_heights import row_height
from engine.progress.explain import arithmetic, doubt, why_unchanged
from engine.progress.ledger import Ledger
from engine.progress.leftovers import Leftover
from engine.progress.model import Proposal
from prompts.catalog import Language, say

Cell = str | float | date | None
Sheets = dict[str, tuple[Iterable[Sequence[Cell]], Sequence[int]]]  # rows and widths, by name


def _approved(ledger: Ledger, language: Language) -> Iterator[Sequence[Cell]]:
    for key, verdict in ledger.approved.items():
        activity, old, new = ledger.activities[key], verdict.proposal.old, ledger.standing(key)
        basis = say("export.edited", language) if verdict.edited else arithmetic(verdict.proposal, language)
        yield (
            *(activity.id, activity.name, " › ".join(activity.wbs), say(f"export.{new.status}", language)),
            *(old.percent, new.percent, new.start, new.finish, new.remaining),
            *(basis, verdict.through, verdict.by, verdict.on),
        )


def _reports(ledger: Ledger) -> Iterator[Sequence[Cell]]:
    """Only those behind an approved value."""
    for key, verdict in ledger.approved.items():
        activity = ledger.activities[key]
        said = [
            (t, m)
            for t in ledger.linked.get(key, ())
            for m in t.mentions
            if m.id in verdict.proposal.mentions
        ]
        for task, m in sorted(said, key=lambda pair: (pair[1].day, pair[1].id)):
            yield activity.id, activity.name, task.label, m.by, m.sent, m.text, m.facts.percent


def _links(ledger: Ledger, language: Language) -> Iterator[Sequence[Cell]]:
    for task in ledger.tasks:
        last = max((mention.sent for mention in task.mentions), default=None)
        for key in task.keys or [""]:
            if activity := ledger.activities.get(key):
                target = activity.id, activity.name
            elif key:
                target = "", say("linking.gone", language, key=key)
            else:
                target = "", say("export.unlinked" if task.keys is None else "buttons.outside", language)
            yield task.text, " › ".join(task.context), *target, task.linked_by, last


def progress_workbook(ledger: Ledger, language: Language) -> bytes:
    sheets: Sheets = {
        "approved": (_approved(ledger, language), (12, 36, 28, 12, 11, 11, 13, 13, 11, 72, 13, 14, 13)),
        "reports": (_reports(ledger), (12, 36, 40, 14, 13, 56, 11)),
        "links": (_links(ledger, language), (46, 26, 12, 40, 14, 14)),
    }
    return _workbook(sheets, language)


def _pending(ledger: Ledger, pending: Sequence[Proposal], language: Language) -> Iterator[Sequence[Cell]]:
    for number, proposal in enumerate(pending, 1):
        activity, new = ledger.activities[proposal.key], proposal.new
        said = [mention for mention in ledger.mentions(proposal.key) if mention.id in proposal.mentions]
        last = max(said, key=lambda mention: (mention.day, mention.id))
        assumed = (("start", proposal.assumed_start), ("finish", proposal.assumed_finish))
        basis = [
            arithmetic(proposal, language),
            *(say(f"export.assumed_{name}", language) for name, so in assumed if so),
        ]
        yield (
            *(number, activity.id, activity.name, " › ".join(activity.wbs), doubt(proposal, language)),
            *(ledger.standing(proposal.key).percent, new.percent, new.start, new.finish, new.remaining),
            *(" ".join(filter(None, basis)), last.text, last.by, last.sent),
        )


def _unchanged(ledger: Ledger, leftovers: Sequence[Leftover], language: Language) -> Iterator[Sequence[Cell]]:
    for each in leftovers:
        activity, said = ledger.activities.get(each.key), each.mention
        target = (activity.id, activity.name) if activity else ("", "")
        yield (
            *target,
            said.text,
            said.facts.percent,
            said.by,
            said.sent,
            why_unchanged(ledger, each, language),
        )


def pending_workbook(
    ledger: Ledger, pending: Sequence[Proposal], leftovers: Sequence[Leftover], language: Language
) -> bytes:
    sheets: Sheets = {
        "pending": (
            _pending(ledger, pending, language),
            (7, 14, 32, 28, 24, 9, 11, 13, 13, 9, 40, 40, 12, 13),
        ),
        "unchanged": (_unchanged(ledger, leftovers, language), (14, 36, 48, 9, 14, 13, 60)),
    }
    return _workbook(sheets, language)


def _workbook(sheets: Sheets, language: Language) -> bytes:
    content = BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        cell = {"valign": "top", "text_wrap": True, "bottom": 4, "bottom_color": "#BBBBBB"}
        plain, dated = (
            book.add_format(cell),
            book.add_format(cell | {"num_format": "d mmm yyyy", "align": "center"}),
        )
        figure = book.add_format(cell | {"align": "center"})
        heading = book.add_format(cell | {"bold": True, "bg_color": "#1F3A5F", "font_color": "white"})
        for name, (rows, widths) in sheets.items():
            title, *columns = say(f"export.sheet_{name}", language).split("|")
            sheet, row = book.add_worksheet(title), 0
            for column, (caption, width) in enumerate(zip(columns, widths, strict=True)):
                sheet.write_string(0, column, caption, heading)
                sheet.set_column(column, column, width)
            for row, values in enumerate(rows, 1):
                sheet.set_row(row, row_height(values, widths))
                for column, value in enumerate(values):
                    if isinstance(value, str):
                        sheet.write_string(row, column, value, plain)
                    else:
                        sheet.write(row, column, value, dated if isinstance(value, date) else figure)
            sheet.autofilter(0, 0, row, len(columns) - 1)
            sheet.freeze_panes(1, 0)
            sheet.repeat_rows(0)
            sheet.hide_gridlines(2)
            sheet.set_landscape()
            sheet.fit_to_pages(1, 0)
    return content.getvalue()
