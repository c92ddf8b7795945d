"""The main job: a task comes in, activities are offered, and a person confirms the link."""

import re
from dataclasses import replace

from bot.conversation import reporting, reviewing
from bot.conversation.display import percent, short
from bot.conversation.offers import Offer, details, present, quoted
from bot.conversation.turn import Answer, Ask, Reply, Turn
from bot.conversation.words import means, plain
from engine.matching.model import Query
from engine.matching.place_table import overlap
from engine.matching.places import Gazetteer
from engine.progress.reading import read_report
from engine.refusal import Refusal
from storage.questions import Question
from storage.tasks import identity

MAX_LINES, MAX_TASK = 20, 500
_SECONDS_TO_SEARCH = 600
_BULLET = re.compile(r"^\s*(?:[-*•–]|\d{1,2}[.)])\s+")
_PARTS = re.compile(r"[\s,;+&]+(?:(?:and|e)\s+)?")


def looks_like_answer(text: str) -> bool:
    return bool(re.fullmatch(r"\d{1,2}(?:[\s,]+\d{1,2})*\.?", text)) or any(
        means(text, w) for w in ("yes", "none")
    )


def take_tasks(turn: Turn, text: str, insist: bool = False) -> Answer:
    lines = [line for raw in text.splitlines() if (line := _BULLET.sub("", raw).strip())]
    if len(lines) > MAX_LINES or any(len(line) > MAX_TASK for line in lines):
        raise Refusal("linking.too_much", lines=MAX_LINES, length=MAX_TASK)
    reports = [read_report(line, turn.today) for line in lines]
    if len(lines) == 1 and not reports[0].task:
        return reporting.follow_up(turn, lines[0], reports[0])
    if any(report.facts.is_progress and not report.task for report in reports):
        raise Refusal("progress.which_task")
    project, tasks = turn.project.id, turn.store.tasks
    recent = tasks.recent_keys(project, turn.person.id)
    texts = [report.task or line for line, report in zip(lines, reports, strict=True)]
    # "See you tomorrow" is chatter only with its day.
    asked = [
        report.task if report.facts.is_progress else line for line, report in zip(lines, reports, strict=True)
    ]
    matches = turn.workshop.match(turn.opened, [Query(text, (), turn.today, recent) for text in asked])
    found = [
        (line, text, report, match)
        for line, text, report, match in zip(lines, texts, reports, matches, strict=True)
        if insist or not match.chatter
    ]
    if not found:
        return Reply(
            turn.say("chat.chatter"), Ask("chatter", {"text": text}, [turn.options("task")], typed=False)
        )

    doubts = {
        identity(text): doubt
        for _, text, report, _ in found
        if (doubt := reporting.doubt_about(turn, tasks.find(project, text), report))
    }

    def change() -> list[Reply]:
        replies, offers, leads = [], dict[int, Offer](), {}
        for line, text, report, match in found:
            task, lead = tasks.ensure(project, text), ""
            offer = offers.get(task.id) or Offer.of(match, task.id, task.text, None)
            if task.decision and task.identity in doubts:
                lead = turn.say("progress.last_time", activities=reporting.titles(turn, task.decision.keys))
                tasks.retire(task.id)
                task = tasks.ensure(project, text)
                offer, leads[task.id] = replace(doubts[task.identity], task=task.id), lead
            mention = reporting.note(turn, task, line, report)
            if reviewing.is_settled(turn, task):
                replies.append(reporting.known(turn, task, report, mention))
            else:
                offers[task.id] = replace(offer, percent=report.facts.percent, details=details(turn, report))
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
        return {"none": "outside", "which": "others"}.get(offer.view, "1")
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
    keys = []
    for part in ("1" if value == "yes" else value).split("\t"):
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
        return reviewing.next_task(turn, after=offer.task)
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
            turn, reviewing.ranked_again(turn, task, offer), question.batch, turn.say("linking.stale")
        )
    if keys is None:
        turn.close(question, "others")
        return present(turn, offer.as_list(), question.batch)
    turn.close(question, value)
    return _decide(turn, question, offer, keys)


def _decide(turn: Turn, question: Question, offer: Offer, keys: list[str]) -> Answer:
    at = "" if offer.percent is None else turn.say("linking.at", percent=percent(offer.percent))
    outcome = (
        turn.say("linking.linked", activities=reporting.titles(turn, keys), at=at)
        if keys
        else turn.say("linking.outside")
    )
    latest = turn.store.questions.latest(turn.person.id, turn.message.platform, turn.message.chat)
    if offer.position or question.id not in [each.id for each in latest]:  # say which task was answered
        outcome = f"{quoted(offer.text, None)}\n{outcome}"
    waiting = [
        each for each in turn.open_questions() if each.batch == question.batch and each.id != question.id
    ]
    if waiting and not turn.message.press and "text" in waiting[0].data:
        outcome += "\n" + turn.say("linking.next", task=short(waiting[0].data["text"]))
    task = turn.store.tasks.get(turn.project.id, offer.task)
    following = [reviewing.next_task(turn, offer.task, just_decided=(task, keys))] if offer.reviewing else []

    def change() -> list[Reply]:
        decided = turn.record(
            "link",
            f"{quoted(offer.text, None)} → {reporting.titles(turn, keys) or turn.say('linking.no_activity')}",
        )
        turn.store.tasks.decide(decided, offer.task, keys, offer.shown)
        return [reporting.receipt(turn, outcome, task, keys, decided, ["undo"]), *following]

    return change
