"""What the field says is what the planner exports."""

import gzip
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from io import BytesIO

import openpyxl
import pytest

from tests.conversation.planner.test_progress import approved, link, on, rows
from tests.support.paths import RELEASES
from tests.support.site import SMALL, Site

FLOORS = "id,wbs,name\n" + "".join(
    f"{letter}{floor}{zone}0,Tower > Floor {floor} > Zone {zone},{name} F{floor} Z{zone}\n"
    for floor in range(2, 8)
    for zone in (1, 3)
    for letter, name in (
        ("S", "Stone Flooring"),
        ("P", "Partitions"),
        ("B", "Block Work"),
        ("U", "Unit Finishes"),
    )
)


@pytest.fixture
def tower(empty_site):
    empty_site.admin.attach("Tower.csv", FLOORS)
    return empty_site


@pytest.fixture
def lee(tower):
    return tower.member("Lee", "field")


def close(site):
    site.admin.one("progress")
    site.admin.one("approve all")
    return approved(site)


def filled(reply, column, values):
    """The workbook, with a value in one column of each row whose other cells hold the given text."""
    book = openpyxl.load_workbook(BytesIO(reply.file.content))
    for row in book.worksheets[0].iter_rows(min_row=4):
        for text, value in values.items():
            if text in [cell.value for cell in row]:
                row[column].value = value
    book.save(content := BytesIO())
    return content.getvalue()


def test_the_same_work_in_other_words_is_exported_as_said(tower, lee):
    asked = lee.one("stone floor 3rd z1 90% just the thresholds left")
    assert "Stone Flooring F3 Z1" in asked.text and "0% → 90%" in asked.text
    assert lee.one("1").text == "Linked to S310 Stone Flooring F3 Z1: 0% → 90%."
    assert close(tower) == {"S310": 90}


def test_a_step_is_an_estimate_and_one_tap_flips_it_either_way(tower, lee):
    linked = link(lee, "hung the closet doors floor 3 zone 1, 50%", "U310")
    assert linked.text.startswith("Linked to one step of U310 Unit Finishes F3 Z1: 0% → about ")
    [whole] = lee.press(linked, "Whole activity")
    assert whole.text.endswith("Now U310 Unit Finishes F3 Z1: 0% → 50%.")
    assert "Now one step of U310" in lee.press(whole, "Only a part")[0].text
    assert 0 < close(tower)["U310"] < 20


def test_a_flip_holds_for_the_same_words_at_a_twin(tower, lee):
    link(lee, "stone flooring floor 5 zone 1 10%", "S510")
    link(lee, "stone flooring floor 3 zone 1 40%", "S310")
    lee.one("only a part")
    assert "one step of S410" in link(lee, "stone flooring F4 Z1 40%", "S410").text
    assert "one step of S510" in lee.one("stone flooring floor 5 zone 1 60%").text
    assert "one step" not in link(lee, "partitions floor 4 zone 1 40%", "P410").text


def test_the_question_itself_can_be_answered_with_the_flip(tower, lee):
    [linked] = lee.press(lee.one("S310 done"), "Only a part")
    assert "one step of S310" in linked.text and close(tower)["S310"] < 100


def test_a_later_report_replaces_the_earlier_however_it_is_worded(tower, lee):
    link(lee, "block on 5 zone 3 is 75%", "B530")
    assert close(tower) == {"B530": 75}
    assert link(lee, "Masons finished block F5 Z3", "B530").text.endswith("75% → 100%.")
    assert approved(tower) == {"B530": 75}
    assert close(tower) == {"B530": 100}


def test_one_step_in_two_wordings_counts_once_and_another_adds(tower, lee):
    link(lee, "closet doors hung F3 Z1, done", "U310")
    assert "stays at" in link(lee, "all the closet doors on floor 3 zone 1 are done", "U310").text
    assert "→ about" in link(lee, "kitchen countertops F3 Z1 done", "U310").text


def test_a_range_of_floors_is_finished_with_one_tap(tower, lee):
    [linked] = lee.press(lee.one("Partitions floors 3 through 5 zone 3 all done"), "All 3")
    assert linked.text.count("0% → 100%") == 3
    assert close(tower) == {"P330": 100, "P430": 100, "P530": 100}


def test_reports_that_change_nothing_are_listed_with_the_reason(empty_site):
    admin = empty_site.admin
    schedule = SMALL.replace("name\n", "name,% complete\n")
    admin.attach(
        "Maple.csv", schedule.replace("Footings", "Footings,100%").replace("Drywall L2", "Drywall L2,80%")
    )
    link(admin, "pour footings done", "A100")
    link(admin, "corner bead in the level 2 stairwell, done", "A220")
    link(admin, "asphalt paving looks good", "A500")
    link(admin, "roof membrane 30%", "A400")
    admin.one("progress")
    admin.one("reject 1")
    listed = admin.one("progress").text
    assert "4 reports change nothing" in listed
    for reason in (
        "A100 is already complete",
        "within the 80%",
        "A500: I read no progress",
        "A400: a planner rej",
    ):
        assert reason in listed


def test_another_cited_id_is_another_task(site, sam):
    heading = "Task,Activity ID,% Complete\nHang rock,A220,\n"
    sam.press(sam.attach("look-ahead 1.csv", f"{heading}Pour footings,A100,100\n"), "Accept 2 sure")
    close(site)
    sam.press(sam.attach("look-ahead 2.csv", f"{heading}Pour footings,A500,\n"), "Accept 1 sure")
    assert site.admin.one("progress").text.startswith("Changes to approve for work up to 2 Jun 2026: 0")
    assert approved(site) == {"A100": 100}


def test_a_relink_says_what_progress_goes_with_it(site, sam):
    link(sam, "drywall level 2 60%", "A220")
    close(site)
    [asked] = sam.press(sam.one("drywall level 2"), "Change")
    assert "Its report now counts for A220 Drywall L2, and goes with the link." in asked.text
    moved = sam.one("A320").text
    assert "A320 Drywall L3: 0% → 60%" in moved
    assert "from A220 Drywall L2: 60% → 0%. Its approval no longer stands." in moved
    assert "takes its progress from A320" in sam.one("undo").text


def test_an_update_workbook_sent_again_does_not_lower_a_finish(empty_site):
    admin = empty_site.admin
    admin.attach(
        "Maple.csv",
        "id,name,start,finish\nA1,Roof Membrane,2026-05-25,2026-06-05\n"
        "A2,Asphalt Paving,2026-05-25,2026-06-05\n",
    )
    workbook = admin.one("update workbook")
    returned = filled(workbook, 8, {"A1": "40", "A2": "20"})
    assert admin.attach("update.xlsx", returned).text == "Noted news of 2 activities."
    link(admin, "roof membrane done", "A1")
    assert "2 rows I had already" in admin.attach("update.xlsx", returned).text
    assert (
        "A1 Roof Membrane has reached 100%"
        in admin.attach("update.xlsx", filled(workbook, 8, {"A1": "45"})).text
    )
    assert close(empty_site) == {"A1": 100, "A2": 20}


def test_an_old_list_does_not_cancel_another_planners_approval(site, sam):
    link(sam, "roof membrane 50%", "A400")
    pat = site.member("Pat", "planner")
    pat.one("progress")
    close(site)
    assert pat.one("reject 1").text.startswith("Ada has approved A400 Roof Membrane since that list")
    assert approved(site) == {"A400": 50}


def test_a_review_workbook_from_before_a_restore_links_no_other_task(site, sam, tmp_path):
    with closing(sqlite3.connect(site.store.path)) as db:
        db.execute("VACUUM INTO ?", [str(tmp_path / "backup.db")])
    sam.attach("1.csv", "Task\nweld seams\nsweep the yard\n")
    returned = filled(sam.one("review workbook"), 3, {"weld seams": "A400", "sweep the yard": "A500"})
    with (
        closing(sqlite3.connect(tmp_path / "backup.db")) as backup,
        closing(sqlite3.connect(site.store.path)) as db,
    ):
        backup.backup(db)
    sam.attach("2.csv", "Task\ndig footings\nsweep the yard\n")
    reply = sam.attach("review.xlsx", returned).text
    assert reply.startswith("1 link taken") and "Row 4: “weld seams” is not the task" in reply
    assert "dig footings" not in sam.one("links").text


def test_a_planners_100_takes_the_finish_that_the_field_gave(tower, lee):
    tower.admin.one("progress")
    on(tower, 9)
    link(lee, "closet doors F3 Z1 finished 5 Jun", "U310")
    assert "finish 5 Jun" in tower.admin.one("approve U310 100%").text
    assert "finish 8 Jun" in tower.admin.one("approve S310 100%, finished 8 Jun").text
    assert "finish 9 Jun (assumed)" in tower.admin.one("approve P310 100%").text


def test_a_report_counts_approvals_by_the_day_of_the_work(site, sam):
    on(site, 9)
    link(sam, "roof membrane finished 4 Jun", "A400")
    link(sam, "asphalt paving 50%", "A500")
    close(site)
    report = site.admin.one("report 5 Jun").text
    assert "11.1% complete by duration" in report and "1 approved change is of later work" in report


def test_a_named_cut_off_holds_for_the_close_and_late_reports_can_be_counted_in(site, sam):
    link(sam, "roof membrane 50%", "A400")
    on(site, 8)
    link(sam, "asphalt paving done", "A500")
    link(sam, "pour footings finished today", "A100")
    assert "2 reports of later work wait" in site.admin.one("progress 5 Jun").text
    on(site, 9)
    listed = site.admin.one("progress")
    assert listed.text.startswith("1 change for work up to 5 Jun")
    _, listed = site.admin.press(listed, "Count in 1 sent just after")
    assert "finish 5 Jun (assumed)" in listed.text
    site.admin.one("approve all")
    assert approved(site) == {"A400": 50, "A500": 100}
    assert site.admin.one("report").file.name == "report-2026-06-05.pdf"
    site.admin.one("progress today")
    assert site.admin.one("progress").text.startswith("1 change for work up to 9 Jun")


def test_an_earlier_cut_off_neither_exports_nor_loses_later_work(site, sam):
    link(sam, "roof membrane 40%", "A400")
    on(site, 9)
    sam.one("roof membrane 70%")
    close(site)
    site.admin.one("progress 5 Jun")
    assert close(site) == {"A400": 40}
    site.admin.one("progress today")
    assert approved(site) == {"A400": 70}


def test_a_long_list_is_a_summary_and_approve_all_covers_it(tower, lee):
    link(lee, "S210 80%", "yes")
    close(tower)
    lee.one("S210 30%")
    ids = [line.split(",")[0] for line in FLOORS.splitlines()[2:32]]
    sheet = "Task,Activity ID,% Complete\n" + "".join(f"{each},{each},100\n" for each in ids)
    lee.press(lee.attach("week.csv", sheet), "Accept 30 sure")
    listed = tower.admin.one("progress")
    assert listed.text.startswith("31 changes") and "• 30 finished" in listed.text
    assert "31. S210" in listed.text and len(listed.text.splitlines()) < 12
    assert "12. " in tower.admin.press(listed, "Show list")[0].text
    everything = rows(tower.admin.one("progress workbook"), "To approve")[1:]
    assert [row[1] for row in everything] == [*ids, "S210"]
    assert (
        tower.admin.one("approve all").text
        == "30 changes approved.\nStill to approve or reject by number: 31."
    )
    assert approved(tower) == {"S210": 80} | dict.fromkeys(ids, 100)


def test_a_new_project_takes_the_zone_of_its_creators_profile(empty_site):
    empty_site.admin.timezone = "America/Los_Angeles"
    assert "Days now count in America/Los_Angeles" in empty_site.admin.attach("Maple.csv", SMALL).text
    on(empty_site, 3, hour=2)
    assert "finished 2 Jun" in empty_site.admin.one("roof membrane finished today").text


def test_without_a_profile_the_creator_is_asked_once(empty_site):
    admin = empty_site.admin
    admin.timezone = ""
    _, asked = admin.say("project new Maple")
    assert asked.text.startswith("Which time zone is Maple in?")
    admin.attach("Maple.csv", SMALL)
    assert admin.one("los angeles").text == "Days now count in America/Los_Angeles."


def test_an_existing_projects_admin_is_asked_without_displacing_a_question(site, sam):
    with closing(sqlite3.connect(site.store.path)) as db, db:
        db.execute("UPDATE projects SET zone_settled = 0")
    _, asked = site.admin.say("roof membrane")
    assert site.admin.one("40%").text.startswith("“roof membrane” · 40%")
    assert site.admin.one("1").text.startswith("Linked to A400")
    assert site.admin.press(asked, "America/Chicago")[0].text == "Days now count in America/Chicago."


def test_released_links_keep_their_approvals_and_weights_and_the_rest_is_judged_anew(tmp_path, matcher):
    stored = RELEASES / "release-0.2.0-reports.db.gz"
    (tmp_path / "tieback.db").write_bytes(gzip.decompress(stored.read_bytes()))
    site = Site(tmp_path, matcher, first_number=1000)
    site.now = datetime(2026, 6, 3, 15, tzinfo=UTC)
    assert approved(site) == {"S310": 13, "U310": 30}
    assert close(site) == {"S310": 13, "U310": 30, "S410": 90, "P410": 24}


@pytest.mark.parametrize("choice", ["1-2", "1 and 2", "1 e 2", "all except 3", "tutte tranne 3"])
def test_changes_are_chosen_as_people_type_them(site, sam, choice):
    for activity in ("A100", "A400", "A500"):
        link(sam, f"{activity} 40%", "yes")
    site.admin.one("progress")
    site.admin.one(f"approve {choice}")
    assert approved(site) == {"A100": 40, "A400": 40}


def test_an_approval_can_be_withdrawn_by_its_id(site, sam):
    link(sam, "A400 40%", "yes")
    close(site)
    site.admin.one("progress")
    assert site.admin.one("reject A400").text.startswith("Rejected: A400")
    assert approved(site) == {}


def test_approve_all_keeps_a_planners_own_figure_for_the_cut_off(site, sam):
    link(sam, "A400 40%", "yes")
    site.admin.one("approve A400 30%")
    sam.one("A400 60%")
    assert close(site) == {"A400": 30}


def test_ids_that_the_schedule_lacks_are_named_and_the_others_hold(site, sam):
    sheet = 'Task,Activity ID\nSheet 1,A220\nSheet 2,A320\nRoof membrane,A499\nStuds,"A210, A310"\n'
    summary = sam.attach("week.csv", sheet)
    assert "need a look: A499." in summary.text and "Accept 2 sure" in summary.buttons


def test_a_row_that_is_ticked_off_started_as_planned(site, sam):
    sheet = "Task,Activity ID,Start,Finish,% Complete\nRoof Membrane,A400,2026-05-25,2026-05-29,100\n"
    sam.press(sam.attach("week.csv", sheet), "Accept 1 sure")
    assert "start 25 May (assumed)" in site.admin.one("progress").text


def test_the_progress_workbook_is_not_read_back(site, sam):
    link(sam, "A400 40%", "yes")
    workbook = site.admin.one("progress workbook").file
    assert "I don’t read changes from it" in site.admin.attach(workbook.name, workbook.content).text


COMPOUND = (
    "id,name,duration\nA10,Set Roof Trusses and Sheathing,5\nA20,Demolish East Elevation,5\nA30,Paint,5\n"
)


@pytest.mark.parametrize(
    ("message", "key", "is_whole"),
    [
        ("roof trusses and sheathing done", "A10", True),
        ("roof trusses done, sheathing not started", "A10", False),
        ("east face demolition finished", "A20", True),
    ],
)
def test_what_remains_makes_a_part_and_another_word_for_a_side_does_not(empty_site, message, key, is_whole):
    empty_site.admin.attach("Barn.csv", COMPOUND)
    empty_site.admin.say(message)
    assert ("0% → 100%" in empty_site.admin.say(key)[0].text) == is_whole


def test_a_later_step_does_not_bring_back_a_rejected_percent(site):
    link(site.admin, "A400 70%", "yes")
    site.admin.one("progress")
    site.admin.one("reject A400")
    assert "70%" not in link(site.admin, "roof membrane: flash the drains, done", "A400").text
    assert "a planner rejected" in site.admin.one("progress").text
    site.admin.one("approve all")
    assert not approved(site)
    site.admin.one("A400 75%")
    assert "a planner rejected" not in site.admin.one("progress").text.split("\n\n")[0]
    site.admin.one("approve all")
    assert approved(site) == {"A400": 75}


def test_a_finished_step_does_not_lower_a_planners_percent(site):
    assert "start 2 Jun 2025" in site.admin.one("approve A400 80%, started 2 Jun 2025").text
    assert "→" not in link(site.admin, "roof membrane: flash the drains, done", "A400").text
    assert "lowers" not in site.admin.one("progress").text and approved(site) == {"A400": 80}


def test_an_activitys_own_name_is_never_outside_the_schedule(empty_site):
    empty_site.admin.attach("Barn.csv", COMPOUND + "A40,Toolbox Talk,1\n")
    assert "No activity" not in empty_site.admin.one("toolbox talk").text
