"""A past day that follows a command."""

from datetime import date

from bot.conversation.turn import Turn
from engine.language.days import days_in, is_only_a_day
from engine.refusal import Refusal


def day_named(turn: Turn, argument: str) -> date:
    days = days_in(argument, turn.today, True, turn.language) if is_only_a_day(argument) else []
    if not days:
        raise Refusal("approval.which_date")
    if len(days) > 1:
        raise Refusal("progress.which_day", day=argument)
    if days[0] > turn.today:
        raise Refusal("progress.future_day", day=argument)
    return days[0]
