"""The report in a few lines: for the chat, and for the head of the PDF."""

from engine.documents.formats import day, decimal, figure, thousands
from engine.progress.forecast_words import Words
from engine.progress.review import Milestone, Review, is_critical
from prompts.catalog import Language, say


def _movement(milestone: Milestone, language: Language) -> str:
    parts = [day(milestone.now, language)]
    for name, against in (("baseline", milestone.baseline), ("previous", milestone.previous)):
        if (days := milestone.slip(against)) is not None:
            key = "report.later" if days > 0 else "report.earlier" if days else "report.same"
            parts.append(say(key, language, count=abs(days), what=say(f"report.the_{name}", language)))
    if milestone.float_days is not None:
        parts.append(say("report.float_of", language, days=figure(milestone.float_days, language)))
    return ", ".join(parts)


def headlines(review: Review, words: Words | None, language: Language) -> list[str]:
    """The finish, the milestone that has slipped most, and how much is done."""
    finish, *milestones = review.milestones
    lines = [say("report.finish_line", language, movement=_movement(finish, language))] if finish.now else []
    if words:
        lines = [*lines * (words.forecast.basis.trust != "dates"), f"{words.finish()}."]
    ahead = sorted((m for m in milestones if m.activity and not m.reached), key=lambda m: m.float_days or 0)
    worst = max(
        ahead, key=lambda each: (each.slip(each.previous) or 0, each.slip(each.baseline) or 0), default=None
    )
    if worst and worst.activity and not words:
        lines.append(f"{worst.activity.name}: {_movement(worst, language)}.")
    if review.branches and not (whole := review.branches[0]).path:
        line = say(
            "report.by_cost" if review.by_cost else "report.by_days",
            language,
            percent=decimal(whole.percent, language, 1),
        )
        if whole.planned_percent is not None:
            line += say("report.against", language, percent=decimal(whole.planned_percent, language, 1))
        if review.by_cost and (review.moved or not review.later):
            line += say("report.earned", language, amount=thousands(whole.earned - whole.before, language))
        if review.costed and not review.by_cost:
            line += say("report.costs_partial", language, percent=max(int(100 * review.costed), 1))
        lines.append(f"{line}.")
    return lines


def remarks(review: Review, language: Language) -> list[str]:
    """How field and schedule agree, and what was not counted."""
    lines = [
        say(
            "report.misaligned_line",
            language,
            astray=sum(len(bars) for _, bars in review.astray),
            untasked=len(review.untasked),
            critical=sum(map(is_critical, review.untasked)),
            outside=len(review.outside),
        )
    ]
    for week in review.weeks[-1:]:
        monday = day(week.monday, language, year=False)
        lines.append(
            say(
                "report.ppc_line",
                language,
                date=monday,
                ppc=week.ppc,
                kept=week.kept,
                count=len(week.commitments),
            )
        )
    if review.constraints:
        lines.append(say("constraints.open", language, count=len(review.constraints)) + ".")
    if review.waiting:
        lines.append(say("export.waiting", language, count=review.waiting))
    if review.later:
        lines.append(say("export.later", language, count=review.later))
    if review.unconfirmed:
        lines.append(say("report.unconfirmed", language, count=review.unconfirmed))
    return lines
