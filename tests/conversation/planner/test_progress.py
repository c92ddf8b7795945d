from datetime import UTC, date, datetime
from io import BytesIO

import openpyxl
import pypdfium2
import pytest

from bot.demo.tour import SCHEDULE, demo_file
from engine.plans.reading import read_plan
from tests.plans.samples import MSPROJECT
from tests.support.site import SMALL


def on(site, day, hour=15):
    site.now = datetime(2026, 6, day, hour, tzinfo=UTC)


def link(person, text, activity):
    person.say(text)
    return person.one(activity)


def rows(reply, sheet):
    return list(openpyxl.load_workbook(BytesIO(reply.file.content))[sheet].iter_rows(values_only=True))


def approved(site):
    return {row[0]: row[5] for row in rows(site.admin.one("export links"), "Progress")[1:]}


def test_three_weeks_from_schedule_to_export(empty_site):
    site = empty_site
    site.admin.attach(SCHEDULE, demo_file(SCHEDULE).content)
    sam, pat = site.member("Sam", "field"), site.member("Pat", "planner")
    assert "309 of the schedule’s 309" in pat.one("baseline 1").text

    on(site, 1)
    plan = """Task,Activity ID,Start,Finish
Brick veneer east,E2040,2026-06-01,2026-06-04
Standpipes,U1010,2026-06-01,2026-06-02
Lay out and shoot track,A1110,2026-06-01,2026-06-03
Stand studs,A1110,2026-06-04,2026-06-18
"""
    sam.press(sam.attach("look-ahead.csv", plan), "Accept 4 sure")
    on(site, 3)
    assert "started 1 Jun" in sam.one("lay out and shoot track started Monday, done").text
    link(sam, "lvl 3 east hanging rock, about half", "A3120")
    link(sam, "swap the dumpsters", "none")
    on(site, 5)
    assert "finished 4 Jun" in sam.one("brick veneer east finished yesterday").text
    sam.one("standpipes 95% because the valves are late")
    listed = pat.one("progress")
    assert "E2040 Brick Veneer East\n     75% → 100% · finish 4 Jun" in listed.text
    assert "Estimate: 100% × 21.4% = 21% (done × weight, from planned days)" in listed.text
    assert pat.press(listed, "Approve all")[0].text == "4 changes approved."

    on(site, 9)
    link(sam, "Drywall L3 West started Monday, needs another week", "A3320")
    assert "planned for 11 Jun" in sam.one("A4104 finishing Thursday").text
    sam.one("yes")
    on(site, 12)
    sam.one("stand studs 60%")
    sam.one("lvl 3 east hanging rock done")
    on(site, 15)
    sam.one("standpipes done")
    listed = pat.one("progress Friday")
    assert listed.text.startswith("3 changes for work up to 12 Jun") and "1 report of later" in listed.text
    assert "50%" in pat.one("approve A3320 50%").text
    assert pat.one("approve all").text == "2 changes approved."

    on(site, 19)
    sam.one("Drywall L3 West 90%")
    pat.one("progress today")
    pat.one("reject A3320")
    pat.one("approve all")
    p6, workbook = pat.say("export")
    exported = {r[0]: (r[1], *(d and d.date() for d in r[2:4]), *r[4:]) for r in rows(p6, "TASK")[2:]}
    assert exported == {
        "E2040": ("Completed", date(2026, 5, 12), date(2026, 6, 4), 100, 0),
        "A1110": ("In Progress", date(2026, 6, 1), None, 69, 4),
        "A3120": ("Completed", date(2026, 5, 28), date(2026, 6, 12), 100, 0),
        "A3320": ("In Progress", date(2026, 6, 8), None, 50, 5),
        "U1010": ("Completed", date(2026, 5, 5), date(2026, 6, 15), 100, 0),
    }
    said = [row[3:6] for row in rows(workbook, "Who said what")]
    assert ("Sam", datetime(2026, 6, 5), "brick veneer east finished yesterday") in said

    report = pat.one("report")
    earned = 101_300 * 0.25 + 73_200 * 0.69 + 60_900 * 0.8 + 62_600 * 0.5 + 75_700 * 0.1
    assert f"{earned:,.0f} earned in the period" in report.text
    printed = " ".join(
        page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(report.file.content)
    )
    for words in (
        "Substantial Completion",
        "1 Jun 2026 3 2 67%",
        "the valves are late",
        "Swap the dumpsters",
    ):
        assert words in printed


def test_a_bare_figure_is_progress_on_the_task_just_linked_or_replied_to(site, sam):
    first = link(sam, "drywall level 2", "A220")
    link(sam, "roof membrane", "A400")
    assert sam.one("70%").text == "“roof membrane” · 70%\nNoted for A400 Roof Membrane: 0% → 70%."
    done = sam.one("done", reply_to=first)
    assert done.text == "“drywall level 2” · 100%\nNoted for A220 Drywall L2: 0% → 100%."
    sam.press(done, "Undo")
    assert site.admin.one("progress").text.startswith("1 change")


def test_a_bare_figure_is_never_guessed(site, sam):
    assert sam.one("70%").text.startswith("Which task")
    link(sam, "drywall level 2", "A220")
    link(sam, "roof membrane", "A400")
    sam.say("drywall level 2 10%\nroof membrane 20%")
    assert sam.one("done").text.startswith("Which task")
    sam.one("roof membrane 30%")
    on(site, 9)
    assert sam.one("done").text.startswith("Which task")


def test_a_bare_figure_joins_a_task_that_is_still_being_asked(sam):
    sam.one("roof membrane")
    assert sam.one("40%").text.startswith("“roof membrane” · 40%")
    assert sam.one("A400").text == "Linked to A400 Roof Membrane: 0% → 40%."


def test_a_vague_task_sent_again_is_asked_again_and_the_old_link_keeps_its_progress(site, sam):
    link(sam, "drywall 80%", "A220")
    on(site, 30)
    assert sam.one("drywall 10%").text.startswith("Last time this was A220 Drywall L2")
    assert "→ 10%" not in site.admin.one("progress").text
    sam.one("A320")
    site.admin.one("progress")
    site.admin.one("approve all")
    assert approved(site) == {"A220": 80, "A320": 10}


def test_a_vague_row_that_starts_over_is_asked_again(site, sam):
    sam.attach("may.csv", "Task,% Complete\nDrywall,100\n")
    sam.one("review")
    sam.say("A220")
    assert "known from before" not in sam.attach("june.csv", "Task,% Complete\nDrywall,10\n").text
    assert "A220 Drywall L2\n     0% → 100%" in site.admin.one("progress").text


def test_days_count_in_the_time_zone_of_the_project(site, sam):
    site.admin.one("project timezone America/Los_Angeles")
    on(site, 3, hour=2)
    assert "finished 1 Jun" in sam.one("roof membrane finished yesterday").text


@pytest.fixture
def reported(site, sam):
    link(sam, "drywall level 2, 30%", "A220")
    link(sam, "roof membrane 50%", "A400")
    return site.admin.one("progress")


def test_approve_all_covers_exactly_what_was_shown(site, sam, reported):
    sam.one("roof membrane 90%")
    link(sam, "asphalt paving 10%", "A500")
    done, left = site.admin.say("approve all")
    assert "A400 Roof Membrane has changed" in done.text and left.text.startswith("2 changes")
    assert approved(site) == {"A220": 30}


def test_an_undo_takes_its_approval_with_it(site, sam, reported):
    site.admin.one("approve all")
    sam.say("undo roof")
    assert approved(site) == {"A220": 30}


def test_lowering_needs_its_own_answer(site, sam, reported):
    site.admin.one("approve all")
    sam.one("roof membrane 20%")
    assert "This lowers its percent" in site.admin.one("progress").text
    assert site.admin.one("approve all").text == "Still to approve or reject by number: 1."
    site.admin.one("approve 1")
    assert approved(site)["A400"] == 20


def test_one_by_one_with_a_correction_and_its_trace(site, reported):
    [first] = site.admin.press(reported, "One by one")
    assert "• Sam, 2 Jun 2026: “drywall level 2, 30%”" in first.text
    _, second = site.admin.say("45%, started yesterday")
    site.admin.press(second, "Reject")
    assert approved(site) == {"A220": 45}
    assert "Approved by Ada, 2 Jun 2026: 0% → 45% · start 1 Jun" in site.admin.one("progress A220").text


def test_a_planner_changes_a_weight(site, sam):
    link(sam, "screw off level 2 done", "A220")
    assert "0% → 30%" in site.admin.say("weight A220 1 30%")[1].text


def test_an_update_that_holds_an_approval_settles_it(site, reported):
    site.admin.one("approve all")
    update = SMALL.replace("name\n", "name,% complete\n").replace("Drywall L2", "Drywall L2,30%")
    assert "It holds 1 change" in site.admin.attach("Maple.csv", update).text
    assert approved(site) == {"A400": 50}


def test_the_field_cannot_approve_export_or_report(sam, reported):
    for words in ("approve all", "export", "report", "baseline 1", "weight A220 1 30%"):
        assert "planner" in sam.one(words).text


def test_a_baseline_file_does_not_replace_the_schedule(site):
    assert (
        "baseline is now old.csv"
        in site.admin.attach("old.csv", SMALL.replace("A500", "A5"), "baseline").text
    )
    assert len(site.store.progress.versions(1)) == 1


def test_ms_project_gets_its_own_file_back(empty_site):
    admin = empty_site.admin
    admin.attach("mill.xml", MSPROJECT)
    link(admin, "glaze 60%", "#4")
    assert admin.say("export")[0].text.startswith("Nothing is approved")
    admin.one("progress")
    admin.one("approve all")
    glaze = read_plan(admin.say("export")[0].file.content).activities[1]
    assert (glaze.name, glaze.percent, glaze.remaining_days) == ("Glaze", 60, 2)


def test_the_loop_in_italian_on_a_schedule_without_dates_or_costs(site):
    gianna = site.member("Gianna", "planner", language="it")
    link(gianna, "A400 iniziata ieri, al 40% perché <b>piove</b>", "sì")
    assert "0% → 40% · inizio 1 giu" in gianna.one("avanzamento").text
    gianna.one("approva tutte")
    assert "Avanzamento 4,4% sulle durate" in gianna.one("rapporto").text
    assert rows(gianna.one("esporta"), "Avanzamento")[1][:2] == ("A400", "Roof Membrane")
