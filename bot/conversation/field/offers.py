"""The question that links a task: one sure answer, a ranked list, or the one thing that is missing."""

from collections.abc import Mapping, Sequence
from typing import Literal, Self

from bot.conversation.display import numbered, percent, short
from bot.conversation.field import effects
from bot.conversation.field.subject import AboutTask
from bot.conversation.payloads import Numbered
from bot.conversation.replies import Ask, Option, Reply, in_rows, numbers
from bot.conversation.turn import Turn
from engine.documents.formats import day, figure
from engine.language.model import Facts, Report
from engine.matching.model import Match
from engine.progress.effects import Effect
from engine.progress.judge import Link, Said
from engine.progress.model import Scope
from prompts.catalog import catalog


class Place(Numbered):
    prefix = "p"


class Offer(AboutTask):
    kind = "link"
    text: str
    percent: float | None
    view: Literal["sure", "ask", "none", "which"]  # a verdict, or "which" for a missing place
    keys: list[str]
    probabilities: list[float]
    reasons: list[list[tuple[str, str]]]
    missing: str = ""
    choices: Sequence[tuple[str, str]] = ()  # a place's value, and its activity's key
    sure_of: Sequence[str] = ()  # the key that the matcher was sure of, whatever is shown now
    reviewing: bool = False
    skipped: Sequence[int] = ()  # the tasks that this review has left for later
    position: str = ""  # "2/3", among the tasks of one message
    details: str = ""  # what was stated besides a percent
    steps: int = 0  # so many of the first keys are the steps of an "F/R/P", or a range of places
    is_range: bool = False
    said: Said = Said()
    scopes: Sequence[Scope] = ()  # for each key, where the task states a percent

    @classmethod
    def of(cls, match: Match, task: int, text: str, stated: float | None) -> Self:
        return cls(
            task=task,
            text=text,
            percent=stated,
            view="which" if match.missing else match.verdict,
            keys=[candidate.activity.key for candidate in match.candidates],
            probabilities=[round(candidate.probability, 3) for candidate in match.candidates],
            reasons=[[(reason.key, reason.detail) for reason in each.reasons] for each in match.candidates],
            sure_of=[match.candidates[0].activity.key] if match.verdict == "sure" else [],
            missing=match.missing,
            choices=[(choice.value, choice.activity.key) for choice in match.choices],
        )

    def but(self, **changes: object) -> Self:
        return self.model_validate(vars(self) | changes)

    def as_list(self) -> Self:
        return self.but(view="ask")

    @property
    def order(self) -> int:
        return int(self.position.partition("/")[0] or 0)


def quoted(text: str, stated: float | None, more: str = "") -> str:
    return " · ".join(filter(None, (f"“{short(text)}”", "" if stated is None else percent(stated), more)))


def owed(turn: Turn, facts: Facts) -> str:
    """Who must clear a constraint, and by when."""
    due = facts.owed_by and turn.say(
        "constraints.owed_by", date=day(facts.owed_by, turn.language, year=False)
    )
    return "".join(f", {each}" for each in (short(facts.owner, 40), due) if each)


def details(turn: Turn, report: Report) -> str:
    """Says back each date and figure as it was read, so that a misreading shows."""
    facts, parts = report.facts, []
    if facts.quantity_done is not None and facts.unit:
        total = f"/{figure(facts.quantity, turn.language)}" if facts.quantity else ""
        parts.append(
            f"{'+' if facts.adds else ''}{figure(facts.quantity_done, turn.language)}{total} {facts.unit}"
        )
    if facts.under_way and not (facts.started or facts.percent or facts.remaining):
        parts.append(turn.say("progress.under_way"))
    days = {
        "as_of": report.day if report.day != turn.today else None,
        "started": facts.started,
        "finished": facts.finished,
        f"promise_{facts.promise}": facts.promised,
    }
    for key, when in days.items():
        if when:
            written = day(when, turn.language, year=when.year != turn.today.year)
            parts.append(turn.say(f"progress.{key}", date=written))
    if (left := facts.remaining) is not None:
        parts.append(turn.say(f"progress.left_{facts.remaining_unit}", count=left if left % 1 else int(left)))
    if facts.reason:
        parts.append(turn.say("progress.reason", reason=short(facts.reason, 60)))
    if facts.blocked:
        parts.append(f"⛔ {short(facts.blocked, 80)}{owed(turn, facts)}")
    if facts.rework:
        parts.append(turn.say("progress.rework", words=short(facts.rework, 60)))
    if turn.photos:
        parts.append(turn.say("photos.kept", count=len(turn.photos)))
    return " · ".join(parts)


def _chance(probability: float) -> str:
    return "<1%" if probability < 0.005 else percent(100 * min(probability, 0.99))


def judged(turn: Turn, offer: Offer, text: str, context: tuple[str, ...] = ()) -> Offer:
    """With what it needs to show each candidate's effect. It calls a model."""
    if offer.percent is None:
        return offer
    links = [
        Link(turn.opened.by_key[key], text, context, offer.percent, offer.task, offer.said)
        for key in offer.keys
    ]
    return offer.but(scopes=turn.workshop.scopes(turn.opened, links))


def expected(turn: Turn, offer: Offer, keys: Sequence[str]) -> dict[str, Effect]:
    scopes = dict(zip(offer.keys, offer.scopes, strict=False))
    return effects.expected(turn, offer.task, {key: scopes[key] for key in keys if key in scopes})


def _ranked(turn: Turn, offer: Offer, keys: Sequence[str], found: Mapping[str, Effect]) -> str:
    outcomes = [
        turn.say(
            "effects.as_whole" if each.whole else "effects.as_part", movement=effects.movement(turn, each)
        )
        for each in found.values()
    ]
    activities = [turn.opened.by_key[key] for key in keys]
    return numbered(turn.language, activities, [_chance(p) for p in offer.probabilities], outcomes)


def present(turn: Turn, offer: Offer, batch: str = "", lead: str = "", note: str = "") -> Reply:
    heading = " ".join(
        filter(
            None, (offer.position and f"({offer.position})", quoted(offer.text, offer.percent, offer.details))
        )
    )
    last_row = turn.options("none", "search", *(["skip"] if offer.reviewing else []))
    if offer.view == "sure":
        found = expected(turn, offer, offer.keys[:1])
        body = f"{_ranked(turn, offer, offer.keys[:1], found)}\n{turn.say('linking.sure')}"
        flip = ["part" if each.whole else "whole" for each in found.values()]
        rows = [turn.options("yes", *flip, "others"), last_row]
    elif offer.view == "none":
        body, rows = turn.say("linking.none"), [turn.options("outside", "others"), last_row[1:]]
    elif offer.view == "which":
        key = f"linking.which_{offer.missing}"
        question = turn.say(key if key in catalog() else "linking.which")
        body = f"{turn.say('linking.like', name=short(turn.opened.by_key[offer.keys[0]].name))}\n{question}"
        places = (
            Option(Place(number=number), _place(value)) for number, (value, _) in enumerate(offer.choices)
        )
        rows = [*in_rows(places, 6), [*turn.options("others"), *last_row]]
    else:
        body = _ranked(turn, offer, offer.keys, expected(turn, offer, offer.keys))
        rows = [*in_rows(numbers(len(offer.keys)), 8), last_row]
        if offer.steps:
            label = turn.say("items.range" if offer.is_range else "items.steps", count=offer.steps)
            rows.insert(0, [Option("steps", label)])
    text = "\n".join(filter(None, (lead, heading, effects.leaving(turn, offer.task), body, note)))
    return Reply(text, Ask(offer.but(day=turn.today), rows, batch=batch))


def _place(value: str) -> str:
    return value.upper() if len(value) < 4 or "/" in value else value.capitalize()
