"""Several things said at once: one reply, and one tap for all its links."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from bot.conversation.display import percent, short
from bot.conversation.field import effects, reports, review
from bot.conversation.field.offers import Offer, details, expected, present, quoted
from bot.conversation.outcome import Close, Outcome
from bot.conversation.payloads import ActivityKey, Numbered, Undoable
from bot.conversation.replies import Ask, Option, Reply, in_rows
from bot.conversation.shared.activities import activity_named, titles
from bot.conversation.turn import Turn
from engine.language.model import Report
from engine.language.words import means
from engine.progress.effects import Effect
from engine.refusal import Refusal
from storage.questions import Question
from storage.tasks import Task

_LIKELY = 0.5


class Linked(Undoable):
    """Several tasks in one reply, each with the change that it was shown for."""

    kind = "linked"
    tasks: list[int]
    changes: list[int]


class Items(Linked):
    kind = "items"
    offers: list[Offer]

    @property
    def undoes(self) -> list[int]:
        return self.changes


class Relink(Numbered):
    prefix = "c"


class MakeWhole(Numbered):
    prefix = "whole"


class MakePart(Numbered):
    prefix = "part"


ItemsAnswer = Literal["yes", "choose"] | Relink | MakeWhole | MakePart | ActivityKey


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
    answers = {"whole": MakeWhole(number=number), "part": MakePart(number=number)}
    return [Option(answers[to], f"{number}: {turn.say(f'buttons.{to}')}") for to in reports.flip_of(found)]


def answer_flip(turn: Turn, question: Question[Linked], answer: MakeWhole | MakePart) -> Outcome:
    shown, at = question.data, answer.number - 1
    return reports.flip(turn, shown.tasks[at], shown.changes[at], isinstance(answer, MakeWhole))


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
    changes = (Option(Relink(number=n), turn.say("items.change", number=n)) for n in range(1, len(items) + 1))
    asked = Items(
        tasks=[item.task.id for item in items], changes=[item.change for item in items], offers=offers
    )
    rows = [turn.options(*first, "undo"), *in_rows(changes, 3), *in_rows(flips, 2)]
    return Reply("\n".join(lines), Ask(asked, rows, typed=bool(offers)))


def read_answer(turn: Turn, question: Question[Items], text: str) -> ItemsAnswer | None:
    if f"{Relink.prefix}{text}" in question.options:
        return Relink(number=int(text))
    # An id can only be meant for the one item that has progress.
    if (activity := activity_named(turn, text)) and sum(
        bool(each.percent) for each in question.data.offers
    ) == 1:
        return ActivityKey(activity.key)
    return "yes" if "yes" in question.options and means(text, "ok") else None


def answer(turn: Turn, question: Question[Items], answer: ItemsAnswer) -> Outcome:
    if isinstance(answer, Relink):
        return review.ask_again(turn, question.data.tasks[answer.number - 1])
    if isinstance(answer, MakeWhole | MakePart):
        return answer_flip(turn, question, answer)
    if isinstance(answer, ActivityKey):
        offer = next(each for each in question.data.offers if each.percent).but(keys=[answer.key], steps=1)
        links = effects.judged(turn, [(turn.store.tasks.get(turn.project.id, offer.task), offer.keys)])
        return lambda: _link(turn, [offer], links)
    return [Close(question, answer), _confirm(turn, question)]


def _confirm(turn: Turn, question: Question[Items]) -> Outcome:
    waiting = {task.id: task for task in review.waiting(turn)}  # not those corrected or answered since
    offers = [offer for offer in question.data.offers if offer.task in waiting]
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
            replies.append(
                present(turn, offer.but(position=f"{number}/{len(rest)}" if len(rest) > 1 else ""))
            )
        return replies

    return change


def _link(turn: Turn, offers: Sequence[Offer], links: Sequence[effects.Links]) -> Reply:
    named = [f"{quoted(o.text, o.percent)} → {titles(turn, _guess(o))}" for o in offers]
    decided = turn.record("link", short("; ".join(named), 400))
    lines, flips = [turn.say("items.linked")], []
    for number, (offer, scopes) in enumerate(zip(offers, links, strict=True), 1):
        relinking = effects.Relinking(turn, [offer.task], scopes)
        turn.store.tasks.decide(decided, offer.task, scopes, offer.sure_of)
        gained, left = relinking.outcome()
        found = gained.get(offer.task, [])
        lines += [
            f"{number}. {quoted(offer.text, offer.percent)} → {reports.outcome(turn, list(scopes), found)}",
            *left,
            *effects.float_lines(turn, offer.task),
        ]
        flips += _flip(turn, number, found)
    linked = Linked(tasks=[offer.task for offer in offers], changes=[decided] * len(offers), change=decided)
    return Reply("\n".join(lines), Ask(linked, [turn.options("undo"), *in_rows(flips, 2)], typed=False))
