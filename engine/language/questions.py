"""Tells a question from a task, and reads what it asks about."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from engine.language.days import DAY, monday_of, resolve
from engine.language.text import cut, fold

Topic = Literal["holding", "late", "critical", "active", "next", "due", "starting", "about"]

_GREETING = r"(?:(?:hey|hi|so|ok|and|please|ciao|scusa|oye)\W+)*"
_OPENING = re.compile(
    rf"{_GREETING}(?:(?:what|when|wen|where|who|how)"
    r"(?:'?s|'re| (?:is|are|was|were|do|does|did|will|can|should"
    r"|has|have|else|much|many|far|long|comes?|starts?|finish(?:es)?|needs?|activities|percent|said|reported))"
    r"|which|why|(?:is|are) (?!done|finished|complete)\w+"
    r"|(?:does|did|do|can|has|have|will) (?:we|you|i|they|anyone)"
    r"|(?:does|did|has) the|any(?:thing)? (?:open|late|due|overdue|blocked|holding)|status (?:of|on)"
    r"|(?:show|tell|give) me|list (?:all|every\w+|what|the)|(?:che )?cosa|a che punto|quanto manca"
    r"|quando (?:inizia|finisce|parte)|cuando (?:empieza|termina))\b"
)
_TOPICS: dict[Topic, re.Pattern[str]] = {
    "holding": re.compile(
        r"\b(?:hold(?:ing|s)?(?: ?up)?|held up|block(?:ing|ed|ers?)(?<!the blocking)"
        r"|waiting|constraints?|stopping|why|before|predecessors?|can we start"
        r"|blocca\w*|vincoli|perche|bloquea\w*)\b"
    ),
    "late": re.compile(r"\b(?:late|behind|overdue|slipp\w+|delayed|ritardo|atrasad\w+|retrasad\w+)\b"),
    "critical": re.compile(r"\b(?:critical(?: path)?|critic[oaih]e?)\b"),
    "active": re.compile(r"\b(?:in progress|under ?way|going on|happening|active|in corso|en curso)\b"),
    "next": re.compile(r"\b(?:next|coming up|(?<!days )left|remaining|prossim[eio]|sigue)\b"),
    "due": re.compile(r"\b(?:due|finish(?:ing|es)|scad\w+|vence\w*)\b"),
    "starting": re.compile(r"\b(?:start(?:s|ing)|inizia(?:no)?|empiezan?)\b"),
}
_ONE_THING = re.compile(rf"\W*{_GREETING}(?:when|wen|who|how|quando|quanto|chi|cuando)\b")
_ASKING = re.compile(
    r"\b(?:what|when|wen|where|who|how|which|why|hey|hi|so|ok|please|is|are|was|were|do|does|did|will|can|cant"
    r"|should|has|have|be|been|get|got|go|we|i|you|they|it|me|there|any|anyone|anything|everything|all|else|open"
    r"|much|many|far|along|long|comes?|coming|going|doing|start(?:s|ed|ing)?|finish(?:ed)?|done|complete|yet|dates?"
    r"|needs?|activit(?:y|ies)|percent|float|status|progress|show|tell|give|list|know|said|say|about|last|days"
    r"|left|reported|updated|supposed|scheduled?|take|due|still|now|right|up|the|on|in|of|to|for|at|with"
    r"|che|cosa|chi|quando|quanto|punto|manca|alla|fine|inizia|finisce|parte|ha|aggiornato|e|il|la|l|al|della"
    r"|que|cuando|como|va|esta|empieza|termina|el|en)(?:'?s|'re|n?'t)?\b|[?¿!,]|^a "
)
_SPEAKER = re.compile(r"(?<=did )\w+(?= (?:say|report))")


@dataclass(frozen=True, slots=True)
class Asked:
    topic: Topic
    subject: str  # a place, a trade or some work; empty for the whole project
    days: tuple[date, date] | None = None


def is_question(text: str) -> bool:
    folded = fold(text).replace("’", "'").strip()
    return "\n" not in folded and (folded.rstrip("!").endswith("?") or bool(_OPENING.match(folded)))


def read_question(text: str, today: date) -> Asked:
    folded, days = fold(text).replace("’", "'"), None
    if found := DAY.search(folded):
        day = resolve(found, today, past=False)
        week = re.search("week|settimana|semana", found[0])
        days = (monday_of(day), monday_of(day) + timedelta(6)) if week else (day, day)
        folded = cut(folded, [found.span()])
    topic: Topic = "active" if days else "about"
    for name, pattern in () if _ONE_THING.match(folded) else _TOPICS.items():
        if pattern.search(folded):
            topic, folded = name, pattern.sub(" ", folded)
            break
    subject = " ".join(_ASKING.sub(" ", _SPEAKER.sub("", folded)).split()).strip(" .'")
    return Asked("about" if subject and _ONE_THING.match(folded) else topic, subject, days)
