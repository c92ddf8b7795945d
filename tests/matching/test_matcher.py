"""The shipped models, on the demo project and on small schedules written here."""

from dataclasses import replace
from datetime import date, timedelta
from random import Random

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from engine.matching.calibration import tightened
from engine.matching.model import Example, Query, Record
from engine.matching.ranker import Ranker
from engine.matching.spelling import respell_task
from engine.models.adapters import Adapter
from engine.models.store import ModelStore
from engine.plans.model import Activity
from engine.refusal import Refusal
from engine.training.project import train_project
from engine.training.projects import Project


def schedule(*names, **more):
    return [Activity(f"K{n}", f"K{n}", name, **more) for n, name in enumerate(names)]


def first(matcher, index, text, examples=(), **query):
    return matcher.match(index, [Query(text, **query)], examples)[0].candidates[0].activity.name


@pytest.mark.parametrize(
    ("task", "name"),
    [
        ("screw off sheetrock, fifth floor west", "Drywall L5 West"),
        ("colgar tablaroca piso 4 este lado east", "Drywall L4 East"),
        ("drywal levl 6 east", "Drywall L6 East"),
        ("hey boss, studs going up on 5 east today, crew of four", "Framing L5 East"),
    ],
)
def test_the_demo(matcher, demo_index, task, name):
    assert first(matcher, demo_index, task) == name


@pytest.mark.parametrize(
    ("task", "name"),
    [
        ("trucks at six for the ramp slab, pump and finishers", "Pour Ramp Slab"),
        ("keep the ramp slab wet under blankets", "Cure Ramp Slab"),
        ("rodmen on the ramp slab", "Ramp Slab Reinforcement"),
        ("send ramp slab bar drawings to the engineer", "Submit Ramp Slab Rebar Shop Drawings"),
        ("carpet and base on the 12th floor", "Fit-out 12"),
        ("sprinkler mains level 7", "Fire Protection Rough-In Levels 5-8"),
    ],
)
def test_steps_paperwork_lumps_and_ranges(matcher, task, name):
    names = (
        "Form Ramp Slab",
        "Ramp Slab Reinforcement",
        "Pour Ramp Slab",
        "Cure Ramp Slab",
        "Ramp Slab Complete",
    )
    names += ("Submit Ramp Slab Rebar Shop Drawings", "Fit-out 11", "Fit-out 12", "Fit-out 13")
    names += ("Fire Protection Rough-In Levels 1-4", "Fire Protection Rough-In Levels 5-8")
    assert first(matcher, matcher.index(schedule(*names)), task) == name


def outlined(*paths):
    rows = [path.split(" > ") for path in paths]
    return [Activity(f"K{n}", f"K{n}", row[-1], tuple(row[:-1])) for n, row in enumerate(rows)]


COARSE = (
    "Procurement > Light Fittings",
    "Procurement > Curtain Wall",
    "Site > Site Utilities",
    "Site > Paint Exterior",
    "Envelope > Curtain Wall Installation",
    "Interiors > Level 1 Interior",
    "Interiors > Level 2 Interior",
    "Gatehouse > Electrical Works",
    "Gatehouse > Civil Works",
    "Chiller Yard > Electrical Works",
    "Chiller Yard > Civil Works",
)


@pytest.mark.parametrize(
    ("task", "row"),
    [
        ("Level 2: sprinkler branch lines", 6),
        ("Level 1: first coat of paint", 5),
        ("curtain wall anchors east", 4),
        ("Gatehouse: install light fittings", 7),
        ("Chiller Yard - pull feeders", 9),
    ],
)
def test_a_step_goes_to_the_lump_that_covers_it_at_its_place(matcher, task, row):
    [match] = matcher.match(matcher.index(outlined(*COARSE)), [Query(task)])
    assert match.candidates[0].activity.key == f"K{row}" and match.verdict != "none"


@pytest.mark.parametrize(
    ("task", "names"),
    [
        (
            "legatura dei ferri della platea",
            ("Armatura fondazioni", "Scavo di sbancamento", "Intonaci interni"),
        ),
        ("empaste y lijado de muros", ("Pintura interior", "Hormigón de muros", "Instalación eléctrica")),
        ("assentamento de tijolos nas paredes", ("Alvenaria", "Pintura interna", "Cobertura")),
    ],
)
def test_other_languages(matcher, task, names):
    assert first(matcher, matcher.index(schedule(*reversed(names))), task) == names[0]


def test_the_step_is_told_from_its_neighbour(matcher):
    index = matcher.index(schedule("Duct Insulation", "HVAC Rough-In", "Install Diffusers"))
    assert first(matcher, index, "hanging duct") == "HVAC Rough-In"
    assert first(matcher, index, "wrapping duct") == "Duct Insulation"


def test_the_cross_encoder_is_skipped_where_the_answer_is_clear(matcher, monkeypatch):
    read, scores = [], matcher.judges.cross.scores
    monkeypatch.setattr(
        matcher.judges.cross, "scores", lambda task, works: read.append(task) or scores(task, works)
    )
    index = matcher.index(schedule("Asphalt Paving", "Install Ductwork", "Duct Insulation", "Duct Testing"))
    matcher.match(index, [Query("asphalt paving"), Query("duct mains")])
    assert read == ["duct mains"]


def test_the_cross_encoder_scores_a_pair_whatever_is_beside_it(matcher):
    cross, works = matcher.judges.cross, ["install ductwork | mechanical", "duct insulation", "paint " * 60]
    together = cross.scores("hanging duct", works)
    rounding = 0.1 if next(cross.layers.parameters()).dtype == torch.bfloat16 else 1e-3  # of logits near 10
    assert together == pytest.approx([cross.scores("hanging duct", [w])[0] for w in works], abs=rounding)
    assert together.argmin() == 2


@given(st.floats(0.5, 0.98), st.integers(0, 100), st.integers(0, 100))
def test_a_projects_record_only_ever_raises_the_bar(bar, kept, overruled):
    assert tightened(bar, Record(kept, 0)) == pytest.approx(bar)
    assert bar <= tightened(bar, Record(kept, overruled)) <= tightened(bar, Record(kept, overruled + 1)) < 1


def test_a_ranker_tuned_from_another_is_not_used(matcher, demo_index):
    other = Ranker(matcher.ranker.features, matcher.ranker.about_task, "another release").to_bytes()
    queries = [Query("hang rock L4 east")]
    assert matcher.match(demo_index, queries, learned=other) == matcher.match(demo_index, queries)


def test_a_place_is_evidence_and_no_filter(matcher):
    index = matcher.index(schedule("Ceramic Tile Level 2", "Sprinkler Heads Level 9", "Paint Level 9"))
    [match] = matcher.match(index, [Query("grout floor tile level 9")])
    assert "Ceramic Tile Level 2" in [candidate.activity.name for candidate in match.candidates]
    assert match.verdict != "sure"


def test_probabilities_and_none_add_up(matcher, demo_index):
    for match in matcher.match(
        demo_index, [Query(t) for t in ("hang rock", "A3120", "flu shots", "")], limit=99
    ):
        chances = [candidate.probability for candidate in match.candidates]
        assert sum(chances) + match.none_probability == pytest.approx(1, abs=1e-3)
        assert chances == sorted(chances, reverse=True)


def test_site_life_is_none(matcher, demo_index):
    assert matcher.match(demo_index, [Query("renew the skid steer rental")])[0].verdict == "none"


def test_servicing_is_never_surely_demobilising(matcher, demo_index):
    assert matcher.match(demo_index, [Query("Swap out dumpsters and sweep the street")])[0].verdict != "sure"


def test_an_id_wins_outright(matcher, demo_index):
    [match] = matcher.match(demo_index, [Query("pave the roof A3120")])
    assert (match.verdict, match.candidates[0].activity.id) == ("sure", "A3120")


def test_a_sheets_context_gives_the_place(matcher, demo_index):
    assert first(matcher, demo_index, "hang rock west", context=("4th floor", "Drywall")) == "Drywall L4 West"


def test_status_dates_and_recent_links_only_break_ties(matcher):
    day = date(2026, 3, 2)
    floors = [
        replace(each, start=day + timedelta(30 * n), finish=day + timedelta(30 * n + 20))
        for n, each in enumerate(schedule("Drywall L1", "Drywall L2", "Drywall L3", "Paint L1"))
    ]
    dated = matcher.index(floors)
    assert first(matcher, dated, "hang rock", day=day + timedelta(65)) == "Drywall L3"
    assert first(matcher, dated, "hang rock", day=day + timedelta(65), recent=("K3",)) == "Drywall L1"
    under_way = matcher.index(
        [replace(a, status="in_progress" if a.key == "K1" else "complete") for a in floors]
    )
    assert first(matcher, under_way, "hang rock") == "Drywall L2"
    assert (
        first(matcher, under_way, "hang rock level 3", day=day + timedelta(35), recent=("K1",))
        == "Drywall L3"
    )


def test_a_wording_confirmed_as_outside_stays_outside(matcher, demo_index):
    taught = [Example("hang rock in the site office", None)]
    assert (
        matcher.match(demo_index, [Query("Hang rock in the site office, 50%")], taught)[0].verdict == "none"
    )


def test_a_batch_ranks_as_its_tasks_do_alone(matcher, demo_index):
    queries = [
        Query(text) for text in ("hang rock L4 east", "set the roof top units and hook up power", "brick")
    ]
    for query, together in zip(queries, matcher.match(demo_index, queries), strict=True):
        [alone] = matcher.match(demo_index, [query])
        assert [c.probability for c in alone.candidates] == pytest.approx(
            [c.probability for c in together.candidates], abs=1e-3
        )


def test_embeddings_are_cached_by_text_and_a_damaged_cache_is_rebuilt(matcher, models):
    activities, shares = schedule("Drywall L1", "Roof Membrane"), []
    fresh = matcher.index(activities, "cached", shares.append)
    assert shares.pop() == 1
    again = matcher.index(activities, "cached", shares.append)
    assert shares == [] and np.array_equal(fresh.work_vectors, again.work_vectors)
    (models.cache / "cached.safetensors").write_bytes(b"junk")
    assert np.array_equal(matcher.index(activities, "cached").work_vectors, fresh.work_vectors)


@pytest.mark.parametrize("names", [("x",), ("", "12"), ("Кладка стен", "基础")])
def test_odd_schedules_still_get_an_answer(matcher, names):
    assert len(matcher.match(matcher.index(schedule(*names)), [Query("walls")])[0].candidates) == len(names)


def test_spelling_prefers_the_schedules_words():
    assert respell_task("scafold at the gate house", {"gatehouse"}) == "scaffold at the gate house gatehouse"


def test_weights_refuse_another_base_model(models):
    with pytest.raises(Refusal, match="not the one"):
        replace(Adapter.shipped("encoder"), fingerprint="0" * 16).bert(models)


def test_a_device_that_is_not_there_is_named():
    with pytest.raises(Refusal, match="“tpu9” is not available"):
        print(ModelStore(device_name="tpu9").device)


def test_project_training_is_kept_only_if_it_wins(matcher):
    project = Project(Random(3))
    index, cases = matcher.index(project.activities), [project.case() for _ in range(150)]
    links = [(case.text, min(case.right)) for case in cases if len(case.right) == 1]
    with pytest.raises(Refusal, match="at least 40"):
        train_project(matcher, index, [Example(text, project.activities[row].key) for text, row in links[:9]])

    # A planner who books every task on its milestone, which the shipped ranker does not expect.
    marks = [replace(a, key=f"M{a.key}", id=f"M{a.id}", kind="milestone") for a in project.activities]
    index, habit = (
        matcher.index([*project.activities, *marks]),
        [Example(text, marks[row].key) for text, row in links],
    )
    outcome = train_project(matcher, index, habit)
    assert outcome.learned and outcome.right_after > outcome.right_before
    assert train_project(matcher, index, habit, outcome.learned).learned is None
