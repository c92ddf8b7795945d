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
_LONG = [heading for heading in _JOINED if len(heading) > 7]
GUESSED = 100  # the rank of a heading that only mentions work


def exact_role(heading: str) -> tuple[str, int] | None:
    """The role of a heading in the vocabulary, and its rank there."""
    return _JOINED.get(_key(heading).replace(" ", ""))


@lru_cache(maxsize=4096)
def role_of(heading: str) -> tuple[str, int] | None:
    """As `exact_role`, forgiving units in brackets, a trailing remark or translation, and a typo."""
    bare = re.sub(r"\([^()]*\)|\[[^\[\]]*\]", " ", heading).strip()
    for form in (heading, bare, re.split(r"\s{3}|\n|/", bare)[0]):
        if found := exact_role(form):
            return found
    key = _key(bare)
    if _WBS_LEVEL.fullmatch(key):
        return "wbs_level", 0
    if close := process.extractOne(key.replace(" ", ""), _LONG, scorer=fuzz.ratio, score_cutoff=91):
        role, rank = _JOINED[close[0]]
        return role, rank + GUESSED // 2
    if len(key.split()) <= 5 and _ABOUT_WORK.search(key) and not _ABOUT_SOMETHING_ELSE.search(key):
        return "name", GUESSED
    return None
