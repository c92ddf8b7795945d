from io import BytesIO

import openpyxl
import pypdfium2
from pydantic import TypeAdapter

from bot.conversation.field import drafts
from engine.grid.criteria import built_in
from engine.grid.model import Criterion
from engine.grid.scorer import Scorer
from tests.support.site import SMALL, Site

FLEXIBLE = "Le aule dovranno essere flessibili e riconfigurabili grazie a pareti mobili."


def test_from_a_report_to_the_owner_s_pdf(site):
    luz, pepe = site.member("Luz", "campo", "es-MX"), site.member("Pepe", "planificador")
    assert pepe.one("idioma español").text == "Te escribiré en español."
    assert "Obra: buscar, vínculos" in luz.one("ayuda").text
    assert "50%" in luz.one("drywall nivel 3, a la mitad").text
    assert "Vinculada a" in luz.one("A320").text
    assert "1 cambio por trabajos hasta el 2 jun" in pepe.one("avance").text
    assert "Aprobado:" in pepe.one("aprobar 1 60%, empezó el 28 abr").text
    book = openpyxl.load_workbook(BytesIO(pepe.say("exportar")[-1].file.content))
    [row] = book["Avance"].iter_rows(min_row=2, values_only=True)
    assert (row[0], row[5], row[6].month) == ("A320", 60, 4)
    pdf = pypdfium2.PdfDocument(pepe.say("informe")[-1].file.content)
    assert "Informe de avance al 2 jun 2026" in pdf[0].get_textpage().get_text_range()


def test_a_grid_keeps_its_english_objectives(tmp_path, matcher, models):
    site = Site(tmp_path, matcher, Scorer.load(models))
    site.admin.attach("Maple.csv", SMALL)
    ana = site.member("Ana", "cliente", "es")
    ana.press(ana.one(f"párrafo {FLEXIBLE}"), "Agregar a la matriz")
    assert "Fijado en 20.0%" in ana.say("fijar L.1 en 20 puntos prioridad del municipio")[0].text
    shown = "\n".join(each.text for each in ana.say("matriz"))
    assert "Borrador, sin publicar" in shown and "O.1 Spatial flexibility" in shown
    assert "Aparece en 1 frase" in ana.one("explicar O.1").text
    assert sum(bool(each.file) for each in ana.say("exportar matriz")) == 3


def test_criteria_are_stored_without_spanish():
    adapter = TypeAdapter(Criterion)
    stored = adapter.dump_json(built_in()[0])
    read = adapter.validate_json(stored)
    assert b'"es"' not in stored and read == built_in()[0] and read.name["es"] == read.name["en"]


def test_a_draft_needs_a_number_of_weeks():
    assert drafts.takes(None, "de las próximas 3 semanas") and drafts.takes(None, "1 semana")
    assert not drafts.takes(None, "la losa esta semana")
