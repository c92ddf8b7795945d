"""Reads where a task or an activity is: levels, buildings, zones, sides, and this schedule's own kinds."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Self

from rapidfuzz import process
from rapidfuzz.distance import OSA

from engine.language import place_words as known
from engine.language.text import STOP_WORDS, cut, fold

Place = Mapping[str, frozenset[str]]  # a kind, such as "level", and its values
LOOSE = "loose"  # numbers and letters that do not say what they count: "Fit-out 12", "B1 CD"
_KINDS = known.THING_KINDS | known.PURE_KINDS
_LONGEST_RANGE = 120
_LONGEST_REMEMBERED = 500  # characters
_LOOK_BACK = 40  # characters, so that time grows no faster than the text

_UNIT = (
    r"(?!\s?(?:[%\"”'°]|x\s?\d|[.,:]\d|(?:percent|pct|mm|cm|m|m2|m3|ft|feet|inch|inches|lf|sf|cy|yds?|yards"
    r"|psi|kv|kw|hp|ga|gauge|mil|tons?|am|pm|min|hrs?|hours?|days?|weeks?|wks?|coats?|guys|men|loads|more|nos"
    r"|(?:out )?of (?:the )?\d+)\b))"
)
_NUMBER = rf"\d{{1,4}}[a-z]?\b{_UNIT}"
_VALUE = (
    rf"(?:[a-z]{{1,2}}-?\d{{1,3}}\b|{_NUMBER}|(?:{'|'.join(known.CARDINALS)})\b|[a-z]\b(?![’'/]\w\w|['’]))"
)
_RANGE = r"\s?[-–]\s?|\s(?:to|thru|through|al|a)\s"
_AND = r"\s?[,&/+]\s?(?:and\s)?|\s(?:and|y|e)\s"
_ORDINAL = rf"(?:\d{{1,3}}(?:st|nd|rd|th|er|ro|do|to|o|°)|{'|'.join(known.ORDINALS)})"
_FIRST_VALUE = re.compile(
    rf"(?:\.?\s*(?:no\b\.?|n°|nr\b\.?|number|#)\s*|\s*-\s+(?=\d)|\.?\s+|[.:-]|(?=\d))(-(?=\d))?({_VALUE})"
)
_NEXT_VALUE = re.compile(rf"(?:({_RANGE})|{_AND})({_VALUE})")
_ORDINALS_FIRST = re.compile(
    rf"\b({_ORDINAL}(?:(?:{_RANGE}|{_AND}){_ORDINAL})*)(?:[\s-]?([a-z]{{2,}})\b|(?=\W*$|,| [a-z]\d))"
)
_LEVEL_THEN_ORDINAL = re.compile(rf"\b(?:piano|planta|piso|pavimento) ({'|'.join(known.ORDINALS)})\b")
_NAMED_LEVELS = {level: re.compile(rf"\b(?:{words})\b") for level, words in known.NAMED_LEVELS.items()}
_DIRECTION = re.compile(rf"\b({'|'.join(known.DIRECTIONS)})(?:[ -]?bound)?\b")
_BARE_NUMBER = re.compile(rf"(?<![\w./$-])(?<!\bat )\d{{1,3}}[a-z]?\b{_UNIT}(?!/\d)")
_BARE_RANGE = re.compile(rf"(?<![\w./$-])(\d{{1,3}})-(\d{{1,3}})\b{_UNIT}(?![/-]\d)")
_BARE_LETTERS = re.compile(r"(?<![\w'’./&-])(?:[a-h](?:[/&][a-h])*|ab|bc|cd|ef)(?![\w'’/&]|[.-]\w)")
_FINISH_GRADE = re.compile(r"level [45] finish\b(?! [a-z])|(?<=skim to )level [45]")  # of drywall; no floor
_ON = re.compile(r"\bon (?:the )?$")
_WORD = re.compile(r"\b[a-z]+")


@dataclass(frozen=True)
class Located:
    place: Place
    work: str  # the text without its places
    spans: tuple[tuple[int, int, str], ...]  # where each is written, and its kind


def _value(written: str) -> str:
    written = known.CARDINALS.get(written) or known.ORDINALS.get(written) or written.replace("-", "")
    return re.sub(r"(?<!\d)0+(?=\d)", "", written)


def _between(low: str, high: str) -> list[str]:
    if low.isdecimal() and high.isdecimal() and int(high) - int(low) <= _LONGEST_RANGE:
        return [str(number) for number in range(int(low), int(high))]
    return [chr(code) for code in range(ord(low), ord(high))] if len(low) == len(high) == 1 else []


def _is_foreign_number(written: str, kind_word: str) -> bool:
    """After an English word, "due" is no number."""
    is_foreign = written in known.CARDINALS and written not in known.ENGLISH_CARDINALS
    return is_foreign and kind_word not in known.OTHER_LANGUAGES_KINDS


class _Scan:
    """One text being read. What is found is blanked, so that no later rule reads it again."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.rest = _FINISH_GRADE.sub(lambda grade: "_" * len(grade[0]), fold(text))
        self.place: defaultdict[str, set[str]] = defaultdict(set)
        self.spans: list[tuple[int, int, str]] = []
        self.cuts: list[tuple[int, int]] = []

    def found(
        self, kind: str, values: Iterable[str], span: tuple[int, int], drop: tuple[int, int] | None
    ) -> None:
        if kind == "basement":
            kind, values = "level", [f"-{value.lstrip('-')}" for value in values]
        self.place[kind].update(values)
        self.spans.append((*span, kind))
        self.cuts += [drop] if drop else []
        self.rest = self.rest[: span[0]] + "\0" * (span[1] - span[0]) + self.rest[span[1] :]

    def values_after(self, word: str, position: int) -> tuple[list[str], int]:
        """The list or range that follows a kind's word, as in "2-4" or "C & D", and where it ends."""
        first = _FIRST_VALUE.match(self.rest, position)
        if not first or self._is_article(first) or _is_foreign_number(first[2], word):
            return [], position

        def bare(written: str) -> str:
            return _value(re.sub(rf"^{word[0]}[lv]?-?(?=\d)", "", written))

        values, end = [(first[1] or "") + bare(first[2])], first.end()
        while len(values) < _LONGEST_RANGE and (more := _NEXT_VALUE.match(self.rest, end)):
            value = bare(more[2])
            spaced_dash = more[0].startswith((" - ", ", ")) and re.match(
                r" [a-z]{3}", self.rest[more.end() : more.end() + 4]
            )
            if value[0].isdigit() != values[-1][-1].isdigit() or spaced_dash or self._is_article(more):
                break
            if _is_foreign_number(more[2], word) or (more[1] and not _between(values[-1], value)):
                break
            values += [*(_between(values[-1], value) if more[1] else ()), value]
            end = more.end()
        return values, end

    def _is_article(self, match: re.Match[str]) -> bool:
        """Tells "pour a slab" and "area y zona" from "Area A slab"."""
        start, end = match.span(2)
        word_follows = re.match(r" (?!and\b|to\b|y\b|is\b)[a-z]{2}", self.rest[end : end + 5])
        lower_case = self.text[start:end] in ("a", "y", "e", "o", "i", "w")
        before = self.rest[max(start - _LOOK_BACK, 0) : start].split()
        after_place = before and before[-1] in known.PURE_KINDS
        return bool(word_follows and lower_case and not (after_place and match[2] in "ae"))


@dataclass(frozen=True, eq=False)
class Gazetteer:
    """What one schedule calls its places. An empty one knows the usual words."""

    kinds: Mapping[str, str] = field(default_factory=dict)  # "garage", or "b" for building
    values: Place = field(default_factory=dict)

    @classmethod
    def learn(cls, headings: Iterable[str], names: Iterable[str] = ()) -> Self:
        """A word is a kind of place if the WBS numbers it in several ways.

        Names teach only codes, such as "RW4": the number of "Fit-out 12" is a floor, not a twelfth fit-out.
        """
        usual = cls()
        stated: defaultdict[str, Counter[str]] = defaultdict(Counter)
        numbered: defaultdict[str, set[str]] = defaultdict(set)
        for text, is_heading in (dict.fromkeys(names, False) | dict.fromkeys(headings, True)).items():
            scan = _Scan(text)
            usual._read_kinds(scan, prefixes=False)
            for kind, values in scan.place.items():
                stated[kind].update(values)
            for word in _WORD.finditer(scan.rest):
                code = scan.rest[word.end() : word.end() + 1] != " " and len(word[0]) <= 3
                spaced = word[0] in ("p", "b", "z") or (is_heading and len(word[0]) > 1)
                if word[0] not in STOP_WORDS - {"a", "e", "s", "t"} and (code or spaced):
                    following, _ = scan.values_after(word[0], word.end())
                    numbered[word[0]].update(v for v in following if re.fullmatch(r"\d\d?[a-z]?|[a-h]", v))
        stated["basement"].update(level[1:] for level in list(stated["level"]) if level.startswith("-"))
        kinds = {word: word.removesuffix("s") or word for word, found in numbered.items() if len(found) > 1}
        for prefix, meanings in known.PREFIXES.items():
            shared = {
                kind: len(numbered[prefix] & set(stated[kind])) + bool(stated[kind]) for kind in meanings
            }
            best = max(meanings, key=shared.__getitem__)
            own_kind = prefix in kinds and prefix not in ("l", "lv", "f", "z") and shared[best] < 2
            if not own_kind and (shared[best] or prefix in ("l", "lv", "f", "z")):
                kinds[prefix] = best
        return cls(kinds)

    def knowing(self, places: Iterable[Place]) -> Self:
        values: defaultdict[str, set[str]] = defaultdict(set)
        for place in places:
            for kind, stated in place.items():
                values[kind] |= stated
        return type(self)(self.kinds, {kind: frozenset(found) for kind, found in values.items()})

    def locate(self, text: str) -> Located:
        return _remembered(self, text) if len(text) <= _LONGEST_REMEMBERED else self._locate(text)

    def _locate(self, text: str) -> Located:
        scan = _Scan(text)
        self._read_kinds(scan, prefixes=True)
        for level, pattern in _NAMED_LEVELS.items():
            for match in pattern.finditer(scan.rest):
                # A roof is also the thing being built.
                scan.found("level", [level], match.span(), None if level == "roof" else match.span())
        for match in _DIRECTION.finditer(scan.rest):
            sides = known.DIRECTIONS[match[1]].split()
            if re.match(r" (?:floors|levels)\b", scan.rest[match.end() :]):  # a group of floors says nothing
                continue
            scan.found(
                "tier" if match[1] in ("upper", "lower") else "side", sides, match.span(), match.span()
            )
        self._read_loose(scan)
        if any(level.startswith("-") for level in scan.place.get("level", ())):
            scan.place["level"].discard(known.ANY_BASEMENT)
        levels = self.values.get("level", frozenset())
        if known.GROUND in scan.place.get("level", ()) and known.GROUND not in levels and "1" in levels:
            scan.place["level"] = scan.place["level"] - {known.GROUND} | {"1"}
        place = {kind: frozenset(values) for kind, values in scan.place.items()}
        return Located(place, cut(text, scan.cuts), tuple(sorted(scan.spans)))

    def _kind(self, word: str) -> str | None:
        if word in _KINDS or word in self.kinds:
            return _KINDS.get(word) or self.kinds[word]
        # One slip of the thumb: "flor", "levl", "biulding".
        near = len(word) > 3 and process.extractOne(word, _MISSPELT, scorer=OSA.distance, score_cutoff=1)
        return _KINDS[near[0]] if near and word not in _NOT_MISSPELT else None

    def _as_abbreviated(self, kind: str) -> str:
        """A schedule may never spell out that its "B3" is building 3."""
        letters = (
            letter
            for letter, meanings in known.PREFIXES.items()
            if kind in meanings and letter in self.values
        )
        return kind if kind in self.values or kind == "basement" else next(letters, kind)

    def _read_kinds(self, scan: _Scan, prefixes: bool) -> None:
        for match in _LEVEL_THEN_ORDINAL.finditer(scan.rest):
            scan.found("level", [_value(match[1])], match.span(), match.span())
        for match in _ORDINALS_FIRST.finditer(scan.rest):
            # With no word after it, "3rd" and "on third" are floors, but "lids first" is not.
            bare = match[1][0].isdigit() or _ON.search(
                scan.rest, max(match.start() - _LOOK_BACK, 0), match.start()
            )
            kind = self._kind(match[2]) if match[2] else "level" if bare else None
            if kind and (kind in known.PURE_KINDS.values() or kind in _KINDS.values()):
                values = [re.sub(r"\D", "", _value(each)) for each in re.findall(rf"\b{_ORDINAL}", match[1])]
                values += _between(values[0], values[-1]) if re.search(_RANGE, match[1]) else []
                drop = match.span() if kind in known.PURE_KINDS.values() else match.span(1)
                scan.found(kind, values, match.span(), drop)
        for word in _WORD.finditer(scan.rest):
            if scan.rest[word.start()] == "\0" or not _FIRST_VALUE.match(scan.rest, word.end()):
                continue
            kind = self._kind(word[0]) or (_DEFAULT_PREFIXES.get(word[0]) if prefixes else None)
            values, end = scan.values_after(word[0], word.end()) if kind else ([], 0)
            if not kind or not values:
                continue
            short = len(word[0]) < 3 and word[0] not in _KINDS
            spaced, other_code = scan.rest[word.end()] == " ", re.match(r"([a-z]+)\d", values[0])
            lettered = len(word[0]) > 1 and not spaced  # "SD-D"
            if short and ((spaced and word[0] in "at") or not (values[0][0].isdigit() or lettered)):
                continue
            if other_code and (self.kinds.get(other_code[1]) or _DEFAULT_PREFIXES.get(other_code[1])) in (
                "level",
                "basement",
                "zone",
            ):
                continue  # "branch lines L3"
            if word[0] not in _KINDS and len(values[0]) == 1 and values[0] > "h":
                continue
            if kind == "level" and len(values[0]) == 1 and values[0].isalpha():
                continue
            pure = short or (word[0] not in known.THING_KINDS and kind in known.PURE_KINDS.values())
            kind = self._as_abbreviated(kind)
            # Where the job has no buildings, "block 5" is blockwork on 5.
            if kind == "building" and not pure and self.values and kind not in self.values:
                kind = LOOSE
            scan.found(kind, values, (word.start(), end), (word.start() if pure else word.end(), end))

    def _read_loose(self, scan: _Scan) -> None:
        for match in _BARE_RANGE.finditer(scan.rest):
            if values := _between(_value(match[1]), _value(match[2])):
                scan.found(LOOSE, [*values, _value(match[2])], match.span(), match.span())
        for match in _BARE_NUMBER.finditer(scan.rest):
            value = _value(match[0])
            on = _ON.search(scan.rest, max(match.start() - _LOOK_BACK, 0), match.start())
            is_level = on and value in self.values.get("level", ())
            scan.found("level" if is_level else LOOSE, [value], match.span(), match.span())
        for match in _BARE_LETTERS.finditer(scan.rest):
            after_place = (
                scan.rest[max(match.start() - _LOOK_BACK, 0) : match.start()].rstrip(" -/,").endswith("\0")
            )
            written = scan.text[match.start() : match.end()]
            word_follows = re.match(r" [a-z]", scan.rest[match.end() :])
            is_word = match[0] in ("a", "e") and word_follows and (written.islower() or not after_place)
            if (
                not is_word
                and match[0] != "a/c"
                and (after_place or "/" in written or (len(written) == 1 and written.isupper()))
            ):
                letters = frozenset(re.findall("[a-h]", match[0]))
                # In "B1 AB", the letters after a place are the job's zones.
                are_zones = (
                    after_place
                    and "zone" not in scan.place
                    and letters <= self.values.get("zone", frozenset())
                )
                scan.found("zone" if are_zones else LOOSE, letters, match.span(), match.span())


_DEFAULT_PREFIXES = {"l": "level", "lv": "level", "z": "zone"}
_MISSPELT = ("level", "floor", "building", "basement", "sector", "abutment", "edificio")
_NOT_MISSPELT = ("lever", "bevel", "flood", "flour", "casement", "vector")


# One task is read several times for each of its candidates.
_remembered = lru_cache(4_096)(Gazetteer._locate)
