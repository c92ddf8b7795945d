"""Marks, as members type them in a message or a cell."""

import re
from collections.abc import Sequence

from engine.consensus.model import Mark
from engine.grid.codes import first_code, leading_codes
from engine.refusal import Refusal
from prompts.catalog import catalog

MAX_REASON = 600
NUMBER = r"\d{1,6}(?:[.,]\d+)?|[.,]\d+"
_BEFORE_REASON = re.compile(r"(?i)(?:[:–—-]|because\b|porque\b|perch[eéè]'?(?!\w))\s*")


def number(text: str) -> float | None:
    found = re.fullmatch(rf"({NUMBER})\s*%?", text.strip())
    return float(found[1].replace(",", ".")) if found else None


def reason(text: str) -> str:
    if len(text) > MAX_REASON:
        raise Refusal("rounds.long_reason", limit=MAX_REASON)
    return " ".join(text.split())


def labels(codes: Sequence[str], text: str) -> Mark | None:
    """Codes or "none", and perhaps a reason. "A library…" is no answer, even where A is a code."""
    nothing = [word for words in catalog()["labelling.none_words"].values() for word in words.split(", ")]
    found, rest = leading_codes(codes, text.strip())
    if not found:
        said, rest = first_code(nothing, text.strip())
        if not said:
            return None
    rest = rest.lstrip(" ,;.")
    if marked := _BEFORE_REASON.match(rest):
        rest = rest[marked.end() :]
    elif rest and not (found and re.search(r"\D\d", found[-1]) and not re.match(r"\w{0,3}\.?\d", rest)):
        return None
    return Mark(tuple(code for code in codes if code in found), reason=reason(rest))


def pairs(codes: Sequence[str], text: str) -> dict[int, float]:
    """Codes, each followed by its number, as in "L.1 30, O.2 12,5". By the code's position."""
    found: dict[int, float] = {}
    while text := text.lstrip(" ,;\n\t").removesuffix("."):
        code, rest = first_code(codes, text)
        figure = re.match(rf"[\s:=]+({NUMBER})\s*%?(?![\w.])", rest)
        if not code or not figure or codes.index(code) in found:
            raise Refusal("rounds.bad_pair", text=" ".join(text.split())[:30], code=codes[0])
        found[codes.index(code)], text = float(figure[1].replace(",", ".")), rest[figure.end() :]
    return found


def reasoned(codes: Sequence[str], text: str) -> dict[int, Mark]:
    """A code, its number and the reason, as in "L.1 0,8 chiaro; O.2 0,5 rigido". By the code's position."""
    parts: list[str] = []
    for part in filter(None, map(str.strip, re.split(r"[;\n]", text))):
        # A reason may have a semicolon of its own.
        parts = [*parts, part] if _scored(codes, part) or not parts else [*parts[:-1], f"{parts[-1]}; {part}"]
    marks: dict[int, Mark] = {}
    for part in parts:
        if not (found := _scored(codes, part)) or codes.index(found[0]) in marks:
            raise Refusal("bidding.how_score", code=codes[0])
        code, value, why = found
        if _scored(codes, why) or not any(map(str.isalpha, why)):
            raise Refusal("bidding.needs_reason", code=code)
        marks[codes.index(code)] = Mark(value=value, reason=reason(why))
    return marks


def _scored(codes: Sequence[str], text: str) -> tuple[str, float, str] | None:
    code, rest = first_code(codes, text)
    found = re.fullmatch(rf"(?s)[\s:=]+({NUMBER})(?![\w%]|[.,]\d| ?%)[\s,.:–—-]*(.*)", rest)
    return (code, float(found[1].replace(",", ".")), found[2]) if code and found else None
