"""A proposal in words: what changes, and the arithmetic behind it."""

from datetime import date

from engine.plans.model import Standing
from engine.progress.ledger import Ledger
from engine.progress.leftovers import Leftover
from engine.progress.model import Proposal
from engine.progress.rollup import MOST_ESTIMATED, total
from prompts.catalog import Language, say

_TERMS = 6


def short_day(when: date | None, language: Language, year: bool = False) -> str:
    if not when:
        return "–"
    return f"{when.day} {say('chat.months', language).split()[when.month - 1]}" + f" {when.year}" * year


def figure(value: float | None) -> str:
    return "–" if value is None else f"{round(value, 1):g}"


def changes(old: Standing, new: Standing, language: Language, proposal: Proposal | None = None) -> list[str]:
    """Old beside new, for each field that differs."""
    parts = [f"{figure(old.percent)}%" + f" → {figure(new.percent)}%" * (old.percent != new.percent)]
    dates = (
        ("start", old.start, new.start, proposal and proposal.assumed_start),
        ("finish", old.finish, new.finish, proposal and proposal.assumed_finish),
    )
    for field, was, now, assumed in dates:
        if was != now:
            value = (f"{short_day(was, language)} → " if was else "") + short_day(now, language)
            mark = say("approval.assumed", language) if assumed else ""
            parts.append(say(f"approval.{field}", language, date=value) + mark)
    if old.remaining != new.remaining and not new.finish:
        parts.append(
            say("approval.remaining", language, old=figure(old.remaining), new=figure(new.remaining))
        )
    return parts


def arithmetic(proposal: Proposal, language: Language) -> str:
    line = ""
    if proposal.method in ("stated", "remaining"):
        line = say(f"approval.by_{proposal.method}", language)
    elif proposal.method:
        parts = [part for part in proposal.parts if part.counted and part.percent]
        terms = [f"{figure(proposal.base)}%"] if proposal.base else []
        terms += [f"{figure(part.percent)}% × {figure(part.share)}%" for part in parts[:_TERMS]]
        result = proposal.base + total(parts)
        line = say(
            f"approval.by_{proposal.method}",
            language,
            sum=(" + ".join(terms) or "0%") + " + …" * (len(parts) > _TERMS),
            result=round(result),
            cover=say(f"approval.cover_{proposal.cover}", language),
        )
        if proposal.method == "estimate" and round(result) > MOST_ESTIMATED:
            line += say("approval.capped", language, most=figure(MOST_ESTIMATED))
    if proposal.unused_remaining:
        line += say("approval.unused_remaining", language, days=figure(proposal.unused_remaining))
    return line


def doubt(proposal: Proposal, language: Language) -> str:
    return say(f"approval.doubt_{proposal.doubt}", language) if proposal.doubt else ""


def why_unchanged(ledger: Ledger, leftover: Leftover, language: Language) -> str:
    if not (activity := ledger.activities.get(leftover.key)):
        return say(f"leftovers.{leftover.reason}", language, id=leftover.key)
    percent = figure(ledger.standing(activity.key).percent)
    return say(f"leftovers.{leftover.reason}", language, id=activity.id, percent=percent)
