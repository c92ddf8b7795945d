"""The answer to an offer: numbers from its list, ids, yes, or the place that was asked for."""

import re
from typing import Literal

from bot.conversation import history
from bot.conversation.display import short
from bot.conversation.field import effects, reports, review, search
from bot.conversation.field.offers import Offer, Place, present, quoted
from bot.conversation.field.subject import receipt
from bot.conversation.outcome import Close, Outcome
from bot.conversation.payloads import ActivityKey
from bot.conversation.replies import Reply
from bot.conversation.shared.activities import activity_named, titles
from bot.conversation.turn import Turn
from engine.language.places import Gazetteer
from engine.language.words import means, plain
from engine.matching.place_table import overlap
from engine.progress.model import WHOLE
from engine.refusal import Refusal
from storage.questions import Question

_PARTS = re.compile(r"[\s,;+&]+(?:(?:and|e)\s+)?")
Pick = int | Place | ActivityKey
Button = Literal["yes", "whole", "part", "steps", "others", "none", "outside", "search", "skip"]
LinkAnswer = Button | Pick | tuple[Pick, ...]


def read_answer(turn: Turn, question: Question[Offer], text: str) -> LinkAnswer | None:
    offer, by_id = question.data, turn.opened.by_id
    if means(text, "yes") or (offer.view == "sure" and means(text, "ok")):  # after a list, "ok" is a nod
        if offer.view in ("none", "which"):
            return "outside" if offer.view == "none" else "others"
        return "steps" if offer.steps else 1
    if means(text, "no"):
        return "none" if offer.view == "ask" else "others"
    if means(text, "none") or means(text, "outside"):
        return "none"
    is_id = text.casefold() in by_id and not text.isdecimal() and len(text) > 2
    if offer.view == "which" and not is_id and (places := _places_named(offer, text)) is not None:
        return places or "others"
    if whole := _pick(turn, text):  # an id may hold spaces or commas
        return whole
    parts = [part for part in _PARTS.split(re.sub(r"(?i)(?:\bid\b:?|#)\s*", "#", text.rstrip(".!"))) if part]
    picks = tuple(pick for part in parts if (pick := _pick(turn, part)) is not None)
    return picks if picks and len(picks) == len(parts) else None


def _pick(turn: Turn, written: str) -> Pick | None:
    if re.fullmatch(r"\d{1,2}", written):
        return int(written)
    activity = activity_named(turn, written)
    return ActivityKey(activity.key) if activity else None


def _places_named(offer: Offer, text: str) -> tuple[Place, ...] | None:
    """None if the text is no place of the kind that was asked for."""
    for wording in (text, f"{offer.missing} {text}"):
        located = Gazetteer().locate(wording)
        if plain(located.work) in ("", offer.missing) and (asked := located.place.get(offer.missing)):
            values = (frozenset(value.split("/")) for value, _ in offer.choices)
            return tuple(Place(number=number) for number, value in enumerate(values) if overlap(asked, value))
    return None


def _key(offer: Offer, pick: Pick) -> str | None:
    """None for a number of a list that has not been shown."""
    if isinstance(pick, ActivityKey):
        return pick.key
    if isinstance(pick, Place):
        return offer.choices[pick.number][1]
    if offer.view != "ask" and (offer.view, pick) != ("sure", 1):
        return None
    if not 1 <= pick <= len(offer.keys):
        raise Refusal("linking.out_of_range", count=len(offer.keys))
    return offer.keys[pick - 1]


def _keys(offer: Offer, answer: LinkAnswer) -> list[str] | None:
    """None where the list has to be shown first."""
    if isinstance(answer, str):
        counts = {"none": 0, "outside": 0, "steps": offer.steps}
        return None if answer == "others" else offer.keys[: counts.get(answer, 1)]
    keys = [_key(offer, pick) for pick in (answer if isinstance(answer, tuple) else [answer])]
    return None if None in keys else list(dict.fromkeys(filter(None, keys)))


def answer(turn: Turn, question: Question[Offer], answer: LinkAnswer) -> Outcome:
    offer = question.data
    if answer == "search":
        return search.ask_for_words(turn, question)
    if answer == "skip":
        return [Close(question, answer), review.next_task(turn, [*offer.skipped, offer.task])]
    keys = _keys(offer, answer)
    if any(key not in turn.opened.by_key for key in (offer.keys if keys is None else keys)):
        again = review.ranked_again(turn, turn.store.tasks.get(turn.project.id, offer.task), offer)
        return [Close(question, "stale"), present(turn, again, question.batch, turn.say("linking.stale"))]
    if keys is None:
        return [Close(question, "others"), present(turn, offer.as_list(), question.batch)]
    return [Close(question, answer), _decide(turn, question, keys, answer)]


def _decide(turn: Turn, question: Question[Offer], keys: list[str], answer: LinkAnswer) -> Outcome:
    offer, latest = question.data, history.last_batch(turn)
    says_which = offer.position or question.id not in [each.id for each in latest]
    waiting = [
        each for each in history.waiting(turn) if each.batch == question.batch and each.id != question.id
    ]
    task = turn.store.tasks.get(turn.project.id, offer.task)
    [links] = effects.judged(turn, [(task, keys)])
    following = [review.next_task(turn, offer.skipped, just_decided=(task, keys))] if offer.reviewing else []

    def change() -> list[Reply]:
        decided = turn.record(
            "link",
            f"{quoted(offer.text, None)} → {titles(turn, keys) or turn.say('linking.no_activity')}",
        )
        relinking = effects.Relinking(turn, [task.id], keys)
        turn.store.tasks.decide(decided, task.id, links, offer.sure_of)
        if answer in ("whole", "part"):
            turn.store.scopes.set_share(decided, task.id, keys[0], WHOLE if answer == "whole" else None)
        gained, left = relinking.outcome()
        found = gained.get(task.id, [])
        lines = [quoted(offer.text, None)] if says_which else []
        linked = turn.say("linking.linked", activities=reports.outcome(turn, keys, found))
        lines += [linked if keys else turn.say("linking.outside"), *left, *effects.float_lines(turn, task.id)]
        if waiting and not turn.message.press and isinstance(waiting[0].data, Offer):
            lines.append(turn.say("linking.next", task=short(waiting[0].data.text)))
        buttons = [*reports.flip_of(found), "undo"]
        return [receipt(turn, "\n".join(lines), task.id, decided, buttons), *following]

    return change
