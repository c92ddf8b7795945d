"""`draft`: a look-ahead workbook for the coming weeks."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from typing import Any

from bot.conversation.outcome import Job, Outcome
from bot.conversation.replies import Reply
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


def draft(turn: Turn, argument: str) -> Outcome:
    text, weeks, first = plain(argument), DEFAULT_WEEKS, None
    if asked := _WEEKS.search(text):
        weeks = int(CARDINALS.get(asked[1]) or asked[1] or (DEFAULT_WEEKS if asked[2][-1] in "se" else 1))
    if dated := _FROM.search(text):
        with suppress(ValueError):
            first = date.fromisoformat(dated[0])
    if not 1 <= weeks <= MAX_WEEKS or (dated and not (first and 1900 < first.year < 2200)):
        raise Refusal("suggesting.draft_how", weeks=MAX_WEEKS)
    scope = [
        word
        for word in _FROM.sub("", _WEEKS.sub("", text)).replace(",", " ").split()
        if not means(word, "draft_filler")
    ]
    job = Job("draft", {"weeks": weeks, "scope": " ".join(scope), "first": first and first.isoformat()})
    return [job, turn.reply("suggesting.drafting", name=turn.opened.schedule.name)]


def run(turn: Turn, job: Mapping[str, Any]) -> Outcome:
    from engine.suggesting.window import due, window
    from engine.suggesting.workbook import DraftRow, draft_workbook

    opened = turn.opened
    period = window(
        opened.schedule, turn.today, job["weeks"], job["first"] and date.fromisoformat(job["first"])
    )
    dates = {"first": day(period.days[0], turn.language), "last": day(period.days[-1], turn.language)}
    activities = due(turn.workshop.index(opened), period.days, job["scope"])
    if not activities:
        raise Refusal("suggesting.nothing_due", scope=f" (“{job['scope']}”)" if job["scope"] else "", **dates)
    if len(activities) > MAX_ACTIVITIES:
        raise Refusal("suggesting.too_many", count=len(activities), limit=MAX_ACTIVITIES)
    suggester, decided, rows = turn.workshop.suggester(opened), turn.store.tasks.decided(turn.project.id), []
    report = turn.reporter("suggesting.progress", seconds=30)
    for number, activity in enumerate(activities):
        linked = [
            t
            for t in reversed(decided)
            if t.decision and activity.key in t.decision.keys and t.percent != 100
        ]
        own = [DraftRow(activity, task.text, turn.say("suggesting.source_linked")) for task in linked]
        for each in suggester.suggest(activity.key, count=max(5 - len(own), 0)):
            source = turn.say(
                "suggesting.source_own" if each.confirmed_on else "suggesting.source_model",
                id=each.confirmed_on,
            )
            own.append(DraftRow(activity, each.text, source))
        rows += own or [DraftRow(activity, "", "")]
        report((number + 1) / len(activities))
    file = File(
        f"look-ahead-{period.days[0]}.xlsx",
        draft_workbook(turn.project.name, period.days, rows, turn.language),
    )
    lines = [
        turn.say(
            "suggesting.drafted", count=len(activities), tasks=sum(bool(row.task) for row in rows), **dates
        )
    ]
    lines += [turn.say("suggesting.from_data_date")] if period.from_data_date else []
    return Reply("\n".join(lines), file=file, private=True)
