import pytest

from engine.consensus.sheets import returned_in
from engine.consensus.standard import standard_in
from engine.plans.reading import SentFile
from engine.refusal import Refusal
from tests.plans.samples import xlsx


def test_a_members_own_total_is_passed_over():
    file = b"Reference,Code,Points,Answer\nR1-2-1,H.1,10,0.5\nR1-2-2,H.2,20,1\nTotal,,30,1.5\n"
    assert [answer for _, _, answer, _ in returned_in(SentFile(file).sheets()).rows] == ["0.5", "1"]


def test_a_failed_formula_is_no_weight_of_zero():
    file = xlsx([["code", "weight"], ["H.1", "#REF!"], ["H.2", 40]])
    with pytest.raises(Refusal, match="#REF!"):
        standard_in(SentFile(file).sheets(), ["H.1", "H.2"])


def test_percents_weigh_alike_as_numbers_and_as_text():
    def as_percent(sheet):
        sheet["B2"].number_format = "0%"

    file = xlsx([["code", "weight"], ["H.1", 0.6], ["H.2", "40%"]], as_percent)
    assert standard_in(SentFile(file).sheets(), ["H.1", "H.2"]) == {"H.1": 60, "H.2": 40}
