from datetime import date
from io import BytesIO

import openpyxl

from engine.matching.model import Record
from tests.support.site import SMALL

WEEK_1 = """Area,Task,Activity ID,% Complete
Level 2,Hang rock,A220,50
Level 3,Hang rock,A320,
Level 3,Shoot track and stand studs,A310,
Site,Punch items from the walk,,
Site,Punch items from the walk,,
Site,Toolbox talk and crew lunch,,
"""


def links(site):
    return {(*task.context, task.text): task.decision.keys for task in site.store.tasks.decided(1)}


def mentions(site):
    return site.store.tasks._db.rows("SELECT task, day, percent FROM mentions")


def edited(reply, **cells):
    book = openpyxl.load_workbook(BytesIO(reply.file.content))
    for cell, value in cells.items():
        book.active[cell] = value
    book.save(content := BytesIO())
    return content.getvalue()


def test_a_sheet_gets_one_summary_and_nothing_is_linked_until_a_tap(site, sam):
    summary = sam.attach("week1.csv", WEEK_1)
    assert summary.text.startswith("week1.csv: 6 tasks.\n• 3 sure\n     Hang rock → A220 Drywall L2")
    assert links(site) == {}
    accepted, effect = sam.press(summary, "Accept 3 sure")[0].text.splitlines()
    assert (
        accepted == "3 sure links accepted. 3 tasks wait in “review”." and "A220 Drywall L2: 0% →" in effect
    )
    assert links(site)["Level 3", "Hang rock"] == ("A320",)
    assert sam.press(summary, "Accept 3 sure")[0].text == "That is already answered."
    sam.one("undo")
    assert links(site) == {}


def test_accepting_does_not_overrule_a_later_decision(site, sam):
    summary = sam.attach("week1.csv", WEEK_1)
    assert sam.one("review").text.startswith("6 to review.\n“Level 2 › Hang rock” · 50%")
    sam.say("A230")
    sam.press(summary, "Accept 3 sure")
    assert links(site)["Level 2", "Hang rock"] == ("A230",)


def test_review_ranks_the_rest_with_what_each_answer_taught(sam):
    sam.attach("w.csv", "Area,Task\nLevel 2,Zorp the gibbets\nLevel 3,Zorp the gibbets\n")
    sam.one("review")
    _, following = sam.say("A230")
    assert "1. Paint Walls L3" in following.text and "Is that the one?" in following.text


def test_review_asks_first_what_teaches_most_and_a_skipped_task_waits(sam):
    rows = "Roof,Frell the snarks", "Level 2,Zorp the gibbets", "Level 3,Zorp the gibbets"
    sam.attach("w.csv", "\n".join(["Area,Task", *rows]))
    assert "Level 2 › Zorp" in sam.one("review").text
    assert "Frell" in sam.say("A230")[-1].text
    assert "Level 3 › Zorp" in sam.say("skip")[-1].text
    assert "2" in (last := sam.say("skip")[-1].text) and "Frell" not in last


def test_sure_answers_that_people_overrule_make_the_project_stricter(site, sam):
    summary = sam.attach("week1.csv", WEEK_1)
    sam.one("review")
    sam.say("A230")
    assert site.store.tasks.record(1) == Record(kept=0, overruled=1)
    sam.press(summary, "Accept 3 sure")
    assert site.store.tasks.record(1) == Record(kept=2, overruled=1)
    sam.one("undo")
    assert site.store.tasks.record(1) == Record(kept=0, overruled=1)

    assert "Is that the one?" in sam.one("asphalt binder course").text
    with site.store.transaction():
        change = site.store.changes.add(1, 1, "link", "")
        for number in range(60):
            site.store.tasks.decide(change, site.store.tasks.ensure(1, f"zorp {number}").id, {}, ["A100"])
    assert "Is that the one?" not in sam.one("asphalt binder course").text


def test_the_same_file_twice_changes_nothing(site, sam):
    sam.attach("week1.csv", WEEK_1)
    before = mentions(site)
    assert sam.attach("copy.csv", WEEK_1).text.startswith("I already have copy.csv")
    assert mentions(site) == before


def test_next_week_is_recognised_task_by_task_not_by_row(site, sam):
    sam.attach("week1.csv", WEEK_1)
    sam.one("accept")
    week_2 = "Area,Task,% Complete\nRoof,Lay membrane,\nLEVEL 3,hang rock,20\nLevel 2,Hang rock,100\n"
    assert "• 2 known from before" in sam.attach("week2.csv", week_2).text
    assert "Level 2 › Hang rock · 100%" in sam.one("links").text


def test_several_weeks_in_one_file_are_mentions_of_one_task(site, sam):
    weeks = "Week,Task,% Complete\n2026-05-18,Lay membrane,80\n2026-05-11,Lay membrane,30\n"
    assert "1 task.\nIn 2 rows" in sam.attach("weeks.csv", weeks).text
    assert mentions(site) == [(1, "2026-05-24", 80), (1, "2026-05-17", 30)]
    assert site.store.tasks.get(1, 1).percent == 80


def test_undoing_a_sheet_empties_the_queue(sam):
    sam.press(sam.attach("week1.csv", WEEK_1), "Undo")
    assert sam.one("review").text == "Nothing is left to review."


def test_the_workbook_goes_out_and_comes_back(site, sam):
    [sent] = sam.press(sam.attach("week1.csv", WEEK_1.replace("Toolbox", "=1+1 Toolbox")), "Workbook")
    sheet = openpyxl.load_workbook(BytesIO(sent.file.content)).active
    assert sheet["D4"].value.startswith("A220 · Drywall L2") and not sheet["D7"].value
    assert len(sheet.data_validations.dataValidation) == 6 and sheet["C9"].data_type == "s"
    back = edited(sent, D5="a320 + A330", D7="Z999", D9="Outside the schedule")
    reply = sam.attach("review.xlsx", back)
    assert (
        reply.text.startswith("4 links taken from the workbook. 2 tasks wait")
        and "Row 7: “Z999”" in reply.text
    )
    assert links(site)["Level 3", "Hang rock"] == ("A320", "A330")
    assert links(site)["Site", "=1+1 Toolbox talk and crew lunch"] == ()
    assert sam.attach("review.xlsx", back).text.startswith("0 links taken")


def test_a_workbook_of_another_project_is_refused(site):
    site.admin.attach("week1.csv", WEEK_1)
    sent = site.admin.one("review workbook")
    site.admin.one("project new Birch")
    site.admin.attach("Birch.csv", SMALL)
    assert "another project" in site.admin.attach("review.xlsx", edited(sent, D4="A100")).text


def test_a_layout_is_asked_once_and_a_caption_overrules_it(site, sam):
    sheet = "Task,Start,Finish\nLay membrane,03/04/2026,05/04/2026\n"
    doubt = sam.attach("a.csv", sheet)
    sam.press(doubt, next(iter(doubt.buttons)))
    assert "as you chose before" in sam.attach("b.csv", sheet.replace("03/04", "02/04")).text
    sam.attach("c.csv", sheet, caption="month first")
    assert [date.fromisoformat(day) for _, day, _ in mentions(site)] == [
        date(2026, 4, 3),
        date(2026, 4, 2),
        date(2026, 3, 4),
    ]
