import pytest
import torch

from engine.suggesting.generating import write
from engine.suggesting.precedents import prompt_for, shipped_precedents
from engine.suggesting.subjects import Subject, frame_of

SUBJECTS = [Subject("hang drywall"), Subject("pour footings", ("foundations", "north wing"), storey="ground")]


@pytest.fixture(scope="module")
def prompts(matcher):
    near = shipped_precedents().nearest(matcher.encoder, SUBJECTS, 1)
    return [prompt_for(matcher.gpt2.prompter, *each) for each in zip(SUBJECTS, near, strict=True)]


def test_the_first_list_is_what_plain_passes_find_likeliest(matcher, prompts):
    gpt2 = matcher.gpt2
    for prompt, (first, *_) in zip(prompts, write(gpt2, prompts, 3), strict=True):
        tokens = gpt2.prompter.steps([*first[:4], ""])[:-1]
        hidden = gpt2.body(torch.tensor([prompt + tokens])).last_hidden_state[0, len(prompt) - 1 : -1]
        assert tuple(gpt2.vocabulary[column] for column in gpt2.next_token_logits(hidden).argmax(1)) == tokens


def test_a_prompts_lists_do_not_depend_on_the_rest_of_the_batch(matcher, prompts):
    def texts(batch, seed=0):
        *_, lists = write(matcher.gpt2, batch, 3, seed)
        return lists

    alone, other_seed = texts(prompts[1:]), texts(prompts[1:], seed=1)
    assert texts(prompts) == alone
    assert other_seed[0] == alone[0] and other_seed[1:] != alone[1:]


@pytest.mark.parametrize("frame", ["steel", "concrete", "wood"])
def test_precedents_have_the_buildings_frame(matcher, frame):
    [near] = shipped_precedents().nearest(matcher.encoder, [Subject("superstructure", frame=frame)], 2)
    assert frame_of(task for each in near for task in each.listed.tasks) == frame
