"""Full stops that end no sentence."""

import re

_ABBREVIATIONS = frozenset(
    """all approx arch art artt avv c ca cap cd cfr ch co cod comm d dec del delib det dlgs doc dott dpr
    dr eg es fg fig geom ie incl ing l lett lgs loc max min mod mr mrs n nn no nr p pag pagg par pp prof prot
    reg ref rif s sec sez sig spett ss st tab tav tel v vd vol vs""".split()
)
_LAST_WORD = re.compile(r"[\w.]*$")
_INITIALS = re.compile(r"(?:[A-Za-z]{1,3}\.)+[A-Za-z]{1,4}|[A-Z]")
_CLOSING_INITIALS = frozenset({"s.m.i", "ss.mm.ii"})


def abbreviated(text: str) -> bool:
    """Whether a full stop after this text belongs to its last word."""
    found = _LAST_WORD.search(text)
    word = found[0] if found else ""
    if word.lower() in _CLOSING_INITIALS or re.search(r"(?i)\b(?:class[e]?|zona|tipo|allegato) [A-Z]$", text):
        return False
    return word.lower() in _ABBREVIATIONS or bool(_INITIALS.fullmatch(word))
