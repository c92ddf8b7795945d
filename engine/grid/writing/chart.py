"""The bar chart, sized for a phone."""

import io
import textwrap
import warnings

from matplotlib.figure import Figure

from engine.grid.model import Grid
from engine.grid.weights import shown
from engine.grid.writing.wording import status
from prompts.catalog import Language, say

BLUE, AMBER = "#24567f", "#c77d1a"


def chart(grid: Grid, title: str, language: Language) -> bytes:
    rows = grid.weighted
    figure = Figure(figsize=(7, 1.1 + 0.36 * len(rows)), dpi=150, layout="constrained")
    axes = figure.subplots()
    places = range(len(rows))
    bars = axes.barh(
        places, [row.tenths for row in rows], 0.68, color=[AMBER if r.pin else BLUE for r in rows]
    )
    axes.bar_label(bars, [shown(row.tenths, language) for row in rows], padding=3, fontsize=10)
    names = [f"{row.criterion.code} {row.criterion.name[language]}" for row in rows]
    wrapped = [textwrap.fill(name, 36, max_lines=2, placeholder="…") for name in names]
    axes.set_yticks(places, wrapped, fontsize=9.5, linespacing=0.95, parse_math=False)
    axes.set(xticks=[], xlim=(0, 1.17 * rows[0].tenths), ylim=(len(rows) - 0.4, -0.6))
    axes.tick_params(length=0)
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    heading = [textwrap.shorten(line, 70, placeholder="…") for line in (title, status(grid, language))]
    figure.suptitle("\n".join(heading), fontsize=11, parse_math=False)
    if any(row.pin for row in rows):
        figure.supxlabel(f"■ {say('tender.pinned', language)}", color=AMBER, fontsize=9)
    return as_png(figure)


def as_png(figure: Figure) -> bytes:
    picture = io.BytesIO()
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # a glyph that the font lacks
        figure.savefig(picture, format="png")
    return picture.getvalue()
