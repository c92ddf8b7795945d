"""The report for an owner's meeting."""

from collections import Counter
from collections.abc import Iterator, Sequence, Sized
from datetime import date, timedelta
from io import BytesIO

from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import CondPageBreak, Flowable, PageBreak, SimpleDocTemplate, Spacer

from engine.documents import formats
from engine.documents.fonts import FONT
from engine.progress.commitments import required_met
from engine.progress.forecast_words import Words, named
from engine.progress.front_page import front_page
from engine.progress.model import FieldTask
from engine.progress.pdf_parts import (
    AMBER,
    GREEN,
    GREY,
    NAVY,
    RED,
    WIDTH,
    Timeline,
    cell,
    gallery,
    gauge,
    table,
    text,
)
from engine.progress.pictures import Picture
from engine.progress.review import Review, is_critical
from engine.progress.summary import remarks
from prompts.catalog import Language, say

_MOST_ROWS, _MOST_WEEKS = 30, 8
_WINDOW = timedelta(120)
Parts = Iterator[Flowable]
Row = Sequence[str | Flowable]


class _Report:
    def __init__(self, review: Review, language: Language, is_forecast: bool) -> None:
        self.review, self.language, self.is_forecast = review, language, is_forecast

    def word(self, key: str, /, **values: object) -> str:
        return say(f"report.{key}", self.language, **values)

    def day(self, when: date | None) -> str:
        return formats.day(when, self.language)

    def near_day(self, when: date) -> str:
        return formats.day(when, self.language, year=when.year != self.review.through.year)

    def task(self, task: FieldTask) -> str:
        """Work that came in a message goes by its activity's name, or else by the words that name it."""
        linked = filter(None, map(self.review.ledger.activities.get, task.keys or ()))
        return task.label if task.planned_name else " + ".join(map(named, linked)) or task.text.capitalize()

    def columns(self, key: str) -> list[str]:
        return self.word(f"columns_{key}").split("|")

    def heading(self, key: str, style: str = "section", **values: object) -> Parts:
        yield CondPageBreak(120 if style == "section" else 70)
        yield text(self.word(key, **values), style)

    def rest(self, items: Sized) -> Parts:
        if len(items) > _MOST_ROWS:
            yield text(self.word("more", count=len(items) - _MOST_ROWS), "note")

    def head(self, project: str, baseline: str, words: Words | None) -> Parts:
        review, none = self.review, self.word("none")
        yield text(project, "title")
        yield text(self.word("subtitle", date=self.day(review.through)))
        previous = self.day(review.previous.data_date) if review.previous else none
        data_date = self.day(review.ledger.schedule.data_date)
        yield text(self.word("sources", date=data_date, previous=previous, baseline=baseline or none), "note")
        yield Spacer(0, 6)
        yield front_page(review, words, self.language)
        yield PageBreak()
        yield from (text(f"•  {line}") for line in remarks(review, self.language))

    def milestones(self) -> Parts:
        def moved(days: int | None) -> Flowable:
            return cell(
                "–" if days is None else f"{days:+}" if days else "0",
                True,
                colour=RED if (days or 0) > 0 else None,
            )

        listed = self.review.milestones
        if len(listed) > _MOST_ROWS:  # those still ahead matter more
            listed = sorted(listed, key=lambda each: each.reached)
        rows: list[Row] = [
            [
                cell(each.activity.name if each.activity else self.word("finish"), bold=not each.activity),
                *map(self.day, (each.baseline, each.previous)),
                self.day(each.now) + (" ✓" if each.reached else ""),
                *(moved(each.slip(against)) for against in (each.baseline, each.previous)),
                cell(
                    "–" if each.reached else formats.figure(each.float_days, self.language),
                    True,
                    colour=RED if (each.float_days or 0) < 0 else None,
                ),
                "–" if each.reached else formats.figure(each.previous_float, self.language),
            ]
            for each in listed[:_MOST_ROWS]
        ]
        yield from self.heading("milestones")
        yield table(self.columns("milestones"), (0, 58, 58, 68, 46, 50, 40, 46), rows, shaded=[0])
        yield from self.rest(listed)
        yield text(self.word("milestones_forecast" if self.is_forecast else "milestones_note"), "note")

    def branches(self) -> Parts:
        review, rows = self.review, list[Row]()
        for each in review.branches:
            planned, top = each.planned_percent, len(each.path) < 2
            money = (each.earned, each.earned - each.before) if review.by_cost else ()
            rows.append(
                [
                    cell(
                        each.path[-1] if each.path else self.word("whole"),
                        bold=top,
                        indent=max(len(each.path) - 1, 0),
                    ),
                    formats.thousands(each.budget, self.language),
                    "–" if planned is None else formats.decimal(planned, self.language, 1),
                    formats.decimal(100 * each.before / each.budget, self.language, 1),
                    formats.decimal(each.percent, self.language, 1),
                    gauge(each.percent, planned, 50),
                    *(formats.thousands(value, self.language) if round(value) else "–" for value in money),
                ]
            )
        kind = "cost" if review.by_cost else "days"
        widths = (0, 58, 44, 40, 36, 58, 58, 54)[: 8 if review.by_cost else 6]
        yield from self.heading("branches")
        yield table(self.columns(kind), widths, rows, shaded=[0] if rows else [])
        yield text(
            self.word(f"{kind}_note", since=self.day(review.since), date=self.day(review.through)), "note"
        )

    def earnings(self) -> Parts:
        """Every line of the pay application, so it is never cut short."""
        paid = [(a, a.cost, was, now) for a, was, now in self.review.moved if a.cost]
        if not paid:
            return
        rows: list[Row] = [
            [
                a.id,
                a.name,
                formats.thousands(cost, self.language),
                formats.figure(was, self.language),
                formats.figure(now, self.language),
                formats.thousands(cost * (now - was) / 100, self.language),
            ]
            for a, cost, was, now in paid
        ]
        earned = formats.thousands(sum(cost * (now - was) / 100 for _, cost, was, now in paid), self.language)
        rows.append(["", cell(self.word("total"), bold=True), "", "", "", cell(earned, True, True)])
        yield from self.heading("earnings")
        yield table(self.columns("earnings"), (66, 0, 62, 46, 46, 62), rows, (0, 1), [len(paid)])

    def astray(self) -> Parts:
        review = self.review
        shown, rows, shaded = review.astray[:_MOST_ROWS], list[Row](), []
        yield from self.heading("astray", "part", count=sum(len(bars) for _, bars in review.astray))
        if not shown:
            return
        days = [day for _, bars in shown for bar in bars for day in (bar.start, bar.finish)]
        days += [day for activity, _ in shown for day in (activity.start, activity.finish) if day]
        first, last = max(min(days), review.through - _WINDOW), min(max(days), review.through + _WINDOW)
        line = Timeline(min(first, review.through), max(last, review.through), review.through, 224)
        for activity, bars in shown:
            start, finish = activity.start or first, activity.finish or last
            shaded.append(len(rows))
            dates = f"{self.near_day(start)} – {self.near_day(finish)}"
            rows.append(
                [cell(f"{activity.id} {activity.name}", bold=True), dates, line.bars((start, finish, NAVY))]
            )
            for bar in bars:
                spans = [
                    (bar.start, min(bar.finish, start), GREEN),
                    (max(bar.start, finish), bar.finish, RED),
                ]
                spans.append((max(bar.start, start), min(bar.finish, finish), AMBER))
                dates = " – ".join(self.near_day(day) for day in dict.fromkeys((bar.start, bar.finish)))
                rows.append([cell(bar.task or self.word("as_reported"), indent=1), dates, line.bars(*spans)])
        headings: Row = [*self.columns("astray"), line.scale(self.language)]
        yield table(headings, (0, 104, 230), rows, (0, 1), shaded)
        yield from self.rest(review.astray)
        yield text(self.word("astray_note"), "note")

    def misaligned(self) -> Parts:
        review = self.review
        yield from self.heading("misaligned")
        yield from self.astray()
        yield from self.heading("untasked", "part", count=len(review.untasked))
        if review.untasked:
            rows: list[Row] = [
                [
                    *(a.id, a.name, " › ".join(a.wbs[-2:]), self.day(a.start), self.day(a.finish)),
                    cell(
                        formats.figure(a.float_days, self.language),
                        True,
                        is_critical(a),
                        RED if is_critical(a) else None,
                    ),
                ]
                for a in review.untasked[:_MOST_ROWS]
            ]
            yield table(self.columns("untasked"), (58, 0, 150, 58, 58, 38), rows, (0, 1, 2))
            yield from self.rest(review.untasked)
        yield from self.heading("outside", "part", count=len(review.outside))
        if review.outside:
            rows = [
                [self.task(t), t.mentions[-1].by, self.day(t.mentions[-1].day)]
                for t in review.outside[:_MOST_ROWS]
            ]
            yield table(self.columns("outside"), (0, 110, 62), rows, (0, 1))
            yield from self.rest(review.outside)

    def constraints(self) -> Parts:
        if not (held := self.review.constraints):
            return
        known = self.review.ledger.activities
        rows: list[Row] = [
            [
                each.task.planned_name or ("–" if each.task.keys else self.task(each.task)),
                " + ".join(f"{known[k].id} {known[k].name}" for k in each.task.keys or () if k in known)
                or "–",
                *(each.cause[:1].upper() + each.cause[1:], each.mention.by, self.day(each.mention.sent)),
            ]
            for each in held
        ]
        yield CondPageBreak(120)
        yield text(say("constraints.open", self.language, count=len(held)), "section")
        columns = say("constraints.columns", self.language).split("|")
        yield table(columns, (0, 140, 130, 70, 58), rows, (0, 1, 2, 3))

    def photos(self, pictures: Sequence[Picture]) -> Parts:
        if pictures:
            yield CondPageBreak(240)
            yield text(say("photos.heading", self.language), "section")
            yield gallery(pictures)

    def weeks(self) -> Parts:
        if not (weeks := self.review.weeks[-_MOST_WEEKS:]):
            return
        rows: list[Row] = [
            [
                self.day(w.monday) + (" *" if w.late else ""),
                str(len(w.commitments)),
                str(w.kept),
                f"{w.ppc}%",
                *("–" if each is None else f"{each}%" for each in (w.anticipated, w.made_ready)),
                "–"
                if (met := required_met(self.review.ledger, w.monday, self.review.through)) is None
                else f"{met}%",
                gauge(w.ppc, None, 110),
            ]
            for w in weeks
        ]
        yield from self.heading("weeks")
        yield table(self.columns("weeks"), (0, 70, 45, 45, 45, 45, 45, 120), rows)
        late_note = self.word("late_note") if any(week.late for week in weeks) else ""
        yield text(self.word("weeks_note") + late_note, "note")
        yield text(self.word("metrics_note"), "note")
        missed = [each for week in reversed(weeks) for each in week.commitments if not each.kept]
        if missed:
            reasons = Counter(each.reason.capitalize() or self.word("no_reason") for each in missed)
            yield from self.heading("misses", "part")
            yield text("; ".join(f"{reason} ({count})" for reason, count in reasons.most_common(10)))
            rows = [
                [self.task(each.task), self.day(each.due), each.reason or "–"] for each in missed[:_MOST_ROWS]
            ]
            yield table(self.columns("misses"), (0, 62, 170), rows, (0, 1, 2))
            yield from self.rest(missed)


def report_pdf(
    review: Review,
    project: str,
    baseline: str,
    language: Language,
    pictures: Sequence[Picture] = (),
    words: Words | None = None,
) -> bytes:
    report = _Report(review, language, bool(words and words.forecast.basis.trust == "dates"))
    content, margin = BytesIO(), (A4[0] - WIDTH) / 2
    title = say("report.heading", language, name=project[:80], date=report.day(review.through))

    def footer(canvas: Canvas, _: object) -> None:
        canvas.setFont(FONT, 7)
        canvas.setFillColor(GREY)
        canvas.drawString(margin, 24, title)
        canvas.drawRightString(A4[0] - margin, 24, str(canvas.getPageNumber()))

    sections = (
        report.milestones,
        report.branches,
        report.misaligned,
        report.constraints,
        report.weeks,
        report.earnings,
    )
    # The page's frame has 6 points of padding of its own.
    document = SimpleDocTemplate(
        content,
        pagesize=A4,
        title=title,
        leftMargin=margin - 6,
        rightMargin=margin - 6,
        topMargin=36,
        bottomMargin=40,
    )
    story = [*report.head(project, baseline, words), *(part for section in sections for part in section())]
    story += report.photos(pictures)
    document.build(story, onFirstPage=footer, onLaterPages=footer)
    return content.getvalue()
