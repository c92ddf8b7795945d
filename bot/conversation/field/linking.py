"""The main job: a task comes in, activities are offered, and a person confirms the link."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bot.conversation.display import short
from bot.conversation.field import effects, items, reports, review
from bot.conversation.field.offers import Offer, details, judged, present, quoted
from bot.conversation.turn import Answer, Ask, Reply, Turn
from engine.language.items import about_its_cause, split, steps_of
from engine.language.model import Report
from engine.language.places import Gazetteer
from engine.language.reading import read_report
from engine.language.words import means, plain
from engine.matching.model import Match, Query
from engine.matching.place_table import overlap
from engine.progress.model import WHOLE
from engine.progress.outlook import layout_of
from engine.progress.twins import twins_of
from engine.refusal import Refusal
from storage.questions import Question
from storage.tasks import identity

MAX_LINES, MAX_TASK, MAX_BREATH = 20, 500, 2_500
_A_STEP = 0.05  # the least chance at which an activity is offered as one
_SECONDS_TO_SEARCH = 600
_BULLET = re.compile(r"^\s*(?:[-*•–]|\d{1,2}[.)])\s+")
_PARTS = re.compile(r"[\s,;+&]+(?:(?:and|e)\s+)?")


def looks_like_answer(text: str) -> bool:
    return bool(re.fullmatch(r"\d{1,2}(?:[\s,]+\d{1,2})*\.?", text)) or any(
        means(text, w) for w in ("yes", "none")
    )


def chatter(turn: Turn, text: str) -> Reply:
    return Reply(
        turn.say("chat.chatter"), Ask("chatter", {"text": text}, [turn.options("task")], typed=False)
    )


def take_tasks(turn: Turn, text: str, insist: bool = False) -> Answer:
    written = [line for raw in text.splitlines() if (line := _BULLET.sub("", raw).strip())]
    own, lines = layout_of(turn.opened.schedule).own, written
    if len(written) <= MAX_LINES and all(len(line) <= MAX_BREATH for line in written):
        lines = [piece for line in written for piece in split(line, turn.today, own)]
    if len(lines) > MAX_LINES or any(len(line) > MAX_TASK for line in lines):
        raise Refusal("linking.too_much", lines=MAX_LINES, length=MAX_TASK)
    read = [read_report(line, turn.today) for line in lines]
    if len(lines) > 1 or not reports.subject(turn):
        read = [about_its_cause(report, own) for report in read]
    if len(lines) == 1 and not read[0].task:
        return reports.follow_up(turn, lines[0], read[0])
    if any((report.facts.is_progress or report.facts.blocked) and not report.task for report in read):
        raise Refusal("progress.which_task")
    return take_reports(turn, lines, read, insist, together=len(lines) > len(written))


def likely_tasks(turn: Turn, text: str) -> list[str]:
    """What the matcher will probably be asked, if the text proves to be a task."""
    return [_asked(turn, text, read_report(text, turn.today))] if len(text) <= MAX_TASK else []


def _asked(turn: Turn, line: str, report: Report) -> str:
    """A line that read nothing stays whole: "see you tomorrow" is chatter only with its day."""
    return report.task if report.facts.is_progress or report.facts.blocked or turn.replaces else line


def _with_steps(turn: Turn, text: str, offer: Offer) -> Offer:
    """For "F/R/P", where the schedule has the steps apart and near each other."""
    if not (steps := steps_of(text)) or steps_of(turn.opened.by_key[offer.keys[0]].name):
        return offer
    matches = turn.workshop.match(turn.opened, [Query(step, (), turn.today) for step in steps])
    heading = Counter[tuple[str, ...]]()
    for candidate in (each for match in matches for each in match.candidates):
        heading[candidate.activity.wbs] += round(100 * candidate.probability)
    there = heading.most_common(1)[0][0]
    best = [
        next(
            (c.activity.key for c in m.candidates if c.activity.wbs == there and c.probability > _A_STEP), ""
        )
        for m in matches
        if m.verdict != "none"
    ]
    if len(keys := list(dict.fromkeys(filter(None, best)))) < 2:
        return offer
    return _all_of(offer, keys)


def _with_range(turn: Turn, text: str, offer: Offer) -> Offer:
    """For "floors 3 through 5", where the schedule has an activity for each."""
    if offer.view == "none" or offer.steps:
        return offer
    twins = twins_of(turn.opened.schedule).in_range(text, turn.opened.by_key[offer.keys[0]])
    return replace(_all_of(offer, [twin.key for twin in twins]), is_range=True) if twins else offer


def _all_of(offer: Offer, keys: Sequence[str]) -> Offer:
    shown = list(dict.fromkeys([*keys, *offer.keys]))[: max(len(offer.keys), len(keys))]
    why = dict(zip(offer.keys, offer.reasons, strict=True))
    reasons = [why.get(key, []) for key in shown]
    return replace(offer, view="ask", keys=shown, probabilities=[], reasons=reasons, steps=len(keys))


def _offer(turn: Turn, match: Match, text: str, report: Report) -> Offer:
    offer = _with_steps(turn, text, Offer.of(match, 0, text, report.facts.percent))
    return _with_range(turn, text, offer)


def take_reports(
    turn: Turn, lines: Sequence[str], read: Sequence[Report], insist: bool, together: bool = False
) -> Answer:
    """Items that came `together`, in one breath, are answered in one reply."""
    project, tasks = turn.project.id, turn.store.tasks
    recent = tasks.recent_keys(project, turn.person.id)
    texts = [report.task or line for line, report in zip(lines, read, strict=True)]
    asked = [_asked(turn, line, report) for line, report in zip(lines, read, strict=True)]
    matches = turn.workshop.match(turn.opened, [Query(text, (), turn.today, recent) for text in asked])
    found = [
        (line, text, report, _offer(turn, match, text, report))
        for line, text, report, match in zip(lines, texts, read, matches, strict=True)
        if insist or not match.chatter
    ]
    if not found:
        return chatter(turn, "\n".join(lines))

    doubts, anew = {}, {}
    for number, (line, text, report, offer) in enumerate(found):
        task = tasks.find(project, text)
        if doubt := reports.doubt_about(turn, task, report):
            doubts[identity(text)] = judged(
                turn, replace(doubt, task=0, percent=report.facts.percent, scopes=[]), text
            )
        elif not task or not review.is_settled(turn, task):
            found[number] = line, text, report, judged(turn, offer, text)
        else:
            anew[task.id] = reports.judged_anew(turn, task, report)

    def change() -> list[Reply]:
        noted, offers, leads = list[items.Item](), dict[int, Offer](), {}
        for line, text, report, ranked in found:
            task, lead = tasks.find(project, text) or tasks.ensure(project, text), ""
            offer = offers.get(task.id) or replace(ranked, task=task.id, text=task.text)
            if task.decision and identity(text) in doubts:
                lead = turn.say("progress.last_time", activities=reports.titles(turn, task.decision.keys))
                tasks.retire(task.id)
                task = tasks.ensure(project, text)
                offer, leads[task.id] = replace(doubts[identity(text)], task=task.id), lead
            mention = reports.note(turn, task, line, report, anew.get(task.id))
            if not review.is_settled(turn, task):
                offers[task.id] = replace(offer, percent=report.facts.percent, details=details(turn, report))
            noted.append(items.Item(task, report, mention, offers.get(task.id)))
        if together and len(noted) > 1:
            return [items.summary(turn, noted)]
        replies = [
            reports.known(turn, each.task, each.report, each.change) for each in noted if not each.offer
        ]
        several = len(offers) > 1
        for number, offer in enumerate(offers.values(), 1):
            placed = replace(offer, position=f"{number}/{len(offers)}") if several else offer
            note = turn.say("linking.in_order") if several and number == len(offers) else ""
            replies.append(present(turn, placed, lead=leads.get(offer.task, ""), note=note))
        return replies

    return change


def answer_chatter(turn: Turn, question: Question, value: str) -> Answer:
    turn.close(question, value)
    return take_tasks(turn, question.data["text"], insist=True)


def read_answer(turn: Turn, question: Question, text: str) -> str | None:
    """Numbers from the list, ids, yes, or the place that was asked for."""
    offer = Offer.asked_in(question)
    if means(text, "yes") or (offer.view == "sure" and means(text, "ok")):  # after a list, "ok" is a nod
        return {"none": "outside", "which": "others"}.get(offer.view, "steps" if offer.steps else "1")
    if means(text, "no"):
        return "none" if offer.view == "ask" else "others"
    if means(text, "none") or means(text, "outside"):
        return "none"
    is_id = text.casefold() in turn.opened.by_id and not text.isdecimal() and len(text) > 2
    if offer.view == "which" and not is_id and (chosen := _place_named(offer, text)):
        return chosen
    parts = [part for part in _PARTS.split(re.sub(r"(?i)(?:\bid\b:?|#)\s*", "#", text.rstrip(".!"))) if part]
    numbers = [bool(re.fullmatch(r"\d{1,2}", part)) for part in parts]
    ids = [part.lstrip("#").casefold() in turn.opened.by_id for part in parts]
    if turn.opened.by_id.get(text.casefold()) and not numbers[0]:
        return f"#{text}"
    return "\t".join(parts) if parts and all(map(max, numbers, ids)) else None


def _place_named(offer: Offer, text: str) -> str | None:
    for wording in (text, f"{offer.missing} {text}"):
        located = Gazetteer().locate(wording)
        if plain(located.work) in ("", offer.missing) and (asked := located.place.get(offer.missing)):
            hits = [
                n for n, (value, _) in enumerate(offer.choices) if overlap(asked, frozenset(value.split("/")))
            ]
            return "\t".join(f"p{number}" for number in hits) or "others"
    return None


def _keys_chosen(turn: Turn, offer: Offer, value: str) -> list[str] | None:
    """None if a number was typed for a list that has not been shown."""
    if value == "steps":
        return offer.keys[: offer.steps]
    keys = []
    for part in ("1" if value in ("yes", "whole", "part") else value).split("\t"):
        if offer.view == "which" and re.fullmatch(r"p\d+", part) and int(part[1:]) < len(offer.choices):
            keys.append(offer.choices[int(part[1:])][1])
        elif not re.fullmatch(r"\d{1,2}", part):
            named = turn.opened.by_id.get(part.lstrip("#").casefold())
            keys.append(named.key if named else "")
        elif offer.view != "ask" and (offer.view, part) != ("sure", "1"):
            return None
        elif 1 <= int(part) <= len(offer.keys):
            keys.append(offer.keys[int(part) - 1])
        else:
            raise Refusal("linking.out_of_range", count=len(offer.keys))
    return list(dict.fromkeys(keys))


def answer(turn: Turn, question: Question, value: str) -> Answer:
    offer = Offer.asked_in(question)
    if value == "search":
        until = turn.message.sent_at.timestamp() + _SECONDS_TO_SEARCH
        return Reply(turn.say("linking.search_for"), Ask("search", {"question": question.id, "until": until}))
    if value == "skip":
        turn.close(question, value)
        return review.next_task(turn, after=offer.task)
    keys = (
        []
        if value in ("none", "outside")
        else None
        if value == "others"
        else _keys_chosen(turn, offer, value)
    )
    if any(key not in turn.opened.by_key for key in (offer.keys if keys is None else keys)):
        turn.close(question, "stale")
        task = turn.store.tasks.get(turn.project.id, offer.task)
        return present(
            turn, review.ranked_again(turn, task, offer), question.batch, turn.say("linking.stale")
        )
    if keys is None:
        turn.close(question, "others")
        return present(turn, offer.as_list(), question.batch)
    turn.close(question, value)
    return _decide(turn, question, offer, keys, value)


def _decide(turn: Turn, question: Question, offer: Offer, keys: list[str], value: str) -> Answer:
    latest = turn.last_batch()
    says_which = offer.position or question.id not in [each.id for each in latest]
    waiting = [
        each for each in turn.open_questions() if each.batch == question.batch and each.id != question.id
    ]
    task = turn.store.tasks.get(turn.project.id, offer.task)
    [links] = effects.judged(turn, [(task, keys)])
    following = [review.next_task(turn, offer.task, just_decided=(task, keys))] if offer.reviewing else []

    def change() -> list[Reply]:
        decided = turn.record(
            "link",
            f"{quoted(offer.text, None)} → {reports.titles(turn, keys) or turn.say('linking.no_activity')}",
        )
        relinking = effects.Relinking(turn, [task.id], keys)
        turn.store.tasks.decide(decided, task.id, links, offer.shown)
        if value in ("whole", "part"):
            turn.store.scopes.set_share(decided, task.id, keys[0], WHOLE if value == "whole" else None)
        gained, left = relinking.outcome()
        found = gained.get(task.id, [])
        lines = [quoted(offer.text, None)] if says_which else []
        linked = turn.say("linking.linked", activities=reports.outcome(turn, keys, found))
        lines += [linked if keys else turn.say("linking.outside"), *left]
        if waiting and not turn.message.press and "text" in waiting[0].data:
            lines.append(turn.say("linking.next", task=short(waiting[0].data["text"])))
        buttons = [*reports.flip_of(found), "undo"]
        return [reports.receipt(turn, "\n".join(lines), task.id, decided, buttons), *following]

    return change
