"""Objectives' codes as people type them: "l1" and "L.1)" are both L.1."""

import re
from collections.abc import Iterable

_BETWEEN = re.compile(r"(?i)(?:[\s,;+&]|\b(?:and|with|e|con)\b(?!\.?\d))*")
_SEAM = re.compile(r"(?<=[^\W\d])\.?(?=\d)")


def first_code(codes: Iterable[str], text: str) -> tuple[str, str]:
    """The code that opens the text, or nothing, and the rest of the text."""
    longest_first = sorted(codes, key=len, reverse=True)
    exact = [(code, re.escape(code)) for code in longest_first]
    loose = [(code, r"\.?".join(map(re.escape, _SEAM.split(code)))) for code in longest_first]
    for code, pattern in exact + loose:
        if found := re.match(rf"(?i){pattern}(?!\w|\.\d)\)?", text):
            return code, text[found.end() :]
    return "", text


def leading_codes(codes: Iterable[str], text: str) -> tuple[list[str], str]:
    """The codes that open the text, as "L.1, o2 and E.2" does, and the rest of it."""
    known, found, ahead = list(codes), [], text
    while (step := first_code(known, ahead))[0]:
        found.append(step[0])
        text = step[1]
        ahead = text.lstrip(" ,;+&")
        if not first_code(known, ahead)[0]:
            ahead = _BETWEEN.sub("", text, count=1)
    return list(dict.fromkeys(found)), text.strip()
