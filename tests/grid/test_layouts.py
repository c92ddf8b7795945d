"""Footnotes, tables and laws' numbers read the same in every format."""

import io
import zipfile

import docx
import pytest
from reportlab.pdfgen.canvas import Canvas

from engine.grid.reading.briefs import read_brief

BEFORE = "Il lotto confina con il parco urbano. Le aule si apriranno tutte verso il giardino della scuola."
ROWS = [
    ("Palestra", "600", "Aperta al quartiere. Con ingresso proprio."),
    ("Mensa", "200", "Esclusa dal presente appalto."),
]
EXPECTED = [*(f"{each.rstrip('.')}." for each in BEFORE.split(". ")), *(" – ".join(row) for row in ROWS)]


def as_pdf():
    canvas = Canvas(saved := io.BytesIO())
    text = canvas.beginText(50, 120)
    text.setFont("Helvetica", 11, 14)
    text.textOut("Il lotto confina con il parco urbano.")
    for size, rise, words in ((7, 4, "1"), (11, 0, " Le aule si apriranno tutte")):
        text.setFont("Helvetica", size, 14)
        text.setRise(rise)
        text.textOut(words)
    canvas.drawText(text)
    canvas.setFont("Helvetica", 8)
    canvas.drawString(50, 70, "1 Si veda il piano del verde.")
    canvas.showPage()
    canvas.setFont("Helvetica", 11)
    canvas.drawString(50, 780, "verso il giardino della scuola.")
    for top, row in zip((750, 715), ROWS, strict=True):
        words = row[2].split()
        for x, y, cell in (
            (50, 0, row[0]),
            (150, 0, row[1]),
            (220, 0, " ".join(words[:3])),
            (220, 14, " ".join(words[3:])),
        ):
            canvas.drawString(x, top - y, cell)
    canvas.save()
    return saved.getvalue()


def as_word():
    document = docx.Document()
    document.add_paragraph(BEFORE)
    for row, texts in zip(document.add_table(2, 3).rows, ROWS, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def as_odt():
    noted = BEFORE.replace("urbano.", "urbano.<t:note><t:p>Si veda il piano del verde.</t:p></t:note>")
    cells = ("".join(f"<b:table-cell><t:p>{cell}</t:p></b:table-cell>" for cell in row) for row in ROWS)
    rows = "".join(f"<b:table-row>{each}</b:table-row>" for each in cells)
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.text")
        body = f"<o:body><o:text><t:p>{noted}</t:p><b:table>{rows}</b:table></o:text></o:body>"
        archive.writestr(
            "content.xml", f'<o:document xmlns:o="o" xmlns:t="t" xmlns:b="b">{body}</o:document>'
        )
    return saved.getvalue()


def as_markdown():
    first, second = (f"| {' | '.join(row)} |" for row in ROWS)
    return f"# Spazi\n\n{BEFORE}\n\n{first}\n|---|---|---|\n{second}\n".encode()


@pytest.mark.parametrize("saved", [as_pdf, as_word, as_odt, as_markdown])
def test_a_footnote_is_left_out_and_a_row_is_one_sentence(saved):
    assert [each.text for each in read_brief(saved(), "dip").sentences] == EXPECTED


def test_a_laws_number_that_opens_a_line_is_no_heading():
    text = (
        "Si applica il decreto legislativo del 2023, n.\n36. L'opera ricade nel centro del\nComune di Prova."
    )
    brief = read_brief(text.encode(), "dip.txt")
    assert (
        brief.headings == ("",)
        and brief.sentences[1].text == "L'opera ricade nel centro del Comune di Prova."
    )
