import pytest
import torch

from engine.grid.examples import written_examples
from engine.grid.objectives import codes
from engine.grid.scorer import WEIGHTS, Scorer
from engine.models.precision import fastest
from engine.models.store import ModelStore
from engine.refusal import Refusal

STATED = {
    "Tutti i piani dovranno essere raggiungibili dagli studenti con disabilità motoria.": "I.2",
    "Pupils in wheelchairs have to be able to get to the upper floors.": "I.2",
    "Sul tetto si installeranno pannelli fotovoltaici e collettori solari.": "M.3",
    "Movable partitions should let teachers reshape their rooms.": "O.1",
    "Le aule avranno una buona acustica e molta luce naturale.": "F.1",
}
UNSTATED = [
    "L'importo dei lavori è di euro 2.780.000,00 oltre IVA.",
    "Ai sensi dell'art. 3 del D.Lgs. 36/2023.",
    "Tenders close on 14 March at 10:00.",
    "12.500,00",
    "",
    " \n",
]
ROUNDING = 0.03 if fastest(torch.device("cpu")) == torch.bfloat16 else 1e-3


@pytest.fixture(scope="module")
def scorer():
    return Scorer.load(ModelStore())


def test_the_cases_here_are_not_training_sentences():
    assert not {example.text for example in written_examples()} & {*STATED, *UNSTATED}


def test_objectives_are_found_in_both_languages(scorer):
    assert [next(iter(labels)) for labels in scorer.score(list(STATED))] == list(STATED.values())


def test_budgets_laws_and_blanks_weigh_nothing(scorer):
    assert scorer.score(UNSTATED) == [{}] * len(UNSTATED)


def test_a_sentence_may_state_two_objectives(scorer):
    [labels] = scorer.score(["Si useranno materiali riciclati, durevoli e di facile manutenzione."])
    assert set(labels) == {"M.1", "G.1"}


def test_scores_are_the_confidences_that_pass(scorer):
    for labels, row in zip(
        scorer.score(list(STATED)), scorer.confidences(list(STATED)).tolist(), strict=True
    ):
        assert all(0 <= value <= 1 for value in row)
        passing = {code: value for code, value in zip(codes(), row, strict=True) if value >= scorer.threshold}
        assert labels == pytest.approx(passing, abs=1e-4)


def test_a_sentence_scores_the_same_in_any_company(scorer):
    sentences = [*UNSTATED, *STATED]
    scorer.forget()
    for sentence, row in zip(sentences, scorer.confidences(sentences).tolist(), strict=True):
        scorer.forget()
        assert scorer.confidences([sentence])[0].tolist() == pytest.approx(row, abs=ROUNDING)


def test_typography_does_not_matter(scorer):
    plain = "L'edificio avrà un'ottima efficienza energetica."
    typed = [plain.upper(), plain.replace("'", "’"), plain.replace(" ", "\xa0\n"), plain.replace("fi", "ﬁ")]
    for row in scorer.confidences(typed).tolist():
        assert row == pytest.approx(scorer.confidences([plain])[0].tolist(), abs=1e-3)


def test_a_sections_title_sways_a_sentence_that_could_be_either(scorer):
    sentence = ["Ampie vetrate verso il giardino."] * 2
    among_aims, in_survey = scorer.stances(sentence, ["Obiettivi di progetto", "Stato di fatto"])[:, 0]
    assert among_aims > in_survey


def test_rewording_one_description_barely_moves_the_others(scorer):
    listed = ["Accessibilità per i disabili", "Energia rinnovabile", "Spazi flessibili", "Luce e acustica"]
    before = scorer.matches(list(STATED), listed)
    after = scorer.matches(list(STATED), [*listed[:3], "Comfort. Gli ambienti sono luminosi e silenziosi."])
    assert (before - after)[:, :3].abs().max() < 0.05


def test_both_ends_of_a_very_long_sentence_count(scorer):
    recitals = "visto il verbale della seduta e richiamata la determina di impegno della spesa, " * 40
    air = "l'aria delle aule sarà salubre, filtrata e rinnovata di continuo dalla ventilazione, " * 4
    digital = "ogni classe avrà computer, tablet, rete wi-fi e lavagne digitali per la didattica, " * 4
    assert {"F.2", "P.1"} <= set(scorer.score([air + recitals + digital])[0])


def test_no_sentences_give_no_answers(scorer):
    assert scorer.score([]) == []


def test_the_weights_are_small_and_hold_no_text():
    data = WEIGHTS.read_bytes()
    assert len(data) < 14_000_000
    assert not any(word in data for word in (b"scuola", b"spazi", b"didattic"))


@pytest.mark.parametrize("content", [None, b"", b"not weights"])
def test_missing_or_damaged_weights_are_refused(tmp_path, content):
    path = tmp_path / "grid.safetensors"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(Refusal) as refusal:
        Scorer.load(ModelStore(), path)
    assert refusal.value.key == "scorer.bad_weights"
