import pytest

from engine.grid.codes import leading_codes
from tests.support.hospital import OBJECTIVES, to_publish
from tests.support.site import SMALL

RENAMED = "Our aims;;\n\nCodice;Nome;Descrizione\nPulizia;Igiene;Superfici facili da disinfettare.\n"
RENAMED += "H.1;Energia;Pannelli solari ed energia rinnovabile.\n"


def test_own_objectives_work_at_once_and_are_marked_untrained(cleo):
    grid = cleo.say("grid")[-1].text
    assert "rough guide" in grid and "H.2 Patient privacy" in grid and "school" not in grid
    pasted = cleo.one("All the worktops must be smooth, so that they are simple to disinfect.").text
    assert "H.1 Infection control" in pasted and "rough guide" in pasted


def test_another_list_rescores_the_draft_but_no_published_grid(cleo, send):
    cleo.one("pin H.1 50% our priority")
    cleo.press(to_publish(cleo), "Yes")
    published = cleo.say("grid v1")[-1].text
    [adopted] = send(cleo, "new.csv", RENAMED)
    assert "no longer apply" in adopted.text and "H.1 Energia" in adopted.text and "📌" not in adopted.text
    assert "disinfect" in cleo.one("why pulizia?").text
    assert "📌" in cleo.one("pin Pulizia 20% agreed").text
    assert "later changes" in cleo.press(adopted, "Undo")[0].text
    assert cleo.say("grid v1")[-1].text == published
    cleo.one("undo")
    cleo.one("undo")
    assert cleo.say("grid")[-1].text == published


def test_a_bad_list_changes_nothing(cleo, members, send):
    assert "Row 5" in send(cleo, "aims.csv", OBJECTIVES + "H.1,Again,Twice\n")[0].text.capitalize()
    assert "code, name and description" in send(cleo, "plan.csv", SMALL)[0].text
    send(members[0], "new.csv", RENAMED)
    assert "H.3 Energy" in cleo.one("objectives").text


@pytest.mark.parametrize(
    ("text", "codes", "rest"),
    [
        ("l1, E.2 and l.10) why", ["L.1", "E.2", "L.10"], "why"),
        ("L.1 e E2", ["L.1", "E.2"], ""),
        ("1.2 1: so", ["1.2", "1"], ": so"),
        ("L.12", [], "L.12"),
    ],
)
def test_codes_are_read_as_typed(text, codes, rest):
    assert leading_codes(["L.1", "L.10", "E.2", "1", "1.2"], text) == (codes, rest)


def test_someone_who_also_sends_schedules_is_told_of_an_extra_column(site, send):
    aims = "code,name,description,source\nH.1,Light,Daylit wards,Council\nH.2,Quiet,Silent nights,Council\n"
    assert "keep only the columns" in send(site.admin, "aims.csv", aims)[0].text
