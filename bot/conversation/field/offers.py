"""The question that links a task: one sure answer, a ranked list, or the one thing that is missing."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from bot.conversation.display import numbered, percent, short
from bot.conversation.field import effects
from bot.conversation.turn import Ask, Option, Reply, Turn, in_rows
from engine.language.model import Report
from engine.matching.model import Match
from engine.progress.effects import Effect
from engine.progress.explain import figure, short_day
from engine.progress.judge import Link
from engine.progress.model import Scope
from prompts.catalog import catalog
from storage.questions import Question


@dataclass(frozen=True)
class Offer:
    """Stored with the question. `view` is a verdict, or "which" for a missing place."""

    task: int
    text: str
    percent: float | None
    view: str
    keys: list[str]
    probabilities: list[float]
    reasons: list[list[tuple[str, str]]]
    missing: str = ""
    choices: list[tuple[str, str]] = field(default_factory=list)  # a place's value, and its activity's key
    reviewing: bool = False
    position: str = ""  # "2/3", among the tasks of one message
    details: str = ""  # what was stated besides a percent
    day: str = ""  # on which it was asked
    steps: int = 0  # so many of the first keys are the steps of an "F/R/P", or a range of places
    is_range: bool = False
    scopes: list[Scope] = field(default_factory=list)  # for each key, where the task states a percent

    @classmethod
    def of(cls, match: Match, task: int, text: str, stated: float | None) -> Self:
        return cls(
            task,
            text,
            stated,
            "which" if match.missing else match.verdict,
            [candidate.activity.key for candidate in match.candidates],
            [round(candidate.probability, 3) for candidate in match.candidates],
            [[(reason.key, reason.detail) for reason in candidate.reasons] for candidate in match.candidates],
            match.missing,
            [(choice.value, choice.activity.key) for choice in match.choices],
        )

    @classmethod
    def asked_in(cls, question: Question) -> Self:
        return cls.stored(question.data)

    @classmethod
    def stored(cls, data: dict[str, Any]) -> Self:
        return replace(cls(**data), scopes=[Scope(**each) for each in data.get("scopes", ())])

    def as_list(self) -> Self:
        return replace(self, view="ask")

    @property
    def shown(self) -> list[str]:
        """The keys that the person could see."""
        return {"sure": self.keys[:1], "none": [], "which": [key for _, key in self.choices]}.get(
            self.view, self.keys
        )

    def data(self) -> dict[str, Any]:
        return asdict(self)


def quoted(text: str, stated: float | None, more: str = "") -> str:
    return " · ".join(filter(None, (f"“{short(text)}”", "" if stated is None else percent(stated), more)))


def details(turn: Turn, report: Report) -> str:
    """Says back each date and figure as it was read, so that a misreading shows."""
    facts, parts = report.facts, []
    if facts.quantity_done is not None and facts.unit:
        total = f"/{figure(facts.quantity)}" if facts.quantity else ""
        parts.append(f"{'+' * facts.adds}{figure(facts.quantity_done)}{total} {facts.unit}")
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
            written = short_day(when, turn.language, year=when.year != turn.today.year)
            parts.append(turn.say(f"progress.{key}", date=written))
    if (left := facts.remaining) is not None:
        parts.append(turn.say(f"progress.left_{facts.remaining_unit}", count=left if left % 1 else int(left)))
    if facts.reason:
        parts.append(turn.say("progress.reason", reason=short(facts.reason, 60)))
    if facts.blocked:
        parts.append(f"⛔ {short(facts.blocked, 80)}")
    if turn.photos:
        parts.append(turn.say("photos.kept", count=len(turn.photos)))
    return " · ".join(parts)


def _chance(probability: float) -> str:
    return "<1%" if probability < 0.005 else percent(100 * min(probability, 0.99))


def judged(turn: Turn, offer: Offer, text: str, context: tuple[str, ...] = ()) -> Offer:
    """With what it needs to show each candidate's effect. It calls a model."""
    if offer.percent is None:
        return offer
    links = [Link(turn.opened.by_key[key], text, context, offer.percent, offer.task) for key in offer.keys]
    return replace(offer, scopes=turn.workshop.scopes(turn.opened, links))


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
    return numbered(turn, activities, [_chance(p) for p in offer.probabilities], outcomes)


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
        places = (Option(f"p{number}", _place(value)) for number, (value, _) in enumerate(offer.choices))
        rows = [*in_rows(places, 6), [*turn.options("others"), *last_row]]
    else:
        body = _ranked(turn, offer, offer.keys, expected(turn, offer, offer.keys))
        numbers = (Option(str(number), str(number)) for number in range(1, len(offer.keys) + 1))
        rows = [*in_rows(numbers, 8), last_row]
        if offer.steps:
            label = turn.say("items.range" if offer.is_range else "items.steps", count=offer.steps)
            rows.insert(0, [Option("steps", label)])
    text = "\n".join(filter(None, (lead, heading, effects.leaving(turn, offer.task), body, note)))
    return Reply(text, Ask("link", replace(offer, day=turn.today.isoformat()).data(), rows, batch=batch))


def _place(value: str) -> str:
    return value.upper() if len(value) < 4 or "/" in value else value.capitalize()
