"""What a turn may rely on, and what it may leave behind."""

import gzip
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from bot.conversation.field import voice
from bot.conversation.turn import Turn
from bot.messages import Attachment, File
from bot.runtime.chat import Chat
from bot.runtime.workshop import Workshop
from storage.store import Store
from tests.support.paths import RELEASES
from tests.support.site import SMALL, Site, ids_in

DATED = (
    "id,name,start,finish\nA1,Roof Membrane,2026-05-25,2026-06-05\nA2,Asphalt Paving,2026-05-25,2026-06-05\n"
)


def test_a_schedule_that_arrives_between_a_match_and_its_commit_is_matched_against(site, sam, monkeypatch):
    match, pending = site.workshop.match, [True]

    def match_then_import(*arguments, **more):
        found = match(*arguments, **more)
        while pending and pending.pop():
            with ThreadPoolExecutor() as elsewhere:
                assert elsewhere.submit(site.worker.run_next_job).result()
        return found

    site.worker.accept(site.admin.message(attachment=Attachment("file", "Maple.csv")))
    [received] = site.store.inbox.to_fetch("test")
    site.worker.fetched(
        received.id, "Maple.csv", SMALL.replace("A400,Envelope,Roof", "A410,Roof,New Roof").encode()
    )
    site.worker.drain(jobs=False)
    monkeypatch.setattr(site.workshop, "match", match_then_import)
    imported, offer = sam.say("roof membrane 50%")
    assert "Removed: 1" in imported.text and ids_in(offer)[0] == "A410"


def test_a_refused_voice_note_leaves_its_question_open(site, sam, monkeypatch):
    sam.one("drywall level 3 done")
    monkeypatch.setattr(voice, "_transcribed", lambda *_: "no, June 20")
    [refused] = site.deliver(sam.message(attachment=Attachment("voice", "note.ogg")), b"sound")
    assert "has not come yet" in refused.text
    assert sam.one("1").text.startswith("Linked to A320")


def test_other_peoples_questions_do_not_decide_what_a_bare_percent_is_about(site, sam):
    kim = site.member("Kim", "field")
    sam.one("A400 roof membrane")
    sam.one("yes")
    kim.one("paint walls level 2")
    sam.one("A500 asphalt paving")
    kim.one("drywall level 2")
    sam.one("yes")
    kim.one("drywall level 3")
    assert "A500 Asphalt Paving: 0% → 70%" in sam.one("70%").text
    sam.say("A400 roof membrane\nA500 asphalt paving")
    kim.one("paint walls level 3")
    assert sam.one("80%").text.startswith("Which task is that for?")


def test_an_update_goes_on_after_an_aside_and_stop_ends_it(empty_site):
    admin = empty_site.admin
    admin.attach("Maple.csv", DATED)
    step = admin.one("update")
    answer, again = admin.say("what's late?")
    assert "Asphalt Paving" in answer.text and again.text == step.text
    stopped = admin.one("stop")
    assert stopped.text.startswith("Stopped") and empty_site.store.tasks.undecided(1) == []


def test_a_second_aside_ends_an_update_and_says_so(empty_site):
    admin = empty_site.admin
    admin.attach("Maple.csv", DATED)
    admin.one("update")
    admin.say("what's late?")
    assert admin.say("what's due this week?")[-1].text.startswith("Stopped")


def test_questions_that_a_release_left_waiting_are_answered(tmp_path, matcher):
    stored = RELEASES / "release-0.2.0-reports.db.gz"
    (tmp_path / "tieback.db").write_bytes(gzip.decompress(stored.read_bytes()))
    site = Site(tmp_path, matcher, first_number=1000)
    site.now = datetime(2026, 6, 2, 16, tzinfo=UTC)
    assert site.admin.one("P310").text.startswith("Linked to")
    assert "has changed since that list" in site.admin.one("approve 1").text


def test_a_slow_import_reports_its_progress_in_the_terminal(tmp_path, matcher, monkeypatch):
    monkeypatch.setattr(Turn, "reporter", lambda turn, key, seconds: lambda _: turn.report("half way"))
    store, shown = Store(tmp_path / "tieback.db"), []
    chat = Chat(store, Workshop(store, matcher.store, False, matcher), shown.append, tmp_path)
    chat.attach(File("Maple.csv", SMALL.encode()))
    assert "half way" in shown[0] and "9 activities" in shown[-1]


def test_undo_during_an_update_asks_that_step_again(empty_site):
    admin = empty_site.admin
    admin.attach("Maple.csv", DATED)
    step = admin.one("update")
    admin.one("50%")
    undone, again = admin.say("undo")
    assert undone.text.startswith("Withdrawn") and again.text == step.text


def test_a_bare_percent_does_not_reach_past_a_search(sam):
    sam.one("A400 roof membrane")
    sam.one("yes")
    sam.one("find paving")
    assert sam.one("70%").text.startswith("Which task is that for?")
