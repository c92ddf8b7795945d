import re

import pytest
from safetensors.numpy import load

from engine.consensus import labels, typed
from engine.consensus.model import Agenda, Mark
from engine.grid.criteria import list_key
from engine.grid.project_scorer import ProjectScorer
from engine.grid.reading.objective_sheet import read_criteria
from engine.grid.scorer import Scorer
from tests.support.hospital import OBJECTIVES, SENTENCES, filled, to_publish

CRITERIA = read_criteria(OBJECTIVES.encode())


def by_sheet(member, send, answer=lambda row: (SENTENCES[row[2]], None)):
    return send(member, "labels.xlsx", filled(member.one("labels workbook").file.content, answer))


def test_labels_stay_sealed_and_the_agreed_set_retrains_the_draft_only(site, cleo, members, send):
    mia, noor, otto = members
    cleo.press(to_publish(cleo), "Yes")
    published = mia.say("grid")[-1].text
    assert [each.chat for each in cleo.say("labels")] == ["Cleo", "Mia", "Noor", "Otto"]
    by_sheet(mia, send)
    by_sheet(noor, send, lambda row: ("H.2", "secret") if row[1] == 1 else (SENTENCES[row[2]], None))
    for person in (cleo, site.admin, mia):
        assert "Finished: Mia, Noor\nWaiting for: Otto" in person.one("labels").text
    assert "committee" in site.admin.one("labels workbook").text
    assert "not all answered" in cleo.one("settle majority").text

    heard = otto.say("labels")
    while sentence := re.match(r"\d+/14 “(.*)”", heard[0].text):
        heard = otto.say(SENTENCES[sentence[1]].lower())
    shown = {each.chat: each for each in heard if "Their agreement" in each.text}
    assert shown.keys() == {"Cleo", "Mia", "Noor", "Otto"}
    assert "13 of 14" in shown["Mia"].text and "Noor: H.2 – secret" in shown["Mia"].text
    assert "no longer change" in noor.one("undo").text

    [settled] = cleo.press(shown["Cleo"], "Settle by majority")
    assert "H.3 Energy (6 sentences)" in cleo.say("grid")[-1].text
    assert "and kept" in cleo.press(settled, "Retrain")[0].text
    assert "rough guide" not in cleo.say("grid")[-1].text and mia.say("grid")[-1].text == published
    assert "H.3 Energy" in cleo.one("paragraph The nurses deserve a staff room for breaks.").text
    assert len(load(site.store.grids.scorer(1, list_key(CRITERIA)))["lessons"]) == 14
    assert "not kept" in cleo.one("retrain").text
    cleo.one("undo")
    assert (
        "rough guide" in cleo.say("grid")[-1].text and "H.3 Energy (6 sentences)" in cleo.say("grid")[-1].text
    )


def test_an_answer_is_corrected_and_a_round_closed_early(site, cleo, members, send):
    mia, noor, otto = members
    invited = {each.chat: each for each in cleo.say("labels 2")}
    [first] = mia.press(invited["Mia"], "Start")
    mia.press(first, "H.1 Infection control")
    assert mia.say("undo")[-1].text == first.text
    mia.one("H.1 and h2 because both")
    mia.one("none")
    assert "At least 2" in cleo.one("labels close").text
    sheet = filled(noor.one("labels workbook").file.content, lambda row: ("H.3", None))
    assert "someone else" in send(otto, "labels.xlsx", sheet)[0].text
    assert "Row 4" in by_sheet(noor, send, lambda row: ("H.1 H.9", None))[0].text
    send(noor, "labels.xlsx", sheet)
    otto.one("labels 1 H.1: unfinished")
    shown = cleo.say("labels close")[-1].text
    assert "Mia: H.1 H.2 – both" in shown and "unfinished" not in shown
    assert "more than half" in cleo.one("settle majority").text
    assert "1 sentence to settle" in cleo.one("settle 1 H.1").text
    assert "Every sentence is agreed" in by_sheet(cleo, send, lambda row: ("H.1", None))[0].text
    assert "at least 10" in cleo.one("retrain").text


def test_nothing_of_a_round_is_said_or_taken_in_a_group(site, cleo, members, send):
    site.admin.press(site.admin.one("project bind", chat="room"), "Yes")
    cleo.say("labels 1")
    sheet = filled(members[0].one("labels workbook").file.content, lambda row: ("H.3", None))
    assert "private chat" in members[0].one("labels 1 H.1", chat="room").text
    assert "not taken" in send(members[0], "labels.xlsx", sheet, chat="room")[0].text
    assert "Finished: –" in cleo.one("labels").text
    assert len(cleo.say("labels cancel")) == 4
    assert "cancelled" in send(members[0], "labels.xlsx", sheet)[0].text


def test_twins_are_not_both_put_to_the_committee(models):
    twins = [f"Nurses shall have a staff lounge for their {word}." for word in ("breaks", "pauses", "rests")]
    others = list(SENTENCES)[:8:3]
    chosen = ProjectScorer(CRITERIA, Scorer.load(models)).to_label([*twins, *others], {others[0]: ["H.1"]}, 3)
    assert set(chosen) - set(twins) == set(others[1:])


def test_kappa_is_that_of_a_table_worked_by_hand():
    agenda = Agenda("labels", CRITERIA, ("a", "b", "c", "d"))
    yes, no = Mark(("H.1",)), Mark()
    one, other = dict(enumerate([yes, yes, no, no])), dict(enumerate([yes, no, no, no]))
    assert labels.kappa(agenda, [one, other]) == pytest.approx((3 / 4 - 34 / 64) / (1 - 34 / 64))
    assert labels.kappa(agenda, [dict.fromkeys(range(4), no)] * 2) is None


@pytest.mark.parametrize(
    "text", ["A library shall open to the town.", "None of the rooms may be dark", "B.1 B.7"]
)
def test_what_only_starts_like_an_answer_is_none(text):
    assert typed.labels(["A", "B.1"], text) is None
