from dataclasses import replace
from datetime import timedelta

import pytest

from bot.messages import Attachment
from tests.support.site import SMALL, ids_in, number_of


def links(site):
    return {task.text: task.decision.keys for task in site.store.tasks.decided(1)}


def test_a_task_is_ranked_and_a_tap_stores_who_and_the_sure_answer(site, sam):
    offer = sam.offered("lvl 3 hanging rock, about half")
    assert offer.text.startswith("“lvl 3 hanging rock” · 50%\n1. Drywall L3")
    assert "A320 · Interiors › Level 3" in offer.text
    assert list(offer.buttons) == ["1", "2", "3", "4", "5", "None of these", "Search"]
    [done] = sam.press(offer, "1")
    assert done.text == "Linked to A320 Drywall L3: 0% → 50%."
    assert "→ A320 Drywall L3 (Sam, " in sam.one("links").text
    [offered] = site.store.tasks._db.row("SELECT offered FROM decisions")
    assert offered == '["A320"]'


@pytest.mark.parametrize(
    ("typed", "ranks"),
    [("2", [1]), ("1 2", [0, 1]), ("1, 3", [0, 2]), ("Yes!", [0]), ("sì", [0]), ("none", [])],
)
def test_typed_answers(site, sam, typed, ranks):
    offered = ids_in(sam.offered("hang rock level 3"))
    sam.one(typed)
    assert links(site) == {"hang rock level 3": tuple(offered[rank] for rank in ranks)}


def test_an_id_answers_even_if_it_was_not_offered(site, sam):
    sam.one("hang rock level 3")
    assert sam.one("a500").text == "Linked to A500 Asphalt Paving."


def test_a_number_out_of_range_keeps_the_question_open(site, sam):
    sam.offered("hang rock level 3")
    assert "from 1 to 5" in sam.one("7").text
    assert sam.one("1").text.startswith("Linked to A320")


def test_a_number_never_picks_what_was_not_shown(site, sam):
    assert "Is that the one?" in sam.one("A320 screw off").text
    assert len(ids_in(sam.one("2"))) == 5
    assert links(site) == {}


def test_a_vague_task_is_asked_its_level(site, sam):
    question = sam.one("hang drywall")
    assert question.text.endswith("Which level?")
    assert list(question.buttons)[:2] == ["2", "3"]
    assert sam.one("third floor").text == "Linked to A320 Drywall L3."


def test_a_reply_to_an_older_message_answers_that_message(site, sam):
    older = sam.offered("hang rock level 2")
    sam.offered("blacktop the lot")
    assert sam.one("1", reply_to=older).text == "“hang rock level 2”\nLinked to A220 Drywall L2."
    sam.one("1")
    assert links(site)["blacktop the lot"] == ("A500",)


def test_a_stray_number_does_not_answer_a_forgotten_question(site, sam):
    sam.offered("hang rock level 2")
    sam.offered("blacktop the lot")
    sam.one("1")
    assert sam.one("1").text.startswith("That answers no question")
    assert list(links(site)) == ["blacktop the lot"]


def test_several_tasks_are_answered_in_order(site, sam):
    first, second = sam.say("- hang rock level 2\n\n- blacktop the parking lot, done")
    assert first.text.startswith("(1/2) “hang rock level 2”") and "· 100%" in second.text
    assert "Next: “blacktop the parking lot”" in sam.one("A220").text
    sam.one("yes")
    assert links(site) == {"hang rock level 2": ("A220",), "blacktop the parking lot": ("A500",)}


def test_two_people_in_a_group_keep_to_their_own_questions(site, sam, group):
    kim = site.member("Kim", "field")
    for_sam = sam.offered("hang rock level 2", chat=group)
    assert kim.one("1", chat=group).text.startswith("That answers no question")
    kim.offered("blacktop the lot", chat=group)
    assert kim.one("2", reply_to=for_sam).text == "That question is for someone else."
    assert kim.press(for_sam, "2")[0].text == "That question is for someone else."
    sam.one("1", chat=group)
    assert links(site) == {"hang rock level 2": ("A220",)}


def test_find_offers_its_results_for_the_open_task(site, sam):
    sam.one("paint walls")
    found = sam.one("find membrane")
    assert sam.one(number_of("A400", found)).text == "Linked to A400 Roof Membrane."
    assert not sam.one("find A23").buttons


def test_the_search_button_takes_the_next_words(site, sam):
    sam.press(sam.offered("hang rock level 3"), "Search")
    assert ids_in(sam.one("paint level 2"))[0] == "A230"
    sam.one("1")
    assert links(site) == {"hang rock level 3": ("A230",)}


def test_a_forgotten_search_and_a_nod_link_nothing(site, sam):
    sam.press(sam.offered("hang rock level 3"), "Search")
    site.now += timedelta(hours=1)
    assert sam.offered("paint level 2").text.startswith("“paint level 2”")
    sam.one("ok")
    assert links(site) == {}


def test_a_task_sent_again_is_recognised(site, sam):
    sam.press(sam.offered("hang rock level 3"), "1")
    again = sam.one("Hang rock, LEVEL 3 - 80%")
    assert again.text == "“hang rock level 3” · 80%\nAlready linked to A320 Drywall L3: 0% → 80%."
    assert sam.one("links").text.startswith("1 link:\n• hang rock level 3 · 80%")
    sam.press(again, "Change")
    sam.one("A310")
    assert links(site) == {"hang rock level 3": ("A310",)}
    sam.one("undo")
    assert links(site) == {"hang rock level 3": ("A320",)}


def test_a_confirmation_carries_to_other_floors_until_it_is_undone(site, sam):
    sam.one("zorp the gibbets level 2")
    [linked] = sam.say("A230")
    taught = sam.one("zorp the gibbets level 3")
    assert ids_in(taught) == ["A330"] and "Is that the one?" in taught.text
    assert "same work elsewhere" in sam.one("why 1").text
    undone, asked_again = sam.press(linked, "Undo")
    assert undone.text.startswith("Undone: “zorp the gibbets level 2”") and len(ids_in(asked_again)) == 5
    assert "Is that the one?" not in sam.one("zorp the gibbets level 3").text
    assert links(site) == {}


def test_a_double_click_and_a_second_delivery_change_nothing(site, sam):
    offer = sam.offered("hang rock level 3")
    press = sam.message(reply_to=offer, press=offer.buttons["1"])
    assert len(site.deliver(press)) == 1
    assert site.deliver(press) == []
    assert site.deliver(replace(press, event="another"))[0].text == "That is already answered."
    assert site.store.tasks.decision_count(1) == 1


def test_a_question_survives_a_restart(site, sam):
    offer = sam.offered("hang rock level 3")
    site.restart()
    assert sam.press(offer, "1")[0].text == "Linked to A320 Drywall L3."


def test_review_walks_through_what_was_never_answered(site, sam):
    sam.say("hang rock level 2\nblacktop the lot")
    assert sam.one("review").text.startswith("2 to review.\n“hang rock level 2”")
    assert sam.one("skip").text.startswith("1 to review.\n“blacktop the lot”")
    assert sam.say("A500")[1].text == "That was the last. 1 skipped still waits in “review”."


@pytest.mark.parametrize(
    "task", ["review the roof membrane laps", "project sign footings", "help the painters on level 2"]
)
def test_a_task_may_begin_with_a_command_word(sam, task):
    assert sam.one(task).text.startswith(f"“{task}”")


@pytest.mark.parametrize(
    ("sent", "answer"),
    [
        ({"text": "  "}, "Send me a task"),
        ({"text": "good morning!"}, "I’m here"),
        ({"text": "🙏🙏"}, "I’m here"),
        ({"text": "/frobnicate"}, "I don’t know"),
        ({"text": "x " * 400}, "up to 20 tasks"),
        ({"text": "x" * 30_000}, "more than 20000"),
        ({"text": "hang rock", "edited": True}, "Editing a message"),
        ({"attachment": Attachment("other")}, "voice notes, photos and files"),
        ({"press": "9" * 30 + ":1"}, "no longer applies"),
    ],
)
def test_bad_input_gets_a_short_answer_and_stores_nothing(site, sam, sent, answer):
    assert answer in sam.one(**sent).text
    assert site.store.tasks.undecided(1) == []


def test_one_tap_turns_chatter_into_a_task(sam):
    assert sam.press(sam.one("good morning"), "It is a task")[0].text.startswith("“good morning”")


def test_a_task_before_any_schedule(empty_site):
    assert "no master schedule yet" in empty_site.admin.one("hang rock level 3").text


def test_an_answer_after_its_activity_was_removed_is_asked_again(site, sam):
    offer = sam.offered("hang rock level 3")
    site.admin.attach("Maple.csv", SMALL.replace("A320", "A325"))
    [again] = sam.press(offer, "1")
    assert again.text.startswith("The schedule has changed") and "A325" in again.text
    assert links(site) == {}


def test_italian(site):
    gianni = site.member("Gianni", "cantiere", language="it")
    assert "· 50%" in gianni.one("cartongesso terzo piano, a metà").text
    assert gianni.one("sì").text == "Collegata a A320 Drywall L3: 0% → 50%."
    assert gianni.one("lingua en").text == "I’ll write to you in English."
    assert gianni.one("collegamenti").text.startswith("1 link")


def test_a_crash_sets_the_message_aside_and_tells_the_sender(site, sam, monkeypatch):
    monkeypatch.setattr(site.store.tasks, "mention", lambda *_: 1 / 0)
    assert sam.one("hang rock level 3").text.startswith("Something went wrong")
    assert site.store.tasks.find(1, "hang rock level 3") is None
    assert sam.one("links").text.startswith("No links yet")
