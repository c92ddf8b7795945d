"""Reads "No, 60" and "I meant level 4", and makes the report that was meant."""

import re
from dataclasses import dataclass, fields, replace
from datetime import date
from typing import Literal

from engine.language.days import DAY
from engine.language.model import Facts, Report
from engine.language.phrases import TENS
from engine.language.places import LOOSE, Gazetteer
from engine.language.reading import read_report
from engine.language.text import cut, fold, stems

_SHORT = 8  # words; a longer text corrects only if it says so plainly
_PLAINLY = (
    r"i meant?(?: to say)?|meant(?: to say)?|i said|(?:correction|correzione)(?=[:,])"
    r"|volevo dire|intendevo|ho detto|correggo|quise decir|queria decir|dije"
)
_PERHAPS = (
    r"no|nope|nah|sorry|w?h?oops|actually|wait|typo|my (?:bad|mistake)|scratch that"
    r"|wrong(?: [a-z]+(?=[,:.]))?"
    r"|correction|make (?:that|it)|change (?:that|it) to|(?:(?:that|it) )?should (?:be|have been|read|say)"
    r"|anzi|scusa(?:te)?|perdon|mejor dicho"
)
_LEAD = re.compile(rf"(?:\*|(?:(?P<plainly>{_PLAINLY})|{_PERHAPS})\b[\s,.:;!–—-]*)+")
_FILLER = re.compile(
    r"(?:(?:(?:it|that)(?:'?s| is| was)|we'?re|only|more like|the|at|on|al|il|el|era|e|es) )*"
)
_SWAPS = (
    re.compile(r"(?:not|non) (?P<old>[^,]+?)(?:,| but| ma) (?P<new>.+)"),
    re.compile(r"(?P<new>.+?),? (?:not|non|instead of) (?P<old>.+)"),
)
Kind = Literal["progress", "day", "place", "words"]


@dataclass(frozen=True, slots=True)
class Correction:
    kind: Kind
    new: str
    old: str = ""


def as_progress(text: str) -> str:
    """Where only progress can be meant, a bare number is a percent."""
    bare = fold(text).strip(" .!")
    return f"{TENS.get(bare, bare)}%" if bare in TENS or re.fullmatch(r"\d{1,3}(?:[.,]\d)?", bare) else text


def _kind(text: str, today: date) -> Kind:
    if DAY.fullmatch(fold(text)):
        return "day"
    report, located = read_report(as_progress(text), today), Gazetteer().locate(text)
    if not report.task and report.facts.is_progress:
        return "progress"
    return "place" if located.place and not stems(located.work) - stems("side") else "words"


def read_correction(text: str, today: date) -> Correction | None:
    """After a mere "no" or "sorry", only a figure, a day or a place is a correction."""
    text = " ".join(text.split()).rstrip(".!")
    folded = fold(text).replace("’", "'")
    lead = _LEAD.match(folded)
    is_promise = re.match(r"(?:\w+ )?should be (?:done|finished|complete)\w* \w", folded)
    if (
        "?" in text
        or is_promise
        or (lead and lead[0] == "no " and re.match(r"(?:progress|hemos|se|han?) ", folded[3:]))
    ):
        return None
    filler = _FILLER.match(folded, lead.end() if lead else 0)
    start = filler.end() if filler else 0
    new, old = text[start:].strip(), ""
    if swap := next(filter(None, (each.fullmatch(folded, start) for each in _SWAPS)), None):
        new, old = text[slice(*swap.span("new"))], text[slice(*swap.span("old"))]
    if not new or not (lead or old) or (len(text.split()) > _SHORT and not (lead and lead["plainly"])):
        return None
    kind = _kind(new, today)
    if (lead and lead["plainly"]) or (kind != "words" and (not old or _kind(old, today) == kind)):
        return Correction(kind, as_progress(new) if kind == "progress" else new, old)
    # "No, painting not drywall", but not "sorry, painting not started".
    swapped = lead and old and kind == "words" and not read_report(text[start:], today).facts.is_progress
    return Correction(kind, new, old) if swapped and not re.search(r"done|finished|yet", old) else None


def _with_news(facts: Facts, news: Facts) -> Facts:
    if news.percent is not None:
        facts = replace(facts, quantity_done=None, finished=None, under_way=False)
    elif news.remaining and facts.percent == 100:
        facts = replace(facts, percent=None, finished=None)
    stated = {f.name: getattr(news, f.name) for f in fields(news) if getattr(news, f.name) != f.default}
    return replace(facts, **stated)


def _moved(task: str, place: str) -> str:
    gazetteer = Gazetteer()
    kinds, spans = gazetteer.locate(place).place, gazetteer.locate(task).spans
    same = [span for span in spans if span[2] in kinds] or [span for span in spans if span[2] == LOOSE]
    return f"{cut(task, [(start, end) for start, end, _ in same])} {place}"


def corrected(was: Report, line: str, sent: date, correction: Correction) -> Report:
    """`line` is the message that `was` was read from, on the day `sent`."""
    if correction.kind == "day":
        undated = cut(line, [found.span() for found in DAY.finditer(fold(line))])
        return replace(read_report(f"{undated} {correction.new}", sent), task=was.task)
    if correction.kind == "place":
        return replace(was, task=_moved(was.task, correction.new))
    news = read_report(correction.new, sent)
    if news.facts != Facts() and stems(news.task) <= stems(was.task):  # it only says which item is meant
        news = replace(news, task="")
    task, gazetteer = news.task or was.task, Gazetteer()
    if news.task and correction.old and (at := fold(was.task).find(fold(correction.old))) >= 0:
        task = was.task[:at] + news.task + was.task[at + len(correction.old) :]
    elif news.task and not gazetteer.locate(task).place:
        task = " ".join([task, *(was.task[start:end] for start, end, _ in gazetteer.locate(was.task).spans)])
    return Report(task, _with_news(was.facts, news.facts), was.day if news.day == sent else news.day)
