"""The criteria as an Italian Word document, to go into the tender's own papers."""

import io
from datetime import UTC, datetime
from functools import partial

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt

from engine.grid.model import Grid
from engine.grid.reading.sentences import clean
from engine.grid.writing.table import criteria_table
from engine.grid.writing.wording import rounding, status, warnings
from prompts.catalog import say

_WIDTHS = (Cm(1.8), Cm(9.9), Cm(1.5), Cm(2.2), Cm(1.6))


def criteria_document(grid: Grid, title: str) -> bytes:
    italian = partial(_italian, total=grid.total)
    document = docx.Document()
    page = document.sections[0]
    page.page_width, page.page_height, page.left_margin, page.right_margin = Cm(21), Cm(29.7), Cm(2), Cm(2)
    normal = document.styles["Normal"]
    normal.font.name, normal.font.size = "Calibri", Pt(10.5)
    normal.element.get_or_add_rPr().append(OxmlElement("w:lang", {qn("w:val"): "it-IT"}))
    about = document.core_properties
    about.title, about.author, about.comments, about.language = italian("criteria_title"), "", "", "it-IT"
    about.created = about.modified = datetime.now(UTC)
    document.add_heading(italian("criteria_title"), 1)
    document.add_paragraph(f"{clean(title)}\n{clean(status(grid, 'it'))}")
    document.add_paragraph(italian("criteria_intro"))
    table = document.add_table(0, len(_WIDTHS), "Table Grid")
    table.autofit = False
    for column, width in zip(table.columns, _WIDTHS, strict=True):
        column.width = width

    for printed in criteria_table(grid, "it"):
        row = table.add_row()
        row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
        texts = printed.code, printed.name, *printed.figures
        for column, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            paragraph = cell.paragraphs[0]
            paragraph.add_run(text).bold = printed.is_heading or column == 1
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if column > 1 else None
            paragraph.paragraph_format.keep_with_next = printed.is_heading
            if printed.is_heading:
                fill = OxmlElement("w:shd", {qn("w:val"): "clear", qn("w:fill"): "E3EBF3"})
                cell._tc.get_or_add_tcPr().append(fill)
        for description in printed.descriptions:
            row.cells[1].add_paragraph(description)
    table.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
    document.add_paragraph(" ".join([italian("about_sentences"), *rounding(grid, "it")]))
    if notes := warnings(grid, "it"):
        document.add_heading(italian("warnings"), 2)
        for note in notes:
            document.add_paragraph(clean(note), "List Bullet")
    document.add_heading(italian("scoring_title"), 2)
    document.add_paragraph(italian("scoring_method"))
    document.add_paragraph().add_run(italian("scoring_to_fill")).italic = True
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


def _italian(key: str, total: int) -> str:
    return say(f"tender.{key}", "it", total=total)
