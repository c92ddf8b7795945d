from datetime import UTC, datetime, timedelta

import pytest

from bot.conversation import actions
from storage.people import Invitation
from tests.support.site import CODE, SMALL

STRANGER = "I work only with people who were invited. If you have an invitation code, send it to me."


def test_a_stranger_learns_nothing_and_changes_nothing(site, sam, group):
    offer, eve = sam.offered("hang rock level 3", chat=group), site.person("Eve")
    texts = ["hang rock level 3", "1", *(f"/{command.name}" for command in actions.COMMANDS)]
    replies = [eve.one(text, chat=chat) for text in texts for chat in (None, group)]
    replies += [*eve.press(offer, "1"), eve.attach("plan.csv", SMALL)]
    assert {reply.text for reply in replies} == {STRANGER}
    assert site.store.tasks.decided(1) == [] and len(site.store.projects.all()) == 1
    assert site.store.uploads.get(2) is None


def test_an_invitation_works_once(site):
    code = CODE.search(site.admin.one("invite field planner").text)[0]
    assert site.person("Sam").one(f"/start {code}").text.startswith("Welcome to Maple, as field, planner")
    assert "wrong, used or expired" in site.person("Eve").one(code).text


def test_invitations_expire_and_can_be_revoked(site):
    site.store.people.invite(
        "AAAA-AAAA-AAAA-AAAA", Invitation(admin=True), datetime.now(UTC) - timedelta(seconds=1)
    )
    code = CODE.search(site.admin.one("invite field").text)[0]
    assert site.admin.one("invite revoke").text == "1 unused invitation withdrawn."
    for useless in (code, "AAAA-AAAA-AAAA-AAAA"):
        assert "wrong, used or expired" in site.person("Eve").one(useless).text


def test_an_invitation_asked_for_in_a_group_goes_to_the_private_chat(site, group):
    replies = {reply.chat: reply.text for reply in site.admin.say("invite field", chat=group)}
    assert CODE.search(replies["Ada"]) and replies[group] == "I have answered you in private."


@pytest.mark.parametrize(
    "text", ["invite field", "invite admin", "project new Mine", "project members", "project remove Ada"]
)
def test_only_admins_manage(site, text):
    assert site.member("Pat", "planner").one(text).text.startswith("That needs the role admin")


def test_roles(site, sam):
    assert sam.attach("Maple.csv", SMALL + "A600,Sitework,Fence\n").text.startswith(
        "That needs the role planner"
    )
    cleo = site.member("Cleo", "committee")
    assert "Drywall" not in cleo.one("hang rock level 3").text and site.store.tasks.undecided(1) == []
    for text in ("links", "find drywall"):
        assert cleo.one(text).text.startswith("That needs the role field or planner")
    assert "links" not in cleo.one("help").text and "links" in sam.one("help").text


def test_a_removed_member_loses_their_open_buttons(site, sam):
    offer = sam.offered("hang rock level 3")
    site.admin.one("project remove Sam")
    assert "needs the role" in sam.press(offer, "1")[0].text
    assert "no project" in sam.one("links").text
    assert site.store.tasks.decided(1) == []


def test_projects_see_nothing_of_each_other(site, sam, group):
    sam.one("zorp the gibbets level 2")
    sam.one("A230")
    site.admin.one("project new Birch")
    site.admin.attach("Birch.csv", SMALL)
    bo = site.member("Bo", "field")
    assert bo.one("links").text.startswith("No links yet")
    assert "Is that the one?" not in bo.one("zorp the gibbets level 2").text
    assert "needs the role" in bo.one("links", chat=group).text
    assert "Maple" not in bo.one("project").text
    assert bo.one("/project Maple").text.startswith("You have no such project")


def test_an_old_button_acts_on_its_own_project(site):
    offer = site.admin.offered("hang rock level 3")
    site.admin.one("project new Birch")
    site.admin.press(offer, "1")
    assert len(site.store.tasks.decided(1)) == 1


def test_a_forged_button_is_refused(site, sam):
    offer = sam.offered("hang rock level 3")
    question = offer.buttons["1"].partition(":")[0]
    assert sam.one(press=f"{question}:A500").text == "That question no longer applies."
    assert site.admin.one(press=offer.buttons["1"]).text == "That question no longer applies."


def test_a_group_is_bound_only_by_an_admin_who_was_warned(site, sam):
    assert "not tied to a project" in sam.one("links", chat="crew").text
    assert "needs the role admin" in sam.one("project bind", chat="crew").text
    assert "Everyone in the group" in site.admin.one("project bind", chat="crew").text
    assert "not tied to a project" in sam.one("links", chat="crew").text
    site.admin.one("yes", chat="crew")
    assert sam.one("links", chat="crew").text.startswith("No links yet")


def test_an_anonymous_group_admin_is_refused(site, sam, group):
    assert sam.one("1", chat=group, sender="").text.startswith("I can’t tell who is writing")


def test_a_second_account_is_the_same_person(site, sam):
    sam.press(sam.offered("hang rock level 3"), "1")
    phone = site.person("Sam's phone")
    phone.one(CODE.search(sam.one("invite me").text)[0])
    assert phone.say("undo")[0].text.startswith("Undone")
