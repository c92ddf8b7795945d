"""The rows under a header, read as dates, numbers and words by the roles of their columns."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import cast

from engine.plans.model import ReadOptions, Status
from engine.plans.omissions import Omissions
from engine.plans.refusals import Ambiguity
from engine.plans.sheets.cells import Cell, Sheet, column_letter, is_blank
from engine.plans.sheets.dates import Spelling, day_comes_first, spelling, swappable
from engine.plans.sheets.daygrid import title_dates
from engine.plans.sheets.header import Header
from engine.plans.sheets.headings import NAMING
from engine.plans.sheets.vocabulary import VOCABULARY
from engine.plans.text import plain
from engine.refusal import Refusal

SPANS = [("start", "finish"), ("planned_start", "planned_finish"), ("actual_start", "actual_finish")]
DATES = (*(role for span in SPANS for role in span), "date", "week")
_NUMBERS = ("percent", "duration", "remaining", "float", "cost", "cost_part", "quantity", "quantity_done")
_NUMBER = re.compile(
    r"([-−(]?)(?:[A-Z]{0,3} ?[$€£]|[A-Z]{3})? ?(-?)([.,]?\d[\d.,'’ ]*)(?:[eE]([-+]?\d\d?))?(\D{0,20}[23]?)"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_STATUSES = {word: cast(Status, status) for status, words in VOCABULARY["statuses"].items() for word in words}
_BEYOND_CHANCE = 6  # different dates, all in the first twelve days of their months
_YES = {"yes", "y", "x", "true", "1", "ok", "si", "s", "sim", "vero", "✓", "✔", "√"}
_FILLERS = {
    "",
    "-",
    "–",
    "0",
    "—",
    "none",
    "nd",
    "nod",
    "na",
    "n/a",
    "#n/a",
    "#ref!",
    "#value!",
    "tbd",
    "tbc",
    "?",
    "??",
    "???",
    "null",
    "nan",
}


@dataclass
class Table:
    sheet: Sheet
    header: Header
    name: int | None  # the column of tasks; None in a takt chart
    options: ReadOptions
    omitted: Omissions = field(default_factory=Omissions)
    summaries: dict[int, list[int]] = field(default_factory=dict)  # the rows under each, once they are nested

    def omit(self, kind: str, row: int, column: int | None, text: str = "") -> None:
        self.omitted.note(
            kind, f"{column_letter(column or 0)}{row + 1} “{text or self.sheet.text(row, column)}”"
        )

    @cached_property
    def rows(self) -> list[int]:
        """The rows that are not blank, without the headings that a new page repeats."""
        sheet, top = self.sheet, self.header.row
        own = self.header.headings
        return [
            row
            for row in range(self.header.body, len(sheet.rows))
            if not all(map(is_blank, sheet.rows[row]))
            and not (len(own) > 1 and all(sheet.cell(row, at) == sheet.cell(top, at) for at in list(own)[:3]))
        ]

    def columns(self, *roles: str) -> list[int]:
        return [at for role in roles for at in self.header.roles.get(role, ()) if at != self.name]

    def column(self, *roles: str) -> int | None:
        """The preferred column of the first role that has one with values."""
        if roles not in self._chosen:
            used = (
                at
                for at in self.columns(*roles)
                if any(not is_blank(self.sheet.cell(r, at)) for r in self.rows)
            )
            self._chosen[roles] = next(used, None)
        return self._chosen[roles]

    @cached_property
    def _chosen(self) -> dict[tuple[str, ...], int | None]:
        return {}

    def heading(self, column: int | None) -> str:
        return "" if column is None else self.header.headings.get(column) or column_letter(column)

    def text(self, row: int, *roles: str) -> str:
        return self.sheet.text(row, self.column(*roles))

    def label(self, row: int, column: int | None) -> str:
        """An area, trade or the like. A merged cell holds for all its rows, and fillers are blank."""
        text = self.sheet.text(self._merged.get((row, column), row), column)
        return "" if is_filler(text) else text

    def place(self, row: int, column: int) -> str:
        """An area. A bare number takes its heading along: "Level 3"."""
        text = self.label(row, column)
        return f"{self.heading(column)} {text}" if text.isdigit() else text

    @cached_property
    def _merged(self) -> dict[tuple[int, int | None], int]:
        labels = self.columns("area", "trade", "crew", "week", "date", "wbs", "wbs_level", *NAMING)
        tops: dict[tuple[int, int | None], int] = {}
        reached = dict.fromkeys(labels, 0)  # merges that overlap are not walked twice
        for top, left, bottom, _ in sorted(self.sheet.merges):
            if left in labels and top >= self.header.body:
                rows = range(max(top, reached[left]), min(bottom + 1, len(self.sheet.rows)))
                tops.update({(row, left): top for row in rows})
                reached[left] = max(reached[left], rows.stop)
        return tops

    def status(self, row: int) -> Status | None:
        for role in ("status", "done", "percent"):
            if (text := self.text(row, role)) and (status := _STATUSES.get(plain(text))):
                return status
        return None

    def yes(self, row: int, role: str) -> bool:
        return self.text(row, role).casefold().replace("ì", "i").replace("í", "i") in _YES

    def day(self, row: int, role: str) -> date | None:
        return self._days.get((self._merged.get((row, self.column(role)), row), role))

    @cached_property
    def _days(self) -> dict[tuple[int, str], date | None]:
        spelt: dict[tuple[int, str], Spelling] = {}
        cells = {
            role: {row: cell for row in self.rows if (cell := self.sheet.cell(row, at))}
            for role in DATES
            if (at := self.column(role)) is not None
        }
        whole = (found for each in cells.values() for cell in each.values() if (found := spelling(cell)))
        known = [*next(whole, ()), *title_dates(self.sheet, range(self.header.body))]
        near = next(filter(None, known), None) or date.today()
        for role, column in cells.items():
            spelt |= {(row, role): found for row, found in self._spell(role, column, near).items()}
        spans = [
            (found, spelt[row, last])
            for first, last in SPANS
            for (row, role), found in spelt.items()
            if role == first and (row, last) in spelt
        ]
        written = ((str(cells[role][row]), found) for (row, role), found in spelt.items())
        order = 0 if day_comes_first(written, spans, self.options.date_order) else 1
        days = {key: found[order] or found[1 - order] for key, found in spelt.items()}
        return days | self._unswapped(days, {(row, role): cells[role][row] for row, role in days})

    def _unswapped(
        self, days: dict[tuple[int, str], date | None], cells: dict[tuple[int, str], Cell]
    ) -> dict[tuple[int, str], date | None]:
        """The dates that a spreadsheet of the other order misread, mended where the table bears that out."""
        if not (suspects := swappable(cells)):
            return {}

        def misfits(dates: dict[tuple[int, str], date | None]) -> int:
            """Finishes before their starts, or a month later than their durations allow."""
            ends = ((row, dates.get((row, a)), dates.get((row, b))) for row in self.rows for a, b in SPANS)
            return sum(
                not 0 <= (finish - start).days < 25 + 2 * (self.number(row, "duration") or math.inf)
                for row, start, finish in ends
                if start and finish
            )

        before, after = misfits(days), misfits(days | suspects)
        if all(isinstance(cell, date) for cell in cells.values()) and (after or before < 2):
            return {}  # With no date left as text, only several mended rows are a sign.
        is_sure = after < before or (after == before and len(set(suspects.values())) >= _BEYOND_CHANCE)
        for row, role in suspects if after <= before else ():
            self.omit("swapped" if is_sure else "maybe_swapped", row, self.column(role))
        return dict(suspects) if is_sure else {}

    def _spell(self, role: str, cells: dict[int, Cell], near: date) -> dict[int, Spelling]:
        """A stray remark is passed over; an impossible date, or a column in an unknown spelling, is not."""
        vague = role in ("date", "week")  # may hold "Monday" or "12"
        spelt = {
            row: found
            for row, cell in cells.items()
            if (found := spelling(cell, near if isinstance(cell, str) and role != "week" else None))
        }
        unread = [
            row
            for row, cell in cells.items()
            if row not in spelt and re.search(r"\d\D+\d|\d{6}", str(cell)[:60]) and isinstance(cell, str)
        ]
        wrong = [row for row, found in spelt.items() if not any(found)] + (
            unread if len(unread) > len(spelt) else []
        )
        if wrong and not vague:
            raise self._bad("date", wrong[0], self.column(role))
        return spelt

    def amount(self, row: int, column: int | None) -> tuple[float, str] | None:
        """A number and the unit written after it."""
        cell = self.sheet.cell(row, column)
        if isinstance(cell, float):
            percent = self.sheet.look(row, column).number_format.endswith("%")
            return (round(cell * 100, 6), "%") if percent else (cell, "")
        if not (parts := _written_number(cell)):
            return None
        digits = re.sub(r"[^\d.,]", "", parts[3]).rstrip(".,")
        mark = _decimal_mark(digits) or (self._usual_mark(digits) if _GROUPED.fullmatch(digits) else ".")
        try:
            value = float(
                digits.replace("," if mark == "." else ".", "").replace(",", ".") + f"e{parts[4] or 0}"
            )
        except ValueError:
            return None
        return -value if parts[1] or parts[2] else value, parts[5].strip().casefold()

    def number(self, row: int, role: str) -> float | None:
        found = self.amount(row, self.column(role))
        return found[0] if found else None

    def _usual_mark(self, example: str) -> str:
        """For a number such as 1.234: the decimal mark of the table's other numbers."""
        if len(self._marks) == 1:
            return next(iter(self._marks))
        if self.options.decimal_mark:
            return "." if self.options.decimal_mark == "point" else ","
        if self.sheet.delimiter == "," and not self._marks and "," in example:
            return "."  # where commas separate columns, they are not decimal marks
        raise Ambiguity("decimal_mark", ["point", "comma"], example=example)

    @cached_property
    def _marks(self) -> set[str]:
        columns = [*self.columns(*_NUMBERS), *(self.header.grid.days if self.header.grid else ())]
        numbers = (_written_number(self.sheet.cell(row, at)) for row in self.rows for at in columns)
        return {
            _decimal_mark(re.sub(r"[^\d.,]", "", parts[3]).rstrip(".,")) for parts in numbers if parts
        } - {""}

    def percent(self, row: int) -> float | None:
        if not (found := self.amount(row, self.column("percent"))):
            return None
        if found[0] < 0 or found[0] > 1000:
            raise self._bad("percent", row, self.column("percent"))
        return min(round(found[0] * (1 if "%" in found[1] else self._percent_scale), 4), 100.0)

    @cached_property
    def _percent_scale(self) -> int:
        """100 where the column holds fractions. Of only ones and noughts, the rows or the sender must say."""
        amounts = {row: self.amount(row, self.column("percent")) for row in self.rows}
        bare = {row: found[0] for row, found in amounts.items() if found and "%" not in found[1]}
        if max(bare.values(), default=0) > 1:
            return 1
        ones = [row for row in bare if bare[row] == 1]
        if not ones or any(0 < value < 1 for value in bare.values()):
            return 100
        statuses = {"complete" if self.day(row, "actual_finish") else self.status(row) for row in ones}
        if statuses & {"in_progress", "complete"}:
            return 1 if "in_progress" in statuses else 100
        if not self.options.percent_scale:
            raise Ambiguity(
                "percent_scale", ["fractions", "percents"], column=self.heading(self.column("percent"))
            )
        return 100 if self.options.percent_scale == "fractions" else 1

    def _bad(self, kind: str, row: int, column: int | None) -> Refusal:
        value = self.sheet.text(row, column)[:40]
        return Refusal(f"files.bad_{kind}", row=row + 1, column=self.heading(column), value=value)


def is_filler(text: str) -> bool:
    return text.casefold() in _FILLERS


def _written_number(cell: Cell) -> re.Match[str] | None:
    if not isinstance(cell, str) or not 0 < len(cell) < 50:
        return None
    return _NUMBER.fullmatch(unicodedata.normalize("NFKC", cell).strip())


def _decimal_mark(digits: str) -> str:
    """What a number shows the decimal mark to be, or nothing if it could be either."""
    marks = [each for each in digits if each in ".,"]
    if not marks or _GROUPED.fullmatch(digits):
        return ""
    if len(marks) > 1 and len(set(marks)) == 1:
        return "." if marks[0] == "," else ","
    return marks[-1]


def distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, texts)))
