"""The table of criteria, as the Word document and the PDF both print it."""

from dataclasses import dataclass

from engine.grid.model import Grid
from engine.grid.weights import TENTHS, by_group, points_shown, shown
from engine.grid.writing.wording import evidence_for, name_of
from prompts.catalog import Language, say


@dataclass(frozen=True, slots=True)
class Printed:
    code: str
    name: str
    figures: tuple[str, str, str]  # the sentences that it rests on, its weight and its points
    descriptions: tuple[str, ...] = ()
    is_heading: bool = False


def criteria_table(grid: Grid, language: Language) -> list[Printed]:
    """A group is a criterion, with its objectives as sub-criteria. One that is its own group stands alone."""

    def figures(sentences: object, tenths: int, points: float) -> tuple[str, str, str]:
        return str(sentences), shown(tenths, language), points_shown(points, language)

    code, name, *headings = (
        say(f"tender.{key}", language)
        for key in ("code", "criteria_and_sub", "sentences", "weight", "points")
    )
    table = [Printed(code, name, (headings[0], headings[1], headings[2]), is_heading=True)]
    for group, rows in by_group(grid, language).items():
        if [row.criterion.name[language] for row in rows] != [group]:
            sums = figures("", sum(row.tenths for row in rows), sum(row.points for row in rows))
            table.append(Printed("", group, sums, is_heading=True))
        for row in rows:
            whole = row.criterion.description[language]
            parts = tuple(part.description[language] for part in row.parts)
            table.append(
                Printed(
                    row.criterion.code.replace("+", " + "),
                    name_of(grid, row, language),
                    figures(len(evidence_for(grid, row)), row.tenths, row.points),
                    tuple(filter(None, parts if " ".join(parts) == whole else (whole,))),
                )
            )
    return [
        *table,
        Printed("", say("tender.total", language), figures("", TENTHS, grid.total), is_heading=True),
    ]
