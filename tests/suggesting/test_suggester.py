from datetime import date

import pytest

from engine.matching.model import Example
from engine.plans.model import Activity, Schedule
from engine.progress.ledger import Ledger
from engine.progress.outlook import Outlook
from engine.suggesting.model import NoSteps, Wanted
from engine.suggesting.neighbours import subject_of
from engine.suggesting.placing import place_label
from engine.suggesting.suggester import Suggester
from engine.suggesting.window import due, window


@pytest.fixture(scope="module")
def suggest(matcher, message_reader, demo_index):
    def suggest(key, index=demo_index, examples=(), **how):
        wanted = Wanted(index.activities[index.row_of[key]], **how)
        [found] = Suggester(matcher, lambda: message_reader, index, examples).suggest([wanted])
        return found

    return suggest


@pytest.fixture(scope="module")
def drywall(suggest):
    return suggest("A3120")


def indexed(matcher, *titles):
    paths = [title.split(" > ") for title in titles]
    return matcher.index(
        [Activity(str(n), str(n), path[-1], tuple(path[:-1])) for n, path in enumerate(paths)]
    )


def said(found):
    return " ; ".join(each.text for each in found).lower()


def test_suggestions_are_in_order_and_at_the_activitys_place(drywall):
    texts, orders = [each.text for each in drywall], [each.order for each in drywall]
    assert 4 <= len(set(texts)) == len(texts) <= 5
    assert all(text.endswith(" - L3 East") for text in texts)
    assert orders == sorted(orders) and orders[0] < 0.3 and orders[-1] > 0.7


def test_it_is_seeded_and_never_repeats_what_is_shown_or_planned(suggest, drywall):
    assert suggest("A3120") == drywall
    planned, *shown = [each.text for each in drywall]
    more = suggest("A3120", examples=[Example(planned, "A3120")], shown=tuple(shown))
    assert more and not {each.text for each in more} & {planned, *shown}


def test_a_lump_gets_the_work_of_several_trades(matcher, suggest):
    found = said(suggest("0", indexed(matcher, "Interiors > Level 6 Finishes", "Site > Paving")))
    assert "paint" in found and ("floor" in found or "tile" in found)


def test_a_step_that_is_an_activity_at_that_place_is_left_out(matcher, suggest):
    lump, paint = "Interiors > Level 6 Finishes", "Interiors > Level {} Painting"
    assert "paint" in said(suggest("0", indexed(matcher, lump, paint.format(2)), count=9))
    assert "paint" not in said(suggest("0", indexed(matcher, lump, paint.format(6)), count=9))


def test_the_neighbours_say_what_the_frame_is(matcher, suggest):
    lump = "Superstructure > Level 4"
    steel = indexed(matcher, lump, "Superstructure > Erect Steel Level 2", "Site > Paving", "Site > Fence")
    concrete = indexed(matcher, lump, "Superstructure > Reshore Level 2", "Site > Paving", "Site > Fence")
    assert [subject_of(matcher.encoder, each, 0).frame for each in (steel, concrete)] == ["steel", "concrete"]
    assert "erect" in said(suggest("0", steel)) and "form" not in said(suggest("0", steel))
    assert "form" in said(suggest("0", concrete)) and "steel" not in said(suggest("0", concrete))


def test_only_what_remains_is_offered(suggest, drywall):
    late = suggest("A3120", percent=90)
    assert late and all(each.order > 0.75 for each in late)
    after_the_third = suggest("A3120", finished=(drywall[2].text,))
    assert drywall[0] not in after_the_third and drywall[-1] in after_the_third


def test_the_projects_own_words_come_first_where_they_name_work(demo, suggest):
    elsewhere = next(a for a in demo.activities if a.name == "Drywall L2 West")
    texts = ["board failed screw inspection, have to redo a third", "rock the lids on lvl 2 west"]
    own, *rest = suggest("A3120", examples=[Example(text, elsewhere.key) for text in texts])
    assert (own.text, own.confirmed_on) == ("Rock the lids - L3 East", elsewhere.id)
    assert not any(each.confirmed_on for each in rest)


def test_a_milestone_and_finished_work_have_no_steps(matcher, message_reader, demo, demo_index):
    milestone = next(a for a in demo.activities if a.kind == "milestone" and a.status != "complete")
    finished = next(a for a in demo.activities if a.kind == "task" and a.status == "complete")
    for activity, why in ((milestone, "milestone"), (finished, "finished")):
        with pytest.raises(NoSteps, match=why):
            Suggester(matcher, lambda: message_reader, demo_index).check(Wanted.as_scheduled(activity))


def test_a_heading_tells_twins_apart_where_no_number_does(matcher):
    index = indexed(matcher, "Civil > PUMP ROOM > Roofing", "Civil > Guard House > Roofing", "Civil > Fence")
    assert [place_label(index, row) for row in range(3)] == ["Pump Room", "Guard House", ""]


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
    outlook = Outlook(Ledger(demo, [], []), date(2026, 6, 1))
    everything = due(demo_index, days, "", outlook)
    assert all(a.status != "complete" and a.start <= days[-1] and a.kind == "task" for a in everything)
    narrowed = due(demo_index, days, "drywall level 3", outlook)
    assert "A3120" in [a.id for a in narrowed] and all("L3" in a.name for a in narrowed)
    assert len(narrowed) < len(due(demo_index, days, "level 3", outlook)) < len(everything)
