import io

import openpyxl
import pytest

from engine.consensus.bid_terms import read_terms
from engine.consensus.model import Agenda, Mark
from engine.consensus.ranking import rank
from engine.grid.criteria import built_in
from engine.refusal import Refusal
from tests.support.hospital import filled, to_publish

# Each member's coefficients: X on two criteria worth 40 and 30, then Y.
WORKED = [[0.8, 0.5, 0.6, 0.7], [0.7, 0.6, 0.6, 0.8], [0.9, 0.4, 0.6, 0.9]]


def ranked(terms, given=WORKED, points=(40, 30)):
    bids, rules = read_terms(f"X; Y; {terms}", sum(points))
    agenda = Agenda("bids", built_in()[: len(points)], weights=points, bids=bids, rules=rules)
    members = [{at: Mark(value=value) for at, value in enumerate(values)} for values in given]
    return [(each.rank, bids[each.bid], float(each.score)) for each in rank(agenda, members)]


@pytest.mark.parametrize(
    ("terms", "expected"),
    [
        ("rescaling 0", [(1, "Y", 48), (2, "X", 47)]),
        ("rescaling 1", [(1, "Y", 60), (2, "X", 58.75)]),
        ("riparametrazione 2", [(1, "Y", 70), (2, "X", 68.54)]),
        ("rescaling 1; threshold 48 before", [(1, "Y", 70), (None, "X", 47)]),
        ("rescaling 1; soglia 48 dopo", [(1, "Y", 60), (2, "X", 58.75)]),
        ("rescaling 2; threshold 50 before", [(None, "Y", 48), (None, "X", 47)]),
        ("rescaling 1; decimals 1; truncate", [(1, "Y", 60), (2, "X", 58.7)]),
        ("rescaling 1; coefficient decimals 2", [(1, "Y", 60), (2, "X", 58.9)]),
    ],
)
def test_a_tender_worked_by_hand(terms, expected):
    assert ranked(terms) == expected


def test_a_half_rounds_up_and_equals_share_a_rank():
    assert ranked("rescaling 0", [[0.285, 0.29]], (1,)) == [(1, "X", 0.29), (1, "Y", 0.29)]
    assert ranked("rescaling 2", [[0, 0]], (10,)) == [(1, "X", 0), (1, "Y", 0)]


@pytest.mark.parametrize(
    "terms",
    [
        *(
            "rescaling 1; threshold 40",
            "rescaling 0; threshold 71",
            "rescaling 0; threshold 60%",
            "rescaling",
        ),
        *(
            "x; rescaling 0",
            "threshold 40",
            "doppia riparametrazione; rescaling 1",
            "rescaling 1; best of three",
        ),
    ],
)
def test_unclear_terms_are_refused(terms):
    with pytest.raises(Refusal):
        ranked(terms)


def test_nobody_sees_a_score_until_all_are_in(site, cleo, members, send):
    mia, noor, otto = members
    assert "Publish" in cleo.one("bids Alfa; =Beta").text
    cleo.press(to_publish(cleo), "Yes")
    sheets = {
        each.chat: each.file
        for each in cleo.press(cleo.one("bids Alfa; =Beta; rescaling 0; threshold 50"), "Yes")
    }

    def scores(member, alfa, beta):
        sheet = filled(sheets[member.name].content, lambda row: (alfa if row[1] == "Alfa" else beta, "+why"))
        return send(member, "bids.xlsx", sheet)

    assert "“8” is not a number from 0 to 1" in scores(mia, 0.9, 8)[0].text
    assert "3 coefficients" in scores(mia, "0,9", None)[0].text
    assert "H.1 has no reason" in mia.one("bids 2: H.1 0.3 H.2 0.3 H.3 0,3 weak").text
    bare = filled(sheets["Mia"].content, lambda _: (0.5, None))
    assert "row 4 has no reason" in send(mia, "bids.xlsx", bare)[0].text
    assert "unseen" in mia.one("bids 2: H.1 0.3 vague; no plan; H.2 0.3: thin; H.3 0,3 weak").text
    scores(noor, 0.7, 0.5)
    for person in (cleo, site.admin, otto):
        assert "0." not in person.one("bids").text
    assert "Waiting for: Otto" in cleo.one("bids close").text
    assert all(
        cell.value is None
        for cell in openpyxl.load_workbook(io.BytesIO(otto.one("bids workbook").file.content)).active["G"][3:]
    )

    [ranking] = [each for each in scores(otto, 0.8, 0.4) if each.file]
    assert ranking.chat == "Cleo" and "1. Alfa · 80.00\n– =Beta · 40.00 · " in ranking.text
    assert "technical offers only" in ranking.text
    book = openpyxl.load_workbook(io.BytesIO(ranking.file.content))
    assert [cell.value for cell in book["Coefficients"][4]][4:8] == [0.9, 0.7, 0.8, 0.8]
    assert any("Mia: vague; no plan" in str(cell.value) for row in book["Coefficients"].rows for cell in row)
    assert not any(cell.data_type == "f" for sheet in book for row in sheet.rows for cell in row)
    assert "no longer change" in scores(mia, 0.1, 1)[0].text


def test_a_commission_has_three_or_five_members(site, cleo, members):
    cleo.press(to_publish(cleo), "Yes")
    site.member("Pia", "committee")
    assert "this one has 4" in cleo.one("bids Alfa; Beta; rescaling 0").text
    site.member("Quin", "committee")
    assert "1. Alfa" in cleo.one("bids Alfa; Beta; rescaling 0").text
