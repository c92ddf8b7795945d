"""Every command, file, button and job against every standing, in private and in a group."""

import re

import pytest

from bot.conversation import actions
from bot.conversation.admin import projects
from prompts.catalog import catalog
from tests.access.table import BUTTONS, COMMANDS, EVERYONE, FIELD, FILES, JOBS, NOBODY, TALK, TYPED
from tests.access.world import GROUP, MAPLE, PROJECT_DATA, STRANGER, At, Send
from tests.support.site import CODE

# Refusals whose wording holds nothing of a project.
REFUSALS = {
    "access.not_allowed",
    "chat.not_yours",
    "chat.nothing_asked",
    "chat.stale_button",
    "chat.unknown_command",
    "files.not_a_plan",
    "grid.cannot_answer",
    "grid.paste_one",
    "grid.which_objective",
    "linking.why_nothing",
    "objectives.unknown_sheet",
    "operating.private_only",
    "projects.bind_in_group",
    "projects.unknown",
    "rounds.in_private",
    "rounds.not_a_member",
    "rounds.sheet_in_group",
    "rounds.still_open",
    "rounds.unknown_sheet",
}
PAST_THE_GUARD = {"training.too_few"}
OUTSIDERS = ("removed", "stranger", "guest")
PLACES = {"private": None, "group": GROUP}


def assert_refused(world, before, heard, who, case):
    assert world.rows() == before, case
    if who in OUTSIDERS:
        assert [each.text for each in heard] == [STRANGER], case
    else:
        assert len(heard) == len(world.refusals) == 1 and world.refusals[0] in REFUSALS, (
            case,
            world.refusals,
            heard,
        )
    assert not (heard[0].file or heard[0].buttons or PROJECT_DATA.search(heard[0].text)), case


def assert_let_through(world, heard, who, case):
    assert heard and set(world.refusals) <= PAST_THE_GUARD and heard[0].text != STRANGER, (
        case,
        world.refusals,
        heard,
    )
    for each in heard:
        assert "okapi" not in each.text, case
        if each.chat == GROUP:
            assert not (CODE.search(each.text) or (each.file and not each.file.name.endswith(".png"))), case
        if each.chat == GROUP or (each.chat, who) == ("Pat", "committee"):  # the draft alone has a pin
            assert not any(mark in each.text for mark in ("zebra", "📌", "not published")), case


def assert_kept_to_their_own(world, before, heard, step, case):
    """In their private chat a neighbour works on their own project."""
    sent = step if isinstance(step, str) else step.content if isinstance(step.content, str) else ""
    assert set(PROJECT_DATA.findall(" ".join(each.text for each in heard))) <= set(
        PROJECT_DATA.findall(sent)
    ), case
    after = world.rows()
    assert all(set(before[table]) <= set(after[table]) for table in before if table != "people"), case
    for table in ("changes", "tasks", "questions"):
        assert not [row for row in after[table][len(before[table]) :] if row[1] == MAPLE], case
    assert "chat.failed" not in world.refusals, case


def standings(world, row, chat, allowed):
    """A refusal is shown to have changed nothing, so the scene need not be copied again after one."""
    world.enter(row.scene, chat)
    for who in EVERYONE:
        yield who
        if who in allowed or not (who in OUTSIDERS or set(world.refusals) & REFUSALS):
            world.enter(row.scene, chat)
        world.refusals.clear()


def named(row):
    return row.step.name if isinstance(row.step, Send) else row.step[:30]


@pytest.mark.parametrize("row", [*COMMANDS, *TALK, *FILES, *TYPED.values()], ids=named)
def test_messages(world, row):
    for place, chat in PLACES.items():
        allowed = row.allowed if row.only in ("", place) else NOBODY
        for who in standings(world, row, chat, allowed):
            name, before, case = world.become(who), world.rows(), (who, place)
            heard = world.play(row.step, name=name, chat=chat)
            if who in allowed:
                assert_let_through(world, heard, who, case)
            elif row.task_on_site and who in FIELD:
                assert world.rows()["grid_edits"] == before["grid_edits"], case
                assert not any("Infection" in each.text or "privacy" in each.text for each in heard), case
            elif case == ("neighbour", "private"):
                assert_kept_to_their_own(world, before, heard, row.step, case)
            else:
                assert_refused(world, before, heard, who, case)


def places_of(row):
    return [(place, chat) for place, chat in PLACES.items() if row.only in ("", place)]


@pytest.mark.parametrize("row", BUTTONS, ids=lambda row: row.kind)
def test_buttons(world, row):
    for place, chat in places_of(row):
        world.enter(row.scene, chat)
        shown, question = world.asked(row.kind)
        where = GROUP if shown.chat == GROUP else None  # a draft asked for in a group is shown in private
        for value in question.options:
            allowed, replayed = dict(row.others).get(value, row.allowed), False
            for who in standings(world, row, chat, allowed):
                name, before, case = world.become(who), world.rows(), (value, who, place)
                press = {"name": name, "chat": where, "press": f"{question.id}:{value}"}
                heard = world.play("", **press)
                if who not in allowed:
                    assert_refused(world, before, heard, who, case)
                    continue
                assert_let_through(world, heard, who, case)
                if not replayed:
                    once, replayed = world.rows() | {"questions": []}, True
                    assert world.play("", **press) and "chat.failed" not in world.refusals, case
                    assert world.rows() | {"questions": []} == once, case


@pytest.mark.parametrize("row", BUTTONS, ids=lambda row: row.kind)
def test_forged_buttons(world, row):
    """Even an admin's: one not offered, one carried to another chat, and someone else's."""
    for place, chat in places_of(row):
        world.enter(row.scene, chat)
        shown, question = world.asked(row.kind)
        here, elsewhere = (GROUP, None) if shown.chat == GROUP else (None, GROUP)
        real = f"{question.id}:{next(iter(question.options))}"
        forgeries = [("Pat", here, f"{question.id}:A500"), ("Pat", elsewhere, real), ("Ada", None, real)]
        forgeries += [("Ada", GROUP, real)] * (not (row.shared and here))
        forgeries += [("Mia", GROUP, real)]
        before = world.rows()
        for name, where, data in forgeries:
            world.refusals.clear()
            heard = world.play("", name=name, chat=where, press=data)
            assert_refused(world, before, heard, name, (name, where, data, place))
        if row.shared and here:
            world.refusals.clear()
            assert_let_through(world, world.play("", name="Ada", chat=GROUP, press=real), "admin", place)


@pytest.mark.parametrize("data", ["0:yes", "99999:1", "-1:yes", f"{'9' * 30}:1", "²:1", ":", "1 OR 1=1:yes"])
def test_buttons_of_no_question(world, data):
    before = world.rows()
    assert_refused(world, before, world.play("", press=data), "admin", data)


@pytest.mark.parametrize("kind", JOBS)
def test_jobs(world, kind):
    row = JOBS[kind]
    for place, chat in places_of(row):
        world.enter(row.scene, chat)
        world.play(row.step, chat=chat, run_jobs=False)
        world.store.inbox._db.run(
            "DELETE FROM jobs WHERE kind != ?", kind
        )  # the clock queues several at once
        queued = world.save()
        assert len(world.rows()["jobs"]) == 1
        for who in EVERYONE[:-2]:  # a stranger cannot have queued one
            world.restore(queued)
            world.become(who)
            before, case = world.rows() | {"jobs": []}, (who, place)
            world.site.worker.drain()
            heard = world.site.collect()
            if who in row.allowed and kind == "project_wipe":  # says nothing unless it fails
                assert not heard and not world.refusals, case
            elif who in row.allowed:
                assert_let_through(world, heard, who, case)
            elif isinstance(row.step, At):
                assert (heard, world.rows()) == ([], before), case
            else:
                assert_refused(world, before, heard, who, case)


def test_every_named_button_is_pressed(world):
    offered = set()
    for row in BUTTONS:
        world.enter(row.scene, places_of(row)[0][1])
        offered |= set(world.asked(row.kind)[1].options)
    names = (re.fullmatch(r"(?:buttons\.|\w+\.button_)(\w+)", key) for key in catalog())
    assert {name[1] for name in names if name} - offered == set() and "steps" in offered


def test_nothing_is_missing_from_the_table():
    typed = [row.step[1:].split() for row in COMMANDS]
    assert {command.name for command in actions.COMMANDS} <= {words[0] for words in typed}
    assert set(projects._SUBCOMMANDS) <= {
        words[-1 if len(words) < 2 else 1] for words in typed if words[0] == "project"
    }
    assert set(actions.QUESTIONS) == {row.kind for row in BUTTONS} | set(TYPED) | {"milestones_moved"}
    assert set(actions.JOBS) == set(JOBS)
