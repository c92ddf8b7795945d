"""Gathers what `intent_of` needs to know of the sender, the project and the chat."""

from dataclasses import replace

from bot.conversation import history
from bot.conversation.roles import FIELD, TENDER
from bot.conversation.routing.intents import LONGEST_QUESTION, Context, Kind, grid_in_hand, intent_of
from bot.conversation.shared import grids
from bot.conversation.shared.activities import activity_named
from bot.conversation.turn import Turn
from engine.grid.asking import topic_of
from engine.grid.model import Topic
from engine.language.text import stems
from engine.progress.outlook import layout_of


def context_of(turn: Turn) -> Context:
    """All that holds whatever the text is."""
    last, from_tender = history.last(turn), bool(turn.roles & TENDER)
    return Context(
        takes_tasks=turn.takes_tasks,
        from_field=bool(turn.roles & FIELD),
        from_tender=from_tender,
        commanded=from_tender and turn.message.text.startswith("/"),
        has_grid=grids.exists(turn),
        was_on_grid=bool(last and last.project == turn.project_id and last.data.of_tender),
    )


def read_intent(turn: Turn, text: str, site_only: bool = False) -> Kind:
    context = replace(context_of(turn), site_only=site_only)
    if context.has_grid and (context.commanded or grid_in_hand(text, context)):
        context = replace(context, grid=grids.visible(turn), topic=None if site_only else _topic(turn, text))
    if turn.takes_tasks:
        context = replace(context, is_known_work=_is_known_work(turn, text))
    return intent_of(turn.read(text), context)


def _topic(turn: Turn, text: str) -> Topic | None:
    if len(text.split()) > LONGEST_QUESTION:
        return None
    topic = topic_of(turn.workshop.loaded.scorer, text)
    return None if topic == "site" else topic


def _is_known_work(turn: Turn, text: str) -> bool:
    cites = any(
        activity_named(turn, word)
        for word in text.split()[:50]
        if not word.isdecimal() and not word.isalpha()
    )
    own_words = sum(map(str.isalpha, stems(text))) > 1 and stems(text) <= layout_of(turn.opened.schedule).own
    return cites or own_words or bool(turn.store.tasks.find(turn.project.id, text))
