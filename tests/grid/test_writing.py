import io
import shutil
import subprocess

import docx
import openpyxl
import pypdfium2
import pytest
from PIL import Image

from engine.grid.criteria import built_in
from engine.grid.editing import settle
from engine.grid.model import Edit
from engine.grid.writing.chart import chart
from engine.grid.writing.pdf import grid_pdf
from engine.grid.writing.word import criteria_document
from engine.grid.writing.workbook import grid_workbook
from tests.grid.samples import draft_of

AWKWARD = "=1+1 <b>& $x^{ $"
TOTAL = Edit("total", amount=70, by="Cleo")
GRID = settle(
    draft_of(
        (f"{AWKWARD} aule", 1, {"O.1": 0.9}),
        ("Lavoro di gruppo.", 1, {"L.1": 0.6}),
        ("Luce naturale.", 2, {"F.1": 0.7}),
        edits=[
            Edit("exclude", targets=(f"{'ab' * 8}/2",), by="Cleo"),
            Edit("pin", ("L.1",), amount=30, reason="the council's priority", by="Cleo"),
            Edit("add", ("X.1",), amount=10, name=AWKWARD, by="Cleo"),
            TOTAL,
        ],
    )
)


def test_the_word_document_is_italian_and_its_points_add_up():
    document = docx.Document(io.BytesIO(criteria_document(GRID, AWKWARD)))
    rows = [[cell.text for cell in row.cells] for row in document.tables[0].rows]
    assert {row[0]: row[4] for row in rows[1:] if row[0]} == {"O.1": "42", "L.1": "21", "X.1": "7"}
    assert rows[-1] == ["", "Totale", "", "100,0%", "70"]
    assert any(row[1].startswith("Flessibilità spaziale\nGli spazi") for row in rows)
    assert "Bozza, non pubblicata" in document.paragraphs[1].text


def test_the_pdf_records_how_the_grid_came_about():
    pages = pypdfium2.PdfDocument(grid_pdf(GRID, AWKWARD, "en"))
    text = " ".join(" ".join(page.get_textpage().get_text_range().split()) for page in pages)
    for recorded in (
        "ab" * 32,
        "model+1",
        "Sections excluded 2 Requisiti",
        "priority (Cleo)",
        f"“{AWKWARD} aule” (p. 2)",
    ):
        assert recorded in text


def test_the_chart_draws_any_name():
    assert Image.open(io.BytesIO(chart(GRID, f"{AWKWARD} 学校", "it"))).format == "PNG"


def test_the_workbook_keeps_text_as_text():
    book = openpyxl.load_workbook(io.BytesIO(grid_workbook(GRID, AWKWARD, "en")))
    awkward = [c for sheet in book for row in sheet.rows for c in row if str(c.value).startswith("=1+1")]
    assert {cell.parent.title for cell in awkward} >= {"Grid", "Evidence", "Coefficients"}
    assert {cell.data_type for cell in awkward} == {"s"}
    assert [cell.value for cell in book["Evidence"][5]][:6] == [
        2,
        2,
        "1 Obiettivi",
        "Lavoro di gruppo.",
        "L.1",
        0.6,
    ]


# Three commissioners, and criteria worth 40 and 30. Each case is the settings, then any stray entries.
MARKS = [(0.8, 0.7, 0.9), (0.5, 0.6, 0.4), (0.6, 0.6, 0.6), (0.7, 0.8, 0.9)]
CASES = {
    "raw": ((0, 0, "before"), {}),
    "once": ((1, 0, "before"), {}),
    "twice": ((2, 0, "before"), {}),
    "threshold before": ((1, 48, "before"), {}),
    "threshold after": ((1, 48, "after"), {}),
    "missing": ((0, 0, "before"), {"G3": None}),
    "out of range": ((0, 0, "before"), {"G3": 8}),
}


@pytest.fixture(scope="module")
def rankings(tmp_path_factory):
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice recalculates the formulas")
    folder = tmp_path_factory.mktemp("bids")
    grid = settle(draft_of(("Uno.", 1, {"O.1": 0.4, "L.1": 0.3}), edits=[TOTAL]))
    for name, (settings, strays) in CASES.items():
        book = openpyxl.load_workbook(io.BytesIO(grid_workbook(grid, "Gara", "en")))
        marks = {
            f"{c}{n}": mark for n, row in enumerate(MARKS, 3) for c, mark in zip("EFG", row, strict=True)
        }
        for cell, mark in (marks | strays).items():
            book["Coefficients"][cell] = mark
        for row, setting in enumerate(settings, 3):
            book["Ranking"][f"B{row}"] = setting
        book.save(folder / f"{name}.xlsx")
    office = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    subprocess.run(
        [*office, "--convert-to", "xlsx", "--outdir", folder / "out", *folder.glob("*.xlsx")], check=True
    )
    sheets = {name: openpyxl.load_workbook(folder / "out" / f"{name}.xlsx", data_only=True) for name in CASES}
    return {
        name: [tuple(c.value or None for c in row) for row in book["Ranking"]["E10:G11"]]
        for name, book in sheets.items()
    }


@pytest.mark.parametrize(
    ("case", "x", "y"),
    [
        ("raw", (47, "admitted", 2), (48, "admitted", 1)),
        ("once", (58.75, "admitted", 2), (60, "admitted", 1)),
        ("twice", (68.54, "admitted", 2), (70, "admitted", 1)),
        ("threshold before", (None, "excluded", None), (70, "admitted", 1)),
        ("threshold after", (58.75, "admitted", 2), (60, "admitted", 1)),
        ("missing", (None, "incomplete", None), (48, "admitted", None)),
        ("out of range", (None, "incomplete", None), (48, "admitted", None)),
    ],
)
def test_the_formulas_score_bids_as_tenders_do(rankings, case, x, y):
    assert rankings[case] == [x, y]


def test_a_criterion_longer_than_a_page_still_prints():
    everything = Edit("merge", tuple(criterion.code for criterion in built_in()))
    grid = settle(draft_of(("Aule.", 1, {"O.1": 0.9})), everything)
    assert len(pypdfium2.PdfDocument(grid_pdf(grid, "Gara", "it"))) >= 2
