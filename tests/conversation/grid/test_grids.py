import re

import pytest

from bot.demo.tour import BRIEF, demo_file
from bot.messages import Attachment
from engine.grid.scorer import Scorer
from tests.grid.samples import typeset
from tests.support.hospital import to_publish
from tests.support.site import SMALL, Site

FLEXIBLE = "Le aule dovranno essere flessibili e riconfigurabili grazie a pareti mobili."
BUDGET = "L'importo dei lavori è di € 900.000 ai sensi dell'art. 14 del D.Lgs. 36/2023."
SOLAR = "Il tetto ospiterà pannelli fotovoltaici che producano energia rinnovabile."
DOUBTFUL = "aule luminose con arredi mobili per il lavoro di gruppo"


@pytest.fixture(scope="module")
def scorer(models):
    return Scorer.load(models)


@pytest.fixture
def empty_site(tmp_path, matcher, scorer):
    return Site(tmp_path, matcher, scorer)


def send(person, name, content, **where):
    heard = person.site.deliver(person.message(attachment=Attachment("file", name), **where), content)
    return [each for each in heard if not each.text.endswith("%…")]


@pytest.fixture
def tender(empty_site):
    send(empty_site.admin, BRIEF, demo_file(BRIEF).content)
    return empty_site


@pytest.fixture
def cleo(tender):
    return tender.member("Cleo", "client")


@pytest.fixture
def carlo(tender):
    return tender.member("Carlo", "committee", "it")


def weights(reply):
    found = re.findall(r"(?m)^(\d+)[.,](\d)%(?: · [\d.,]+ \w+)? · ([A-Z]\.\d\S*) ", reply.text)
    return {code: int(whole + tenth) for whole, tenth, code in found}


def publish(client):
    return client.press(to_publish(client), "Yes")[0]


def test_a_wrapped_paste_needs_no_project(empty_site):
    reply = empty_site.admin.one(f"{FLEXIBLE} {BUDGET}".replace("flessibili e", "flessi-\nbili\ne"))
    assert f"1. “{FLEXIBLE}”\n     O.1 Spatial flexibility · " in reply.text
    assert f"2. “{BUDGET}”\n     not counted: norms, costs or procedure" in reply.text
    assert sum(weights(reply).values()) == 1000 and not empty_site.store.projects.all()
    [added] = empty_site.admin.press(reply, "Add to the grid")
    assert weights(added) == weights(reply) == weights(empty_site.admin.say("grid")[1])
    assert "already" in empty_site.admin.press(empty_site.admin.one(FLEXIBLE), "Add to the grid")[0].text


def test_a_task_does_not_load_the_scorer(tmp_path, matcher):
    site = Site(tmp_path, matcher)
    site.admin.attach("Maple.csv", SMALL)
    assert "Drywall" in site.admin.one("hang drywall level 3").text
    assert site.workshop.loaded._models["scorer"] is None


def test_one_tap_corrects_the_route_either_way(site, sam):
    paragraph = sam.one(FLEXIBLE)
    assert list(paragraph.buttons) == ["It is a task"]
    sam.press(paragraph, "It is a task")
    assert site.store.changes.latest_by(1, 2, 9)[0].kind == "mention"
    sam.say("undo")
    *_, doubt = sam.say(DOUBTFUL)
    assert f"1. “{DOUBTFUL}”" in sam.press(doubt, "It is a paragraph")[0].text
    assert not site.store.changes.latest_by(1, 2, 9)
    assert "1. “Aule ampie”" in sam.one("paragraph Aule ampie").text


def test_the_first_brief_starts_a_project_and_its_weights_add_up(empty_site):
    pdf = typeset({"1. Aule": [FLEXIBLE] * 2 + [BUDGET], "2. Energia": [SOLAR]}, lines_a_page=9)
    picture, reply = send(empty_site.admin, "Scuola Lecci.pdf", pdf)
    assert picture.file.content.startswith(b"\x89PNG") and "1 repeat" in reply.text
    assert [project.name for project in empty_site.store.projects.all()] == ["Scuola Lecci"]
    groups = re.findall(r"(\d+)\.(\d)%", reply.text.split("By group")[1].split("Sections")[0])
    assert sum(weights(reply).values()) == sum(int(a + b) for a, b in groups) == 1000
    assert f"“{SOLAR}”\n     p. 2" in empty_site.admin.one("why M.3?").text


def test_a_brief_of_another_kind_is_flagged_and_can_be_undone(cleo):
    before = weights(cleo.one("drop P.1"))
    _, reply, _ = send(cleo, "ospedale.txt", f"{SOLAR} Il reparto avrà venti camere di degenza.".encode())
    assert "does not look like a school" in reply.text and "new draft" in reply.text
    cleo.one("undo")
    assert weights(cleo.say("grid")[1]) == before
    assert "none states" in cleo.attach("conti.txt", BUDGET).text
    assert weights(send(cleo, BRIEF, demo_file(BRIEF).content)[1]) == before


@pytest.mark.parametrize(
    ("question", "codes"),
    [
        ("quanto pesa la flessibilità?", {"O.1", "O.2"}),
        ("How much does spatial flexibility weigh", {"O.1"}),
        ("peso di l1", {"L.1"}),
        ("perché L.1?", {"L.1"}),
        ("perché il verde pesa così poco?", {"E.2"}),
        ("why air quality", {"F.2"}),
        ("quanto pesa la sostenibilità ambientale?", {"M.1", "M.2", "M.3", "M.4"}),
        ("quanto vale il gruppo F?", {"F.1", "F.2"}),
        ("pesa più il verde o la manutenzione?", {"E.2", "G.1"}),
    ],
)
def test_plain_questions(cleo, question, codes):
    assert set(weights(cleo.one(question))) == codes


def test_top_lists_the_heaviest(cleo):
    assert list(weights(cleo.one("top 5"))) == list(weights(cleo.say("grid")[1]))[:5]


def test_the_client_revises_and_each_edit_can_be_undone(cleo):
    first = weights(cleo.say("grid")[1])
    assert "M.3" not in weights(cleo.one("exclude requisiti tecnici"))
    assert "4 Requisiti tecnici\n     excluded" in cleo.one("sections").text
    number = re.search(r"#(\d+)", cleo.one("why E.1").text)[1]
    assert "N.1" in weights(cleo.one(f"label {number} N.1"))
    assert "reason" in cleo.one("pin L.1 25").text
    assert weights(cleo.one("fissa L.1 al 25,5% priorità della giunta"))["L.1"] == 255
    assert "O.1+O.2 Flexibility" in cleo.one("merge O.1 and O.2 as Flexibility").text
    assert weights(cleo.one("add criterion ISO 19650 model 5%: shared data"))["X.1"] == 50
    assert sum(
        map(float, re.findall(r"([\d.]+) points? · [A-Z]\.", cleo.one("total 70").text))
    ) == pytest.approx(70)
    assert "20.0% · 14 points · A.1" in cleo.one("pin A.1 14 points as agreed").text
    for _ in range(7):
        cleo.one("undo")
    assert weights(cleo.say("grid")[1]) == first


def test_a_published_grid_never_changes(tender, cleo, carlo):
    assert "Non è ancora stata pubblicata" in carlo.one("griglia").text
    assert "Non è ancora stata pubblicata" in carlo.one("perché L.1?").text
    assert "version 1" in publish(cleo).text
    published = carlo.say("griglia")[1].text
    assert "never changes" in cleo.one("undo").text and "Nothing has changed" in cleo.one("publish").text
    cleo.one("drop L.1")
    send(cleo, "altro.txt", SOLAR.encode())
    tender.restart()
    assert carlo.say("griglia")[1].text == published
    assert "version 2" in publish(cleo).text
    assert carlo.say("griglia v1")[1].text == published != carlo.say("griglia")[1].text


def test_only_what_was_shown_is_published(tender, cleo):
    asked = to_publish(cleo)
    tender.admin.one("drop L.1")
    assert "did not publish" in cleo.press(asked, "Yes")[0].text
    to_publish(cleo)
    cleo.one("top 3")
    cleo.one("ok")
    assert not tender.store.grids.versions(1)


@pytest.mark.parametrize("text", ["fissa L.1 50 mi piace", "elimina L.1", "totale 10", "pubblica", "esporta"])
def test_the_committee_cannot_edit(cleo, carlo, text):
    publish(cleo)
    assert "committente" in carlo.one(text).text
    assert "Nothing has changed" in cleo.one("publish").text


def test_the_committee_sends_no_brief_and_the_field_sees_no_grid(tender, cleo, carlo):
    publish(cleo)
    assert "committente" in carlo.attach("mio.txt", SOLAR).text
    sam = tender.member("Sam", "field")
    assert not any(weights(sam.one(text)) for text in ("grid", "why L.1", "top 5", "sections"))


def test_drafts_and_exports_stay_out_of_groups(tender, cleo):
    tender.admin.press(tender.admin.one("project bind", chat="all"), "Yes")
    for text in ("grid", "top 3", "why L.1", "sections", "drop P.1", "undo", "publish", "export"):
        heard = cleo.say(text, chat="all")
        assert [each.text for each in heard if each.chat == "all"] == ["I have answered you in private."]
    assert [each.file.name for each in heard if each.file] == [
        f"grid-draft.{s}" for s in ("docx", "pdf", "xlsx")
    ]


def test_why_and_edits_follow_what_was_last_worked_on(tender):
    ada = tender.admin
    ada.attach("Maple.csv", SMALL)
    ada.one("hang drywall level 3")
    assert "Drywall" in ada.one("why").text
    assert weights(ada.one("why L.1")) and weights(ada.one("why"))
    for task in ("drop L2 ceiling grid", "add outlets level 2", "top out walls level 3", "label panels L2"):
        assert not weights(ada.say(task)[0])
        ada.say("grid")
    assert not tender.store.grids.draft(1).edits
