"""Where a table's headings are, under whatever titles, and what each column holds."""

from collections import defaultdict
from dataclasses import dataclass

from engine.plans.sheets.cells import Sheet, is_blank
from engine.plans.sheets.daygrid import DayGrid, find_grid
from engine.plans.sheets.headings import GUESSED, NAMING, exact_role, role_of

SEARCHED_ROWS = 60
_SEARCHED_COLUMNS, _CHART_WITHIN = 200, 8
TIMING = {"start", "finish", "planned_start", "planned_finish", "week"}
STRUCTURE = {"wbs", "wbs_name", "wbs_level", "outline_level"}


@dataclass(frozen=True)
class Header:
    row: int
    body: int  # the first row below the headings
    headings: dict[int, str]
    roles: dict[str, list[int]]  # the preferred column first
    grid: DayGrid | None
    score: float

    @property
    def naming(self) -> list[int]:
        """The columns that may hold the tasks."""
        return [at for role in NAMING for at in self.roles.get(role, ())]


def find_header(sheet: Sheet) -> Header | None:
    """The row with most known headings, the first among equals."""
    scores = {row: _score(sheet, row) for row in range(min(len(sheet.rows), SEARCHED_ROWS))}
    row = max(scores, key=scores.__getitem__, default=0)
    if not scores.get(row):
        return _of_a_bare_chart(sheet)
    if row and scores[row - 1] and not _names_work(sheet, row):
        row -= 1  # the lower half of stacked headings
    return _read(sheet, row, scores[row])


def _of_a_bare_chart(sheet: Sheet) -> Header | None:
    """Days across the top, and no heading that is known. Work written in the cells makes the rows places."""
    for row in range(min(len(sheet.rows), _CHART_WITHIN)):
        if (grid := find_grid(sheet, [row])) and (first := min(grid.days)):
            grid = find_grid(sheet, range(row, min(row + 2, len(sheet.rows)))) or grid
            body = range(grid.last_row + 1, min(len(sheet.rows), SEARCHED_ROWS))
            cells = [cell for each in body for at in grid.days if not is_blank(cell := sheet.cell(each, at))]
            if 2 * sum(isinstance(c, str) and sum(map(str.isalpha, c)) > 2 for c in cells) > len(cells):
                return Header(row, body.start, {}, {"area": list(range(first))}, grid, 1)
    return None


def heads_a_plan(sheet: Sheet, header: Header, told: bool) -> bool:
    """Names and descriptions could be of anything: unless `told` so, a plan speaks of tasks or of time."""
    roles = header.roles.keys()
    if roles & {"activity_name", "task"}:
        return told or len(roles) > 1 or _heads_a_list(sheet, header)
    if "name" in roles:
        telling = TIMING | STRUCTURE | {"activity_id", "duration", "percent", "trade", "crew"}
        return told or bool(header.grid or roles & telling)
    takt = bool(header.grid and roles & {"area", "trade", "crew"})
    return takt or len(roles & TIMING) > 1 or (told and len(roles) > 1)


def _heads_a_list(sheet: Sheet, header: Header) -> bool:
    """A lone heading far down a page, or above paragraphs, is a chapter's."""
    cells = (sheet.cell(row, header.naming[0]) for row in range(header.body, len(sheet.rows)))
    lengths = [len(str(cell)) for cell in cells if cell]
    return sum(bool(sheet.filled(row)) for row in range(header.row)) <= 3 and sum(lengths) <= 150 * len(
        lengths
    )


def _found(sheet: Sheet, row: int) -> dict[int, tuple[str, int]]:
    cells = enumerate(sheet.rows[row][:_SEARCHED_COLUMNS])
    return {
        at: role for at, cell in cells if isinstance(cell, str) and cell and (role := role_of(cell[:200]))
    }


def _names_work(sheet: Sheet, row: int) -> bool:
    return any(role in NAMING for role, _ in _found(sheet, row).values())


def _score(sheet: Sheet, row: int) -> float:
    found = _found(sheet, row).values()
    sure = {role for role, rank in found if rank < GUESSED}
    if not sure:
        return 0
    naming = 2 if sure & {*NAMING} else 1.5 if any(role in NAMING for role, _ in found) else 0
    return len(sure - {*NAMING}) + naming


def _read(sheet: Sheet, row: int, score: float) -> Header:
    found = _found(sheet, row)
    headings = {at: " ".join(str(sheet.rows[row][at])[:200].split()) for at in sheet.filled(row)}
    naming = [at for at, (role, _) in found.items() if role in NAMING] or list(found)[:1]
    last = row
    while (
        len(sheet.rows[row]) > 1
        and last < min(row + 4, len(sheet.rows) - 1)
        and _continues(sheet, last + 1, naming)
    ):
        last += 1
    grid = find_grid(sheet, range(max(row - 3, 0), last + 1))
    body = max(row, grid.last_row if grid else 0) + 1
    if row:
        _qualify(sheet, row - 1, row, found)
    for below in range(row + 1, last + 1):
        lower = _found(sheet, below)
        if len(lower) >= 2 and len(lower) * 4 >= len(
            [at for at in sheet.filled(below) if not grid or at not in grid.days]
        ):
            captions = any(at in lower for at in naming)  # P6 writes field names, then captions
            headings |= {at: " ".join(str(sheet.rows[below][at])[:200].split()) for at in lower}
            _qualify(sheet, row, below, lower)
            found = lower | found if captions else found | lower
            body = max(body, below + 1)
    roles = defaultdict(list)
    for at in sorted(found, key=lambda at: found[at][1]):
        if not grid or at not in grid.days:
            roles[found[at][0]].append(at)
    return Header(row, body, headings, dict(roles), grid, score)


def _continues(sheet: Sheet, row: int, naming: list[int]) -> bool:
    """Whether a row may be more headings: where a task would stand, it has nothing or another heading."""
    cells = [sheet.cell(row, at) for at in naming]
    if all(map(is_blank, cells)):
        return True
    return len(_found(sheet, row)) > 1 and any(exact_role(str(cell)) for cell in cells)


def _qualify(sheet: Sheet, upper: int, lower: int, found: dict[int, tuple[str, int]]) -> None:
    """Read "Start" under "Actual", or "Done" under "Quantity", as the one heading that they make."""
    above, reach = "", 0
    for at in range(min(len(sheet.rows[lower]), _SEARCHED_COLUMNS)):
        top, own = sheet.cell(upper, at), sheet.cell(lower, at)
        above, reach = (str(top), 2) if not is_blank(top) else (above, reach - 1)
        if (
            reach > 0
            and not is_blank(own)
            and (role := exact_role(f"{above} {own}") or exact_role(f"{own} {above}"))
        ):
            found[at] = role
