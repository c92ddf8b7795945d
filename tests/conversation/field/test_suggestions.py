import re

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
