import re

from tests.support.hospital import OBJECTIVES, OTHER_BRIEF

STANDARD = "Regional grid;\n\nCodice;Peso\nh1;12,5\nH.2;30\nH.3;7,5\nTotale;50\n"


def test_briefs_are_compared_with_each_other_and_a_standard(cleo, members, send):
    draft = cleo.say("grid")[-1].text
    assert "caption" in cleo.one("compare").text
    assert "clinic.txt" in send(cleo, "clinic.txt", OTHER_BRIEF, "compare")[0].text
    assert "already" in send(cleo, "again.txt", OTHER_BRIEF, "compare")[0].text
    assert "Row 5: “H.7”" in send(cleo, "standard.csv", STANDARD.replace("H.2", "H.7"))[0].text
    assert "standard grid" in send(cleo, "standard.csv", STANDARD)[0].text
    chart, _, shown = cleo.say("compare")
    assert chart.file.name.endswith(".png") and cleo.say("grid")[-1].text == draft
    assert re.findall(r"(?m)^(\w+ – \w+): ", shown.text) == [
        "wing – clinic",
        "wing – Standard",
        "clinic – Standard",
    ]
    particular = shown.text.partition("Particular to clinic")[2]
    assert "▲ H.3 Energy" in particular and "▼ H.2 Patient privacy: 0.0%" in particular
    assert "client" in members[0].one("compare").text
    cleo.one("compare clear")
    assert "clinic" not in cleo.say("compare")[-1].text


def test_a_standard_that_repeats_the_descriptions_is_no_new_list(cleo, send):
    header, *rows = OBJECTIVES.splitlines()
    sheet = "\n".join([f"{header},weight", *(f"{row[:-9]},10" for row in rows)])
    assert "standard grid" in send(cleo, "standard.csv", sheet)[0].text
