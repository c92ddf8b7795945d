"""Reads the progress that a message states, and gives the task without those words."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from engine.language import phrases
from engine.language.place_words import CARDINALS
from engine.language.text import cut, fold


@dataclass(frozen=True)
class Stated:
    task: str
    percent: float | None


_CLAUSE = re.compile(r"(?:(?!\s(?:but|pero|ma|so)\s|\s[-–—]\s)(?:[^,;.!?\n]|(?<=\d)[.,](?=\d)))+\??")
# The letter of "area A" or "zone E" is no article or conjunction.
_LETTERED = "|".join(f"(?<={kind} )" for kind in "area zone zona building bldg wing block grid stair".split())
_LEAD = re.compile(rf"(?:(?:(?!(?:{_LETTERED})[ae]\b){phrases.HEDGE}|[~@(])\s*){{1,6}}$")
_TAIL = re.compile(rf"(?:\s*(?:{phrases.COMPLETE}|{phrases.TRAILER}|\)))*")
_COMPLETE = re.compile(rf"\s*{phrases.COMPLETE}")
_MEASURE_AFTER = re.compile(
    rf"\s*(?:(?:of|de|di|design|relative|modified|standard|max|min)\s)*{phrases.MEASURE_AFTER}"
)
_MEASURE_BEFORE = re.compile(
    rf"{phrases.MEASURE_BEFORE}\s(?:(?:is|was|of|at|to|a|al|del|dell|in|came|back|hit)[\s'])*$"
    rf"|{phrases.NOT_ABOUT_WORK}|\btesting at $"
)
_DEADLINE = re.compile(rf"\W*(?:\w+\s)?{phrases.DEADLINE}")
_REMAINS = re.compile(rf"\s*(?:\w+\s)?{phrases.REMAINS}")
_LACKS = re.compile(rf"{phrases.LACKS}\s(?:\w+\s)?$")
_PEOPLE = re.compile(rf"\s*(?:of )?(?:the |our |my |his )?{phrases.PEOPLE}")
_NO_FRACTION = re.compile(rf"[ -]?(?:an? )?{phrases.NO_FRACTION}")
_NUMBERED = re.compile(rf"{phrases.NUMBERED}\s$")
_DONE, _IN_PLACE = re.compile(rf"{phrases.DONE}|✅"), re.compile(phrases.IN_PLACE)

_COUNT = rf"\d[\d,]{{0,15}}|{'|'.join(CARDINALS)}"
_PERCENT = re.compile(
    rf"(?<![\w.,])(?:(?:\d+\s?(?:-|to)\s?)?(\d{{1,3}}(?:[.,]\d+)?)|({'|'.join(phrases.TENS)})([ -]five)?)"
    r"\s?(?:%|per\s?cent\b|pct\b|por\s?ciento\b|per\s?cento\b)"
)
_OUT_OF = re.compile(
    rf"(?<![\w#./])({_COUNT})\s?(?:(?!of|de|di)[a-z]+[23]?\s){{0,2}}?(?:out of|of|de|su|di)\s"
    rf"(?:the\s|l[oa]s\s)?({_COUNT})\b(?!\s?[\"%'/x]|(?:st|nd|rd|th)\b)"
)
_SLASHED = re.compile(
    rf"(?<![\w/-])(\d{{1,3}})/(\d{{1,3}})(?=\s(?:\w+\s)?(?:{phrases.COMPLETE}|way|installed|hung|poured))"
)

Found = Iterator[tuple[re.Match[str], float]]


def _number(written: str) -> int:
    return int(CARDINALS.get(written) or written.replace(",", "")[:9])


def _percents(clause: str) -> Found:
    for match in _PERCENT.finditer(clause):
        value = float(match[1].replace(",", ".")) if match[1] else phrases.TENS[match[2]] + 5 * bool(match[3])
        measure = _MEASURE_AFTER.match(clause, match.end()) or _MEASURE_BEFORE.search(clause[: match.start()])
        if not measure or _COMPLETE.match(clause, match.end()):
            yield match, value


def _counts(clause: str) -> Found:
    for match in [*_OUT_OF.finditer(clause), *_SLASHED.finditer(clause)]:
        done, total = _number(match[1]), _number(match[2])
        if total and not _NUMBERED.search(clause[: match.start()]) and not _PEOPLE.match(clause, match.end()):
            yield match, round(100 * done / total, 1)


def _fractions(clause: str) -> Found:
    for pattern, value in phrases.FRACTIONS.items():
        for match in re.finditer(pattern, clause):
            if not (_NO_FRACTION.match(clause, match.end()) or _PEOPLE.match(clause, match.end())):
                yield match, value


def _not_started(clause: str) -> Found:
    return ((match, 0) for match in re.finditer(phrases.NOT_STARTED, clause))


def _done(clause: str) -> Found:
    for match in [*_DONE.finditer(clause), *_IN_PLACE.finditer(clause)]:
        if not re.search(phrases.SHORT_OF, clause[max(match.start() - 20, 0) : match.start()]):
            yield match, 100


# The most exact kind of statement wins: "60% done" is 60.
_READERS: tuple[Callable[[str], Found], ...] = (_percents, _counts, _fractions, _not_started, _done)


def _is_claim(clause: str, match: re.Match[str], value: float) -> bool:
    """Whether the clause says that this is so now, rather than asking, hoping or denying it."""
    before = clause[: match.start()]
    denied = value and re.search(phrases.NEGATION, " ".join(before.split()[-4:]))
    planned = re.search(phrases.NOT_YET_TRUE, before) or (value and _DEADLINE.match(clause, match.end()))
    return not (denied or planned or clause.endswith("?"))


def read_stated(text: str) -> Stated:
    folded = fold(text).replace("’", "'")
    clauses = list(_CLAUSE.finditer(folded))
    for reader in _READERS:
        if reader is _done and re.search(phrases.UNFINISHED, folded):
            break
        for clause in sorted(clauses, key=lambda clause: not re.search(r"\b(?:now|ahora|ora)\b", clause[0])):
            for match, value in reader(clause[0]):
                if value > 100 or not _is_claim(clause[0], match, value):
                    continue
                before = clause[0][: match.start()]
                if 0 < value < 100 and (_REMAINS.match(clause[0], match.end()) or _LACKS.search(before)):
                    value = 100 - value
                return Stated(_without(text, clause, match), float(value))
    return Stated(" ".join(text.split()), None)


def _without(text: str, clause: re.Match[str], match: re.Match[str]) -> str:
    if match.re is _IN_PLACE:  # "slab is poured": the verb is the work
        return " ".join(text.split())
    lead, tail = _LEAD.search(clause[0][: match.start()]), _TAIL.match(clause[0], match.end())
    start, end = lead.start() if lead else match.start(), tail.end() if tail else match.end()
    return cut(text, [(clause.start() + start, clause.start() + end)])
