"""Several sets of weights, as lines, a chart and a workbook."""

from collections.abc import Mapping, Sequence

from bot.conversation.display import short
from bot.conversation.replies import Reply
from bot.conversation.turn import Turn
from bot.messages import File
from engine.consensus.comparing import Weights, distance, rank_agreement
from engine.consensus.sheets import Table, workbook
from engine.documents.formats import decimal
from engine.grid.model import Criterion, Grid
from engine.grid.weights import gains, percents, shown


def from_text(grid: Grid, criteria: Sequence[Criterion]) -> list[float]:
    """What the sentences give, before any pin, merge or drop."""
    weights = percents(gains(grid.evidence))
    return [weights.get(each.code, 0.0) for each in criteria]


def percent(turn: Turn, value: float) -> str:
    return shown(round(10 * value), turn.language)


def named(turn: Turn, criterion: Criterion) -> str:
    return f"{criterion.code} {short(criterion.name[turn.language], 60)}"


def objective_lines(
    turn: Turn, criteria: Sequence[Criterion], columns: Mapping[str, Weights], positions: Sequence[int]
) -> list[str]:
    lines = []
    for at in positions:
        figures = (f"{short(name, 30)} {percent(turn, weights[at])}" for name, weights in columns.items())
        lines += [named(turn, criteria[at]), f"     {' · '.join(figures)}"]
    return lines or [turn.say("weighing.no_difference")]


def pair_line(turn: Turn, columns: Mapping[str, Weights], one: str, other: str) -> str:
    rho = rank_agreement(columns[one], columns[other])
    return turn.say(
        "weighing.pair",
        one=short(one, 40),
        other=short(other, 40),
        rho="–" if rho is None else decimal(rho, turn.language, 2),
        points=decimal(distance(columns[one], columns[other]), turn.language, 0),
    )


def files(
    turn: Turn,
    criteria: Sequence[Criterion],
    bars: Mapping[str, Weights],
    marks: Mapping[str, Weights],
    title: str,
) -> list[Reply]:
    from engine.consensus.chart import side_by_side

    columns, name = {**bars, **marks}, turn.say("weighing.file")
    headings = [(turn.say("tender.code"), 10), (turn.say("tender.criterion"), 40)]
    rows: list[list[str | float]] = [
        [each.code, each.name[turn.language], *(round(weights[at], 1) for weights in columns.values())]
        for at, each in enumerate(criteria)
    ]
    table = Table(
        name.capitalize(), turn.say("weighing.in_percent"), headings + [(n, 18) for n in columns], rows
    )
    picture = side_by_side(criteria, bars, marks, title, turn.language)
    return [
        Reply(turn.say("weighing.chart"), file=File(f"{name}.png", picture), private=True),
        Reply(
            turn.say("weighing.figures"), file=File(f"{name}.xlsx", workbook(title, [table])), private=True
        ),
    ]
