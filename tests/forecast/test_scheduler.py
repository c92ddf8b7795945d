"""Networks small enough to work out on a calendar. Each result is a start, a finish and a float."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.refusal import Refusal
from tests.forecast.networks import (
    SEVEN_DAYS,
    SHORT_WEEK,
    basis_of,
    begun,
    dates_in,
    done,
    evening,
    link,
    morning,
    p6_file,
    scheduled,
    work,
)
from tests.plans import msproject_files as ms
from tests.plans.samples import element


@pytest.mark.parametrize(
    ("kind", "lag", "dates"),
    [
        ("FS", 0, (9, 10)),
        ("FS", 2, (11, 12)),
        ("FS", -2, (5, 6)),
        ("SS", 1, (3, 4)),
        ("FF", 0, (5, 6)),
        ("FF", 1, (6, 9)),
        ("SF", 4, (4, 5)),
    ],
)
def test_relationships(kind, lag, dates):
    assert scheduled([work(1, 5), work(2, 2)], [link(1, 2, kind, lag)])["A2"][:2] == dates


def test_float_is_what_the_longer_path_leaves():
    found = scheduled([work(1, 5), work(2, 2), work(3, 1)], [link(1, 3), link(2, 3)])
    assert found == {"A1": (2, 6, 0), "A2": (2, 3, 3), "A3": (9, 9, 0)}


def test_holidays_and_short_days_count_by_the_minute():
    assert scheduled([work(1, 1.25, clndr_id=SHORT_WEEK)])["A1"][:2] == (2, 4)
    assert scheduled([work(1, 1.3, clndr_id=SHORT_WEEK)])["A1"][:2] == (2, 5)


@pytest.mark.parametrize(
    ("option", "start"),
    [("rcal_Predecessor", 12), ("rcal_Successor", 10), ("rcal_ProjDefault", 12), ("rcal_24Hour", 8)],
)
def test_a_lag_counts_on_the_calendar_that_the_file_names(option, start):
    tasks = [work(1, 5), work(2, 1, clndr_id=SEVEN_DAYS)]
    found = scheduled(tasks, [link(1, 2, lag=3)], sched_calendar_on_relationship_lag=option)
    assert found["A2"][0] == start


@pytest.mark.parametrize(
    ("kind", "when", "before", "constrained"),
    [
        ("CS_MSOA", morning(11), (2, 6, 8), (11, 12, 6)),
        ("CS_MSOA", morning(3), (2, 6, 8), (9, 10, 8)),
        ("CS_MSOB", morning(5), (2, 6, -2), (9, 10, -2)),
        ("CS_MSO", morning(11), (2, 6, 2), (11, 12, 0)),
        ("CS_MSO", morning(5), (2, 6, -2), (9, 10, -2)),
        ("CS_MEOA", evening(13), (2, 6, 8), (12, 13, 5)),
        ("CS_MEOB", evening(11), (2, 6, 1), (9, 10, 1)),
        ("CS_MEO", evening(13), (2, 6, 3), (12, 13, 0)),
        ("CS_MEO", evening(9), (2, 6, -1), (9, 10, -1)),
        ("CS_MANDSTART", morning(5), (2, 6, -2), (5, 6, 0)),
        ("CS_MANDFIN", evening(9), (2, 6, -1), (6, 9, 0)),
        ("CS_ALAP", "", (2, 6, 8), (19, 20, 0)),
    ],
)
def test_constraints(kind, when, before, constrained):
    found = scheduled([work(1, 5), work(2, 2, cstr_type=kind, cstr_date=when), work(3, 15)], [link(1, 2)])
    assert (found["A1"], found["A2"]) == (before, constrained)


def test_as_late_as_possible_keeps_to_its_successors_early_dates():
    tasks = [work(1, 1, cstr_type="CS_ALAP"), work(2, 1, cstr_type="CS_ALAP"), work(3, 5), work(4, 1)]
    found = scheduled([*tasks, work(5, 15)], [link(1, 2), link(2, 4), link(3, 4)])
    assert [found[each][:2] for each in ("A1", "A2", "A4")] == [(5, 5), (6, 6), (9, 9)]


def test_an_expected_finish_sets_the_duration_where_the_file_says_so():
    tasks, links = [begun(1, 1, on=2, expect_end_date=evening(11)), work(2, 1)], [link(1, 2)]
    assert scheduled(tasks, links, now=4) == {"A1": (4, 11, 0), "A2": (12, 12, 0)}
    assert scheduled(tasks, links, now=4, sched_use_expect_end_flag="N")["A2"] == (5, 5, 0)


def test_a_deadline_and_open_ends_set_the_float():
    tasks = [work(1, 5), work(2, 2)]
    assert scheduled(tasks, must_finish_by=evening(4)) == {"A1": (2, 6, -2), "A2": (2, 3, 1)}
    assert scheduled(tasks, sched_open_critical_flag="Y")["A2"] == (2, 3, 0)


def test_work_out_of_sequence_waits_under_retained_logic_alone():
    tasks, links = [begun(1, 3, on=2), begun(2, 2, on=3), done(3, 2, 3), work(4, 1)], [link(1, 2), link(1, 3)]
    links.append(link(3, 4))
    retained = scheduled(tasks, links, now=4)
    overridden = scheduled(tasks, links, now=4, sched_retained_logic="N", sched_progress_override="Y")
    assert (retained["A2"][:2], retained["A4"][:2]) == ((9, 10), (9, 9))
    assert (overridden["A2"][:2], overridden["A4"][:2]) == ((4, 5), (4, 4))


def test_only_what_is_left_of_a_lag_remains():
    assert scheduled([done(1, 2, 3), work(2, 1)], [link(1, 2, lag=4)], now=6)["A2"][0] == 10


@pytest.mark.parametrize(("from_early_start", "start"), [("Y", 10), ("N", 5)])
def test_a_start_lag_counts_from_the_early_or_the_actual_start(from_early_start, start):
    tasks, links = [work(1, 3), begun(2, 5, on=2), work(3, 1)], [link(1, 2), link(2, 3, "SS", 3)]
    assert scheduled(tasks, links, now=4, sched_lag_early_start_flag=from_early_start)["A3"][0] == start


def test_milestones_and_level_of_effort_follow_the_work():
    kinds = {2: "TT_FinMile", 3: "TT_Mile", 5: "TT_LOE"}
    tasks = [work(1, 5), work(4, 2), *(work(n, 0, task_type=kind) for n, kind in kinds.items())]
    found = scheduled(tasks, [link(1, 2), link(2, 3), link(3, 4), link(1, 5, "SS"), link(5, 4, "FF")])
    assert (found["A2"], found["A3"], found["A5"]) == ((6, 6, 0), (9, 9, 0), (2, 10, None))


def test_a_loop_is_refused_by_its_activities():
    tasks = [work(1, 1, "Dig"), work(2, 1, "Pour"), work(3, 1, "Strip"), work(4, 1, "Fill")]
    with pytest.raises(Refusal) as raised:
        scheduled(tasks, [link(1, 2), link(2, 3), link(3, 2), link(3, 4)])
    said = raised.value.message("en")
    assert "A2 Pour" in said and "A3 Strip" in said and "Dig" not in said and "Fill" not in said


def test_dates_are_trusted_only_where_they_are_the_files_own():
    def trust(stated, links):
        return basis_of(p6_file([work(1, 5, early_end_date=evening(6)), work(2, 1, **stated)], links)).trust

    assert trust({"early_end_date": evening(9)}, [link(1, 2)]) == "dates"
    assert trust({"early_end_date": evening(12)}, [link(1, 2)]) == "movements"
    assert trust({"early_end_date": evening(2)}, []) == "nothing"


def test_ms_project_links_summaries_and_counts_elapsed_days():
    def task(uid, days, level=1, after=None, **fields):
        links = [element("PredecessorLink", PredecessorUID=after, Type=1)] if after else []
        made = ms.task(uid, ms.at(2, 8), ms.at(2, 17), 8 * days, *links, **fields)
        return made.replace("<OutlineLevel>1", f"<OutlineLevel>{level}")

    tasks = [
        task(1, 2),
        task(2, 3, after=1, Summary=1),
        task(3, 3, level=2),
        task(4, 1, level=2),
        task(5, 9, after=2, DurationFormat=8),  # 72 hours, over the weekend
        task(6, 1, after=5),  # The 10th is a holiday.
    ]
    found = dates_in(ms.project([ms.OFFICE], tasks, head=f"<StartDate>{ms.at(2, 8)}</StartDate>"))
    assert [found[uid][:2] for uid in "3456"] == [(4, 6), (4, 4), (6, 9), (11, 11)]


@given(
    st.lists(st.integers(1, 9), min_size=2, max_size=8),
    st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7), st.sampled_from(["FS", "SS", "FF"]))),
)
def test_a_delay_moves_the_finish_only_once_its_float_is_gone(lengths, pairs):
    links = [link(a, b, kind) for a, b, kind in pairs if a < b < len(lengths)]

    def run(**constraint):
        tasks = [
            work(n, days, clndr_id=SEVEN_DAYS, **constraint if n == 0 else {})
            for n, days in enumerate(lengths)
        ]
        return basis_of(p6_file(tasks, links)).dates

    before = run()
    spare = int(before.floats[0])
    assert min(before.floats) == 0
    if spare < 28:
        assert run(cstr_type="CS_MSOA", cstr_date=morning(2 + spare)).finish == before.finish
        assert run(cstr_type="CS_MSOA", cstr_date=morning(3 + spare)).finish == before.finish + 1440
