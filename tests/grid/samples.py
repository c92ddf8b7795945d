"""Briefs as people save them, and grids with known weights."""

import io
import textwrap

from reportlab.pdfgen.canvas import Canvas

from engine.grid.criteria import built_in
from engine.grid.model import Brief, Draft, Sentence, Source


def draft_of(*sentences, edits=()):
    """Each sentence is (text, section, labels)."""
    said = tuple(Sentence(text, 1 + section, section, labels) for text, section, labels in sentences)
    source = Source("dip.pdf", "ab" * 32, 3, model="model+1")
    return Draft((Brief(source, ("", "1. Obiettivi", "2. Requisiti"), said, built_in()),), tuple(edits))


def typeset(sections, width=70, lines_a_page=12, password=None):
    """A PDF with contents, running header and footer, bold headings and hyphens. A section is a heading
    and its paragraphs."""
    lines = [("Indice", True, 1)] + [
        (f"{title} {'.' * 20} {n}", False, 0) for n, title in enumerate(sections, 2)
    ]
    for title, paragraphs in sections.items():
        lines.append((title, True, 1))
        for paragraph in paragraphs:
            lines += [(line, False, not n) for n, line in enumerate(hyphenated(paragraph, width))]
    saved = io.BytesIO()
    canvas = Canvas(saved, encrypt=password, invariant=True)
    for page, start in enumerate(range(0, len(lines), lines_a_page), 1):
        canvas.setFont("Helvetica", 8)
        canvas.drawString(50, 810, "Comune di Prova – Una scuola aperta e flessibile")
        canvas.drawString(50, 30, f"Documento di indirizzo, pag. {page}")
        height = 785
        for text, bold, gap in lines[start : start + lines_a_page]:
            height -= 12 + 5 * gap
            canvas.setFont("Helvetica-Bold" if bold else "Helvetica", 10)
            canvas.drawString(50, height, text)
        canvas.showPage()
    canvas.save()
    return saved.getvalue()


def hyphenated(paragraph, width):
    lines = textwrap.wrap(paragraph, width, break_on_hyphens=False)
    for n in range(len(lines) - 1):
        word = lines[n + 1].split()[0]
        if len(word) > 7 and word.isalpha() and word.islower():
            lines[n], lines[n + 1] = f"{lines[n]} {word[:4]}-", lines[n + 1][4:]
    return lines
