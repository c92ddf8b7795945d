from datetime import timedelta
from io import BytesIO

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from scipy.io import wavfile

from bot.messages import Attachment
from engine.refusal import Refusal
from engine.speech.audio import RATE, decode, windows
from tests.support.paths import DATA
from tests.support.site import SMALL


def link(person, text, activity):
    person.say(text)
    return person.one(activity)


def percents(site):
    said = site.store.progress.mentions(1, range(1000))
    return {site.store.tasks.get(1, task).text: [m.facts.percent for m in said[task]] for task in said}


def send(person, kind, content, caption=""):
    [reply] = person.site.deliver(person.message(caption, attachment=Attachment(kind, "file")), content)
    return reply


def wav(samples):
    content = BytesIO()
    wavfile.write(content, RATE, samples.astype(np.float32))
    return content.getvalue()


def jpeg():
    content = BytesIO()
    Image.new("RGB", (1200, 900), "orange").save(content, "JPEG")
    return content.getvalue()


def test_voice_notes_are_shown_and_noise_makes_no_task(site, sam):
    noise = np.random.default_rng(0).normal(0, 0.1, 2 * RATE)
    for samples in (noise, np.zeros(RATE)):
        assert "heard no words" in send(sam, "voice", wav(samples)).text
    assert "can’t play" in send(sam, "voice", b"not a recording").text
    assert percents(site) == {}
    reply = send(sam, "voice", (DATA / "roof.m4a").read_bytes())
    assert "roof membrane is finished" in reply.text.lower() and "A400" in reply.text
    reply = send(sam, "voice", (DATA / "drywall.ogg").read_bytes())
    assert "50%" in reply.text and "Drywall L2" in reply.text
    sam.one("I said drywall level 3 60%")
    assert sorted(percents(site).values()) == [[60], [100]]
    for name, word in (("tetto.ogg", "finito"), ("pintura.ogg", "pintura")):
        assert word in send(sam, "voice", (DATA / name).read_bytes()).text.lower()


def test_a_long_note_is_cut_in_a_pause_or_refused():
    samples = np.ones(40 * RATE, np.float32)
    samples[27 * RATE : 28 * RATE] = 0
    first, second = windows(samples)
    assert (first[-1], len(first) + len(second)) == (0, len(samples))
    with pytest.raises(Refusal):
        decode(wav(np.zeros(121 * RATE)))


def test_three_items_take_one_reply_and_one_tap(site, sam):
    reply = sam.one("Roof membrane is done, drywall level 3 about half, asphalt paving 20%")
    sam.press(reply, "Yes")
    linked = {task.decision.keys: task.percent for task in site.store.tasks.decided(1)}
    assert linked == {("A400",): 100, ("A320",): 50, ("A500",): 20}
    assert sam.one("drywall level 3 60%, asphalt paving 30%").text.count("✓") == 2
    assert "several items" in sam.one("no, 35").text
    sam.one("I meant paving 35%")
    assert percents(site)["asphalt paving"] == [20, 35]


def test_frp_offers_its_three_steps(site, sam):
    steps = "F1,Footings,Form Footings\nF2,Footings,Rebar Footings\nF3,Footings,Place Concrete Footings\n"
    site.admin.attach("Maple.csv", SMALL.replace("A100,Structure,Pour Footings\n", steps))
    sam.press(sam.one("F/R/P footings"), "All 3 steps")
    assert site.store.tasks.decided(1)[0].decision.keys == ("F1", "F2", "F3")


def test_a_correction_replaces_the_report_and_undo_restores_it(site, sam):
    assert "which report" in sam.one("No, 60").text
    link(sam, "drywall level 3 50%", "A320")
    assert "Corrected for A320" in sam.one("No, 60").text
    assert percents(site) == {"drywall level 3": [60]}
    sam.one("undo")
    assert percents(site) == {"drywall level 3": [50]}
    assert "A220" in sam.one("I meant level 2").text
    assert percents(site) == {"drywall level 2": [50]}
    site.now += timedelta(1)
    assert "which report" in sam.one("No, 70").text


def test_an_edit_mends_its_own_message_unless_overtaken(site, sam):
    first = sam.message("roof membrane 50%")
    site.deliver(first)
    sam.one("A400")
    link(sam, "asphalt paving 10%", "A500")
    sam.one("roof membrane 55%", edited=True, message=first.message)
    assert percents(site) == {"roof membrane": [55], "asphalt paving": [10]}
    sam.one("roof membrane 70%")
    assert "later report" in sam.one("roof membrane 56%", edited=True, message=first.message).text


def test_photos_and_open_constraints_are_in_the_report(site, sam):
    assert "can’t open" in send(sam, "photo", b"no picture").text
    assert "photo kept" in send(sam, "photo", jpeg(), "roof membrane 50%").text
    sam.one("A400")
    sam.one("no, 60")
    assert "Kept with" in send(sam, "photo", jpeg()).text
    assert "⛔" in sam.one("Blocked, waiting on inspection").text
    site.now += timedelta(hours=2)
    assert "What does it show" in send(sam, "photo", jpeg()).text
    sam.one("asphalt paving 10%")
    pages = list(pypdfium2.PdfDocument(site.admin.one("report").file.content))
    assert "Waiting on inspection" in "".join(page.get_textpage().get_text_range() for page in pages)
    assert sum(isinstance(each, pypdfium2.PdfImage) for page in pages for each in page.get_objects()) == 3


def test_only_the_right_constraint_is_cleared(site, sam):
    link(sam, "roof membrane blocked, waiting on inspection", "A400")
    link(sam, "drywall level 3, waiting on inspection", "A320")
    assert "Which does that clear?" in sam.one("inspection passed").text
    assert "Cleared. roof membrane" in sam.one("roof inspection passed").text
    assert "Which does that clear?" in sam.one("paving inspection passed").text
    assert "1 open constraint" in sam.one("what's blocked?").text
    sam.one("inspection passed")
    assert "No constraint" in sam.one("what's blocked?").text
