"""A proposal in words: what changes, and the arithmetic behind it."""

from datetime import date, timedelta

from engine.documents import formats
from engine.plans.model import Standing
from engine.progress.ledger import Ledger
from engine.progress.leftovers import Leftover
from engine.progress.model import Proposal
from engine.progress.rollup import MOST_ESTIMATED, total
from prompts.catalog import Language, say

_TERMS = 6
_LATELY = timedelta(120)


def _is_far(day: date | None, today: date) -> bool:
    """Such a day shows its year, so that a slip in it can be seen."""
    return bool(day and abs(today - day) > _LATELY)


def changes(
    old: Standing, new: Standing, language: Language, today: date, proposal: Proposal | None = None
) -> list[str]:
    """Old beside new, for each field that differs."""
    percents = [old.percent] if old.percent == new.percent else [old.percent, new.percent]
    parts = [" → ".join(formats.percent(each, language) for each in percents)]
    dates = (
        ("start", old.start, new.start, proposal and proposal.assumed_start),
        ("finish", old.finish, new.finish, proposal and proposal.assumed_finish),
    )
    for field, was, now, assumed in dates:
        if was != now:
            days = [was, now] if was else [now]
            value = " → ".join(formats.day(each, language, _is_far(each, today)) for each in days)
            mark = say("approval.assumed", language) if assumed else ""
            parts.append(say(f"approval.{field}", language, date=value) + mark)
    if old.remaining != new.remaining and not new.finish:
        parts.append(
            say(
                "approval.remaining",
                language,
                old=formats.figure(old.remaining, language),
                new=formats.figure(new.remaining, language),
            )
        )
    return parts


def arithmetic(proposal: Proposal, language: Language) -> str:
    line = ""
    if proposal.method in ("stated", "remaining"):
        line = say(f"approval.by_{proposal.method}", language)
    elif proposal.method:
        parts = [part for part in proposal.parts if part.counted and part.percent]
        terms = [formats.percent(proposal.base, language)] if proposal.base else []
        terms += [
            f"{formats.percent(part.percent, language)} × {formats.percent(part.share, language)}"
            for part in parts[:_TERMS]
        ]
        if len(parts) > _TERMS:
            terms.append("…")
        result = proposal.base + total(parts)
        line = say(
            f"approval.by_{proposal.method}",
            language,
            sum=" + ".join(terms) or "0%",
            result=round(result),
            cover=say(f"approval.cover_{proposal.cover}", language),
        )
        if proposal.method == "estimate" and round(result) > MOST_ESTIMATED:
            line += say("approval.capped", language, most=formats.figure(MOST_ESTIMATED, language))
    if proposal.unused_remaining:
        line += say(
            "approval.unused_remaining", language, days=formats.figure(proposal.unused_remaining, language)
        )
    return line


def doubt(proposal: Proposal, language: Language) -> str:
    return say(f"approval.doubt_{proposal.doubt}", language) if proposal.doubt else ""


def why_unchanged(ledger: Ledger, leftover: Leftover, language: Language) -> str:
    if not (activity := ledger.activities.get(leftover.key)):
        return say(f"leftovers.{leftover.reason}", language, id=leftover.key)
    percent = formats.figure(ledger.standing(activity.key).percent, language)
    return say(f"leftovers.{leftover.reason}", language, id=activity.id, percent=percent)
