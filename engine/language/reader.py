"""Reads a message: the tagger says what each word is, and this gathers its items, question or correction."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial
from threading import Lock
from typing import TYPE_CHECKING, cast

from cachetools import LRUCache

from engine.language import vocabulary
from engine.language.amounts import time_in
from engine.language.days import period_in
from engine.language.facts import report_of
from engine.language.mending import mended
from engine.language.model import Asked, Correction, Facts, Intent, Reading, Report, Slip, Tagged, Topic
from engine.language.places import Gazetteer
from engine.language.spans import NAMING, Item, items_of, whole
from engine.language.text import cut
from engine.refusal import Refusal

if TYPE_CHECKING:
    from engine.language.tagger import Tagger

_REMEMBERED = 512  # a message is read by the router, and then by its handler
_BULLET = re.compile(r"^\s*(?:[-*•–]|\d{1,2}[.)])\s+")
_CAUTION = 0.5
_DAYS = ("finished", "started", "as_of", "start_due", "finish_due")


class Reader:
    def __init__(self, tagger: "Tagger") -> None:
        self._tagger, self._lock = tagger, Lock()
        self._tagged = LRUCache[str, Tagged](_REMEMBERED)

    def tag(self, texts: Sequence[str]) -> list[Tagged]:
        with self._lock:
            known = {text: self._tagged[text] for text in texts if text in self._tagged}
            new = [text for text in dict.fromkeys(texts) if text not in known]
            known |= zip(new, map(mended, self._tagger.tag(new)), strict=True)
            self._tagged.update(known)
        return [known[text] for text in texts]

    def read_ahead(self, texts: Sequence[str]) -> None:
        """Has the model read all these in one call."""
        self.tag([each for text in texts for each in (text, *_lines(text))])

    def read(self, text: str, today: date, intent: Intent | None = None) -> Reading:
        """`today` is the day on site when it was sent. `intent` overrules the model's."""
        message, *lines = self.tag([text, *_lines(text)])
        overruled, intent = bool(intent), intent or _intent(message)
        if intent in ("note", "chatter") and any(
            _intent(line) == "work" and _has_news(line) for line in lines
        ):
            intent = "work"
        reading, everything = Reading(text, intent, message.intents), whole(message)
        try:
            if intent == "question":
                return replace(reading, asked=_asked(everything, today))
            if intent == "correction":
                return replace(reading, correction=_correction(everything, today))
            if intent == "followup":
                report = report_of(everything, everything.words("work"), today)
                is_news = report.facts != Facts() or everything.first(
                    "same", "cleared", "more", "denied", "hearsay"
                )
                if not is_news and not overruled:
                    return replace(reading, intent="chatter")
                place = everything.words("place") if everything.first("same") else ""
                return replace(reading, reports=(report,), place=place)
            if intent == "work":
                reports, notes = self._of_lines(message, lines, today) if lines else _of_line(message, today)
                return replace(
                    reading, reports=tuple(reports or [_as_it_stands(text, today)]), notes=tuple(notes)
                )
        except Refusal as refusal:
            return replace(reading, fault=refusal)
        return reading

    def _of_lines(
        self, message: Tagged, lines: Sequence[Tagged], today: date
    ) -> tuple[list[Report], list[str]]:
        """Each line is read alone, which is surer. The whole says which lines are headings or notes."""
        work, notes, position = list[Tagged](), [], 0
        for line in lines:
            start = message.text.index(line.text, position)
            position = start + len(line.text)
            own = [word for word in message.words if start <= word.start < position]
            outside, noted = (
                sum(flags) / (len(own) or 1)
                for flags in ([w.outside for w in own], [w.role == "note" for w in own])
            )
            is_work = (line.intents["work"] + line.intents["followup"] + 1 - outside) / 2 > 0.5
            if is_work and _intent(line) == "followup" and work:
                work[-1:] = self.tag([f"{work[-1].text}, {line.text}"])
            elif is_work and (outside < 0.5 or _has_news(line)):
                work.append(line)
            elif noted > 0.5 or _intent(line) == "note":
                notes.append(line.text)
        read = [_of_line(line, today) for line in work]
        return [each for own, _ in read for each in own], [*notes, *(each for _, own in read for each in own)]


def _lines(text: str) -> list[str]:
    """Of a message that has several, without their bullets."""
    lines = [line for written in text.splitlines() if (line := _BULLET.sub("", written).strip())]
    return lines if len(lines) > 1 else []


def _has_news(message: Tagged) -> bool:
    return any(span.role not in (*NAMING, "note") for span in whole(message).spans)


def _intent(message: Tagged) -> Intent:
    """News is `work` if it names some, and otherwise a `followup`."""
    chances = dict(message.intents)
    follows = chances["followup"] > chances["work"]
    chances["work"] += chances.pop("followup")
    # A task is confirmed before it counts, so it is the safer guess.
    chances["correction"] *= _CAUTION
    chances["question"] *= 1 if message.text.endswith("?") else _CAUTION
    if (best := cast(Intent, max(chances, key=chances.__getitem__))) != "work":
        return best
    everything = whole(message)
    if everything.task() and not (everything.first("same") and not everything.first("work")):
        return "work"
    return "followup" if _has_news(message) else "chatter" if follows else "work"


def _as_it_stands(text: str, today: date) -> Report:
    return Report(" ".join(_BULLET.sub("", text).split()), Facts(), today, text=text)


def _elsewhere(task: str, place: str) -> str:
    """The task without the kinds of place that are now said anew. Its other places still hold."""
    restated = Gazetteer().locate(place).place
    spans = [(start, end) for start, end, kind in Gazetteer().locate(task).spans if kind in restated]
    return cut(task, spans) if spans else ""


def _of_line(line: Tagged, today: date) -> tuple[list[Report], list[str]]:
    items, reports, work = items_of(line), list[Report](), ""
    notes = [span.text for span in whole(line).all("note") if " " in span.text]
    is_one = len(items) <= 1 or not re.search(r"[.;] ", line.text)
    if is_one and not notes and not _has_news(line):  # every word may then name the work
        return [_as_it_stands(line.text, today)], []
    for item in items:
        task = item.task()
        if not item.first("work") and item.first("place") and work:  # "paint L2 done, L3 half"
            task = f"{_elsewhere(reports[-1].task, task) or work} {task}"
        work = item.words("work") or work
        report = report_of(item, task or item.words("blocked") or item.text, today)
        # "Frames are in, no doors yet" may be one step of an activity, and what remains of it.
        is_rest = not item.first("place") and not report.facts.percent and not report.facts.promised
        if is_rest and reports and reports[-1].facts.percent == 100:
            reports[-1] = replace(reports[-1], facts=replace(reports[-1].facts, remark=item.text))
        reports.append(replace(report, text=line.text) if len(items) == 1 else report)
    return reports, notes


def _asked(question: Item, today: date) -> Asked:
    message, days = question.message, None
    if period := question.words("period"):
        with suppress(Refusal):
            days = period_in(period, today, message.topic == "history", message.language)
    has = partial(vocabulary.has, message.text.replace(period, " ") if period else message.text)
    narrowed = next(
        filter(has, ("owing",) if message.topic == "history" else ("starting", "finishing", "following")), ""
    )
    mine = message.topic == "history" and has("me") and not question.first("person")
    length = (
        time_in(question.words("slip") or period, message.language) if message.topic == "what_if" else None
    )
    return Asked(
        cast(Topic, message.topic),
        replace(question, spans=tuple(s for s in question.spans if s.role != "crew")).task(),
        question.words("crew"),
        days,
        "me" if mine or vocabulary.has(question.words("person"), "me") else question.words("person"),
        narrowed,
        Slip(-length[0] if has("sooner") else length[0], length[1]) if length else None,
    )


def _correction(said: Item, today: date) -> Correction:
    """Whether a day is a start, a finish or a promise is left to the report that it corrects."""
    undated = replace(said, spans=tuple(span for span in said.spans if span.role not in _DAYS))
    return Correction(
        report_of(undated, "", today).facts,
        work=said.words("work", "crew"),
        place=said.words("place"),
        day=said.words(*_DAYS),
        starts=bool(said.first("started")),
        wrong=said.words("wrong"),
        withdrawn=bool(said.first("withdrawn")),
        language=said.message.language,
    )
