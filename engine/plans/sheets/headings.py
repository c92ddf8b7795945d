"""What a column's heading says that it holds, in English, Italian, Spanish and Portuguese."""

import re
from functools import lru_cache

from rapidfuzz import fuzz, process

from engine.plans.sheets.vocabulary import VOCABULARY
from engine.plans.text import plain

NAMING = ("activity_name", "task", "name")
_SMALL_WORDS = {
    "of",
    "the",
    "de",
    "del",
    "la",
    "da",
    "do",
    "das",
    "dos",
    "di",
    "dell",
    "della",
    "delle",
    "dei",
}
_WBS_LEVEL = re.compile(r"(wbs|edt|eap) ?(level|lvl|l|livello|nivel)? ?\d\d?( name)?")
_ABOUT_WORK = re.compile(
    r"\b(descri\w+|activit(y|ies)|tasks?|attivita|lavorazion.|actividad\w*|atividades?|tare[af]\w*)\b"
)
_ABOUT_SOMETHING_ELSE = re.compile(
    r"\b(ids?|codes?|cod\w*|type|tipo|status|count|mode|categor\w+|cause|causa|os|no|n|number|date"
    r"|owner|calendar|pred\w*|succ\w*|total\w*|duration|wbs|resource|risk|constraint|restri\w+)\b|[%#\d]"
)


def _key(heading: str) -> str:
    return " ".join(word for word in plain(heading).split() if word not in _SMALL_WORDS)


_ROLES = {
    _key(heading): (role, rank)
    for role, headings in VOCABULARY["headings"].items()
    for rank, heading in enumerate(headings)
}
_JOINED = {heading.replace(" ", ""): found for heading, found in _ROLES.items()}
_PARTS = {word: part for part, words in VOCABULARY["parts"].items() for word in words}
_LONG = [heading for heading in _JOINED if len(heading) > 7]
GUESSED = 100  # the rank of a heading that only mentions work


def exact_role(heading: str) -> tuple[str, int] | None:
    """The role of a heading in the vocabulary, and its rank there."""
    return _JOINED.get(_key(heading).replace(" ", ""))


def _composed(words: list[str]) -> str | None:
    """A heading made of known parts in any order, such as "Início LB" or "Forecast Finish Date"."""
    parts = {_PARTS.get(word) for word in words} - {"filler"}
    if None in parts:
        return None
    if (
        len(ends := parts & {"start", "finish"}) == 1
        and len(parts) <= 2
        and not parts & {"percent", "progress"}
    ):
        when = next(iter(parts - ends), "current")
        return {"planned": "planned_", "actual": "actual_", "current": ""}.get(when or "", "") + str(
            ends.pop()
        )
    return (
        "percent" if "progress" in parts and parts <= {"percent", "progress", "actual", "current"} else None
    )


def _either(heading: str) -> str | None:
    """Two names for a place or a trade, of which one is known."""
    found = (exact_role(part) for part in re.split(r"/|&| - | (?:and|or|e|y|o) ", heading.lower()))
    return next((each[0] for each in found if each and each[0] in ("area", "trade")), None)


@lru_cache(maxsize=4096)
def role_of(heading: str) -> tuple[str, int] | None:
    """As `exact_role`, forgiving units in brackets, a trailing remark or translation, and a typo."""
    bare = re.sub(r"\([^()]*\)|\[[^\[\]]*\]", " ", heading).strip()
    for form in (heading, bare, re.split(r"\s{3}|\n|/", bare)[0]):
        if found := exact_role(form):
            return found
    key = _key(bare)
    if role := _composed(_key(heading).split()) or _composed(key.split()) or _either(bare):
        return role, GUESSED // 3
    if _WBS_LEVEL.fullmatch(key):
        return "wbs_level", 0
    if close := process.extractOne(key.replace(" ", ""), _LONG, scorer=fuzz.ratio, score_cutoff=91):
        role, rank = _JOINED[close[0]]
        return role, rank + GUESSED // 2
    if len(key.split()) <= 5 and _ABOUT_WORK.search(key) and not _ABOUT_SOMETHING_ELSE.search(key):
        return "name", GUESSED
    return None
