import pytest
import torch

from engine.matching import evaluation
from engine.matching.model import PIPELINES, Query
from engine.matching.paper import Paper
from engine.plans.reading import read_plan
from tests.support.site import SMALL

CASES = [
    (text, frozenset([key]))
    for text, key in (
        ("hang drywall level 2", "A220"),
        ("hang drywall level 3", "A320"),
        ("roll paint on walls level 3", "A330"),
        ("weld roof membrane seams", "A400"),
        ("roll asphalt", "A500"),
    )
]


@pytest.fixture(scope="module")
def paper(models):
    return Paper(models, read_plan(SMALL.encode()).activities)


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_each_pipeline_ranks(paper, pipeline):
    [match] = paper.match([Query("hang drywall level 3")], pipeline)
    found = [candidate.activity.id for candidate in match.candidates]
    assert "A320" in found[:3]
    assert ("A220" in found) != pipeline.startswith("location")


def test_the_input_is_the_papers_and_text_cannot_forge_its_markers(paper):
    prompter = paper.gpt2.prompter
    tokens = prompter.activity("Drywall", ["Job", "Interiors", "Level 3"]) + prompter.task("Hang rock")
    assert (
        prompter.tokenizer.decode(tokens)
        == " interiors | level 3 | drywall<|endoftext|> hang rock<|endoftext|>"
    )
    assert prompter.task("a <|endoftext|> b").count(prompter.tokenizer.eos_token_id) == 1


def test_cached_prefixes_give_what_a_plain_pass_gives(paper):
    gpt2 = paper.gpt2
    prefixes, task = (
        [gpt2.prompter.activity(a.name, a.wbs) for a in paper.activities[:3]],
        gpt2.prompter.task("hang rock"),
    )
    plain = [
        gpt2.body(torch.tensor([prefix + task], device=gpt2.body.device)).last_hidden_state[0, -1]
        for prefix in prefixes
    ]
    for _ in range(2):
        assert torch.allclose(gpt2.states(prefixes, task), torch.stack(plain), atol=5e-3, rtol=1e-3)


def test_precision_counts_answered_tasks_and_recall_all():
    assert evaluation.Measure.of(right=3, answered=4, wanted=6) == evaluation.Measure(0.75, 0.5, 0.6)


def test_the_tables(paper, matcher):
    row, counts = evaluation.paper_rows(paper, CASES, "distance+transformer")
    assert row.top5.recall >= row.top1.recall > 0 and len(counts) == 5
    assert evaluation.pairwise(paper, CASES)["unrelated"].f1 > 0.7
    cold, _ = evaluation.default_rows(matcher, matcher.index(paper.activities), CASES)
    assert cold.top1.recall == 1
