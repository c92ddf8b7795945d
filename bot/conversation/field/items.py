"""Several things said at once: one reply, and one tap for all its links."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.conversation.display import percent, short
from bot.conversation.field import effects, reports, review
from bot.conversation.field.offers import Offer, details, expected, present, quoted
from bot.conversation.turn import FIELD, Answer, Ask, Option, Reply, Turn, in_rows
from engine.language.model import Report
from engine.language.words import means
from engine.progress.effects import Effect
from engine.refusal import Refusal
from storage.questions import Question
from storage.tasks import Task

_LIKELY = 0.5


@dataclass(frozen=True, slots=True)
class Item:
    task: Task
    report: Report
    change: int
    offer: Offer | None  # None where the task is linked already


def _guess(offer: Offer) -> list[str]:
    """What Yes would link."""
    likely = offer.view in ("sure", "ask") and max(offer.probabilities, default=0) >= _LIKELY
    return offer.keys[: offer.steps or int(likely)]


def _state(turn: Turn, item: Item, found: Sequence[Effect]) -> str:
    if not item.offer:
        linked = item.task.decision.keys if item.task.decision else ()
        return f"✓ {reports.outcome(turn, linked, found) or turn.say('linking.no_activity')}"
    if not (keys := _guess(item.offer)):
        return turn.say("items.unsure")
    chance = "" if item.offer.steps else f" ({percent(100 * min(item.offer.probabilities[0], 0.99))})"
    outcome = reports.outcome(turn, keys, list(expected(turn, item.offer, keys).values()))
    return f"→ {outcome}?{chance}"


def _flip(turn: Turn, number: int, found: Sequence[Effect]) -> list[Option]:
    return [
        Option(f"{to}{number}", f"{number}: {turn.say(f'buttons.{to}')}") for to in reports.flip_of(found)
    ]


def flipped(turn: Turn, question: Question, value: str) -> Answer | None:
    if not (found := re.fullmatch(r"(whole|part)(\d+)", value)):
        return None
    at = int(found[2]) - 1
    return reports.flip(turn, question.data["tasks"][at], question.data["changes"][at], found[1] == "whole")


def summary(turn: Turn, items: Sequence[Item]) -> Reply:
    lines, flips = [], []
    for number, item in enumerate(items, 1):
        heading = quoted(item.task.text, item.report.facts.percent, details(turn, item.report))
        noted = item.report.facts.is_progress and not item.offer
        found = effects.of_last_report(turn, item.task.id) if noted else []
        lines += [f"{number}. {heading}", f"     {_state(turn, item, found)}"]
        flips += _flip(turn, number, found)
    offers = [item.offer for item in items if item.offer]
    first = ["yes"] if any(map(_guess, offers)) else ["choose"] if offers else []
    lines += [turn.say("items.confirm")] if first == ["yes"] else []
    changes = (Option(f"c{n}", turn.say("items.change", number=n)) for n in range(1, len(items) + 1))
    data = {
        "tasks": [item.task.id for item in items],
        "changes": [item.change for item in items],
        "offers": [offer.data() for offer in offers],
    }
    rows = [turn.options(*first, "undo"), *in_rows(changes, 3), *in_rows(flips, 2)]
    return Reply("\n".join(lines), Ask("items", data, rows, typed=bool(offers)))


def read_answer(turn: Turn, question: Question, text: str) -> str | None:
    if f"c{text}" in question.options:
        return f"c{text}"
    return "yes" if "yes" in question.options and means(text, "ok") else None


def answer(turn: Turn, question: Question, value: str) -> Answer:
    project, store = turn.project.id, turn.store
    if value.startswith("c") and value[1:].isdecimal():
        task = store.tasks.get(project, question.data["tasks"][int(value[1:]) - 1])
        return present(turn, review.ranked_again(turn, task).as_list())
    if flip := flipped(turn, question, value):
        return flip
    turn.close(question, value)
    return (lambda: withdraw(turn, question)) if value == "undo" else _confirm(turn, question)


def withdraw(turn: Turn, question: Question) -> Reply:
    turn.require(FIELD)  # `undo` is open to other roles too
    changes = turn.store.changes
    standing = list(
        filter(None, (changes.standing(turn.project.id, each) for each in question.data["changes"]))
    )
    if not standing:
        raise Refusal("linking.nothing_to_undo")
    for change in standing:
        changes.undo(turn.project.id, turn.person.id, change)
    return turn.reply("linking.undone_mention", subject="; ".join(each.subject for each in standing))


def _confirm(turn: Turn, question: Question) -> Answer:
    waiting = {task.id: task for task in review.waiting(turn)}  # not those corrected or answered since
    offers = [offer for each in question.data["offers"] if (offer := Offer.stored(each)).task in waiting]
    if not offers:
        raise Refusal("chat.answered")
    current = [offer for offer in offers if set(offer.keys) <= turn.opened.by_key.keys()]
    sure = [offer for offer in current if _guess(offer)]
    rest = [
        o if o in current else review.ranked_again(turn, waiting[o.task]) for o in offers if o not in sure
    ]

    links = effects.judged(turn, [(waiting[offer.task], _guess(offer)) for offer in sure])

    def change() -> list[Reply]:
        replies = [_link(turn, sure, links)] if sure else []
        for number, offer in enumerate(rest, 1):
            replies.append(present(turn, replace(offer, position=f"{number}/{len(rest)}" * (len(rest) > 1))))
        return replies

    return change


def _link(turn: Turn, offers: Sequence[Offer], links: Sequence[effects.Links]) -> Reply:
    named = [f"{quoted(o.text, o.percent)} → {reports.titles(turn, _guess(o))}" for o in offers]
    decided = turn.record("link", short("; ".join(named), 400))
    lines, flips = [turn.say("items.linked")], []
    for number, (offer, scopes) in enumerate(zip(offers, links, strict=True), 1):
        relinking = effects.Relinking(turn, [offer.task], scopes)
        turn.store.tasks.decide(decided, offer.task, scopes, list(scopes))
        gained, left = relinking.outcome()
        found = gained.get(offer.task, [])
        lines += [
            f"{number}. {quoted(offer.text, offer.percent)} → {reports.outcome(turn, list(scopes), found)}",
            *left,
        ]
        flips += _flip(turn, number, found)
    data = {"tasks": [offer.task for offer in offers], "changes": [decided] * len(offers), "change": decided}
    return Reply(
        "\n".join(lines), Ask("linked", data, [turn.options("undo"), *in_rows(flips, 2)], typed=False)
    )
