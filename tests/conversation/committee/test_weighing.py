import re
from io import BytesIO
from zipfile import ZipFile

import pytest

from bot.operating.restoring import restore
from engine.consensus import typed
from engine.consensus.comparing import above, below, distance, rank_agreement, widest
from engine.refusal import Refusal
from tests.support.hospital import filled


def test_members_then_the_group_and_only_then_the_tool(site, cleo, members, send):
    mia, noor, otto = members
    invited = {each.chat: each for each in cleo.say("weights new")}
    assert "%" not in invited["Mia"].text
    assert "50.0% · H.1 Infection control\n30.0% · H.2" in mia.one("weights H.1 5, h2 3, H.3 2").text
    assert "could not read “H.4 1”" in noor.one("weights H.1 1 H.4 1").text
    [sheet] = noor.press(invited["Noor"], "Workbook")
    send(noor, "w.xlsx", filled(sheet.file.content, lambda row: ({"H.1": 60, "H.2": 40}.get(row[1]), None)))
    for person in (cleo, site.admin, otto):
        assert "%" not in person.one("weights").text
    assert "not all answered" in cleo.one("weights group H.1 1").text

    shown = {each.chat: each for each in otto.say("weights H.1 10 H.2 20 H.3 70")}
    assert "H.3 Energy\n     Mia 20.0% · Noor 0.0% · Otto 70.0%" in shown["Mia"].text
    assert "Tieback" not in shown["Mia"].text
    assert "client" in mia.one("weights group mean").text

    chart, _, figures = [
        each for each in cleo.say("weights group H.1 50 H.2 30 H.3 20") if each.chat == "Otto"
    ]
    assert chart.file.content.startswith(b"\x89PNG")
    assert (
        "Mia – Group: 1.00 · 0 points" in figures.text and "Otto – Group: -1.00 · 50 points" in figures.text
    )
    assert "Group – Tieback: " in figures.text

    assert "client" in mia.one("weights adopt").text
    assert re.search(r"50.0% · H.1 .*\n30.0% · H.2 .*\n20.0% · H.3", cleo.one("weights adopt").text)
    assert "62.5% · H.1" in cleo.one("drop H.3").text


def test_an_export_leaves_out_sealed_answers_and_says_so(site, cleo, members, tmp_path):
    cleo.say("weights new")
    members[0].one("weights H.1 31337 H.2 1")
    exported = site.admin.say("project export")[-1]
    assert "sealed answers" in exported.text
    with ZipFile(BytesIO(exported.file.content)) as archive:
        assert not any(b"31337" in archive.read(name) for name in archive.namelist())
    (tmp_path / "export.zip").write_bytes(exported.file.content)
    (tmp_path / "empty").mkdir()
    assert restore(tmp_path / "export.zip", tmp_path / "empty").lacks_sealed_answers

    for member in members[1:]:
        member.say("weights H.1 1")
    exported = site.admin.say("project export")[-1]
    assert "sealed" not in exported.text
    assert b"31337" in ZipFile(BytesIO(exported.file.content)).read("restore/project.db")


def test_measures_of_difference():
    one, other, third = [50, 30, 20, 0], [20, 31, 49, 0], [10, 30, 50, 10]
    assert rank_agreement(one, other) == pytest.approx(0.2) and rank_agreement(one, [25] * 4) is None
    assert distance(one, other) == 30 and widest([one, other]) == [0, 2]
    assert (above(one, [other, third]), below(one, [other, third])) == ([0], [2])


def test_typed_pairs_take_either_decimal_mark_and_no_guess():
    assert typed.pairs(["1", "2", "L.1"], "l1: 12,5%; 2 1\n1 = .5.") == {2: 12.5, 1: 1, 0: 0.5}
    for text in ("L.1 -5", "L.1 5 L.1 6", "L.1", "L.1 1.000,5"):
        with pytest.raises(Refusal):
            typed.pairs(["L.1"], text)
