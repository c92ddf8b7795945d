"""The main job: tasks come in, are noted, and are offered the activities that they may belong to."""

import re
from collections import Counter
from collections.abc import Sequence

from bot.conversation.field import items, reports, review
from bot.conversation.field.offers import Offer, details, judged, present
from bot.conversation.outcome import Outcome
from bot.conversation.replies import Reply
from bot.conversation.shared.activities import activity_named, titles
from bot.conversation.turn import Turn
from engine.language.model import Report
from engine.matching.model import Match, Query
from engine.progress.judge import Said
from engine.progress.twins import twins_of
from storage.tasks import identity

_A_STEP = 0.05  # the least chance at which an activity is offered as one
_FRP = re.compile(
    r"(?i)\b(?:f ?[/,&-] ?r ?[/,&-] ?p|form[ /,]+(?:rebar|reinforce)[ /,]+(?:and |& )?(?:pour|place))\b"
)


def steps_of(text: str) -> list[str]:
    """Forming, reinforcing and pouring, each as a task. A bare "FRP" is a wall panel."""
    steps = ("form", "rebar", "place concrete") if _FRP.search(text) else ()
    return [_FRP.sub(step, text, count=1) for step in steps]


def without_ids(turn: Turn, task: str) -> str:
    """For a task that moves elsewhere, since an id would settle it where it was."""
    return " ".join(word for word in task.split() if word.isdecimal() or not activity_named(turn, word))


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
    return offer.but(view="ask", keys=shown, probabilities=[], reasons=reasons, steps=len(keys), sure_of=())


def _offer(turn: Turn, match: Match, text: str, report: Report) -> Offer:
    offer = _with_steps(turn, text, Offer.of(match, 0, text, report.facts.percent))
    return _with_range(turn, text, offer).but(said=Said.of(report.facts, report.day))


def take_reports(turn: Turn, read: Sequence[Report], together: bool = False) -> Outcome:
    """Items that came `together` are answered in one reply."""
    project, tasks = turn.project.id, turn.store.tasks
    recent = tasks.recent_keys(project, turn.person.id)
    read = [reports.on_top_of(tasks.find(project, each.task), each) for each in read]
    matches = turn.workshop.match(turn.opened, [Query(each.task, (), turn.today, recent) for each in read])
    found = [
        (report, _offer(turn, match, report.task, report))
        for report, match in zip(read, matches, strict=True)
    ]

    doubts, anew = {}, {}
    for number, (report, offer) in enumerate(found):
        task = tasks.find(project, text := report.task)
        if doubt := reports.doubt_about(turn, task, report):
            doubts[identity(text)] = judged(
                turn, doubt.but(task=0, percent=report.facts.percent, scopes=[]), text
            )
        elif not task or not review.is_settled(turn, task):
            found[number] = report, judged(turn, offer, text)
        else:
            anew[task.id] = reports.judged_anew(turn, task, report)

    def change() -> list[Reply]:
        noted, offers, leads = list[items.Item](), dict[int, Offer](), {}
        for report, ranked in found:
            text = report.task
            task, lead = tasks.find(project, text) or tasks.ensure(project, text), ""
            offer = offers.get(task.id) or ranked.but(task=task.id, text=task.text)
            if task.decision and identity(text) in doubts:
                lead = turn.say("progress.last_time", activities=titles(turn, task.decision.keys))
                tasks.retire(task.id)
                task = tasks.ensure(project, text)
                offer, leads[task.id] = doubts[identity(text)].but(task=task.id), lead
            mention = reports.note(turn, task, report.text, report, anew.get(task.id))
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
