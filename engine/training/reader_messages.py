"""Multiplies the written messages: other work, places and days, joined items, typos and dictation."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import dropwhile
from random import Random

from babel.dates import format_date

from engine.grid.examples import written_examples
from engine.language.marked import Marked, Piece
from engine.language.spans import NAMING
from engine.language.text import fold
from engine.lexicon.entries import packages, site_chat
from engine.training.site_places import PlaceStyle
from engine.training.wording import Writer

# Roles whose words can stand for each other.
_ALIKE = {"finished": "started", "as_of": "started", "finish_due": "start_due", "owed_by": "start_due"}
_SWAPPED = {"work": 0.45, "place": 0.5, "percent": 0.4, "started": 0.45, "start_due": 0.45}
_SWAPPED |= dict.fromkeys(("crew", "days_left", "quantity", "left", "period", "slip", "owner"), 0.3)
_OPENS_NEWS = ("percent", "done", "begun", "idle", "will_finish", "will_start")
_SIZES = ("{}", "{} ft", "{} in", "{}m", "{} mm", "5/8", "3/4", "{}x{}", "#{}", "{} day")
_ITALIAN = re.compile(r"\b(?:di|e|il|la|le|per|de[il]\w*|con)\b")
_PLAIN_DAY = re.compile(r"\d+[ /-]\w+|\w+ \d+\w*")
_DAY_FIRST = (
    "d/M",
    "d/M",
    "dd/MM",
    "d/M/yy",
    "dd/MM/yyyy",
    "d MMM",
    "d MMM",
    "d MMMM",
    "d-MMM",
    "yyyy-MM-dd",
)
_MONTH_FIRST = (*["M/d"] * 7, "M/d/yy", "M-d", "MMM d", "MMM d", "MMMM d")
_JOINTS = (", ", ", ", ". ", "; ", ", ", " ", " ", " / ", " - ")
_AND = {"en": " and ", "it": " e ", "es": " y ", "pt": " e "}


class Multiplier:
    def __init__(self, messages: Sequence[Marked]) -> None:
        self._messages = messages
        self._spans = defaultdict[tuple[str, str], list[str]](list)
        self._single = defaultdict[str, list[Marked]](list)
        self._notes = defaultdict[str, list[str]](list)
        for message in messages:
            for piece in message.pieces:
                self._spans[message.language, _ALIKE.get(piece.role, piece.role)].append(piece.text)
            if message.label == "work" and {piece.item for piece in message.pieces} == {1}:
                self._single[message.language].append(message)
            elif message.label == "note" and len(message.text) < 70:
                self._notes[message.language].append(message.text)
        self._prose = [each.text for each in written_examples() if len(each.text.split()) > 5]
        self._chatter = [(code, text) for code, own in site_chat()["chatter"].items() for text in own]

    def draw(self, rng: Random) -> Marked:
        writer, roll, message = Writer(rng), rng.random(), rng.choice(self._messages)
        if roll < 0.045:
            text = " ".join(rng.sample(self._prose, rng.choice((1, 1, 1, 2))))
            return Marked("paragraph", "it" if _ITALIAN.search(text) else "en", (Piece(text),))
        if roll < 0.055:
            language, text = rng.choice(self._chatter)
            return Marked("chatter", language, (Piece(text),))
        if roll < 0.12:
            message = Marked(
                "work", message.language, (Piece(self._work(writer, message.language), "work", 1),)
            )
        elif roll < 0.22:
            message = self._joined(rng, message.language)
        elif roll < 0.25:
            message = self._followup(rng, message.language) or message
        pieces = [new for piece in message.pieces for new in self._swapped(writer, message, piece)]
        return replace(message, pieces=_roughened(writer, message.label, pieces))

    def _work(self, writer: Writer, language: str) -> str:
        package = writer.rng.choice(packages())
        if language == "en":
            wordings = package.names if writer.chance(0.45) else package.wordings
        else:
            wordings = package.foreign_wordings
            spanish = round(0.6 * len(wordings))  # it comes first
            wordings = wordings[spanish:] if language == "it" else wordings[:spanish]
        text = writer.rng.choice(wordings or package.names).replace("{}", package.subject)
        if " " in text and writer.chance(0.12):
            size = writer.rng.choice(_SIZES).replace("{}", str(writer.rng.randint(2, 48)))
            text = text.replace(" ", f" {size} ", 1)
        return writer.shortened(text) if writer.chance(0.1) else text

    def _place(self, writer: Writer, language: str) -> str:
        rng = writer.rng
        if language != "en" or writer.chance(0.4):
            return rng.choice(self._spans[language, "place"])
        kinds = rng.sample(("building", "level", "zone"), rng.choice((1, 1, 2, 3)))
        values = [rng.choice("ABCDE" if k != "level" and writer.chance(0.4) else "123456789") for k in kinds]
        return " ".join(PlaceStyle(rng).field(*each) for each in zip(kinds, values, strict=True))

    def _swapped(self, writer: Writer, message: Marked, piece: Piece) -> list[Piece]:
        rng, language, role = writer.rng, message.language, _ALIKE.get(piece.role, piece.role)
        if writer.chance(_SWAPPED.get(role, 0)) and message.label != "work:ambiguous":
            piece = replace(piece, text=self._other(writer, language, role, piece.text))
        if role != "work" or message.label == "correction":
            return [piece]
        space = replace(piece, text=" ", role="")
        if writer.chance(0.07):
            code = rng.choice(("A{}", "A{}0", "#{}", "CON-{}", "E{}0")).format(rng.randint(100, 999))
            return [replace(piece, text=code if writer.chance(0.4) else f"{code} {piece.text}")]
        if writer.chance(0.2) and all(each.role != "place" for each in message.pieces):
            place = replace(piece, text=self._place(writer, language), role="place")
            return [piece, space, place] if writer.chance(0.7) else [place, space, piece]
        return [piece]

    def _other(self, writer: Writer, language: str, role: str, text: str) -> str:
        rng = writer.rng
        if role == "work" and writer.chance(0.5):
            return min((self._work(writer, language) for _ in range(2)), key=len)
        if role == "place":
            return self._place(writer, language)
        if role == "percent" and re.fullmatch(r"\d+ ?%?", text):
            return re.sub(r"\d+", str(rng.choice((rng.randint(1, 100), 5 * rng.randint(1, 20)))), text)
        # A calendar day does not say whether it is past, so the rest of the message has to.
        if role in ("started", "start_due") and writer.chance(0.45):
            return _calendar_day(rng, language)
        if role in ("started", "start_due") and writer.chance(0.2):
            days = self._spans[language, "started"] + self._spans[language, "start_due"]
            return rng.choice([each for each in days if _PLAIN_DAY.fullmatch(each)] or [text])
        return rng.choice(self._spans[language, role])

    def _followup(self, rng: Random, language: str) -> Marked | None:
        """What is left of a report when the work at its start is taken away."""
        rest = list(
            dropwhile(lambda piece: piece.role in ("", *NAMING), rng.choice(self._single[language]).pieces)
        )
        is_news = rest and not any(piece.role in NAMING for piece in rest) and rest[0].role in _OPENS_NEWS
        return (
            Marked("followup", language, tuple(replace(piece, item=0) for piece in rest)) if is_news else None
        )

    def _joined(self, rng: Random, language: str) -> Marked:
        is_log, pieces = rng.random() < 0.3, list[Piece]()
        joint = rng.choice(("\n", "\n- ", ". ") if is_log else (*_JOINTS, _AND[language], _AND[language]))
        short = [each for each in rng.sample(self._single[language], 12) if len(each.text) < 70]
        for number, message in enumerate(short[: rng.choice((2, 2, 3, 4))] or self._single[language][:1], 1):
            if is_log and rng.random() < 0.5:
                pieces += [Piece(rng.choice(self._notes[language]), "note"), Piece(joint)]
            pieces += [*(replace(each, item=number) for each in message.pieces), Piece(joint)]
        return Marked("work", language, tuple(pieces[:-1]))


def _calendar_day(rng: Random, language: str) -> str:
    day = date(2025, 1, 1) + timedelta(rng.randrange(1_000))
    patterns = (*_DAY_FIRST, *(_MONTH_FIRST if language == "en" else ()))
    return format_date(day, rng.choice(patterns), language).rstrip(".")


def _roughened(writer: Writer, label: str, pieces: list[Piece]) -> tuple[Piece, ...]:
    texts = [piece.text for piece in pieces]
    if writer.chance(0.12):
        texts = [
            re.sub(r"\w+", lambda w: writer.misspelt(w[0]) if writer.chance(0.4) else w[0], t) for t in texts
        ]
    if writer.chance(0.15):
        named = [False, *(piece.role in NAMING for piece in pieces)]
        texts = [", " if text == " " and after else text for text, after in zip(texts, named, strict=False)]
    if writer.chance(0.3):
        texts = [fold(text).replace("'", "") if writer.chance(0.5) else fold(text) for text in texts]
    if writer.chance(0.12):
        texts = [
            text if piece.role else re.sub(r"[,;:.](?!\d)", "", text)
            for text, piece in zip(texts, pieces, strict=True)
        ]
    if label.startswith("question") and writer.chance(0.25):
        texts[-1] = texts[-1].rstrip("?") + writer.rng.choice(("", "?"))
    elif writer.chance(0.3):
        texts[-1] = texts[-1].rstrip(".")
    return tuple(replace(piece, text=text) for piece, text in zip(pieces, texts, strict=True))
