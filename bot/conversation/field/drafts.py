"""`draft`: a look-ahead workbook for the coming weeks."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from typing import Any

from bot.conversation.outcome import Job, Outcome
from bot.conversation.replies import Reply
from bot.conversation.shared.forecasts import fresh_outlook
from bot.conversation.turn import Turn
from bot.messages import File
from engine.documents.formats import day
from engine.language.place_words import CARDINALS
from engine.language.words import means, plain
from engine.refusal import Refusal

DEFAULT_WEEKS, MAX_WEEKS, MAX_ACTIVITIES = 3, 12, 200
_WEEKS = re.compile(
    rf"(?:\b(\d{{1,3}}|{'|'.join(CARDINALS)})[ -]?)?\b(weeks?|wks?|settiman[ae]|semanas|(?<=1 )semana)\b"
)
_FROM = re.compile(r"\d{4}-\d\d-\d\d")


def takes(_: Turn, argument: str) -> bool:
    """ "Draft stopping L3" is a task."""
    return bool(_WEEKS.search(plain(argument)) or re.search("look.?ahead", plain(argument)))


def _split(words: list[str]) -> tuple[str | None, list[str]]:
    """What "by trade" or "by area" asks for, and the other words. "Per piano 3" names one floor."""
    for at, (word, what, after) in enumerate(zip(words, words[1:], [*words[2:], ""], strict=False)):
        for split in ("trade", "area"):
            is_named = len(after) == 1 or after[:1].isdigit()
            if means(word, "split_by") and means(what, f"split_{split}") and not is_named:
                return split, [*words[:at], *words[at + 2 :]]
    return None, words


def draft(turn: Turn, argument: str) -> Outcome:
    text, weeks, first = plain(argument), DEFAULT_WEEKS, None
    if asked := _WEEKS.search(text):
        weeks = int(CARDINALS.get(asked[1]) or asked[1] or (DEFAULT_WEEKS if asked[2][-1] in "se" else 1))
    if dated := _FROM.search(text):
        with suppress(ValueError):
            first = date.fromisoformat(dated[0])
    if not 1 <= weeks <= MAX_WEEKS or (dated and not (first and 1900 < first.year < 2200)):
        raise Refusal("suggesting.draft_how", weeks=MAX_WEEKS)
    split, rest = _split(_FROM.sub("", _WEEKS.sub("", text)).replace(",", " ").split())
    scope = " ".join(word for word in rest if not means(word, "draft_filler"))
    job = Job("draft", {"weeks": weeks, "scope": scope, "first": first and first.isoformat(), "split": split})
    return [job, turn.reply("suggesting.drafting", name=turn.opened.schedule.name)]


def run(turn: Turn, job: Mapping[str, Any]) -> Outcome:
    from engine.suggesting.drafting import Drafter
    from engine.suggesting.window import due, window
    from engine.suggesting.workbook import draft_workbook

    opened = turn.opened
    period = window(
        opened.schedule, turn.today, job["weeks"], job["first"] and date.fromisoformat(job["first"])
    )
    dates = {"first": day(period.days[0], turn.language), "last": day(period.days[-1], turn.language)}
    index, outlook = turn.workshop.index(opened), fresh_outlook(turn, turn.ledgers.whole())
    activities, ledger = due(index, period.days, job["scope"], outlook), outlook.ledger
    nothing_due = Refusal(
        "suggesting.nothing_due", scope=f" (“{job['scope']}”)" if job["scope"] else "", **dates
    )
    if not activities:
        raise nothing_due
    if len(activities) > MAX_ACTIVITIES:
        raise Refusal("suggesting.too_many", count=len(activities), limit=MAX_ACTIVITIES)
    encoder = turn.workshop.loaded.matcher.encoder
    drafter, rows = Drafter(turn.workshop.suggester(opened), encoder, index, ledger, period), []
    report = turn.reporter("suggesting.progress", seconds=30)
    for number, own in enumerate(drafter.rows(activities), 1):
        rows += own
        report(number / len(activities))
    if not rows:
        raise nothing_due
    content = draft_workbook(turn.project.name, period.days, rows, turn.language, job.get("split"))
    file, count = File(f"look-ahead-{period.days[0]}.xlsx", content), len({row.activity.key for row in rows})
    lines = [turn.say("suggesting.drafted", count=count, tasks=len(rows), **dates)]
    lines += [turn.say("suggesting.from_data_date")] if period.from_data_date else []
    return Reply("\n".join(lines), file=file, private=True)
