"""What the conversation does with a reading."""

from tests.conversation.planner.test_progress import link, on

LINKED = """id,name,start,finish,predecessors
A1,Roof Membrane,2026-05-25,2026-06-05,
A2,Paint Walls Level 4,2026-06-08,2026-06-12,A1
A3,Paint Walls Level 5,2026-06-15,2026-06-19,A2
"""


def test_a_doubt_is_asked_before_anything_is_stored_even_on_a_linked_task(site, sam):
    link(sam, "roof membrane 40%", "A400")
    newest = site.store.changes.newest()
    asked = sam.one("roof membrane done wednesday")
    assert "finished 27 May" in asked.text and "planned for 3 Jun" in asked.text
    assert site.store.changes.newest() == newest
    promise = next(line[0] for line in asked.text.splitlines() if "planned for" in line)
    assert "planned for 3 Jun" in sam.one(promise).text
    assert site.store.tasks.find(1, "roof membrane").percent == 40


def test_more_work_and_rework_start_from_the_last_percent(sam):
    link(sam, "roof membrane 40%", "A400")
    assert "40% → 50%" in sam.one("another 10% today").text
    assert "50% → 100%" in sam.one("done").text
    assert "100% → 90%" in sam.one("roof membrane has to be redone").text


def test_the_thread_is_followed(site, sam):
    link(sam, "paint walls level 2 50%", "A230")
    assert "Paint Walls L3" in sam.one("same as yesterday but level 3").text
    assert sam.one("scratch that").text.startswith("Withdraw “same as yesterday")
    assert sam.one("yes").text.startswith("Withdrawn")
    assert site.store.tasks.undecided(1) == []


def test_a_constraint_has_its_owner_and_day_and_a_delivery_clears_it(sam):
    link(sam, "roof membrane", "A400")
    held = sam.one("roof membrane waiting on the flashing, supplier promised it for Friday").text
    assert "⛔ waiting on the flashing" in held and "due 5 Jun" in held
    assert sam.one("flashing arrived").text.startswith("Cleared.")


def test_a_log_gives_its_work_and_keeps_the_rest_as_notes(site, sam):
    reply = sam.one("Weather: rain until 10\nManpower 14\nRoof membrane 60%\nAsphalt paving finished")
    assert "Kept in today’s log: Weather: rain until 10" in reply.text and "A400" in reply.text
    assert sam.one("safety officer visited this afternoon").text == "Kept in today’s log."
    assert len(site.store.tasks.undecided(1)) == 2
    on(site, 3)
    assert sam.one("log").text.startswith("Nothing was noted")
    shown = sam.one("log tuesday").text
    assert all(words in shown for words in ("Manpower 14", "safety officer", "Roof membrane 60%"))


def test_questions_are_answered_by_topic_or_said_to_be_beyond_it(empty_site):
    ada = empty_site.admin
    ada.attach("Maple.csv", LINKED)
    link(ada, "roof membrane 40%", "A1")
    assert "→ A2 Paint Walls Level 4" in ada.one("what comes after the roof membrane?").text
    assert ada.one("when do the painters start on level 5").text.startswith("A3 Paint Walls Level 5")
    assert "“roof membrane 40%”" in ada.one("what did I report this week").text
    assert "finishes 7 days later" in ada.one("what if the roof slips a week?").text
    assert "can’t answer that" in ada.one("who has the key to the trailer?").text


def test_an_id_links_the_one_item_that_has_progress(sam):
    assert "2. “" in sam.one("roof membrane 60%, asphalt paving starts Friday").text
    assert "A330 Paint Walls L3" in sam.one("A330").text
