"""A job of three weeks: block, then the roof, then drywall. Paving has time to spare."""

from datetime import UTC, datetime

import pypdfium2
import pytest

from bot.runtime import clock
from tests.forecast.networks import evening, link, morning, p6_file, work


def mill(drywall_ends=20, links=((10, 20), (20, 40), (40, 50))):
    def dated(number, days, name, first, last, spare=0, **fields):
        stated = {"early_start_date": morning(first), "early_end_date": evening(last)}
        return work(number, days, name, total_float_hr_cnt=8 * spare, **stated, **fields)

    tasks = [
        dated(10, 5, "Block Walls Level 6", 2, 6),
        dated(20, 5, "Roof Membrane", 9, 13),
        dated(30, 2, "Asphalt Paving", 2, 3, spare=13),
        dated(40, 0, "Dried In", 13, 13, task_type="TT_FinMile", cstr_type="CS_MEOB", cstr_date=evening(16)),
        dated(50, 5, "Drywall Level 6", 16, drywall_ends),
        dated(60, 15, "Site Supervision", 2, 20),
    ]
    return p6_file(tasks, [link(*pair) for pair in links])


@pytest.fixture
def site(empty_site):
    empty_site.now = datetime(2026, 3, 4, 15, tzinfo=UTC)
    assert "Its logic gives its dates" in empty_site.admin.attach("Mill.xer", mill()).text
    return empty_site


def fall_behind(person):
    person.one("A10 block walls 20%")
    return person.one("yes")


def test_silence_is_named_and_not_taken_for_delay(sam):
    said = sam.one("are we on schedule?").text
    assert "Forecast finish: 20 Mar 2026, as in the current schedule" in said and "Supervision" not in said
    assert "2 activities are overdue with no news" in said and "4 days later, on 24 Mar 2026" in said


def test_a_report_moves_the_finish_once_it_is_approved(site, sam):
    assert "puts A10 2 working days behind, and it has no float" in fall_behind(sam).text
    waiting = sam.one("forecast").text
    assert "finish: 20 Mar 2026" in waiting and "it would be 4 days later, on 24 Mar 2026" in waiting
    assert "the project finishes 4 days later" in site.admin.one("progress").text
    site.admin.one("approve all")
    why = sam.one("why did the finish move?").text
    assert "finish: 24 Mar 2026" in why and "A10 Block Walls Level 6: lost 2 working days" in why
    assert "1 day past its required date, 16 Mar 2026" in why and "in time for its required date" in waiting
    assert "forecast 11 Mar – 17 Mar" in sam.one("when does the roof start?").text
    site.restart()
    assert "Forecast finish: 17 Mar 2026" in sam.one("forecast A20").text
    exported = site.admin.say("export progress")[0].file.content
    assert b"2026-03-24" not in exported


def test_what_if_follows_the_chain_and_stores_nothing(site, sam):
    slipped = sam.one("what if block on 6 slips a week?").text
    assert "finishes 7 days later, on 27 Mar 2026" in slipped and "Dried In: 7 days later" in slipped
    spare = sam.one("what if the paving slips 3 days?").text
    assert "finish does not move" in spare and "moves: 13." in spare
    path = sam.one("what's the critical path?").text
    assert path.index("A10") < path.index("A20") < path.index("A50") and "Supervision" not in path
    assert "finish: 20 Mar 2026" in sam.one("forecast").text and not site.store.tasks.undecided(1)


def test_a_file_whose_dates_do_not_follow_from_its_logic_gets_only_movements(site):
    assert "gives no dates" in site.admin.attach("Mill.xer", mill(drywall_ends=27)).text
    fall_behind(site.admin)
    site.admin.one("progress")
    site.admin.one("approve all")
    said = site.admin.one("forecast").text
    assert "Forecast finish: 4 days later than the current schedule" in said and said.count("Mar 2026") == 1


def test_a_loop_or_no_logic_is_told_and_the_schedule_is_still_taken(site):
    assert "runs in a loop" in site.admin.attach("Mill.xer", mill(links=((10, 20), (20, 50), (50, 10)))).text
    assert "A20 Roof Membrane" in site.admin.one("forecast").text
    site.admin.attach("Mill.xer", mill(links=()))
    assert "cannot forecast" in site.admin.one("forecast").text


def test_the_planner_is_warned_once_when_a_milestone_moves(site):
    def warnings_on(day):
        site.now = datetime(2026, 3, day, 15, 31, tzinfo=UTC)
        clock.queue_due(site.store, site.workshop, site.now)
        site.worker.drain()
        return [each.text for each in site.collect() if "moved the forecast" in each.text]

    site.admin.one("digest")
    fall_behind(site.admin)
    site.admin.one("progress")
    site.admin.one("approve all")
    [warning] = warnings_on(5)
    assert "Dried In: 17 Mar 2026, 4 days later" in warning and not warnings_on(6)


def test_the_owners_first_page_has_the_forecast_and_no_message(site):
    fall_behind(site.admin)
    site.admin.one("progress")
    site.admin.one("approve all")
    pdf = pypdfium2.PdfDocument(site.admin.one("report").file.content)
    first, *rest = (page.get_textpage().get_text_range() for page in pdf)
    assert "24 Mar 2026" in first and "lost 2 working days" in first and "Done this period" in first
    assert "block walls 20%" not in "".join([first, *rest])


def test_a_date_that_has_passed_is_not_given_as_if_it_would_hold(sam):
    assert "3 Mar 2026, as in the current schedule, which has passed" in sam.one("forecast A30").text
