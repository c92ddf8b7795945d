"""Gathers what `intent_of` needs to know of the sender, the project and the chat."""

from contextlib import suppress
from dataclasses import replace

from bot.conversation import history
from bot.conversation.field import corrections, linking
from bot.conversation.roles import FIELD, TENDER
from bot.conversation.routing.intents import Context, Intent, grid_in_hand, intent_of
from bot.conversation.shared import grids
from bot.conversation.turn import Turn
from engine.language.constraints import read_lifting
from engine.language.corrections import read_correction
from engine.language.reading import read_report
from engine.progress.outlook import layout_of
from engine.refusal import Refusal


def context_of(turn: Turn) -> Context:
    """All that holds whatever the text is."""
    last, from_tender = history.last(turn), bool(turn.roles & TENDER)
    return Context(
        turn.today if turn.chosen else turn.message.sent_at.date(),
        takes_tasks=turn.takes_tasks,
        from_field=bool(turn.roles & FIELD),
        from_tender=from_tender,
        commanded=from_tender and turn.message.text.startswith("/"),
        has_grid=grids.exists(turn),
        was_on_grid=bool(last and last.project == turn.project_id and last.data.of_tender),
    )


def read_intent(turn: Turn, text: str, site_only: bool = False) -> Intent:
    context = replace(context_of(turn), site_only=site_only)
    if context.has_grid and (context.commanded or grid_in_hand(text, context)):
        context = replace(context, grid=grids.visible(turn))
    if turn.takes_tasks:
        context = replace(
            context,
            own_words=layout_of(turn.opened.schedule).own,
            is_known_task=bool(turn.store.tasks.find(turn.project.id, text)),
            can_reword=bool(read_correction(text, turn.today)) and corrections.can_reword(turn),
            idle_lines=turn.workshop.idle_lines(turn.opened, _without_news(turn, text)),
        )
    return intent_of(text, context)


def _without_news(turn: Turn, text: str) -> list[str]:
    lines = []
    for line in text.splitlines()[: linking.MAX_LINES]:
        with suppress(Refusal):
            report = read_report(line, turn.today) if 0 < len(line.strip()) <= linking.MAX_TASK else None
            if (
                report
                and report.task
                and not (report.facts.is_progress or report.facts.blocked or read_lifting(line))
            ):
                lines.append(line)
    return lines
