"""The columns of a bar chart, one for each day or week, and the days that a row marks in them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from itertools import groupby, pairwise

from engine.plans.sheets.cells import Cell, Sheet
from engine.plans.sheets.dates import MONTHS, WEEKDAYS, spelling
from engine.plans.sheets.vocabulary import VOCABULARY
from engine.plans.text import plain

_INITIALS = ("mtwtfss", "mtwrfss", "lmmgvsd", "lmmjvsd", "lmxjvsd", "stqqssd", "23456sd")
_WRITTEN_DATE = re.compile(
    r"\d{1,4}[-/.]\d\d?[-/.]\d{2,4}|\d\d?[- ](?:de )?\w{3,10}[-, ]+(?:de )?\d{4}|\w{3,9}\.? \d\d?,? \d{4}"
)
_PERIOD = re.compile(rf"(?:{'|'.join(VOCABULARY['periods']['words'])}) ?(\d{{1,3}})")
_ENDING = re.compile(r"\b(w e|week ending)\b")
_WEEK_OF = re.compile(r"(?i)^(w/?[ecb]|week (ending|of|commencing|beginning|starting))[ .:]+")
_SHORTEST = 5
_NO_MARK = {"", "0", "-", "–", ".", "false"}


@dataclass(frozen=True)
class DayGrid:
    days: dict[int, date | None]  # by column; None where the sheet does not say which week it is
    last_row: int  # of its headings


def title_dates(sheet: Sheet, rows: Iterable[int]) -> list[date]:
    """The dates above a table, read both day first and month first. A named month counts as its 15th."""
    found: list[date] = []
    months: list[date] = []
    for cell in (cell for row in rows for cell in sheet.rows[row]):
        if isinstance(cell, float) or not cell:
            continue
        for part in _WRITTEN_DATE.findall(cell[:200]) if isinstance(cell, str) else [cell]:
            found += filter(None, spelling(part) or ())
        named = re.search(r"([a-z]{3,}) (?:de )?(20\d\d)\b", plain(str(cell)))
        if named and named[1] in MONTHS:
            months.append(date(int(named[2]), MONTHS[named[1]], 15))
    return list(dict.fromkeys(found or months))


def find_grid(sheet: Sheet, rows: Sequence[int]) -> DayGrid | None:
    """The grid whose headings are in `rows`: dates, days of the month, weekdays, or several of these."""
    anchors = title_dates(sheet, range(rows[-1] + 1))[:20]
    weekdays = {row: found for row in rows if (found := _weekdays(sheet.rows[row]))}
    known = next(iter(weekdays.values()), {})
    dated = {row: _dates(sheet.rows[row], anchors, known) for row in rows}
    numbered = {row: found for row in rows if (found := _day_numbers(sheet.rows[row]))}
    if best := max(dated.values(), key=len):
        headed = [row for row in rows if dated[row] == best][:1] + [*weekdays][:1]
        return DayGrid(dict(best), max(headed + [row for row in numbered if _same_days(numbered[row], best)]))
    if counted := {row: run for row in rows if (run := _counted_periods(sheet.rows[row]))}:
        row, columns = next(iter(counted.items()))
        return DayGrid(dict.fromkeys(columns), max([row, *weekdays][:2]))
    if numbered:
        row, numbers = next(iter(numbered.items()))
        return DayGrid(_place_numbers(numbers, known, anchors), max([row, *weekdays][:2]))
    if weekdays:
        return DayGrid(_place_weekdays(known, anchors), min(weekdays))
    return None


def _same_days(numbers: dict[int, int], days: dict[int, date]) -> bool:
    return all(column in days and days[column].day == number for column, number in numbers.items())


def _dates(cells: list[Cell], anchors: list[date], weekdays: dict[int, int]) -> dict[int, date]:
    """A row of dates that advance by days or by weeks. That tells the order of day and month too."""
    near = anchors[0] if anchors else date.today()
    cells = [_WEEK_OF.sub("", cell) if isinstance(cell, str) else cell for cell in cells]
    spelt = {
        column: found
        for column, cell in enumerate(cells)
        if cell
        and (
            found := spelling(
                cell, near if isinstance(cell, str) and not re.fullmatch(r"\d+[.,]\d+", cell) else None
            )
        )
    }
    best: dict[int, date] = {}
    for order in (0, 1):
        days = {column: day for column, found in spelt.items() if (day := found[order])}
        steps = [(one, two) for one, two in pairwise(days) if 0 < (days[two] - days[one]).days <= 7]
        daily = [(one, two) for one, two in steps if two - one <= 3]
        run = {column: days[column] for pair in daily for column in pair}
        weekly = len(run) >= 3 and all((days[two] - days[one]).days == 7 for one, two in daily)
        if (len(run) >= _SHORTEST or weekly) and len(run) > len(best):
            best = run
    if best and not anchors and weekdays and not any(spelling(cells[column]) for column in best):
        return _in_year_of_weekdays(best, weekdays)
    return best


def _in_year_of_weekdays(days: dict[int, date], weekdays: dict[int, int]) -> dict[int, date]:
    """Dates written without a year, moved to the nearest year in which they fall on their weekdays."""
    column, first = next(iter(days.items()))
    for step in (0, -1, 1, -2, -3, -4, -5):
        moved = date(first.year + step, first.month, 1) + timedelta(first.day - 1)
        if moved.weekday() == weekdays.get(column):
            return {column: moved + (day - first) for column, day in days.items()}
    return days


def _longest_run(columns: Iterable[int]) -> list[int]:
    runs = [
        [column for _, column in run]
        for _, run in groupby(enumerate(columns), lambda pair: pair[1] - pair[0])
    ]
    return max(runs, key=len, default=[])


def _weekdays(cells: list[Cell]) -> dict[int, int]:
    words = {
        column: plain(cell).split() for column, cell in enumerate(cells) if isinstance(cell, str) and cell
    }
    short = {
        column: each[0]
        for column, each in words.items()
        if each and (len(each[0]) <= 2 or each[0] in WEEKDAYS)
    }
    run = _longest_run(short)
    for skipped in range(3):  # a heading such as "%" or "UM" may stand just before the first day
        columns = run[skipped:]
        initials = "".join(short[column][0] for column in columns)
        for week in (names[:length] for length in (7, 6, 5) for names in _INITIALS):
            start = (week * (len(initials) // len(week) + 2)).find(initials)
            if len(initials) >= _SHORTEST and start >= 0 and not short[columns[0]].isdigit():
                return {column: (start + step) % len(week) for step, column in enumerate(columns)}
    return {}


def _counted_periods(cells: list[Cell]) -> list[int]:
    """The columns headed "Day 1", "Day 2" and so on, which say nothing of the calendar."""
    numbers = {
        column: int(found[1])
        for column, cell in enumerate(cells)
        if isinstance(cell, str) and cell and (found := _PERIOD.fullmatch(plain(cell)))
    }
    run = _longest_run(numbers)
    return (
        run if len(run) >= 3 and all(numbers[one] + 1 == numbers[two] for one, two in pairwise(run)) else []
    )


def _day_numbers(cells: list[Cell]) -> dict[int, int]:
    written = {
        column: f"{cell:g}" if isinstance(cell, float) else plain(str(cell))
        for column, cell in enumerate(cells)
    }
    numbers = {
        column: int(found[1])
        for column, text in written.items()
        if (found := re.fullmatch(r"(?:[a-z]{1,3} ?)?(\d\d?)", text))
    }
    run = {column: numbers[column] for column in _longest_run(numbers)}
    advancing = all(0 < two - one <= 3 or (one > 25 and two <= 3) for one, two in pairwise(run.values()))
    return run if len(run) >= _SHORTEST and advancing and all(0 < each <= 31 for each in run.values()) else {}


def _place_numbers(
    numbers: dict[int, int], weekdays: dict[int, int], anchors: list[date]
) -> dict[int, date | None]:
    column, number = next(iter(numbers.items()))
    fitting = [
        (abs(offset), day)
        for anchor in anchors
        for offset in range(-16, 17)
        if (day := anchor + timedelta(offset)).day == number
        and weekdays.get(column, day.weekday()) == day.weekday()
    ]
    if not fitting:
        return dict.fromkeys(numbers)
    days: dict[int, date | None] = {}
    day = min(fitting)[1]
    for column, number in numbers.items():
        while day.day != number:
            day += timedelta(1)
        days[column] = day
    return days


def _place_weekdays(weekdays: dict[int, int], anchors: list[date]) -> dict[int, date | None]:
    """Only a date that falls on the first column's weekday is taken for the start of the grid."""
    day = next((anchor for anchor in anchors if anchor.weekday() == next(iter(weekdays.values()))), None)
    days: dict[int, date | None] = dict.fromkeys(weekdays)
    for column, weekday in weekdays.items():
        if day:
            days[column] = day = day + timedelta((weekday - day.weekday()) % 7)
    return days


class Marks:
    """Tells the marks and bars in a grid from the shading of weekends, holidays and whole rows."""

    def __init__(self, sheet: Sheet, grid: DayGrid | None, rows: Sequence[int]) -> None:
        self._sheet, self._body = sheet, rows[0] if rows else 0
        self.days = grid.days if grid else {}
        fills = Counter(
            (column, look.fill)
            for row in rows
            for column, look in sheet.looks.get(row, {}).items()
            if look.fill
        )
        self._shading = {
            (column, fill)
            for (column, fill), count in fills.items()
            if column in self.days and self._is_shading(self.days[column], count, len(rows))
        }

    def days_of(self, columns: Iterable[int]) -> tuple[date, ...]:
        """Where each column is a week, its five working days."""
        firsts = [day for column in columns if (day := self.days[column])]
        return tuple(first + timedelta(step) for first in firsts for step in self._steps)

    @cached_property
    def _steps(self) -> range:
        """From a column's date to its days. A Sunday opens its week, unless the headings say that it ends."""
        dated = list(filter(None, self.days.values()))
        if len(dated) < 2 or any((two - one).days != 7 for one, two in pairwise(dated)):
            return range(1)
        above = " ".join(plain(str(cell)) for row in self._sheet.rows[: self._body] for cell in row if cell)
        weekday = dated[0].weekday()
        monday = 1 if weekday == 6 and not _ENDING.search(above) else -weekday
        return range(monday, monday + 5)

    @staticmethod
    def _is_shading(day: date | None, count: int, rows: int) -> bool:
        if day and day.weekday() >= 5:
            return count > rows / 2
        return rows >= 6 and count > 0.9 * rows

    def written(self, row: int) -> dict[int, str]:
        cells = enumerate(self._sheet.rows[row]) if self.days else ()
        texts = {
            column: self._sheet.text(row, column) for column, cell in cells if cell and column in self.days
        }
        return {column: text for column, text in texts.items() if text not in _NO_MARK}

    def columns(self, row: int, name_column: int | None) -> list[int]:
        fills = {
            column: look.fill
            for column, look in self._sheet.looks.get(row, {}).items()
            if look.fill and column in self.days and (column, look.fill) not in self._shading
        }
        banding = self._sheet.look(row, name_column).fill
        written = self.written(row)
        # Beside written marks, another colour is a flag or a holiday rather than more of the bar.
        bars = {fills.get(column) for column in written} if written else set(fills.values())
        return sorted(
            {*written, *(column for column, fill in fills.items() if fill in bars and fill != banding)}
        )
