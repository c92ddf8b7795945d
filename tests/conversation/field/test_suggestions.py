import re
from io import BytesIO

from openpyxl import load_workbook

from tests.support.site import number_of

DATED = """id,wbs,name,start,finish
A220,Interiors > Level 2,Drywall L2,2026-04-20,2026-05-15
A320,Interiors > Level 3,Drywall L3,2026-05-25,2026-06-12
A400,Envelope,Roof Membrane,2026-06-15,2026-07-14
A500,Sitework,Asphalt Paving,2026-09-14,2026-09-25
"""


def listed(reply):
    return re.findall(r"(?m)^\d\. (.*)", reply.text)


def links(site):
    return {task.text: task.decision.keys for task in site.store.tasks.decided(1)}


def test_keep_some_after_rewording_one(site, sam):
    offered = listed(sam.one("tasks for drywall level 3"))
    assert listed(sam.one("2: Rock the lids L3")) == [offered[0], "Rock the lids L3", *offered[2:]]
    assert "from 1 to" in sam.one("1 9").text
    assert sam.one("1 2").text.startswith("Kept 2 tasks, linked to A320 Drywall L3")
    assert links(site) == {offered[0]: ("A320",), "Rock the lids L3": ("A320",)}
    assert listed(sam.one("suggest A220"))[0].endswith(" - L2 (your words, from A320)")
    sam.one("undo")
    assert links(site) == {}


def test_where_several_fit_it_asks_and_more_gives_others(site, sam):
    question = sam.one("suggest drywall")
    assert question.text.startswith("Tasks for which activity?")
    first = sam.one(number_of("A220", question))
    [second] = sam.press(first, "More")
    assert not set(listed(first)) & set(listed(second))
    sam.press(first, "Keep all")
    assert set(links(site)) == set(listed(first))


def test_a_drafted_workbook_reads_back_whole(empty_site):
    ada = empty_site.admin
    ada.attach("Maple.csv", DATED)
    _, drafted = ada.say("Draft the next 3 weeks")
    tasks = int(re.match(r"1 Jun 2026 to 21 Jun 2026: 2 activities, (\d+) tasks", drafted.text)[1])
    assert ada.attach(drafted.file.name, drafted.file.content).text.startswith(
        f"{drafted.file.name}: {tasks} tasks.\n• {tasks} sure"
    )
    ada.one("accept")
    assert len(links(empty_site)) == tasks and set(links(empty_site).values()) == {("A320",), ("A400",)}
    assert "1 activity" in ada.say("draft the next two weeks for level 3")[1].text
    assert ada.say("draft 1 week from 2027-01-04")[1].text.startswith("No field work is under way")


def test_nothing_is_suggested_or_drafted_for_work_reported_finished(empty_site):
    ada = empty_site.admin
    ada.attach("Maple.csv", DATED)
    ada.say("A320 Drywall L3 done")
    ada.say("yes")
    assert "is finished, so no task remains" in ada.one("suggest A320").text
    assert "1 activity" in ada.say("draft the next 3 weeks")[1].text


def test_a_draft_has_days_trades_and_constraints_and_splits_by_trade(empty_site):
    ada = empty_site.admin
    ada.attach("Maple.csv", DATED)
    ada.say("A320 Drywall L3 waiting on the scissor lift")
    ada.say("yes")
    _, drafted = ada.say("draft 3 weeks by trade")
    book = load_workbook(BytesIO(drafted.file.content))
    drywall, roofing = (
        next(each for each in book if trade in each.title) for trade in ("Drywall", "Roofing")
    )
    heading, *rows = drywall.iter_rows(min_row=4, values_only=True)
    marked = [[day for day, mark in zip(heading[8:], row[8:], strict=True) if mark] for row in rows]
    days = [day for own in marked for day in own]
    assert all(marked) and days == sorted(days) and all(day.weekday() < 5 and day.day <= 12 for day in days)
    assert heading[3:6] == ("Trade", "Crew", "Constraints") and "scissor lift" in rows[0][5]
    assert {row[0] for row in roofing.iter_rows(min_row=5, values_only=True)} == {"A400"}
    assert {sheet.page_setup.orientation for sheet in book} == {"landscape"}
    tasks = sum(sheet.max_row - 4 for sheet in book)
    assert f": {tasks} tasks.\n• {tasks} sure" in ada.attach(drafted.file.name, drafted.file.content).text


def test_an_edited_draft_comes_back_as_it_was_left(empty_site):
    def rows_of(file):
        return list(load_workbook(BytesIO(file.content)).active.iter_rows(min_row=5, values_only=True))

    def sent_back(book):
        book.save(saved := BytesIO())
        return ada.attach("plan.xlsx", saved.getvalue())

    ada = empty_site.admin
    ada.attach("Maple.csv", DATED)
    book = load_workbook(BytesIO(ada.say("draft 3 weeks")[1].file.content))
    sheet, last = book.active, book.active.max_row
    sheet.cell(last, 5, "Ramirez x4"), sheet.cell(last, 6, "waiting on the crane"), sheet.cell(last, 26, "X")
    sheet.delete_rows(6)
    sent_back(book)
    ada.one("accept")
    again = rows_of(ada.say("draft 3 weeks")[1].file)
    assert [row[2] for row in again] == [row[2] for row in sheet.iter_rows(min_row=5, values_only=True)]
    assert (again[-1][4], again[-1][5], again[-1][25]) == ("Ramirez x4", "waiting on the crane", "X")
    assert "crane" in ada.one("what's blocked?").text
    sheet.cell(last - 1, 6).value = None
    sent_back(book)
    assert "crane" not in ada.one("what's blocked?").text


def test_more_for_work_that_is_nearly_done_is_answered(empty_site):
    ada = empty_site.admin
    ada.attach("Maple.csv", DATED)
    ada.say("A320 Drywall L3 99%")
    ada.say("yes")
    assert all("went wrong" not in ada.one(text).text for text in ("suggest A320", "more"))
