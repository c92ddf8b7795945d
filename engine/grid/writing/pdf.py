"""The grid as a PDF that a design team can read with nothing else at hand."""

import io
import textwrap
from typing import Any
from xml.sax.saxutils import escape

from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import cm
from reportlab.platypus import Image, Paragraph, SimpleDocTemplate, Table

from engine.documents.fonts import BOLD, FONT
from engine.grid.model import Evidence, Grid
from engine.grid.writing.chart import BLUE, chart
from engine.grid.writing.table import criteria_table
from engine.grid.writing.wording import emphasised, evidence_for, method, place, record, status
from prompts.catalog import Language, say

_QUOTES = 2
_BODY = ParagraphStyle("body", fontName=FONT, fontSize=9, leading=12.5, spaceAfter=4)
_QUOTE = ParagraphStyle("quote", _BODY, leftIndent=12, textColor="#333333")
_STRONG = ParagraphStyle("strong", _BODY, fontName=BOLD, keepWithNext=True)
_HEADING = ParagraphStyle("heading", _STRONG, fontSize=12, leading=16, spaceBefore=12, textColor=BLUE)
_TITLE = ParagraphStyle("title", _HEADING, fontSize=18, leading=23, spaceBefore=0)


def _text(text: str, style: ParagraphStyle = _BODY) -> Paragraph:
    return Paragraph(escape(text), style)


def grid_pdf(grid: Grid, title: str, language: Language) -> bytes:
    def said(key: str, style: ParagraphStyle = _BODY) -> Paragraph:
        return _text(say(f"tender.{key}", language, total=grid.total), style)

    def footer(canvas: Any, page: Any) -> None:
        canvas.setFont(FONT, 7.5)
        canvas.drawString(2.2 * cm, 1.2 * cm, textwrap.shorten(f"{status(grid, language)} · {title}", 105))
        canvas.drawRightString(A4[0] - 2.2 * cm, 1.2 * cm, str(page.page))

    story = [said("grid_title", _TITLE), _text(title, _STRONG), _text(status(grid, language)), said("intro")]
    story.append(Image(io.BytesIO(chart(grid, title, language)), 15 * cm, 19 * cm, kind="proportional"))
    story += [said("criteria_title", ParagraphStyle("over_table", _HEADING, keepWithNext=False))]
    story += [_table(grid, language), said("about_sentences")]
    story += [said("method_title", _HEADING), _text(method(grid, language))]
    for heading, lines in record(grid, language):
        story += [_text(heading, _STRONG), *(_text(line, _QUOTE) for line in lines)]
    story.append(said("quotes_title", _HEADING))
    for row in grid.weighted:
        if quotes := evidence_for(grid, row)[:_QUOTES]:
            story.append(_text(f"{row.criterion.code} {row.criterion.name[language]}", _STRONG))
            story += [
                _text(f"“{textwrap.shorten(each.text, 600)}” ({_about(grid, each, language)})", _QUOTE)
                for each, _ in quotes
            ]
    saved = io.BytesIO()
    margins: dict[str, Any] = {f"{side}Margin": 2 * cm for side in ("left", "right", "top", "bottom")}
    document = SimpleDocTemplate(saved, pagesize=A4, title=title, author="", invariant=True, **margins)
    document.build(story, onFirstPage=footer, onLaterPages=footer)
    return saved.getvalue()


def _about(grid: Grid, sentence: Evidence, language: Language) -> str:
    return "; ".join(filter(None, (place(grid, sentence, language), emphasised(sentence, language))))


def _table(grid: Grid, language: Language) -> Table:
    cells, shaded = list[list[Any]](), []
    for printed in criteria_table(grid, language):
        if printed.is_heading:
            shaded.append(len(cells))
            cells.append([printed.code, _text(printed.name, _STRONG), *printed.figures])
        else:
            descriptions = [_text(each, _QUOTE) for each in printed.descriptions]
            cells.append([_text(printed.code), [_text(printed.name), *descriptions[:1]], *printed.figures])
            cells += [["", each, "", "", ""] for each in descriptions[1:]]  # a row cannot span pages
    style: list[Any] = [
        ("FONT", (0, 0), (-1, -1), FONT, 9),
        ("ALIGN", (2, 0), (-1, -1), "RIGHT"),
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        ("LINEBELOW", (0, 0), (-1, -1), 0.3, "#b8c4d0"),
        *(("BACKGROUND", (0, row), (-1, row), "#e3ebf3") for row in shaded),
        *(("FONT", (0, row), (-1, row), BOLD, 9) for row in shaded),
        *(("NOSPLIT", (0, row), (-1, row + 1)) for row in shaded[1:-1]),
    ]
    return Table(cells, [1.8 * cm, 9.9 * cm, 1.6 * cm, 1.8 * cm, 1.5 * cm], style=style, repeatRows=1)
