from dataclasses import replace
from datetime import date

import pytest

from bot.conversation.routing import texts
from bot.conversation.routing.intents import Context, Intent, Kind, intent_of

ON_SITE = Context(date(2026, 6, 2), takes_tasks=True, from_field=True)
PROSE = "The school shall offer flexible learning spaces that the community can use in the evening."


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("drywall level 3 at 70%", "work"),
        ("no, 60", "correction"),
        ("what's late?", "question"),
        ("thanks", "chatter"),
        ("2", "stray_answer"),
        ("Show list", "stray_answer"),
        (PROSE, "paragraph"),
    ],
)
def test_a_text_has_one_intent(text, kind):
    assert intent_of(text, ON_SITE) == Intent(kind, text)


def test_what_is_spoken_is_never_about_the_tender():
    assert intent_of(PROSE, replace(ON_SITE, site_only=True)).kind == "work"


def test_idle_lines_are_left_out_of_work():
    context = replace(ON_SITE, idle_lines={"morning all"})
    assert intent_of("morning all\nroof 50%", context) == Intent("work", "roof 50%")


def test_every_intent_has_a_handler():
    assert set(texts.INTENTS) == set(Kind.__args__)
