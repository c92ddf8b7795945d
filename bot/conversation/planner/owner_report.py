"""`report`: the summary and the PDF for an owner's meeting."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

from bot.conversation.outcome import Job, Outcome
from bot.conversation.planner import closing
from bot.conversation.replies import Reply
from bot.conversation.shared.activities import titles
from bot.conversation.shared.days import day_named
from bot.conversation.shared.forecasts import if_any, previous_update
from bot.conversation.shared.ledgers import ledger_of
from bot.conversation.turn import Turn
from bot.messages import File
from engine.documents.formats import day
from engine.language.days import is_only_a_day
from engine.progress.forecast_words import Words
from engine.progress.pictures import Picture, thumbnails
from engine.progress.review import review
from engine.progress.summary import headlines, remarks
from engine.refusal import Refusal

_PHOTOS, _RECENT = 24, timedelta(35)


def takes_day(_: Turn, argument: str) -> bool:
    return is_only_a_day(argument)


def report(turn: Turn, argument: str) -> Outcome:
    through = day_named(turn, argument) if argument else closing.cut_off(turn)
    return Job("report", {"through": through.isoformat()}, holds=True)


def _pictures(turn: Turn, through: date) -> list[Picture]:
    found = []
    for photo in turn.store.reports.photos(turn.project.id, through - _RECENT, through)[:_PHOTOS]:
        upload, task = turn.store.uploads.get(photo.upload), turn.store.tasks.get(turn.project.id, photo.task)
        keys = [key for key in task.decision.keys if key in turn.opened.by_key] if task.decision else []
        parts = (
            titles(turn, keys),
            f"{photo.by}, {day(photo.sent, turn.language)}",
        )
        found += [Picture(upload.content, " · ".join(filter(None, parts)))] if upload else []
    small = thumbnails([each.jpeg for each in found])
    return [Picture(jpeg, each.caption) for each, jpeg in zip(found, small, strict=True) if jpeg]


def run(turn: Turn, job: Mapping[str, Any]) -> Outcome:
    from engine.progress.pdf import report_pdf

    through, ledger = date.fromisoformat(job["through"]), ledger_of(turn)
    if ledger.schedule.data_date and (ledger.schedule.data_date - through).days > 1:
        raise Refusal("report.too_early", date=day(ledger.schedule.data_date, turn.language))
    baseline = turn.store.progress.baseline(turn.project.id)
    previous, planned = previous_update(turn), baseline.schedule if baseline else None
    forecast = if_any(turn, ledger.as_of(through), through)
    words = Words(forecast, turn.language, planned, previous) if forecast else None
    found = review(ledger, through, previous, planned, forecast.approved if forecast else None)
    content = report_pdf(
        found,
        turn.project.name,
        baseline.name if baseline else "",
        turn.language,
        _pictures(turn, through),
        words,
    )
    lines = [turn.say("report.heading", name=turn.project.name, date=day(through, turn.language))]
    lines += [
        f"• {line}" for line in (*headlines(found, words, turn.language), *remarks(found, turn.language))
    ]
    lines += [] if baseline else [turn.say("report.name_baseline")]
    return Reply("\n".join(lines), file=File(f"report-{through}.pdf", content), private=True)
