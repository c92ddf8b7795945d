from datetime import date

import pytest
import torch

from engine.matching.model import Example, Query
from engine.plans.model import Activity, Schedule
from engine.suggesting.model import NoSteps
from engine.suggesting.placing import place_label
from engine.suggesting.sampling import sample
from engine.suggesting.suggester import Suggester
from engine.suggesting.window import due, window


@pytest.fixture(scope="module")
def drywall(matcher, demo_index):
    return Suggester(matcher, demo_index).suggest("A3120")


def test_suggestions_are_at_the_activitys_place_and_link_back(matcher, demo_index, drywall):
    texts = [each.text for each in drywall]
    assert 4 <= len(set(texts)) == len(texts) <= 5
    assert all(text.endswith(" - L3 East") for text in texts)
    assert {m.candidates[0].activity.id for m in matcher.match(demo_index, list(map(Query, texts)))} == {
        "A3120"
    }


def test_it_is_seeded_and_never_repeats_what_is_shown_or_planned(matcher, demo_index, drywall):
    assert Suggester(matcher, demo_index).suggest("A3120") == drywall
    planned, *shown = [each.text for each in drywall]
    more = Suggester(matcher, demo_index, [Example(planned, "A3120")]).suggest("A3120", shown)
    assert not {each.text for each in more} & {planned, *shown}


def test_the_projects_own_words_come_first_moved_to_this_place(matcher, demo, demo_index):
    elsewhere = next(a for a in demo.activities if a.name == "Drywall L2 West")
    [own, *_] = Suggester(
        matcher, demo_index, [Example("rock the lids on lvl 2 west", elsewhere.key)]
    ).suggest("A3120")
    assert (own.text, own.confirmed_on) == ("Rock the lids - L3 East", elsewhere.id)


def test_a_milestone_has_no_steps(matcher, demo, demo_index):
    with pytest.raises(NoSteps):
        Suggester(matcher, demo_index).suggest(next(a.key for a in demo.activities if a.kind == "milestone"))


def test_shared_branches_score_as_a_plain_pass_does(matcher):
    gpt2 = matcher.gpt2
    prompts = [gpt2.prompter.activity(name, ()) for name in ("hang drywall", "pour footings")]
    best = sample(gpt2, prompts, {})[0]
    task, scores = gpt2.prompter.task(best.text), []
    for prompt in prompts:
        hidden = gpt2.body(torch.tensor([prompt + task], device=gpt2.body.device)).last_hidden_state[
            0, len(prompt) - 1 : -1
        ]
        chances = gpt2.next_token_logits(hidden).log_softmax(1)
        scores.append(
            float(chances[range(len(task)), [gpt2.vocabulary.index(token) for token in task]].mean())
        )
    assert best.score == pytest.approx(max(scores), abs=0.1)


def test_the_place_comes_from_the_name_and_the_wbs(matcher):
    rows = [
        (("Tower B", f"{nth} Floor", "Finishes"), f"Tile Zone {zone}")
        for nth in ("2nd", "3rd")
        for zone in "12"
    ]
    index = matcher.index([Activity(str(n), str(n), name, wbs) for n, (wbs, name) in enumerate(rows)])
    assert place_label(index, 2) == "Tower B 3rd Floor Zone 1"


@pytest.mark.parametrize(
    ("today", "monday", "stale"),
    [
        (date(2026, 6, 3), date(2026, 6, 1), False),
        (date(2026, 6, 5), date(2026, 6, 8), False),
        (date(2026, 12, 1), date(2026, 6, 1), True),
    ],
)
def test_the_window(today, monday, stale):
    found = window(Schedule("", (), date(2026, 6, 1)), today, 3)
    assert (found.days[0], len(found.days), found.from_data_date) == (monday, 21, stale)


def test_what_is_due_in_an_area_or_trade(demo, demo_index):
    days = window(demo, date(2026, 6, 1), 3).days
    everything = due(demo_index, days)
    assert all(a.status != "complete" and a.start <= days[-1] and a.kind == "task" for a in everything)
    narrowed = due(demo_index, days, "drywall level 3")
    assert "A3120" in [a.id for a in narrowed] and all("L3" in a.name for a in narrowed)
    assert len(narrowed) < len(due(demo_index, days, "level 3")) < len(everything)
