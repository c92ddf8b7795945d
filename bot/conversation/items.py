"""Several things said in one breath: one reply, and one tap for all its links."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.conversation import reporting, reviewing
from bot.conversation.display import percent, short
from bot.conversation.offers import Offer, details, present, quoted
from bot.conversation.turn import FIELD, Answer, Ask, Option, Reply, Turn, in_rows
from bot.conversation.words import means
from engine.progress.reading import Report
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
    likely = offer.view in ("sure", "ask") and offer.probabilities[0] >= _LIKELY
    return offer.keys[: offer.steps or int(likely)]


def _state(turn: Turn, item: Item) -> str:
    if not item.offer:
        linked = item.task.decision.keys if item.task.decision else ()
        return f"✓ {reporting.titles(turn, linked) or turn.say('linking.no_activity')}"
    if not (keys := _guess(item.offer)):
        return turn.say("items.unsure")
    chance = "" if item.offer.steps else f" ({percent(100 * min(item.offer.probabilities[0], 0.99))})"
    return f"→ {reporting.titles(turn, keys)}?{chance}"


def summary(turn: Turn, items: Sequence[Item]) -> Reply:
    lines = []
    for number, item in enumerate(items, 1):
        heading = quoted(item.task.text, item.report.facts.percent, details(turn, item.report))
        lines += [f"{number}. {heading}", f"     {_state(turn, item)}"]
    offers = [item.offer for item in items if item.offer]
    first = ["yes"] if any(map(_guess, offers)) else ["choose"] if offers else []
    lines += [turn.say("items.confirm")] if first == ["yes"] else []
    changes = (Option(f"c{n}", turn.say("items.change", number=n)) for n in range(1, len(items) + 1))
    data = {
        "tasks": [item.task.id for item in items],
        "changes": [item.change for item in items],
        "offers": [offer.data() for offer in offers],
    }
    rows = [turn.options(*first, "undo"), *in_rows(changes, 3)]
    return Reply("\n".join(lines), Ask("items", data, rows, typed=bool(offers)))


def read_answer(turn: Turn, question: Question, text: str) -> str | None:
    if f"c{text}" in question.options:
        return f"c{text}"
    return "yes" if "yes" in question.options and means(text, "ok") else None


def answer(turn: Turn, question: Question, value: str) -> Answer:
    project, store = turn.project.id, turn.store
    if value.startswith("c") and value[1:].isdecimal():
        task = store.tasks.get(project, question.data["tasks"][int(value[1:]) - 1])
        return present(turn, reviewing.ranked_again(turn, task).as_list())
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
    tasks = turn.store.tasks
    waiting = {task.id: task for task in reviewing.waiting(turn)}  # not those corrected or answered since
    offers = [offer for each in question.data["offers"] if (offer := Offer(**each)).task in waiting]
    if not offers:
        raise Refusal("chat.answered")
    current = [offer for offer in offers if set(offer.keys) <= turn.opened.by_key.keys()]
    sure = [offer for offer in current if _guess(offer)]
    rest = [
        o if o in current else reviewing.ranked_again(turn, waiting[o.task]) for o in offers if o not in sure
    ]

    def change() -> list[Reply]:
        replies = []
        if sure:
            lines = [f"{quoted(o.text, o.percent)} → {reporting.titles(turn, _guess(o))}" for o in sure]
            decided = turn.record("link", short("; ".join(lines), 400))
            for offer in sure:
                tasks.decide(decided, offer.task, _guess(offer), _guess(offer))
            replies.append(turn.undoable("\n".join([turn.say("items.linked"), *lines]), decided))
        for number, offer in enumerate(rest, 1):
            replies.append(present(turn, replace(offer, position=f"{number}/{len(rest)}" * (len(rest) > 1))))
        return replies

    return change
