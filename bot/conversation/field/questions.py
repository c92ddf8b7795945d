"""Answers to questions. Every figure is the schedule's, a report's or the forecast's."""

from collections.abc import Sequence
from datetime import date, timedelta
from functools import partial

from bot.conversation.display import path, percent, short, title
from bot.conversation.field import constraints, forecasts
from bot.conversation.outcome import Later
from bot.conversation.payloads import More, Payload
from bot.conversation.replies import Ask, Reply
from bot.conversation.shared.forecasts import fresh_outlook, if_any, last_outlook
from bot.conversation.turn import Turn
from engine.documents.formats import day, figure
from engine.language.days import monday_of
from engine.language.model import Asked, Facts
from engine.language.text import stems
from engine.language.words import plain
from engine.lexicon.entries import glossary
from engine.matching.model import Query
from engine.plans.model import Activity
from engine.progress.forecast_words import Words
from engine.progress.history import day_of_work
from engine.progress.outlook import WEEK, Outlook, by_urgency
from engine.progress.review import is_critical
from storage.questions import Question

_PAGE, _IN_FULL, _PREDECESSORS = 8, 3, 4
# This chance of none is lower than a task needs, since no activity has the words that were asked about.
_ABSENT = 0.15
_RANKED, _PLAUSIBLE, _LIKELY = 40, 0.1, 0.3


class Answered(Payload):
    kind, changes_subject = "answer", True
    text: str
    start: int  # of the next page


def when(turn: Turn, on: date | None) -> str:
    return day(on, turn.language, year=bool(on and on.year != turn.today.year))


def state(turn: Turn, outlook: Outlook, activity: Activity) -> str:
    """Dates, progress and float, on one line."""
    now = outlook.position(activity)
    values, done = now.values, outlook.is_done(activity)
    days = list(
        dict.fromkeys(filter(None, (values.start or activity.start, values.finish or activity.finish)))
    )
    if days != sorted(days):  # the field's day stands, and the schedule's is out of date
        days = days[:1] if values.start else days[1:]
    with_years = any(each.year != turn.today.year for each in days)
    begun = "progress.under_way" if outlook.has_begun(activity) else "answers.not_started"
    progress = turn.say("answers.done" if done else begun)
    progress = percent(values.percent) if values.percent and not done else progress
    if now.reported:
        progress = turn.say("answers.estimated" if now.estimated else "answers.reported", progress=progress)
    parts = [
        " – ".join(day(each, turn.language, year=with_years) for each in days)
        or turn.say("answers.no_dates"),
        progress,
    ]
    if missed := outlook.missed(activity):
        parts.append(turn.say(f"answers.late_{missed[0]}", count=(turn.today - missed[1]).days))
    expected = outlook.expected(activity)
    if not done and expected.finish != activity.finish:
        ahead = dict.fromkeys(
            filter(None, (None if outlook.has_begun(activity) else expected.start, expected.finish))
        )
        parts.append(turn.say("forecast.dates", dates=" – ".join(when(turn, each) for each in ahead)))
    if expected.float_days is not None and not done:
        parts.append(turn.say("answers.float", days=figure(expected.float_days, turn.language)))
    return " · ".join(parts)


def news(turn: Turn, outlook: Outlook, activity: Activity) -> list[str]:
    lines = [f"⛔ {constraints.line(turn, each)}" for each in outlook.holding[activity.key]]
    said = outlook.last_word(activity)
    if said and said not in [each.mention for each in outlook.holding[activity.key]]:
        lines.append(f"{said.by}, {when(turn, said.sent)}: “{short(said.text)}”")
    return lines


def _in_full(turn: Turn, outlook: Outlook, activity: Activity, holding: bool) -> list[str]:
    lines = [path(activity), state(turn, outlook, activity), *news(turn, outlook, activity)]
    before = [] if outlook.is_done(activity) else outlook.open_predecessors(activity)
    shown = before[: _PREDECESSORS if holding else 1]
    for each in shown:
        lines.append(turn.say("answers.after", activity=title(each), state=state(turn, outlook, each)))
        lines += [f"⛔ {constraints.line(turn, held)}" for held in outlook.holding[each.key]]
    if len(before) > len(shown):
        lines.append(turn.say("answers.more_before", count=len(before) - len(shown)))
    if holding and not before and not outlook.holding[activity.key]:
        has_logic = any(each.predecessors for each in outlook.ledger.schedule.activities)
        lines.append(turn.say("answers.nothing_holds" if has_logic else "answers.no_logic"))
    return [title(activity), *(f"     {line}" for line in lines if line)]


def _meant(turn: Turn, outlook: Outlook, subject: str, one_thing: bool) -> tuple[list[Activity], bool]:
    """The activities, and whether they are only the nearest in meaning."""
    named = outlook.layout.named(subject)
    if named and not one_thing:
        return named, False
    [match] = turn.workshop.match(turn.opened, [Query(subject[:500], (), turn.today)], limit=_RANKED)
    likely = [each.activity for each in match.candidates if each.probability >= _PLAUSIBLE]
    if not named:
        return ([] if match.none_probability >= _ABSENT or match.chatter else likely), True
    work = {each.key for each in outlook.layout.field_work}
    rank = {each.key: number for number, each in enumerate(likely)}
    named += [
        each.activity
        for each in match.candidates
        if each.probability >= _LIKELY and each.activity not in named
    ]
    named.sort(
        key=lambda a: (
            not outlook.last_word(a),
            outlook.is_done(a),
            rank.get(a.key, _RANKED),
            a.key not in work,
            a.start or date.max,
        )
    )
    return named, False


def _listing(asked: Asked) -> str:
    narrowed = {"starting": "starting", "finishing": "due", "following": "next"}
    return narrowed.get(asked.narrowed, "active") if asked.topic == "due" else asked.topic


def _listed(outlook: Outlook, asked: Asked, among: Sequence[Activity]) -> list[Activity]:
    today = outlook.today
    first, last = asked.days or (monday_of(today), monday_of(today) + timedelta(6))

    def within(day: date | None) -> bool:
        return bool(day and first <= day <= last)

    def is_active(each: Activity) -> bool:
        planned = bool(each.start and each.finish and each.start <= last and each.finish >= first)
        return planned if asked.days else outlook.has_begun(each)

    unfinished = {a.key: a for a in among if a.kind != "level_of_effort" and not outlook.is_done(a)}
    work = {each.key for each in outlook.layout.field_work}
    fits = {
        "late": lambda each: outlook.missed(unfinished[each.key]) is not None,
        "critical": is_critical,
        "due": lambda each: within(each.finish),
        "starting": lambda each: within(each.start),
        "active": is_active,
        "next": lambda each: not asked.days or is_active(each),
    }[(listing := _listing(asked))]
    by_date = listing in ("next", "starting", "critical")
    found = sorted(
        filter(fits, map(outlook.expected, unfinished.values())),
        key=lambda each: (
            each.key not in work,
            (each.start or date.max) if by_date else date.min,
            by_urgency(each),
        ),
    )
    return [unfinished[each.key] for each in found]


def answer(turn: Turn, text: str, start: int = 0) -> Later:
    """It changes nothing, and may have to work out a forecast."""
    return Later("questions", lambda: _answer(turn, text, start))


def _history(
    turn: Turn, outlook: Outlook, asked: Asked, among: Sequence[Activity]
) -> tuple[str, list[list[str]]]:
    if asked.narrowed == "owing":
        silent = [each for each in outlook.unanswered(turn.today - WEEK) if each in among]
        lines = [[f"{title(each)} · {outlook.layout.responsible(each)}".strip(" ·")] for each in silent]
        return turn.say("answers.owing", count=len(silent)), lines
    first, last = asked.days or (date.min if asked.subject else turn.today - WEEK, turn.today)
    name = plain(turn.person.name if asked.person == "me" else asked.person)
    said = {
        mention.id: [
            f"{mention.by}, {when(turn, mention.sent)}: “{short(mention.text)}”",
            f"     {title(activity)}",
        ]
        for activity in among
        for mention in outlook.ledger.mentions(activity.key)
        if first <= day_of_work(mention) <= last and name in plain(mention.by)
        if mention.facts != Facts() or not (mention.row or mention.suggested)
    }
    span = " – ".join(when(turn, each) for each in dict.fromkeys((first, last))) if first > date.min else ""
    scope = ", ".join(filter(None, (turn.say("answers.topic_history"), short(asked.subject, 60), span)))
    return f"{scope}: {len(said) or turn.say('answers.none')}", [said[n] for n in sorted(said, reverse=True)]


def _after(turn: Turn, outlook: Outlook, activity: Activity) -> list[str]:
    following = [
        each
        for each in outlook.ledger.schedule.activities
        if any(relation.predecessor == activity.key for relation in each.predecessors)
    ]
    lines = [f"     → {title(each)}: {state(turn, outlook, each)}" for each in following[:_PAGE]]
    lines += (
        [f"     {turn.say('answers.more', count=len(following) - _PAGE)}"] if len(following) > _PAGE else []
    )
    return [title(activity), *(lines or [f"     {turn.say('answers.nothing_follows')}"])]


def _work_of(turn: Turn, outlook: Outlook, crew: str) -> list[Activity]:
    """That of a firm that the schedule names, or else of a trade that the lexicon knows."""
    said, activities = stems(crew), outlook.ledger.schedule.activities
    if firm := [each for each in activities if said & stems(outlook.layout.responsible(each))]:
        return firm
    trades = {trade for trade, names in glossary()["crews"].items() if said in map(stems, (trade, *names))}
    index, work = turn.workshop.index(turn.opened), {each.key for each in outlook.layout.field_work}
    return [
        a
        for row, a in enumerate(index.activities)
        if trades and a.key in work and index.trade_of(row) in trades
    ]


def _among(turn: Turn, outlook: Outlook, asked: Asked, one_thing: bool) -> tuple[list[Activity], bool]:
    of_crew = _work_of(turn, outlook, asked.crew) if asked.crew else []
    if not of_crew:
        return _meant(turn, outlook, f"{asked.crew} {asked.subject}".strip(), one_thing)
    named = {each.key for each in outlook.layout.named(asked.subject)}
    found = sorted(
        (a for a in of_crew if a.key in named), key=lambda a: (outlook.is_done(a), a.start or date.max)
    )
    return (found, False) if found else _meant(turn, outlook, f"{asked.crew} {asked.subject}", one_thing)


def _answer(turn: Turn, text: str, start: int) -> Reply:
    asked = turn.read(text, "question").asked
    assert asked
    if asked.topic == "other":
        return _page(turn, text, [turn.say("answers.cannot_other")], [], 0, _PAGE)
    if asked.topic == "forecast" and not (asked.subject or asked.crew):
        return forecasts.of_project(turn)
    outlook = fresh_outlook(turn)
    one_thing, subject = (
        asked.topic in ("status", "forecast", "what_if", "holding", "after"),
        f"{asked.crew} {asked.subject}".strip(),
    )
    if one_thing and not subject:
        held = [[f"⛔ {constraints.line(turn, each)}"] for each in outlook.constraints]
        if asked.topic != "holding":
            return _page(
                turn,
                text,
                [turn.say("forecast.what_slips" if asked.topic == "what_if" else "answers.ask_me")],
                [],
                0,
                _PAGE,
            )
        lead = turn.say("constraints.open", count=len(held)) if held else turn.say("constraints.none")
        return _page(turn, text, [lead], held, start, _PAGE)
    among, guessed = _among(turn, outlook, asked, one_thing)
    if not among:
        return _page(turn, text, [turn.say("answers.unknown", subject=short(subject, 60))], [], 0, _PAGE)
    if asked.topic == "what_if":
        return forecasts.what_if(turn, among, asked.slip, sure=not guessed)
    if asked.topic == "critical" and not subject and (forecast := if_any(turn, outlook.ledger)):
        driving = Words(forecast, turn.language).driving()
        entries = [[title(each), f"     {state(turn, outlook, each)}"] for each in driving]
        return _page(
            turn, text, [turn.say("forecast.critical_path", count=len(driving))], entries, start, _PAGE
        )
    if one_thing or (asked.topic == "history" and subject):
        outlook = last_outlook(turn, turn.ledgers.current(turn.today - WEEK, [each.key for each in among]))
    elif asked.topic == "history" and asked.days:
        outlook = last_outlook(turn, turn.ledgers.current(min(asked.days[0], turn.today - WEEK)))
    heading = [turn.say("answers.nearest", subject=short(subject, 60))] if guessed else []
    if asked.topic == "history":
        lead, entries = _history(turn, outlook, asked, among)
        return _page(turn, text, [*heading, lead], entries, start, _PAGE)
    if one_thing:
        if asked.topic == "holding":
            among.sort(key=lambda each: not outlook.holding[each.key])
        shown = range(start, start + _IN_FULL)
        describe = _after if asked.topic == "after" else partial(_in_full, holding=asked.topic == "holding")
        entries = [describe(turn, outlook, a) if n in shown else [] for n, a in enumerate(among)]
        return _page(turn, text, heading, entries, start, _IN_FULL)
    found = _listed(outlook, asked, among)
    entries = [[title(each), f"     {state(turn, outlook, each)}"] for each in found]
    span = " – ".join(when(turn, day) for day in dict.fromkeys(asked.days or ()))
    scope = ", ".join(filter(None, (turn.say(f"answers.topic_{_listing(asked)}"), short(subject, 60), span)))
    return _page(
        turn, text, [*heading, f"{scope}: {len(found) or turn.say('answers.none')}"], entries, start, _PAGE
    )


def _page(
    turn: Turn, text: str, heading: list[str], entries: Sequence[list[str]], start: int, size: int
) -> Reply:
    lines = [*heading, *(line for entry in entries[start : start + size] for line in entry)]
    left = len(entries) - start - size
    lines += [turn.say("answers.more", count=left)] if left > 0 else []
    if entries and (as_of := turn.opened.schedule.data_date):
        lines.append(turn.say("answers.source", date=when(turn, as_of)))
    rows = [turn.options("more")] if left > 0 else []
    return Reply("\n".join(lines), Ask(Answered(text=text, start=start + size), rows, typed=False))


def answer_more(turn: Turn, question: Question[Answered], _: More) -> Later:
    return answer(turn, question.data.text, question.data.start)
