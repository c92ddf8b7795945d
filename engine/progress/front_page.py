"""The first page of the owner's report, to be read in a minute. It quotes nobody's message."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from reportlab.graphics.shapes import Drawing, Line, PolyLine, String
from reportlab.lib.colors import Color, HexColor
from reportlab.platypus import Flowable, KeepInFrame, Table

from engine.documents import formats
from engine.documents.fonts import FONT
from engine.progress.curves import Curve, Curves
from engine.progress.forecast_words import Words, named
from engine.progress.pdf_parts import AMBER, GREY, NAVY, WIDTH, text
from engine.progress.review import Review
from engine.progress.summary import headlines
from prompts.catalog import Language, say

_ROWS, _HEIGHT, _LEFT, _BOTTOM, _ROOM = 5, 175, 26, 30, 670


def s_curve(curves: Curves, through: date, names: Sequence[str], language: Language) -> Drawing:
    lines: list[tuple[Curve, Color, list[int] | None]] = [
        (curves.baseline, AMBER, None),
        (curves.actual, NAVY, None),
        (curves.expected, NAVY, [3, 2]),
    ]
    days = [through, *(day for curve, _, _ in lines for day, _ in curve)]
    first, span, drawing = min(days), max(max(days) - min(days), timedelta(5)), Drawing(WIDTH, _HEIGHT)

    def x(day: date) -> float:
        return _LEFT + (WIDTH - _LEFT - 26) * ((day - first) / span)

    def y(percent: float) -> float:
        return _BOTTOM + (_HEIGHT - _BOTTOM - 8) * percent / 100

    def label(across: float, up: float, words: str, anchor: str) -> None:
        drawing.add(String(across, up, words, fontName=FONT, fontSize=7, fillColor=GREY, textAnchor=anchor))

    for percent in range(0, 101, 25):
        drawing.add(
            Line(
                _LEFT,
                y(percent),
                x(first + span),
                y(percent),
                strokeColor=HexColor("#DDDDDD"),
                strokeWidth=0.4,
            )
        )
        label(_LEFT - 3, y(percent) - 2, f"{percent}%", "end")
    for day in (first + span * n / 5 for n in range(6)):
        label(x(day), _BOTTOM - 11, formats.day(day, language), "middle")
    drawing.add(
        Line(x(through), y(0), x(through), y(100), strokeColor=GREY, strokeWidth=0.5, strokeDashArray=[1, 1])
    )
    drawn = [(*line, name) for line, name in zip(lines, names, strict=True) if len(line[0]) > 1]
    for number, (curve, colour, dashes, name) in enumerate(drawn):
        style = {"strokeColor": colour, "strokeWidth": 1.6, "strokeDashArray": dashes}
        drawing.add(PolyLine([value for day, percent in curve for value in (x(day), y(percent))], **style))
        drawing.add(Line(_LEFT + 130 * number, 5, _LEFT + 130 * number + 18, 5, **style))
        label(_LEFT + 130 * number + 22, 3, name, "start")
    return drawing


def _listed(heading: str, lines: Sequence[str], language: Language, none: str = "") -> list[Flowable]:
    more = [text(say("report.more", language, count=len(lines) - _ROWS), "note")] if lines[_ROWS:] else []
    items = [text(f"•  {line}", "item") for line in lines[:_ROWS]] or [text(none, "note")]
    return [text(heading, "part"), *items, *more] if lines or none else []


def _side_by_side(left: list[Flowable], right: list[Flowable]) -> Flowable:
    style = [
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        ("LEFTPADDING", (0, 0), (-1, -1), 0),
        ("TOPPADDING", (0, 0), (-1, -1), 8),
    ]
    return Table([[left or "", right or ""]], [WIDTH / 2] * 2, style=style)


def _parts(review: Review, words: Words | None, language: Language) -> Iterator[Flowable]:
    def word(key: str) -> str:
        return say(f"report.{key}", language)

    yield from (text(line, "lead") for line in headlines(review, words, language))
    is_forecast = words and words.forecast.basis.trust == "dates"
    names = (
        word("curve_baseline"),
        word("curve_actual"),
        word("curve_forecast" if is_forecast else "curve_schedule"),
    )
    if review.curves.actual or review.curves.expected:
        yield s_curve(review.curves, review.through, names, language)
    done = [
        f"{named(a)}: {formats.figure(was, language)}% → {formats.figure(now, language)}%"
        for a, was, now in review.done
    ]
    held = {key for each in review.constraints for key in each.task.keys or ()}
    first = sorted(review.coming[:_ROWS], key=lambda each: each.start or date.max)
    coming = [
        f"{named(a)} · {word('is_held') if a.key in held else formats.day(a.start, language, year=False)}"
        for a in (*first, *review.coming[_ROWS:])
    ]
    yield _side_by_side(
        _listed(word("done"), done, language, word("done_none")),
        _listed(word("coming"), coming, language, word("coming_none")),
    )
    if words:
        heading, causes = words.causes()
        yield _side_by_side(
            _listed(words.word("milestones"), words.milestones(), language),
            _listed(words.word("driving"), list(map(words.dated, words.driving())), language),
        )
        yield from _listed(heading, causes, language)
        yield from (text(line, "note") for line in (*words.pending(), *words.silence(), *words.doubts()))


def front_page(review: Review, words: Words | None, language: Language) -> Flowable:
    return KeepInFrame(WIDTH, _ROOM, list(_parts(review, words, language)), mode="shrink")
