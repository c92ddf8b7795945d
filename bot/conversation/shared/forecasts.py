"""A project's forecast, and the earlier schedules that it is compared with."""

from contextlib import suppress
from datetime import date

from bot.conversation.turn import Turn
from bot.runtime import stored_schedules
from engine.plans.model import Schedule
from engine.plans.updates import compare
from engine.progress.forecast_words import Words
from engine.progress.forecasting import Forecast
from engine.progress.ledger import Ledger
from engine.progress.outlook import WEEK, Outlook
from engine.refusal import Refusal


def forecast_of(turn: Turn, ledger: Ledger | None = None, today: date | None = None) -> Forecast:
    """In a lane or a job, since it may read the schedule's file. Refuses where there can be none."""
    basis = turn.workshop.basis(turn.opened)
    return Forecast(basis, ledger or turn.ledgers.current(turn.today), today or turn.today)


def if_any(turn: Turn, ledger: Ledger | None = None, today: date | None = None) -> Forecast | None:
    with suppress(Refusal):
        return forecast_of(turn, ledger, today)
    return None


def last_outlook(turn: Turn, ledger: Ledger | None = None) -> Outlook:
    """With the forecast that was last worked out, so that it keeps nobody waiting."""
    return Outlook(ledger or turn.ledgers.current(turn.today - WEEK), turn.today, turn.opened.projection)


def fresh_outlook(turn: Turn, ledger: Ledger | None = None) -> Outlook:
    """In a lane or a job. Its forecast is kept for `last_outlook`."""
    ledger = ledger or turn.ledgers.current(turn.today - WEEK)
    forecast = if_any(turn, ledger)
    turn.opened.projection = forecast.reported if forecast and forecast.basis.trust == "dates" else None
    return last_outlook(turn, ledger)


def previous_update(turn: Turn) -> Schedule | None:
    """The update before this one; a file sent again with the same data date is no update."""
    current = turn.opened.schedule
    for version, _ in reversed(turn.store.progress.versions(turn.project.id)[:-1]):
        try:
            earlier = stored_schedules.load(turn.store, version)
        except Refusal:  # It is damaged.
            return None
        if not (earlier.data_date and current.data_date) or earlier.data_date < current.data_date:
            return None if compare(earlier, current).other_project else earlier
    return None


def words_of(turn: Turn, forecast: Forecast) -> Words:
    baseline = turn.store.progress.baseline(turn.project.id)
    return Words(forecast, turn.language, baseline.schedule if baseline else None, previous_update(turn))
