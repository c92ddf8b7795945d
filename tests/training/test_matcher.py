from random import Random

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.lexicon.entries import packages, sequences
from engine.matching.encoder import Encoder
from engine.matching.gpt2 import Gpt2
from engine.models.adapters import Adapter
from engine.training.encoder import train_encoder
from engine.training.gpt2 import train_gpt2
from engine.training.loop import optimise
from engine.training.projects import Project
from engine.training.ranker import synthetic_lessons, train_ranker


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


@pytest.mark.parametrize(("train", "model"), [(train_encoder, Encoder), (train_gpt2, Gpt2)])
def test_a_step_of_training_gives_weights_that_load(models, tmp_path, train, model):
    train(models, tmp_path / "weights.safetensors", steps=1)
    adapter = Adapter.from_bytes((tmp_path / "weights.safetensors").read_bytes())
    assert any(weight.any() for name, weight in adapter.lora.items() if "lora_B" in name)
    assert isinstance(model.load(models, adapter), model)


def test_the_ranker_learns_from_synthetic_projects(matcher):
    lessons = [lesson for lesson in synthetic_lessons(matcher, projects=1) if lesson.right]
    ranker = train_ranker(lessons)
    best = ranker(*ranker.batch([lesson.evidence for lesson in lessons]))[0].argmax(1).tolist()
    assert (
        sum(each.evidence.rows[n] in each.right for each, n in zip(lessons, best, strict=True))
        > len(lessons) / 2
    )
    assert ranker.features == matcher.ranker.features
