import io
import textwrap
import zipfile
import zlib

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from bot.demo.tour import BRIEF, SCHEDULE, demo_file
from engine.grid.buildings import about_a_school
from engine.grid.reading import briefs
from engine.grid.reading.briefs import is_brief, read_brief, read_lines, read_paragraph
from engine.grid.reading.limits import LIMITS
from engine.grid.reading.objective_sheet import read_criteria
from engine.refusal import Refusal
from tests.grid.samples import hyphenated, typeset

LAW = "Il documento è redatto ai sensi dell'art. 3 del D.Lgs. 36/2023 e del D.M. 18/12/1975 dall'ing. Rossi."
COST = "L'importo è di € 1.250.000,00 per circa 2.400 mq."
ROOMS = "Le aule saranno riconfigurabili rapidamente attraverso pareti scorrevoli e arredamenti componibili."
CLASS = "L'edificio raggiungerà la classe A."
GARDEN = "Il giardino della Scuola Primaria Grazia Deledda di Santa Teresa Gallura resterà aperto al Comune."
ITEMS = ["• una biblioteca aperta al quartiere;", "• un orto didattico."]
SECTIONS = {
    "1. Premessa": [f"{LAW} {COST}"],
    "2. Obiettivi": [f"{ROOMS} {CLASS} {GARDEN}", "Si chiedono inoltre:", *ITEMS],
}
EXPECTED = [LAW, COST, ROOMS, CLASS, GARDEN, "Si chiedono inoltre:", *(item[2:] for item in ITEMS)]


def texts(brief):
    return [sentence.text for sentence in brief.sentences]


def as_text(width=60):
    blocks = ["INDICE", "1. Premessa 2\n2. Obiettivi 3"]
    for title, paragraphs in SECTIONS.items():
        blocks += [title, *("\n".join(hyphenated(paragraph, width)) for paragraph in paragraphs)]
    return "\n\n".join(blocks)


def as_markdown():
    blocks = ["- [1. Premessa](#1)\n- [2. Obiettivi](#2)"]
    for title, paragraphs in SECTIONS.items():
        blocks += [f"## {title}", *(textwrap.fill(each.replace("•", "-"), 50) for each in paragraphs)]
    return "\n\n".join(blocks).replace("aule", "**aule**")


def as_word(styled=True):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Una scuola aperta e flessibile"
    for title, paragraphs in SECTIONS.items():
        if styled:
            document.add_heading(title)
        else:
            document.add_paragraph().add_run(title).bold = True
        for paragraph in paragraphs:
            if paragraph.startswith("•"):
                document.add_paragraph(paragraph[2:], "List Bullet")
            elif styled:
                document.add_paragraph(paragraph)
            else:
                document.add_table(1, 1).cell(0, 0).text = paragraph
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


FILES = {
    "pdf": lambda: typeset(SECTIONS, lines_a_page=8),
    "narrow pdf": lambda: typeset(SECTIONS, width=38, lines_a_page=9),
    "word": as_word,
    "word with tables and bold headings": lambda: as_word(styled=False),
    "markdown": lambda: as_markdown().encode(),
    "text": lambda: as_text().encode(),
    "windows text": lambda: as_text(45).replace("\n", "\r\n").encode("cp1252"),
    "notepad unicode": lambda: as_text(500).encode("utf-16"),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_format_gives_the_same_sentences_and_sections(kind):
    data = FILES[kind]()
    brief = read_brief(data, "dip")
    assert texts(brief) == EXPECTED
    assert [brief.headings[each.section] for each in brief.sentences[1:3]] == list(SECTIONS)
    assert is_brief(data, "dip")


def test_a_sentence_keeps_the_page_that_it_starts_on():
    brief = read_brief(typeset(SECTIONS, lines_a_page=9), "dip.pdf")
    pages = {each.text: each.page for each in brief.sentences}
    assert (pages[LAW], pages[ROOMS], pages[GARDEN]) == (1, 1, 2)


@given(st.integers(25, 140))
def test_a_paste_reads_the_same_at_any_wrapping(width):
    paragraph = " ".join([LAW, COST, ROOMS, CLASS, GARDEN])
    assert texts(read_paragraph("\n".join(hyphenated(paragraph, width)))) == EXPECTED[:5]


@given(st.text("aA .-•\n\f#1)o:è|", max_size=80))
def test_any_text_is_read_or_refused(text):
    try:
        brief = briefs._read(text.encode(), "dip.txt")  # without a process for each text
    except Refusal as refusal:
        assert refusal.message("it")
    else:
        assert all(each.text and each.section < len(brief.headings) for each in brief.sentences)


def test_a_compound_keeps_its_hyphen_where_the_brief_spells_it_so():
    brief = read_paragraph("Ha un valore socio-\nculturale alto. Resta un polo socio-culturale.")
    assert texts(brief)[0] == "Ha un valore socio-culturale alto."


def test_a_numbered_list_is_not_taken_for_headings():
    text = "OBIETTIVI\nSi chiedono:\n1. Aule flessibili\n2. Spazi verdi\n3. Luce naturale\nAltro non serve."
    brief = read_brief(text.encode(), "dip.txt")
    assert brief.headings == ("", "OBIETTIVI")
    assert texts(brief)[1:3] == ["Aule flessibili", "Spazi verdi"]


def test_lines_are_answered_one_for_one():
    assert texts(read_lines(b"Uno. Due.\r\n42\n\nUno. Due.\n", "x")) == ["Uno. Due.", "42", "Uno. Due."]


def scan(scanned, written=0):
    saved = io.BytesIO()
    canvas = Canvas(saved)
    for page in range(written + scanned):
        if page < written:
            for n, line in enumerate(textwrap.wrap(" ".join(EXPECTED), 60 + page)):
                canvas.drawString(50, 700 - 14 * n, line)
        else:
            canvas.drawImage(ImageReader(Image.new("L", (60, 80), 200)), 0, 0, 595, 842)
            canvas.drawString(50, 20, "Protocollo n. 1234")
        canvas.showPage()
    canvas.save()
    return saved.getvalue()


def blank_pages(count):
    saved = io.BytesIO()
    canvas = Canvas(saved)
    for _ in range(count):
        canvas.showPage()
    canvas.save()
    return saved.getvalue()


def swollen_word():
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * (LIMITS["markup"] + 1) * 2**20)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("make", "key"),
    [
        (lambda: scan(3), "briefs.scanned"),
        (lambda: scan(9, written=1), "briefs.scanned"),
        (lambda: typeset(SECTIONS, password="secret"), "files.password"),
        (lambda: typeset(SECTIONS)[:300], "files.damaged"),
        (lambda: as_word()[:-200], "files.damaged"),
        (lambda: blank_pages(LIMITS["pages"] + 1), "briefs.limit_pages"),
        (lambda: blank_pages(1), "briefs.no_sentences"),
        (swollen_word, "briefs.limit_markup"),
        (lambda: b"Una frase. " * (LIMITS["sentences"] + 1), "briefs.limit_sentences"),
        (lambda: b"- a\n" * (LIMITS["lines"] + 1), "briefs.limit_lines"),
        (lambda: b"{\\rtf1 testo}", "briefs.other_format"),
        (lambda: b"", "files.empty"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(make, key):
    with pytest.raises(Refusal) as refused:
        read_brief(make(), "dip")
    assert refused.value.key == key


def test_a_scanned_annex_is_reported_and_the_rest_is_read():
    assert read_brief(scan(1, written=2), "dip.pdf").source.scanned_pages == (3,)


def test_plans_are_not_briefs():
    assert not is_brief(demo_file(SCHEDULE).content, "plan")
    assert not is_brief(demo_file("look-ahead.csv").content, "week.txt")
    assert not is_brief(b"task\nhang drywall level 3\npaint walls level 2\n", "week.txt")


def test_a_brief_is_known_for_a_school_s_by_its_words():
    assert about_a_school(read_brief(demo_file(BRIEF).content, BRIEF).sentences)
    assert not about_a_school(
        read_paragraph("Il reparto avrà camere singole. I pazienti vedranno il parco.").sentences
    )


def test_own_objectives_are_read_as_people_save_them():
    clean = read_criteria(
        b"code,name,description\nH.1,Igiene,Percorsi puliti\nH.2,Quiete,Camere silenziose\n"
    )
    typed = b"Obiettivi;;\r\n\r\nCodice;NOME;Descrizione\r\n"
    typed += b"H.1;Igiene;Percorsi puliti\r\n;;\r\nH.2;Quiete;Camere silenziose"
    assert read_criteria(typed) == clean and [each.code for each in clean] == ["H.1", "H.2"]
    with pytest.raises(Refusal, match="Row 3 repeats"):
        read_criteria(b"code,name,description\nH.1,a,b\nh.1,c,d\n")


@pytest.mark.parametrize("make", [as_word, lambda: typeset(SECTIONS)], ids=["word", "pdf"])
def test_a_zipped_schedule_is_no_brief_for_the_document_beside_it(make):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("narrative", make())
        archive.writestr("update.xer", demo_file(SCHEDULE).content)
    assert not is_brief(saved.getvalue(), "update.zip")


def test_a_tenders_own_table_of_criteria_is_read_as_objectives():
    rows = [
        "N.;Criterio;Descrizione;Punti max",
        "1;Qualità;;40",
        "1.1;Luce;Ambienti luminosi;25",
        "1.2;Quiete;Poco rumore;15",
    ]
    criteria = read_criteria("\n".join([*rows, "2;Energia;Bassi consumi;30", ";Totale;;70"]).encode())
    assert [(c.code, c.group["it"]) for c in criteria] == [
        ("1.1", "Qualità"),
        ("1.2", "Qualità"),
        ("2", "Energia"),
    ]


def test_a_pdf_with_a_hole_in_a_page_is_refused():
    page = zlib.compress("".join(f"BT ({n * n}) Tj ET\n" for n in range(200)).encode())

    def with_stream(content):
        return typeset(SECTIONS) + b"\n99 0 obj <</Filter /FlateDecode>> stream\n" + content + b"\nendstream"

    assert read_brief(with_stream(page[:-4]), "dip.pdf")
    with pytest.raises(Refusal, match="damaged"):
        read_brief(with_stream(page[:100] + bytes(60) + page[160:]), "dip.pdf")
