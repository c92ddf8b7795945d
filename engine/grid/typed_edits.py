"""Reads the client's edits as typed: "pin L.1 20 because…", "merge O.1 O.2", "exclude 3"."""

import re
from collections.abc import Callable

from engine.grid.model import Edit, EditKind, Grid
from engine.grid.naming import leading_codes, row_code
from engine.grid.reading.sentences import clean
from engine.language.words import first_word, means, plain, spellings

MAX_EDIT = 600
_UNIT = r"\s*(?:(?P<points>p(?:oin)?ts?\b|punt(?:i|os?)\b)|%|percent\b|per ?cento\b|por ciento\b)"
_NUMBER = r"(?:(?:at|to|al?|en|=)\s*)?(?P<number>\d{1,3}(?:[.,]\d+)?)(?!\d)"
_AS = re.compile(r"(?i)^(?:as|into|to|com[eo]|in) ")
_PIN = re.compile(rf"(?i){_NUMBER}(?:{_UNIT})?[\s:,;–-]*(?P<reason>.*)")
_ADD = re.compile(rf"(?i)(?P<name>.{{2,100}}?)[\s:,]+{_NUMBER}(?:{_UNIT}|(?=\s*:|$))[\s:,;–-]*(?P<reason>.*)")


def verb(text: str) -> EditKind | None:
    word = plain(first_word(text)[0])
    return next((kind for kind in _READERS if word in spellings(f"grid.{kind}_words")), None)


def read(grid: Grid, text: str) -> Edit | None:
    """None for a text that only starts like an edit, as the task "drop ceiling" does."""
    kind = verb(text)
    return _READERS[kind](grid, kind, clean(first_word(text)[1])) if kind and len(text) <= MAX_EDIT else None


def _percent(grid: Grid, found: re.Match[str]) -> float:
    number = float(found["number"].replace(",", "."))
    return 100 * number / grid.total if found["points"] else round(number, 1)


def _sections(grid: Grid, kind: EditKind, text: str) -> Edit | None:
    """By number, which takes its subsections along, or by words of the title."""
    words = [word for word in re.split(r"[\s,;]+", plain(text)) if word not in spellings("grid.filler_words")]
    numbered = [
        [each.key for each in grid.sections if f"{each.handle}.".lower().startswith(f"{word.rstrip('.')}.")]
        for word in words
    ]
    if words and all(numbered):
        return Edit(kind, targets=tuple(key for keys in numbered for key in keys))
    titled = [
        each.key
        for each in grid.sections
        if words and set(words) <= set(re.findall(r"\w+", plain(each.title)))
    ]
    return Edit(kind, targets=tuple(titled)) if len(titled) == 1 else None


def _label(grid: Grid, kind: EditKind, text: str) -> Edit | None:
    if not (found := re.fullmatch(r"(?i)(?:sentence |frase )?#?(\d{1,5})[\s:]+(?:as |com[eo] )?(.+)", text)):
        return None
    codes, rest = leading_codes(grid, found[2])
    sentence = next((each for each in grid.evidence if each.number == int(found[1])), None)
    understood = means(found[2], "none") or (codes and not rest.strip("."))
    return Edit(kind, tuple(codes), (sentence.text,)) if sentence and understood else None


def _emphasis(grid: Grid, kind: EditKind, text: str) -> Edit | None:
    found = re.fullmatch(
        r"(?i)(?:sentence |frase )?#?(\d{1,5})[\s:]+[x×]?\s?(\d{1,2}(?:[.,]\d+)?)[x×]?\.?", text
    )
    sentence = found and next((each for each in grid.evidence if each.number == int(found[1])), None)
    return Edit(kind, (), (sentence.text,), float(found[2].replace(",", "."))) if found and sentence else None


def _reworded(grid: Grid, kind: EditKind, text: str) -> Edit | None:
    codes, rest = _rows(grid, text)
    words = (rest if kind == "describe" else _AS.sub("", rest)).strip('"“” ')
    fits = len(codes) == 1 or (codes and kind == "group")
    return (
        Edit(kind, codes, name=words)
        if fits and 0 < len(words) <= (MAX_EDIT if kind == "describe" else 100)
        else None
    )


def _rows(grid: Grid, text: str) -> tuple[tuple[str, ...], str]:
    codes, rest = leading_codes(grid, text)
    return tuple(dict.fromkeys(row_code(grid, code) for code in codes)), rest.lstrip(" :,;–-")


def _pin(grid: Grid, kind: EditKind, text: str) -> Edit | None:
    codes, rest = leading_codes(grid, text)
    rows, found = {row_code(grid, code) for code in codes}, _PIN.fullmatch(rest.lstrip(": "))
    if len(rows) != 1 or not found:
        return None
    return Edit(kind, tuple(rows), amount=_percent(grid, found), reason=found["reason"])


def _with_reason(grid: Grid, kind: EditKind, text: str) -> Edit | None:
    codes, rest = _rows(grid, text)
    return Edit(kind, codes, reason=rest) if codes else None


def _merge(grid: Grid, kind: EditKind, text: str) -> Edit | None:
    codes, rest = _rows(grid, text)
    return Edit(kind, codes, name=_AS.sub("", rest)[:100]) if codes else None


def _add(grid: Grid, kind: EditKind, text: str) -> Edit | None:
    word, rest = first_word(re.sub(r"(?i)^(?:a|the|un|il|el) ", "", text))
    if not means(word.rstrip(":"), "criterion") or not (found := _ADD.fullmatch(rest)):
        return None
    return Edit(kind, amount=_percent(grid, found), name=found["name"], reason=found["reason"])


def _total(_: Grid, kind: EditKind, text: str) -> Edit | None:
    found = re.fullmatch(r"(?i)(?:\D{1,20} )?(\d{1,4})(?: ?(?:p(?:oin)?ts|punti|puntos))?\.?", text)
    return Edit(kind, amount=int(found[1])) if found else None


_READERS: dict[EditKind, Callable[[Grid, EditKind, str], Edit | None]] = {
    "exclude": _sections,
    "include": _sections,
    "label": _label,
    "emphasis": _emphasis,
    "rename": _reworded,
    "describe": _reworded,
    "group": _reworded,
    "pin": _pin,
    "unpin": _with_reason,
    "merge": _merge,
    "drop": _with_reason,
    "restore": _with_reason,
    "add": _add,
    "total": _total,
}
