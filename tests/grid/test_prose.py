import pytest

from engine.grid.reading.prose import PARAGRAPH, paragraph_odds


@pytest.mark.parametrize(
    "text",
    [
        "lvl 3 east hanging rock, about half",
        "posa dei serramenti nelle aule al primo piano",
        "abbiamo finito di posare il massetto nelle aule del secondo piano e domani iniziamo le piastrelle",
        "we finished hanging the rock on the east side of level 3 and the tapers will start tomorrow",
        "\n".join(f"hang drywall in the corridor, level {level}" for level in range(1, 15)),
    ],
)
def test_tasks_stay_tasks_however_long_or_italian(text):
    assert paragraph_odds(text) <= PARAGRAPH


@pytest.mark.parametrize(
    "text",
    [
        "Le aule devono essere flessibili.",
        "Pupils should be able to take their lessons outdoors.",
        "La scuola dovrà\nrestare aperta ai\ncittadini anche\ndopo le lezioni.",
    ],
)
def test_a_brief_s_sentences_are_paragraphs_however_short_or_wrapped(text):
    assert paragraph_odds(text) > PARAGRAPH
