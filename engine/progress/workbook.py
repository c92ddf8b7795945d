"""Progress as workbooks: what awaits approval, and what was approved, with who said what and when."""

from collections.abc import Iterable, Iterator, Sequence

from engine.documents.workbooks import Book, Cell
from engine.plans.sheets.cells import Sheet
from engine.plans.sheets.named_columns import find_table
from engine.progress.explain import arithmetic, doubt, why_unchanged
from engine.progress.ledger import Ledger
from engine.progress.leftovers import Leftover
from engine.progress.model import Proposal
from prompts.catalog import Language, say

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


def is_progress_workbook(sheets: Sequence[Sheet]) -> bool:
    keys = ("export.sheet_pending", "export.sheet_approved")
    return any(find_table(sheets, key, required=range(1, 8)) for key in keys)


def _workbook(sheets: Sheets, language: Language) -> bytes:
    book = Book()
    for name, (rows, widths) in sheets.items():
        title, *headings = say(f"export.sheet_{name}", language).split("|")
        book.table(title, zip(headings, widths, strict=True), rows, filtered=True)
    return book.save()
