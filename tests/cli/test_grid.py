import json

import pytest
from typer.testing import CliRunner

from bot.cli import app
from engine.grid.objectives import objectives
from engine.grid.scorer import Scorer
from engine.refusal import Refusal

FLEXIBLE = "Le aule dovranno essere flessibili e riconfigurabili grazie a pareti mobili."
SOLAR = "Il tetto ospiterà pannelli fotovoltaici che producano energia rinnovabile."
BUDGET = "L'importo dei lavori è di € 900.000 ai sensi dell'art. 14 del D.Lgs. 36/2023."
OWN = """code,name,description
H.1,Infection control,Clean and dirty routes are kept apart and surfaces are easy to disinfect.
H.2,Patient privacy,Patients have quiet single rooms where they can receive their families.
"""


@pytest.fixture(scope="module")
def scorer(models):
    return Scorer.load(models)


@pytest.fixture
def run(tmp_path, monkeypatch, scorer):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Scorer, "load", lambda *_: scorer)
    (tmp_path / "dip.txt").write_text("\n".join([FLEXIBLE, BUDGET, FLEXIBLE, SOLAR]), encoding="utf-8")
    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def test_lines_are_all_answered_and_counted_where_a_brief_drops_repeats(run):
    lines, brief = (json.loads(run("grid", "dip.txt", "--json", *more)) for more in (["--lines"], []))
    assert [each["text"] for each in lines["sentences"]] == [FLEXIBLE, BUDGET, FLEXIBLE, SOLAR]
    assert [each["text"] for each in brief["sentences"]] == [FLEXIBLE, BUDGET, SOLAR]
    for found in (lines, brief):
        labels = [each["labels"] for each in found["sentences"]]
        share = sum(each.get("O.1", 0) for each in labels) / sum(sum(each.values()) for each in labels)
        assert found["weights"]["O.1"] == pytest.approx(100 * share, abs=0.1) and not labels[1]
        assert sum(found["weights"].values()) == pytest.approx(100)
    assert "Spatial flexibility" in run("grid", "dip.txt")


def test_own_objectives_replace_the_list_and_are_marked_untrained(run, tmp_path):
    (tmp_path / "own.csv").write_text(OWN)
    said = [
        "Ogni paziente avrà una camera singola e tranquilla.",
        "Le superfici saranno facili da disinfettare.",
    ]
    (tmp_path / "dip.txt").write_text("\n".join([*said, BUDGET]), encoding="utf-8")
    found = json.loads(run("grid", "dip.txt", "--objectives", "own.csv", "--json"))
    assert [list(each["labels"]) for each in found["sentences"]] == [["H.2"], ["H.1"], []]
    assert list(found["weights"]) == ["H.1", "H.2"] and found["trained"] is False
    assert "known only from their descriptions" in run("grid", "dip.txt", "--objectives", "own.csv")


def test_evaluation_flags_an_objective_under_half(run, tmp_path):
    (tmp_path / "cases.csv").write_text(f"text,labels\n{FLEXIBLE},O.1\n{BUDGET},N.1\n", encoding="utf-8")
    rows = {line.split()[0]: line for line in run("evaluate", "grid", "cases.csv").splitlines() if line}
    assert "under 0.5" in rows["N.1"] and "under 0.5" not in rows["O.1"]


def test_the_papers_model_never_replaces_the_installed_weights(run):
    with pytest.raises(Refusal, match="--output"):
        run("train", "base", "grid", "cases.csv", "--paper")


def test_objectives_are_evaluated_as_new_without_their_own_head(run, tmp_path, monkeypatch):
    monkeypatch.setattr(Scorer, "confidences", None)
    rows = [f'"{each.description["en"]}",{each.code}' for each in objectives()[:6]]
    (tmp_path / "cases.csv").write_text("\n".join(["text,labels", *rows]), encoding="utf-8")
    [point] = json.loads(run("evaluate", "grid", "cases.csv", "--as-new", "--json"))["macro_f1"]
    assert point["labelled"] == 0 and point["chosen"] == point["random"] > 0.5
