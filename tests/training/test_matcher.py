import re
from dataclasses import replace
from random import Random

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.torch import load

from engine.lexicon.entries import packages, sequences
from engine.matching.calibration import SURE_ERRORS
from engine.matching.cross import CrossEncoder
from engine.matching.encoder import Encoder
from engine.matching.gpt2 import Gpt2
from engine.matching.ranker import Ranker
from engine.matching.subwords import Subwords
from engine.models.adapters import Adapter
from engine.refusal import Refusal
from engine.training import written
from engine.training.cross import train_cross
from engine.training.encoder import train_encoder, train_multilingual
from engine.training.gpt2 import train_gpt2
from engine.training.lessons import from_lexicon
from engine.training.loop import optimise
from engine.training.outlines import Case, rolled_up
from engine.training.pairs import pairs_of
from engine.training.projects import Project
from engine.training.ranker import left_out, train_ranker
from engine.training.ranker_figures import answers, figures
from engine.training.real import linked
from engine.training.subwords import train_subwords


def test_the_lexicon_is_whole():
    assert len({package.title for package in packages()}) == len(packages())
    for package in packages():
        assert package.trade and package.lumps and package.umbrellas and package.foreign_wordings, (
            package.title
        )
        assert len(package.steps) >= 5 and package.per in ("site", "building", "level", "route"), (
            package.title
        )
    assert all(any("{}" in name for name in step.names) for each in sequences() for step in each.steps)


@settings(max_examples=8)
@given(st.integers())
def test_a_synthetic_project_is_seeded_and_its_answers_exist(seed):
    one, other = Project(Random(seed)), Project(Random(seed))
    cases = [one.case() for _ in range(30)]
    assert one.activities == other.activities and cases == [other.case() for _ in range(30)]
    assert all(row < len(one.activities) for case in cases for row in case.right)
    assert not any("{}" in case.text for case in cases)


def test_training_resumes_from_its_checkpoint(tmp_path):
    def run(checkpoint, crash_at=None):
        weight, steps = torch.zeros(1, requires_grad=True), []

        def loss_at(step):
            if step == crash_at:
                raise KeyboardInterrupt
            steps.append(step)
            return ((weight - step) ** 2).sum()

        optimise([{"params": [weight], "lr": 0.1}], loss_at, 150, checkpoint)
        return weight.item(), steps[0]

    with pytest.raises(KeyboardInterrupt):
        run(tmp_path / "checkpoint", crash_at=120)
    assert run(tmp_path / "checkpoint") == (run(None)[0], 100)


@pytest.fixture(scope="module")
def jobs():
    return [pairs_of(rolled_up(written.schedules()[0], 0.5, Random(0)))]


def trained(file):
    adapter = Adapter.from_bytes(file.read_bytes())
    assert any(weight.any() for name, weight in adapter.lora.items() if "lora_B" in name)
    return adapter


def test_a_step_of_training_gives_gpt2_weights_that_load(models, tmp_path):
    train_gpt2(models, tmp_path / "gpt2", steps=1)
    assert isinstance(Gpt2.load(models, trained(tmp_path / "gpt2")), Gpt2)


@pytest.mark.parametrize("train", [train_encoder, train_multilingual])
def test_a_step_of_training_gives_an_encoder_that_loads(models, tmp_path, jobs, train):
    train(models, jobs, tmp_path / "weights", steps=2)
    assert Encoder.load(models, trained(tmp_path / "weights")).embed(["hang rock"]).shape == (1, 384)
    assert [file.name for file in tmp_path.iterdir()] == ["weights"]


def test_subwords_learn_the_links(jobs):
    [job], model = jobs, Subwords(load(train_subwords(jobs, steps=300))["table"].float())
    best = (model.embed(list(job.right)) @ model.embed(job.works).T).argmax(1)
    assert sum(work in right for work, right in zip(best, job.right.values(), strict=True)) > 0.9 * len(best)


def test_a_cross_encoder_loads_only_on_the_encoder_that_it_learned_from(matcher, tmp_path, jobs):
    encoder = Encoder.load(matcher.store)
    train_cross(encoder, jobs, tmp_path / "cross", steps=1)
    adapter = trained(tmp_path / "cross")
    assert CrossEncoder.load(encoder, adapter).scores("hang rock", ["drywall", "paving"]).argmax() == 0
    with pytest.raises(Refusal):
        CrossEncoder.load(replace(matcher.encoder, name="another"), adapter)


def test_the_ranker_learns_and_is_calibrated_on_projects_left_out(matcher):
    lessons = [lesson for number in range(2) for lesson in from_lexicon(matcher, number)]
    scored = left_out(lessons)
    ranker = train_ranker(lessons, scored)
    assert (ranker.features, ranker.about_task) == (matcher.ranker.features, matcher.ranker.about_task)
    assert figures(answers(scored))["top5"] > 0.6
    stored = Ranker.from_bytes(ranker.to_bytes()).calibration
    best, _, hits = scored.answers(stored)
    sure = hits[best >= stored.bars.sure, 0]
    assert stored.doubt.weight.any() and (~sure).sum() <= SURE_ERRORS * len(sure)


DETAIL = """\
Procurement
  Switchgear | 90
Tower
  Level {L=2,3} Interior
    Frame Walls | 8 | studs going up
    Paint L{L} | 6
""".splitlines()


def test_a_summary_stands_for_its_activities():
    job = rolled_up(written.read_schedule("job", DETAIL), 1.0, Random(1))
    assert [each.name for each in job.activities] == ["Procurement", "Level 2 Interior", "Level 3 Interior"]
    assert job.activities[1].duration_days > 8
    right = {case.text: case.right for case in job.cases}
    assert right["Level 3 Interior: Frame Walls"] == right["Paint L3"] == {2}
    assert not any("Switchgear" in text for text in right)


def test_the_written_text_is_whole():
    for detail in written.schedules():
        assert len(detail.activities) > 80 and any(detail.wordings), detail.project
        assert not [a.name for a in detail.activities if re.search(r"\{[A-Z][=}]", a.name)], detail.project
    assert all(each.activity.name and len(each.tasks) >= 5 for each in written.breakdowns())
    # Some real schedules have no headings, and so do a few of these.
    assert 0 < sum(not each.activity.wbs for each in written.breakdowns()) < len(written.breakdowns()) / 50


def test_real_links_are_read_with_their_project(tmp_path):
    (tmp_path / "mall").mkdir()
    schedule = "activity_id,wbs,name,start,finish\nA1,Site,Paving,2026-01-05,2026-01-09\nA2,Site,Curbs,,\n"
    (tmp_path / "mall" / "diary.schedule.csv").write_text(schedule)
    (tmp_path / "mall" / "diary.csv").write_text("task,activity_ids\nlot,A1|A2\nlunch,\n")
    [job] = linked(tmp_path)
    assert (job.project, job.cases) == ("mall", [Case("lot", {0, 1}), Case("lunch", frozenset())])
