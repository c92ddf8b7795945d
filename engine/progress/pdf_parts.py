"""The report's type, tables and bars."""

from collections.abc import Collection, Sequence
from datetime import date, timedelta
from io import BytesIO
from xml.sax.saxutils import escape

from reportlab.graphics.shapes import Drawing, Line, Rect, String
from reportlab.lib.colors import Color, HexColor, white
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Flowable, Image, Paragraph, Table

from engine.documents import formats
from engine.documents.fonts import BOLD, FONT
from engine.language.days import monday_of
from engine.progress.pictures import Picture
from prompts.catalog import Language

WIDTH = 515.0
NAVY, RED, AMBER, GREY, PALE = map(HexColor, ("#1F3A5F", "#B3261E", "#E09F3E", "#666666", "#E9EDF2"))
GREEN = HexColor("#3C8D5A")
_STYLES = {
    "lead": ParagraphStyle("lead", fontName=BOLD, fontSize=10.5, leading=15, textColor=NAVY, spaceAfter=3),
    "item": ParagraphStyle(
        "item", fontName=FONT, fontSize=8, leading=10.5, leftIndent=9, firstLineIndent=-9, spaceAfter=2
    ),
    "title": ParagraphStyle("title", fontName=BOLD, fontSize=18, leading=23, textColor=NAVY),
    "section": ParagraphStyle(
        "section", fontName=BOLD, fontSize=12, leading=15, textColor=NAVY, spaceBefore=16, spaceAfter=4
    ),
    "part": ParagraphStyle("part", fontName=BOLD, fontSize=9, leading=12, spaceBefore=10, spaceAfter=3),
    "body": ParagraphStyle("body", fontName=FONT, fontSize=9, leading=13, spaceAfter=2),
    "note": ParagraphStyle(
        "note", fontName=FONT, fontSize=7.5, leading=10, textColor=GREY, spaceBefore=3, spaceAfter=4
    ),
}
_LONGEST = 300


def text(words: str, style: str = "body") -> Paragraph:
    return Paragraph(escape(words), _STYLES[style])


def cell(
    words: str, right: bool = False, bold: bool = False, colour: Color | None = None, indent: int = 0
) -> Paragraph:
    style = ParagraphStyle(
        "cell", fontName=BOLD if bold else FONT, fontSize=7.2, leading=9, leftIndent=8 * indent
    )
    style.alignment, style.textColor = 2 if right else 0, colour or style.textColor
    return Paragraph(escape(words if len(words) <= _LONGEST else f"{words[:_LONGEST]}…"), style)


def table(
    headings: Sequence[str | Flowable],
    widths: Sequence[float],
    rows: Sequence[Sequence[str | Flowable]],
    left: Collection[int] = (0,),
    shaded: Collection[int] = (),
) -> Table:
    """The column of width 0 takes the rest of the page."""
    head = [
        cell(each, n not in left, True, white) if isinstance(each, str) else each
        for n, each in enumerate(headings)
    ]
    body = [
        [cell(each, n not in left) if isinstance(each, str) else each for n, each in enumerate(row)]
        for row in rows
    ]
    made = Table([head, *body], [width or WIDTH - sum(widths) for width in widths], repeatRows=1)
    everywhere = (0, 0), (-1, -1)
    made.setStyle(
        [
            ("BACKGROUND", (0, 0), (-1, 0), NAVY),
            ("VALIGN", *everywhere, "MIDDLE"),
            ("LINEBELOW", *everywhere, 0.25, HexColor("#CCCCCC")),
            *((f"{side}PADDING", *everywhere, 3) for side in ("LEFT", "RIGHT")),
            *((f"{side}PADDING", *everywhere, 2) for side in ("TOP", "BOTTOM")),
            *(("NOSPLIT", (0, row + 1), (-1, row + 2)) for row in shaded if row + 1 < len(rows)),
            *(("BACKGROUND", (0, row + 1), (-1, row + 1), PALE) for row in shaded),
        ]
    )
    return made


def gallery(pictures: Sequence[Picture]) -> Table:
    """Three across, each above its caption."""
    width = WIDTH / 3
    cells: list[list[Flowable] | str] = [
        [
            Image(BytesIO(each.jpeg), width - 12, 150, kind="proportional", hAlign="LEFT"),
            text(each.caption, "note"),
        ]
        for each in pictures
    ]
    cells += [""] * (-len(cells) % 3)
    rows = [cells[start : start + 3] for start in range(0, len(cells), 3)]
    return Table(rows, [width] * 3, style=[("VALIGN", (0, 0), (-1, -1), "TOP")])


def gauge(percent: float, mark: float | None, width: float) -> Drawing:
    drawing = Drawing(width, 9)
    drawing.add(Rect(0, 2, width, 5, fillColor=HexColor("#D3DAE3"), strokeColor=None))
    drawing.add(Rect(0, 2, width * min(max(percent, 0), 100) / 100, 5, fillColor=NAVY, strokeColor=None))
    if mark is not None:
        drawing.add(Line(width * mark / 100, 0, width * mark / 100, 9, strokeColor=AMBER, strokeWidth=1.5))
    return drawing


class Timeline:
    """Bars on one scale of days, with a line at the report's date."""

    def __init__(self, first: date, last: date, now: date, width: float) -> None:
        self.first, self.now, self.width = monday_of(first), now, width
        self.days = (last - self.first).days + 4

    def _x(self, day: date) -> float:
        return self.width * min(max((day - self.first).days / self.days, 0), 1)

    def scale(self, language: Language) -> Drawing:
        drawing = Drawing(self.width, 9)
        for offset in range(0, self.days, 7 * (self.days // 50 + 1)):
            day = self.first + timedelta(offset)
            if (x := self._x(day)) < self.width - 24:
                drawing.add(Line(x, 0, x, 9, strokeColor=white, strokeWidth=0.4))
                label = formats.day(day, language, year=False)
                drawing.add(String(x + 2, 2, label, fontName=FONT, fontSize=6, fillColor=white))
        return drawing

    def bars(self, *spans: tuple[date, date, Color]) -> Drawing:
        drawing, now = Drawing(self.width, 9), self._x(self.now + timedelta(1))
        for start, finish, colour in spans:
            left, right = self._x(start), self._x(finish + timedelta(1))
            if start <= finish:
                drawing.add(Rect(left, 1.5, max(right - left, 1), 6, fillColor=colour, strokeColor=None))
        drawing.add(Line(now, -2, now, 11, strokeColor=GREY, strokeWidth=0.5, strokeDashArray=[1, 1]))
        return drawing
