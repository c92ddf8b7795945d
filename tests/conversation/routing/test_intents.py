from dataclasses import replace

import pytest

from bot.conversation.routing import texts
from bot.conversation.routing.intents import Context, Kind, intent_of
from engine.language.model import Reading

ON_SITE = Context(takes_tasks=True, from_field=True)
LONG = "fit the windows of the gym and the classrooms"


def read_as(intent, text=LONG, paragraph=0.0):
    return Reading(text, intent, {"paragraph": paragraph})


@pytest.mark.parametrize("intent", ["work", "correction", "question", "chatter", "note", "paragraph"])
def test_the_reading_decides(intent):
    assert intent_of(read_as(intent), ON_SITE) == intent


@pytest.mark.parametrize("text", ["2", "1, 3", "yes", "Show list", "stop"])
def test_an_answer_to_no_question_is_never_a_task(text):
    assert intent_of(read_as("work", text), ON_SITE) == "stray_answer"


def test_what_is_spoken_is_never_about_the_tender():
    assert intent_of(read_as("paragraph"), replace(ON_SITE, site_only=True)) == "work"


@pytest.mark.parametrize("intent", ["chatter", "note", "paragraph"])
def test_known_work_is_work_however_it_reads(intent):
    assert intent_of(read_as(intent), replace(ON_SITE, is_known_work=True)) == "work"


def test_a_doubtful_text_is_a_paragraph_only_where_no_task_could_be_linked():
    doubtful = read_as("work", paragraph=0.3)
    assert intent_of(doubtful, ON_SITE) == "work_or_paragraph"
    assert intent_of(doubtful, Context()) == "paragraph"


def test_every_intent_has_a_handler():
    assert set(texts.INTENTS) == set(Kind.__args__)
