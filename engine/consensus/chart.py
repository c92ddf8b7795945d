"""Several sets of weights in one picture, a row for each objective."""

import textwrap
from collections.abc import Mapping, Sequence

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from engine.consensus.comparing import Weights
from engine.documents.formats import percent
from engine.grid.model import Criterion
from engine.grid.writing.chart import as_png
from prompts.catalog import Language

_BARS = ("#a9c3da", "#f0cf9c")
_MARKS = ("#1b4f72", "#b03a2e", "#1e8449", "#6c3483", "#111111", "#b9770e", "#117a8b")
_SHAPES = "osD^vPX*"


def side_by_side(
    criteria: Sequence[Criterion],
    bars: Mapping[str, Weights],
    marks: Mapping[str, Weights],
    title: str,
    language: Language,
) -> bytes:
    """One or two sets as bars, the first of which orders the rows, and the others as marks over them."""
    columns = [*bars.values(), *marks.values()]
    order = sorted(range(len(criteria)), key=lambda at: -columns[0][at])
    order = [at for at in order if any(column[at] for column in columns)]
    figure = Figure(figsize=(7, 1.5 + 0.1 * len(columns) + 0.45 * len(order)), dpi=150, layout="constrained")
    axes, drawn, height = figure.subplots(), list[Artist](), 0.76 / len(bars)
    for number, weights in enumerate(bars.values()):
        places = [row - 0.38 + height * (number + 0.5) for row in range(len(order))]
        drawn.append(axes.barh(places, [weights[at] for at in order], height, color=_BARS[number])[0])
    for number, weights in enumerate(marks.values()):
        # Staggered, so that equal weights do not hide each other.
        places = [row - 0.3 + 0.6 * (number + 0.5) / len(marks) for row in range(len(order))]
        shape, colour = _SHAPES[number % len(_SHAPES)], _MARKS[number % len(_MARKS)]
        drawn += axes.plot([weights[at] for at in order], places, shape, color=colour, ms=5, clip_on=False)
    names = (f"{criteria[at].code} {criteria[at].name[language]}" for at in order)
    wrapped = [textwrap.fill(name, 32, max_lines=2, placeholder="…") for name in names]
    axes.set_yticks(range(len(order)), wrapped, fontsize=9.5, linespacing=0.95, parse_math=False)
    axes.set(ylim=(len(order) - 0.5, -0.5), xlim=(0, None), axisbelow=True)
    axes.xaxis.set_major_formatter(lambda value, _: percent(value, language))
    axes.grid(axis="x", color="#e5e5e5")
    axes.tick_params(length=0)
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    labels = [name if len(name) < 25 else f"{name[:23]}…" for name in (*bars, *marks)]
    legend = figure.legend(drawn, labels, loc="outside lower center", ncols=3, frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)
    figure.suptitle(textwrap.shorten(title, 70, placeholder="…"), fontsize=11, parse_math=False)
    return as_png(figure)
