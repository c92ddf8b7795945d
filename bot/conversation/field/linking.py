"""The main job: tasks come in, are noted, and are offered the activities that they may belong to."""

import re
from collections import Counter
from collections.abc import Sequence

from bot.conversation.field import items, reports, review
from bot.conversation.field.offers import Offer, details, judged, present
from bot.conversation.field.subject import subject
from bot.conversation.outcome import Outcome
from bot.conversation.replies import Reply
from bot.conversation.shared.activities import titles
from bot.conversation.turn import Turn
from engine.language.items import about_its_cause, split, steps_of
from engine.language.model import Report
from engine.language.reading import read_report
from engine.matching.model import Match, Query
from engine.progress.outlook import layout_of
from engine.progress.twins import twins_of
from engine.refusal import Refusal
from storage.tasks import identity

MAX_LINES, MAX_TASK, MAX_LINE = 20, 500, 2_500
_A_STEP = 0.05  # the least chance at which an activity is offered as one
_BULLET = re.compile(r"^\s*(?:[-*•–]|\d{1,2}[.)])\s+")


def take_tasks(turn: Turn, text: str) -> Outcome:
    written = [line for raw in text.splitlines() if (line := _BULLET.sub("", raw).strip())]
    own, lines = layout_of(turn.opened.schedule).own, written
    if len(written) <= MAX_LINES and all(len(line) <= MAX_LINE for line in written):
        lines = [piece for line in written for piece in split(line, turn.today, own)]
    if len(lines) > MAX_LINES or any(len(line) > MAX_TASK for line in lines):
        raise Refusal("linking.too_much", lines=MAX_LINES, length=MAX_TASK)
    read = [read_report(line, turn.today) for line in lines]
    if len(lines) > 1 or not subject(turn):
        read = [about_its_cause(report, own) for report in read]
    if len(lines) == 1 and not read[0].task:
        return reports.follow_up(turn, lines[0], read[0])
    if any((report.facts.is_progress or report.facts.blocked) and not report.task for report in read):
        raise Refusal("progress.which_task")
    return take_reports(turn, lines, read, together=len(lines) > len(written))


def likely_tasks(turn: Turn, text: str) -> list[str]:
    """What the matcher will probably be asked, if the text proves to be a task."""
    return [_asked(turn, text, read_report(text, turn.today))] if len(text) <= MAX_TASK else []


def _asked(turn: Turn, line: str, report: Report) -> str:
    """What the matcher is given. A line that reports nothing stays whole."""
    return report.task if report.facts.is_progress or report.facts.blocked or turn.corrects else line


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
    return _all_of(offer, [twin.key for twin in twins]).but(is_range=True) if twins else offer


def _all_of(offer: Offer, keys: Sequence[str]) -> Offer:
    shown = list(dict.fromkeys([*keys, *offer.keys]))[: max(len(offer.keys), len(keys))]
    why = dict(zip(offer.keys, offer.reasons, strict=True))
    reasons = [why.get(key, []) for key in shown]
    return offer.but(view="ask", keys=shown, probabilities=[], reasons=reasons, steps=len(keys))


def _offer(turn: Turn, match: Match, text: str, report: Report) -> Offer:
    offer = _with_steps(turn, text, Offer.of(match, 0, text, report.facts.percent))
    return _with_range(turn, text, offer)


def take_reports(turn: Turn, lines: Sequence[str], read: Sequence[Report], together: bool = False) -> Outcome:
    """Items that came `together`, in one sentence, are answered in one reply."""
    project, tasks = turn.project.id, turn.store.tasks
    recent = tasks.recent_keys(project, turn.person.id)
    texts = [report.task or line for line, report in zip(lines, read, strict=True)]
    asked = [_asked(turn, line, report) for line, report in zip(lines, read, strict=True)]
    matches = turn.workshop.match(turn.opened, [Query(text, (), turn.today, recent) for text in asked])
    found = [
        (line, text, report, _offer(turn, match, text, report))
        for line, text, report, match in zip(lines, texts, read, matches, strict=True)
    ]

    doubts, anew = {}, {}
    for number, (line, text, report, offer) in enumerate(found):
        task = tasks.find(project, text)
        if doubt := reports.doubt_about(turn, task, report):
            doubts[identity(text)] = judged(
                turn, doubt.but(task=0, percent=report.facts.percent, scopes=[]), text
            )
        elif not task or not review.is_settled(turn, task):
            found[number] = line, text, report, judged(turn, offer, text)
        else:
            anew[task.id] = reports.judged_anew(turn, task, report)

    def change() -> list[Reply]:
        noted, offers, leads = list[items.Item](), dict[int, Offer](), {}
        for line, text, report, ranked in found:
            task, lead = tasks.find(project, text) or tasks.ensure(project, text), ""
            offer = offers.get(task.id) or ranked.but(task=task.id, text=task.text)
            if task.decision and identity(text) in doubts:
                lead = turn.say("progress.last_time", activities=titles(turn, task.decision.keys))
                tasks.retire(task.id)
                task = tasks.ensure(project, text)
                offer, leads[task.id] = doubts[identity(text)].but(task=task.id), lead
            mention = reports.note(turn, task, line, report, anew.get(task.id))
            if not review.is_settled(turn, task):
                offers[task.id] = offer.but(percent=report.facts.percent, details=details(turn, report))
            noted.append(items.Item(task, report, mention, offers.get(task.id)))
        if together and len(noted) > 1:
            return [items.summary(turn, noted)]
        replies = [
            reports.known(turn, each.task, each.report, each.change) for each in noted if not each.offer
        ]
        several = len(offers) > 1
        for number, offer in enumerate(offers.values(), 1):
            placed = offer.but(position=f"{number}/{len(offers)}") if several else offer
            note = turn.say("linking.in_order") if several and number == len(offers) else ""
            replies.append(present(turn, placed, lead=leads.get(offer.task, ""), note=note))
        return replies

    return change
