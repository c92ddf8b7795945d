import pytest

from bot.demo.tour import SCHEDULE, demo_file
from tests.support.site import SMALL

OTHER = "id,wbs,name\nA100,Bridge,Drive Piles\nA210,Bridge,Erect Girders\nA220,Bridge,Deck Pour\n"


def names(site, project=1):
    return [
        activity.name for activity in site.worker.conversation.workshop.schedule(project).schedule.activities
    ]


def test_the_first_schedule_starts_a_project_and_keeps_its_bytes(empty_site):
    content = demo_file(SCHEDULE).content
    read = empty_site.admin.attach("anything.txt", content).text
    assert read.startswith("Alder Court: 309 activities.\nData date 1 Jun 2026.\n• ")
    assert empty_site.store.uploads.get(empty_site.store.schedules.current(1).upload).content == content


@pytest.mark.parametrize(
    "content",
    [b"", b"\x89PNG\r\n\x1a\n\0\0\0", b"Dear all,\nsee attached.\n", demo_file(SCHEDULE).content[:60_000]],
    ids=["empty", "picture", "prose", "truncated"],
)
def test_a_wrong_file_leaves_the_schedule_alone(site, content):
    before = site.store.schedules.current(1)
    reply = site.admin.attach("plan.xer", content)
    assert len(reply.text) < 400 and "went wrong" not in reply.text and not reply.buttons
    assert site.store.schedules.current(1) == before


def test_the_same_file_again_changes_nothing(site):
    assert site.admin.attach("Maple (1).csv", SMALL).text.startswith(
        "That is the schedule that I already have"
    )


def test_links_follow_an_update_and_orphans_wait_for_review(site, sam):
    for task, activity in (("hang rock level 3", "A320"), ("blacktop the lot", "A500")):
        sam.one(task)
        sam.one(activity)
    update = SMALL.replace("Drywall L3", "Gypsum Board L3").replace("A500", "A510")
    reply = site.admin.attach("Maple.csv", update)
    assert (
        "Added: 1\n• A510 Asphalt Paving\nRenamed: 1\n• A320 Drywall L3 → Gypsum Board L3\nRemoved: 1"
        in reply.text
    )
    assert "→ A320 Gypsum Board L3" in sam.one("links").text
    assert sam.one("review").text.startswith("1 to review.\n“blacktop the lot”")
    site.admin.press(reply, "Undo")
    assert sam.one("review").text == "Nothing is left to review."


def test_another_project_with_the_same_ids_replaces_nothing_until_confirmed(site):
    doubt = site.admin.attach("Bridge.csv", OTHER)
    assert "does not look like Maple" in doubt.text and "Drywall L3" in names(site)
    site.admin.press(doubt, "New project")
    assert "Drywall L3" in names(site) and "Deck Pour" in names(site, 2)


def test_an_older_update_needs_confirming_and_can_be_undone(empty_site):
    content, admin = demo_file(SCHEDULE).content, empty_site.admin
    admin.attach("june.xer", content)
    doubt = admin.attach("may.xer", content.replace(b"2026-06-01", b"2026-05-01"))
    assert "older than the schedule that I have" in doubt.text
    assert "Data date 1 May 2026" in admin.one("replace").text
    admin.one("undo")
    assert empty_site.store.schedules.current(1).id == 1


def test_one_undo_too_many_does_not_remove_the_schedule(site):
    assert site.admin.one("undo").text == "You have nothing like that to undo."


def test_an_ambiguous_file_is_asked_about(empty_site):
    doubt = empty_site.admin.attach(
        "p.csv", "id,wbs,name,start,finish\nA1,Site,Fence,03/04/2026,05/04/2026\n"
    )
    assert len(doubt.buttons) == 2
    assert "1 activity" in empty_site.admin.press(doubt, next(iter(doubt.buttons)))[0].text


def test_the_caption_names_the_code_page(empty_site):
    content = "id,wbs,name\nA1,Site,Кладка стен\n".encode("cp1251")
    assert "A1 Кладка стен" in empty_site.admin.attach("p.csv", content, caption="encoding cp1251").text


def test_an_import_holds_up_its_sender_only_and_resumes_after_a_crash(site, sam):
    from bot.messages import Attachment

    site.worker.accept(site.admin.message(attachment=Attachment("file", "Maple.csv")))
    site.worker.accept(site.admin.message("find fence"))
    site.worker.accept(sam.message("links"))
    [received] = site.store.inbox.to_fetch("test")
    site.worker.fetched(received.id, "Maple.csv", (SMALL + "A600,Sitework,Fence\n").encode())
    site.worker.drain(jobs=False)
    assert [reply.chat for reply in site.collect()] == ["Sam"]
    site.store.jobs.start(["test"])
    site.restart()
    site.worker.drain()
    imported, found = site.collect()
    assert "Added: 1" in imported.text and found.text.startswith("1. Fence")
