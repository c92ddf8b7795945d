"""Only aims are weighed, and people's decisions reach the grid and its documents."""

import io
import re

import docx
import pytest

from engine.grid.scorer import Scorer
from tests.conversation.grid.test_grids import publish, send, weights
from tests.support.site import Site

SEISMIC = "La priorità assoluta dell'intervento è che la struttura resista al terremoto."
SOLAR = "Se i fondi lo consentiranno, sul tetto si installerà un impianto fotovoltaico."
MOVABLE = "Le aule dovranno potersi unire e dividere con pareti mobili."
BRIEF = f"""# 1. Stato di fatto

Oggi la scuola ha un giardino incolto e nessuna rete wi-fi.

# 2. Obiettivi

{SEISMIC} {MOVABLE} {SOLAR}
Non dovranno esserci barriere architettoniche lungo i percorsi degli alunni.
Ogni aula avrà abbondante luce naturale e una buona acustica.

# 3. Requisiti

I materiali dovranno essere durevoli e di facile manutenzione.
La fornitura di computer e lavagne digitali non fa parte di questo appalto.
"""
CLINIC = """Il poliambulatorio dovrà accogliere i pazienti in sale d'attesa luminose e silenziose.
Gli accessi saranno sorvegliabili e i percorsi dei manutentori separati da quelli dei pazienti.
Ogni ambulatorio dovrà essere raggiungibile in sedia a ruote.
"""


@pytest.fixture(scope="module")
def scorer(models):
    return Scorer.load(models)


@pytest.fixture
def cleo(tmp_path, matcher, scorer):
    site = Site(tmp_path, matcher, scorer)
    send(site.admin, "dip.md", BRIEF.encode())
    return site.member("Cleo", "client")


def word_text(client):
    [content] = [
        each.file.content for each in client.say("export") if each.file and each.file.name.endswith("docx")
    ]
    document = docx.Document(io.BytesIO(content))
    cells = [cell for row in document.tables[0].rows for cell in row.cells]
    return "\n".join(each.text for each in (*document.paragraphs, *cells))


def test_the_existing_state_and_exclusions_weigh_nothing(cleo):
    shown = cleo.say("grid")[1]
    assert {"O.1", "I.2", "F.1", "G.1", "M.3"} <= weights(shown).keys() and not {"E.2", "P.1"} & weights(
        shown
    ).keys()
    assert "outside the contract 1, the existing state 1" in shown.text and "(1 sentence)" in shown.text


def test_an_emphasis_is_shown_and_can_be_changed(cleo):
    why = cleo.one("why M.3")
    assert "secondary ×0.5" in why.text
    assert (
        weights(cleo.one(f"emphasis {re.search(r'#([0-9]+)', why.text)[1]} 1"))["M.3"] > weights(why)["M.3"]
    )


def test_a_priority_outside_the_objectives_is_warned_of_and_becomes_a_criterion(cleo):
    shown = cleo.say("grid")[1]
    assert f"A stated priority has no weight: “{SEISMIC}”" in shown.text and SEISMIC in word_text(cleo)
    assert "is not in the grid" in cleo.one("quanto conta la sicurezza sismica?").text
    [listed] = cleo.press(shown, "Other aims")
    assert "seismic" in listed.text.lower()
    assert next(iter(weights(cleo.one("1")))) == "X.1"
    assert "(aggiunto dal committente)" in word_text(cleo) and "senza peso" not in word_text(cleo)


def test_the_method_and_the_whole_grid_can_be_asked_for(cleo):
    assert "summed confidence" in cleo.one("come vengono fuori questi pesi?").text
    assert weights(cleo.say("mostrami tutta la griglia")[-1]) == weights(cleo.say("grid")[1])
    assert "does not say that" in cleo.one("entro quando vanno presentate le offerte?").text


def test_edits_carry_over_to_a_revised_brief(cleo):
    for edit in (
        "exclude 3",
        "pin O.1 30% the council asked",
        "rename O.1 Aule mobili",
        "describe O.1 Si uniscono.",
    ):
        cleo.one(edit)
    revised = BRIEF.replace("# 3.", "# 3. Verde\n\nSi realizzerà un grande giardino alberato.\n\n# 4.")
    reply = send(cleo, "dip-2.md", revised.encode())[1]
    assert (
        "Sentences added: 1; removed: 0. Edits carried over: 4" in reply.text and "E.2: 0.0% → " in reply.text
    )
    assert weights(reply)["O.1"] == 300 and "G.1" not in weights(reply)
    assert "Aule mobili\nSi uniscono." in word_text(cleo)


def test_points_may_have_decimals(cleo):
    cleo.one("total 70")
    assert "10.7% · 7.5 points · O.1" in cleo.one("fissa O.1 7,5 punti come da delibera").text
    publish(cleo)
    assert "10,7%\n7,5\n" in word_text(cleo)


def test_another_building_is_offered_its_own_objectives(cleo):
    *_, offer = send(cleo, "poliambulatorio.txt", CLINIC.encode())
    assert "health buildings" in offer.text and "scolastic" not in word_text(cleo)
    assert "written by a language model" in cleo.press(offer, "Use them")[-1].text
    assert weights(cleo.say("grid")[1]) and "modello linguistico" in word_text(cleo)


def test_a_long_document_with_a_stray_aim_makes_no_grid(cleo):
    fees = "\n".join(
        f"La rata n. {n} del compenso è liquidata entro trenta giorni dalla fattura." for n in range(40)
    )
    assert "too few (1)" in send(cleo, "disciplinare.txt", f"{fees}\n{MOVABLE}".encode())[0].text
