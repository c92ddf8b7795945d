import itertools
from dataclasses import replace
from datetime import date, time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.language.model import Facts
from engine.plans.model import Activity, Calendar, PlannedTask, Schedule, Standing
from engine.progress.commitments import weeks
from engine.progress.ledger import Ledger
from engine.progress.leftovers import leftovers
from engine.progress.model import FieldTask, Mention, Scope
from engine.progress.review import review
from engine.progress.summary import headlines

numbers = itertools.count(1)


def june(day):
    return date(2026, 6, day)


FRAMING = Activity(
    "A1", "A1", "Framing L3", ("Interiors",), status="not_started", start=june(1), finish=june(12), percent=0,
    percent_type="physical", duration_days=10, remaining_days=10, cost=1000,
)  # fmt: skip
BEGUN = replace(FRAMING, status="in_progress", percent=40, actual_start=date(2026, 5, 25), remaining_days=6)


def said(day, percent=None, row=None, change=None, **facts):
    number = next(numbers)
    return Mention(
        number,
        change or -number,
        f"words {number}",
        "Sam",
        june(day),
        june(day),
        Facts(percent, **facts),
        row,
    )


def task(text, *mentions, context=(), scope=None, **more):
    quotes = text.lower() in ("framing", "framing l3", "framing level 3")
    scopes = {"A1": scope or Scope(whole=quotes, certain=quotes)}
    return FieldTask(next(numbers), text, context, ("A1",), mentions, scopes=scopes, **more)


def row(first, last, **more):
    return PlannedTask("", 1, start=june(first), finish=june(last), **more)


def ledger(*tasks, activity=FRAMING, data_date=1, verdicts=(), **more):
    return Ledger(Schedule("Job", (activity,), june(data_date), **more), tasks, verdicts)


def proposed(*tasks, through=12, **more):
    return ledger(*tasks, **more).proposal("A1", june(through))


def test_a_percent_for_the_whole_is_used_as_stated():
    proposal = proposed(
        task("framing level 3", said(4, 35, started=june(2))), task("snap lines", said(3, 100))
    )
    assert (proposal.new, proposal.method) == (Standing(35, june(2), None, 7), "stated")


def test_a_finished_part_never_finishes_the_activity():
    proposal = proposed(task("snap lines", said(3, 100)))
    assert proposal.method == "estimate" and 0 < proposal.new.percent < 50 and not proposal.new.finish


def test_planned_days_give_weights_and_cover():
    proposal = proposed(task("layout", said(5, 100, row(1, 2))), task("studs", said(5, 50, row(3, 10))))
    assert [part.share for part in proposal.parts] == [20, 60]
    assert (proposal.new.percent, proposal.cover) == (50, "days")


def test_quantities_outweigh_days_and_a_planner_outweighs_both():
    east = task("east walls", said(5, 100, row(1, 5), quantity=100, unit="lf"))
    west = task("west walls", said(5, 0, row(8, 12), quantity=300, unit="lf"))
    assert proposed(east, west).new.percent == 25
    assert proposed(replace(east, shares={"A1": 70}), west).new.percent == 70


def test_daily_output_adds_up_to_a_known_total():
    walls = task(
        "framing L3", said(2, 25, quantity=400, quantity_done=100), said(3, quantity_done=60, adds=True)
    )
    assert proposed(walls).new.percent == 40


def test_one_piece_of_work_sent_two_ways_counts_once():
    one = task("snap lines", said(2, 100))
    again = task("chalked out", said(3, 100), scope=Scope(same_as=one.id))
    assert proposed(one, again).new == proposed(one).new


def test_a_later_report_of_the_whole_replaces_the_earlier_in_any_words():
    first = task("studs on 3", said(2, 75), scope=Scope(whole=True))
    later = task("framers wrapped up F3", said(4, 100), scope=Scope(whole=True))
    assert proposed(first).new.percent == 75
    assert proposed(first, later).new == Standing(100, june(2), june(4), 0)


def test_a_person_overrules_the_judgement_either_way():
    assert proposed(task("layout", said(3, 60), shares={"A1": 100})).new.percent == 60
    assert proposed(task("framing L3", said(3, 100), shares={"A1": None})).new.percent == 15


def test_a_row_beside_others_is_a_step_although_it_reads_like_the_whole():
    studs = task("stand studs", said(5, 100, row(1, 5), change=7), scope=Scope(whole=True))
    headers = task("headers", said(5, 0, row(8, 12), change=7))
    assert proposed(studs).new.percent == 100 and proposed(studs, headers).new.percent == 50


def test_rows_of_one_sheet_that_each_name_the_activity_are_its_parts():
    kitchen = task("Framing", said(5, 100, row(1, 5), change=7), context=("Joinery",))
    bath = task("Framing", said(5, 0, row(8, 12), change=7), context=("Tiling",))
    assert proposed(kitchen, bath).new.percent == 50


def test_what_the_schedule_holds_is_not_added_again_but_new_work_is():
    assert proposed(task("layout", said(5, 100, row(1, 2))), activity=BEGUN).new == Standing.of(BEGUN)
    begun_since = task("headers", said(5, 100, row(2, 3), started=june(2)))
    assert proposed(begun_since, activity=BEGUN).new.percent == 60
    updated = replace(BEGUN, percent=60, remaining_days=4)
    assert ledger(begun_since, activity=updated, data_date=8).pending(june(12)) == []


def test_lowering_is_a_question_and_an_old_low_figure_is_nothing():
    low = task("framing L3", said(3, 30))
    assert proposed(low, activity=BEGUN).doubt == "lower"
    assert ledger(low, activity=BEGUN, data_date=8).pending(june(12)) == []


def test_a_finish_that_an_update_missed_is_asked_about():
    assert proposed(task("framing L3", said(3, 100)), activity=BEGUN, data_date=8).doubt == "older"


def test_later_work_waits_but_a_late_word_on_earlier_work_does_not():
    assert proposed(task("framing L3", said(3, 20), said(9, 60)), through=5).new.percent == 20
    assert proposed(task("framing L3", said(9, 100, finished=june(4))), through=5).new.finish == june(4)


def test_a_week_is_counted_on_the_calendar_and_runs_down_to_the_data_date():
    six_days = {
        "activity": replace(BEGUN, calendar="6"),
        "calendars": (Calendar("6", weekdays=tuple(range(6))),),
    }
    week = task("framing L3", said(3, remaining=1, remaining_unit="weeks"))
    assert proposed(week, through=3, **six_days).new.remaining == 6
    assert proposed(week, through=5, **six_days).new.remaining == 4


def test_a_duration_percent_follows_the_days_left():
    activity = replace(BEGUN, percent_type="duration")
    assert proposed(task("framing L3", said(3, remaining=2)), through=3, activity=activity).new.percent == 80


STEP = st.tuples(
    st.sampled_from(["layout", "studs", "headers", "framing east", "stud out"]),
    st.integers(1, 12),
    st.sampled_from([None, 0, 10, 50, 100]),
    st.none() | st.integers(1, 12),
)


@given(
    st.lists(STEP, max_size=8), st.sampled_from([FRAMING, BEGUN]), st.sampled_from(["physical", "duration"])
)
def test_steps_never_finish_or_lower_and_their_fields_agree(steps, activity, kind):
    tasks = [task(text, said(day, percent, last and row(1, last))) for text, day, percent, last in steps]
    new = proposed(*tasks, activity=replace(activity, percent_type=kind)).new
    assert activity.percent <= new.percent <= 95 and not new.finish and new.remaining > 0
    assert new.start or not new.percent
    assert kind == "physical" or new.percent == pytest.approx(100 - 10 * new.remaining)


def approval(*tasks):
    first = ledger(*tasks)
    return first.verdict("A1", june(5), first.offered("A1", june(5)).new, "Pat", june(5))


def test_an_approval_outlasts_later_reports_but_not_an_undo_a_relink_a_weight_or_an_update():
    framing = task("framing L3", said(3, 20))
    verdicts = [approval(framing)]
    later = ledger(replace(framing, mentions=(*framing.mentions, said(9, 60))), verdicts=verdicts)
    assert later.standing("A1").percent == 20 and later.pending(june(12))[0].new.percent == 60
    reworded = ledger(framing, task("studs", said(5, 70), scope=Scope(whole=True)), verdicts=verdicts)
    assert reworded.standing("A1").percent == 20 and reworded.pending(june(12))[0].new.percent == 70
    for changed in (
        ledger(replace(framing, mentions=()), verdicts=verdicts),
        ledger(replace(framing, keys=()), verdicts=verdicts),
        ledger(replace(framing, shares={"A1": None}), verdicts=verdicts),
        ledger(framing, activity=replace(FRAMING, remaining_days=12), verdicts=verdicts),
    ):
        assert not changed.approved and changed.reopened("A1")


def test_an_import_that_kept_its_data_date_is_not_counted_again():
    headers = task("headers", said(3, 50, row(2, 3), started=june(2)))
    first = ledger(headers, activity=BEGUN)
    verdict = first.verdict("A1", june(5), first.offered("A1", june(5)).new, "Pat", june(5))
    assert verdict.values.percent == 50
    done = replace(headers, mentions=(*headers.mentions, said(8, 100)))
    after = ledger(done, activity=replace(BEGUN, percent=50, remaining_days=5), verdicts=[verdict])
    assert after.proposal("A1", june(12)).new.percent == 50


def test_earnings_count_approved_values_only():
    framing = task("framing L3", said(3, 20), said(9, 60))
    approved = ledger(framing, verdicts=[approval(framing)])
    whole = review(approved, june(12), None, approved.schedule).branches[0]
    assert (whole.earned - whole.before, whole.planned_percent) == (200, 100)


def test_commitments_are_frozen_on_monday():
    kept = task("layout", said(1, row=row(1, 3)), said(4, 100))
    slid = task("studs", said(1, row=row(1, 5)), said(4, 80, row(1, 10), reason="lift broke"))
    added = task("headers", said(4, row=row(4, 5)), said(5, 100))
    [week] = weeks(ledger(kept, slid, added), june(7))
    assert [(each.task.text, each.kept, each.reason) for each in week.commitments] == [
        ("layout", True, ""),
        ("studs", False, "lift broke"),
    ]


def test_only_confirmed_tasks_are_commitments():
    stray = replace(task("any inspections", said(1, promised=june(5))), keys=None)
    assert weeks(ledger(stray), june(7)) == []
    assert review(ledger(stray), june(7), None, None).unconfirmed == 1
    assert weeks(ledger(replace(stray, keys=())), june(7))[0].ppc == 0


def test_a_data_date_late_in_the_day_includes_that_day():
    same_day = task("framing L3", said(8, 30))
    morning = ledger(same_day, activity=BEGUN, data_date=8, data_time=time(8))
    assert [each.doubt for each in morning.pending(june(12))] == ["lower"]
    assert ledger(same_day, activity=BEGUN, data_date=8, data_time=time(17)).pending(june(12)) == []


@pytest.mark.parametrize(("cost", "by_cost", "percent"), [(None, False, 20), (3000, True, 10)])
def test_costs_weigh_progress_only_where_they_cover_the_work(cost, by_cost, percent):
    other = replace(FRAMING, key="A2", id="A2", name="Drywall L3", cost=cost)
    found = review(Ledger(Schedule("Job", (BEGUN, other), june(1)), [], []), june(5), None, None)
    assert (found.by_cost, found.branches[0].percent) == (by_cost, percent)
    assert ("costs cover only 50%" in " ".join(headlines(found, None, "en"))) != by_cost


@given(
    st.lists(st.tuples(STEP, st.booleans()), max_size=6),
    st.sampled_from([FRAMING, BEGUN, replace(BEGUN, status="complete"), replace(FRAMING, kind="milestone")]),
    st.integers(1, 12),
    st.integers(1, 12),
    st.sampled_from(["undecided", "approved", "rejected"]),
)
def test_every_report_is_proposed_approved_or_listed_with_a_reason(steps, activity, data_date, day, decided):
    tasks = [task(text, said(day, percent), scope=Scope(whole)) for (text, day, percent, _), whole in steps]
    found = ledger(*tasks, activity=activity, data_date=data_date)
    verdicts = [
        found.verdict("A1", june(day), each.new if decided == "approved" else None, "Pat", june(day))
        for each in found.pending(june(day))
        if decided != "undecided"
    ]
    found = ledger(*tasks, activity=activity, data_date=data_date, verdicts=verdicts)
    pending = found.pending(june(day))
    behind = [*pending, *(verdict.proposal for verdict in found.approved.values())]
    told = {each.mention.id for each in leftovers(found, june(day), pending)}
    assert told.union(*(each.mentions for each in behind)) == {each.mentions[0].id for each in tasks}
