"""Invitations, removals, and what must not cross from one project or chat to another."""

import asyncio
import math
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from bot.conversation.admin import invitations
from bot.runtime.postman import Postman
from storage.people import Invitation
from tests.access.table import DOUBTFUL, LINKED, PARAGRAPH, REVISED, SHEET, SURE
from tests.access.world import BIRCH, GROUP, MAPLE, PROJECT_DATA, ROLES, SCHEDULE, STRANGER, By, Press, Send
from tests.support.hospital import SENTENCES
from tests.support.site import CODE

VOID = "That code is wrong, used or expired. Ask for a new one."


def said(world, step, name="Pat", **more):
    return "\n".join(each.text for each in world.play(step, name=name, **more))


def code(world, what, name="Ada"):
    return CODE.search(said(world, f"invite {what}", name))[0]


def from_slack(world, name, text):
    with world.store.transaction():
        message = replace(world.site.person(name).message(text), platform="slack")
        return invitations.join(world.store, message).text


def test_an_invitation_works_once(world):
    given = code(world, "field planner")
    assert said(world, f"/start {given}", "Sam").startswith("Welcome to Maple, as field, planner")
    assert said(world, given, "Eve") == VOID


def test_invitations_expire_after_a_week_and_can_be_revoked(world):
    given = code(world, "field")
    [(*_, expires)] = world.rows()["invitations"]
    assert abs(datetime.fromisoformat(expires) - datetime.now(UTC) - timedelta(7)) < timedelta(minutes=5)
    world.store.people.invite(
        "AAAA-AAAA-AAAA-AAAA", Invitation(admin=True), datetime.now(UTC) - timedelta(0, 1)
    )
    assert said(world, "invite revoke", "Ada") == "1 unused invitation withdrawn."
    assert said(world, given, "Eve") == said(world, "AAAA-AAAA-AAAA-AAAA", "Eve") == VOID


def test_a_code_cannot_be_guessed_or_read_from_the_database(world):
    codes = {invitations.issue(world.store, Invitation(admin=True)) for _ in range(200)}
    letters = set("".join(codes)) - {"-"}
    assert len(codes) == 200 and 16 * math.log2(len(letters)) >= 80
    assert not CODE.search(repr(world.rows()["invitations"]))
    given = codes.pop()
    assert said(world, given[:-1] + min(letters - {given[-1]}), "Eve") == VOID


@pytest.mark.parametrize("what", ["admin", "field"])
def test_the_codes_of_a_former_admin_are_void(world, what):
    first = code(world, what, "Pat")
    world.become("planner")
    assert said(world, first, "Eve") == VOID
    world.become("admin")
    second = code(world, what, "Pat")
    said(world, "project remove Pat", "Ada")
    assert said(world, second, "Eve") == VOID


@pytest.mark.parametrize("sender", ["Sam", ""])
def test_a_code_shown_in_a_group_is_of_no_use_to_those_who_saw_it(world, sender):
    given = code(world, "field")
    heard = world.play(given, name="Sam", chat="pub", sender=sender)
    assert not any(each.chat == "pub" and PROJECT_DATA.search(each.text) for each in heard)
    assert said(world, given, "Eve") == VOID


def test_an_anonymous_group_admin_is_refused(world):
    assert said(world, "links", chat=GROUP, sender="").startswith("I can’t tell who is writing")


def test_invite_me_adds_one_account_on_each_other_platform(world):
    world.become("field")
    assert "now used up" in said(world, code(world, "me", "Pat"), "Eve")
    assert said(world, "links", "Eve") == STRANGER
    assert "yours too" in from_slack(world, "U1", code(world, "me", "Pat"))
    assert world.store.people.by_account("slack", "U1").id == world.pat
    assert "now used up" in from_slack(world, "U2", code(world, "me", "Pat"))


def test_invite_me_takes_over_nobody(world):
    from_slack(world, "U1", code(world, "admin"))
    assert "left it as it is" in from_slack(world, "U1", code(world, "me", "Mia"))
    assert world.store.people.by_account("slack", "U1").admin


def test_a_removed_member_is_a_stranger_until_invited_again(world):
    world.enter(LINKED)
    said(world, "project remove Pat", "Ada")
    assert said(world, Send("Maple.xer", SCHEDULE)) == STRANGER
    said(world, code(world, "field"))
    assert said(world, "undo").startswith("Undone")


def test_a_former_planner_cannot_undo_a_weight(world):
    world.enter((*LINKED, "weight A220 1 30%"))
    world.become("field")
    assert "needs the role planner" in said(world, "undo")


def test_a_file_is_dropped_if_its_sender_loses_the_role_while_it_is_read(world, monkeypatch):
    build = world.site.workshop.build_index

    def demoted_meanwhile(*arguments):
        with ThreadPoolExecutor() as elsewhere:  # a handler's own connection is read-only
            elsewhere.submit(world.become, "field").result()
        return build(*arguments)

    monkeypatch.setattr(world.site.workshop, "build_index", demoted_meanwhile)
    assert "needs the role planner" in said(world, REVISED[0])
    assert len(world.rows()["schedule_versions"]) == 1


@pytest.mark.parametrize(
    ("scene", "text", "replying"),
    [
        (LINKED, "70%", True),
        (LINKED, "undo", True),
        (("A220 board is done, A320 board about half",), "undo", True),
        ((DOUBTFUL,), "paragraph", False),
        (SURE, "yes", False),
    ],
)
@pytest.mark.parametrize("left_with", [(), ("committee",)])
def test_old_messages_lead_back_into_no_project(world, scene, text, replying, left_with):
    world.enter((*in_birch(Send("Birch.xer", SCHEDULE)), *scene))
    old = world.heard[-1]
    world.become("neighbour")
    world.store.people.set_project(world.pat, BIRCH)
    for role in left_with:
        world.store.projects.add_member(MAPLE, world.pat, role)
    before = world.rows()
    said(world, text, reply_to=old if replying else None)
    assert world.rows() == before and world.refusals


def in_birch(*steps):
    return tuple(By("Ada", step) for step in ("project Birch", *steps, "project Maple"))


def test_projects_learn_nothing_from_each_other(world):
    world.enter((*in_birch(Send("Birch.xer", SCHEDULE)), "zorp the gibbets level 2", "A230"))
    world.become("neighbour")
    assert said(world, "links").startswith("No links yet")
    assert "Is that the one?" not in said(world, "zorp the gibbets level 2")


def test_an_old_button_acts_on_its_own_project(world):
    world.enter((*SURE, "project Birch"))
    world.play(Press("yes"))
    assert len(world.store.tasks.decided(MAPLE)) == 1


def test_a_group_is_bound_only_after_the_warning(world):
    assert "Everyone in the group" in said(world, "project bind", chat="pub")
    assert "not tied to a project" in said(world, "links", chat="pub")
    said(world, "yes", chat="pub")
    assert said(world, "links", chat="pub").startswith("No links yet")


def test_a_group_that_is_bound_anew_forgets_the_old_questions(world):
    world.enter(SURE, GROUP)
    offer = world.heard[-1]
    world.play("project bind Birch", Press("yes"), name="Ada", chat=GROUP)
    assert said(world, "", chat=GROUP, press=offer.buttons["Yes"]) == "That question no longer applies."
    assert "1. “The building" in said(world, PARAGRAPH, chat=GROUP)


@pytest.mark.parametrize("replying", [False, True])
def test_a_question_sent_over_from_a_group_takes_a_typed_answer_in_private(world, replying):
    for text, codes in SENTENCES.items():  # so that no sentence is in doubt
        world.play(f"/label {list(SENTENCES).index(text) + 1} {codes}")
    asked, _ = world.play("publish", chat=GROUP)
    assert "That answers no question" in said(world, "yes", chat=GROUP)
    assert "That answers no question" in said(world, "yes", "Ada", reply_to=replace(asked, chat="Ada"))
    said(world, "yes", reply_to=asked if replying else None)
    assert world.store.grids.versions(MAPLE) == 2


def queued(world):
    """Answers what waits, and gives a function that delivers the replies later."""
    sent = []

    class Channel:
        platform = "test"

        async def listen(self, inbox):
            pass

        async def send(self, message, _):
            sent.append(message)

    async def deliver():
        postman = Postman(Channel(), world.site.worker)
        running = asyncio.create_task(postman.run())
        await postman.flushed(30)
        running.cancel()

    world.site.worker.drain()
    return lambda: asyncio.run(deliver()) or sent


@pytest.mark.parametrize("chat", [None, GROUP])
@pytest.mark.parametrize(("who", "files"), [("planner", 1), ("removed", 0), ("neighbour", 0)])
def test_a_waiting_export_reaches_only_one_who_is_still_a_member(world, chat, who, files):
    world.enter(SHEET)
    world.site.worker.accept(world.site.person("Pat").message("export links", chat))
    deliver = queued(world)
    world.become(who)
    assert sum(bool(each.file) for each in deliver()) == files


def test_a_neighbour_gets_their_own_answers_from_this_group(world):
    world.become("neighbour")
    world.site.worker.accept(world.site.person("Pat").message("project", GROUP))
    assert any("Birch" in each.text for each in queued(world)())


@pytest.mark.parametrize("who", [*ROLES, "admin"])
def test_help_fits_a_phone_and_lists_what_the_role_allows(world, who):
    world.become(who)
    text = said(world, "help")
    words = set(re.findall(r"\w+", text.split("\n\n")[-2]))
    assert len(text) < 750 and ("links" in words) == (who not in ("client", "committee"))
    assert (
        ("publish" in words)
        == said(world, "help publish").startswith("publish – ")
        == (who in ("client", "admin"))
    )
