"""The facts that one item states, and the other ways to read it where that is in doubt."""

from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from engine.language import vocabulary
from engine.language.amounts import numbers_in, share_in, time_in, unit_of
from engine.language.days import bare_weekday, days_in, first_of_range
from engine.language.model import Facts, Report
from engine.language.spans import Item, Span
from engine.language.text import cut, stems
from engine.refusal import Refusal

_SURE = 0.9  # below this chance, a percent or an actual date is asked about
_LIKELY, _AMBIGUOUS = 0.5, 0.6
_SOON = 2  # days. "Done Friday" on a Wednesday or a Thursday may be a promise.
_FARTHEST = 30  # characters


class _Reader:
    def __init__(self, item: Item, today: date) -> None:
        self.item, self.today, self.language = item, today, item.message.language
        self.doubts: list[dict[str, Any]] = []  # each is what another reading would change

    def day(self, role: str, field: str, past: bool) -> date | None:
        if not (span := max(self.item.all(role), key=lambda each: each.chance, default=None)):
            return None
        days = days_in(span.text, self.today, past, self.language, beginning=role in ("started", "start_due"))
        if past and days and days[0] > self.today:
            raise Refusal("progress.future_day", day=span.text)
        self.doubts += [{field: other} for other in days[1:] if field]
        return days[0] if days else None

    def _figures(self) -> list[Span]:
        """ "120 m2 done of 480" and "from 40 to 65%" are each one figure."""
        text, spans = self.item.message.text, list[Span]()
        for span in self.item.all("percent", "left", "quantity"):
            between = (
                text[spans[-1].end : span.start]
                if spans and "left" not in (span.role, spans[-1].role)
                else None
            )
            if (
                between is not None
                and len(between) < _FARTHEST
                and any(vocabulary.has(between, k) for k in ("of", "becomes"))
            ):
                earlier = spans.pop()
                span = replace(span, start=earlier.start, text=text[earlier.start : span.end])
            spans.append(span)
        return spans

    def progress(self) -> Facts:
        item, shares = self.item, []
        for span in self._figures():
            if share := share_in(span.text, self.language, bare=span.role == "percent"):
                shares.append((share, span))
        stated = [100 - share.percent if span.role == "left" else share.percent for share, span in shares]
        said = [p for p, (_, span) in zip(stated, shares, strict=True) if span.role != "left"] or stated
        self.doubts += [{"percent": other} for other in said[:-1] if abs(other - said[-1]) > 1]
        facts = Facts(percent=said[-1] if said else None)
        if shares and (share := shares[-1][0]).total and share.done is not None:
            done = share.total - share.done if shares[-1][1].role == "left" else share.done
            unit = unit_of(shares[-1][1].text, self.language)
            facts = replace(facts, quantity=share.total, quantity_done=done, unit=unit)
        elif not shares and self.more() is None:
            facts = self.quantity()
        if facts.percent is None and not facts.quantity_done:
            withheld = item.first("denied", "hearsay", "rework", "left", "more", "percent")
            first = item.first("done", "finished", "idle")  # what has not begun may be the next step
            if first and first.role != "idle" and not withheld:
                facts = replace(facts, percent=100.0)
            elif item.first("idle") and not item.first("begun", "started", "done"):
                facts = replace(facts, percent=0.0)
        return facts

    def quantity(self) -> Facts:
        span = self.item.first("quantity", "more")
        if not span or not (amounts := numbers_in(span.text, self.language)):
            return Facts()
        return Facts(
            quantity_done=amounts[-1], unit=unit_of(span.text, self.language), adds=span.role == "more"
        )

    def more(self) -> float | None:
        share = (span := self.item.first("more")) and share_in(span.text, self.language, bare=False)
        return share.percent if share else None

    def facts(self) -> Facts:
        item, facts = self.item, self.progress()
        left = (span := item.first("days_left")) and time_in(span.text, self.language)
        started = self.day("started", "started", past=True) if facts.percent != 0 else None
        finished = self.day("finished", "finished", past=True) if facts.percent == 100 else None
        if (
            finished
            and not started
            and (first := first_of_range(item.words("finished")))
            and first <= finished.day
        ):
            started = finished.replace(day=first)
        if finished and not started and self._one_day_for_both():
            started = finished
        if started and not finished and facts.percent == 100 and self._one_day_for_both():
            finished = started
        if started and finished and finished < started:
            raise Refusal("progress.finish_before_start")
        promise = "start_due" if item.first("start_due") else "finish_due"
        promised = self.day(promise, "promised", past=False)
        waits = item.first("idle", "will_start", "blocked")
        facts = replace(
            facts,
            under_way=bool(self.more() or item.first("begun", "started", "left") or (left and not waits))
            and facts.percent != 0,
            started=started,
            finished=finished,
            remaining=left[0] if left else None,
            remaining_unit=left[1] if left else "days",
            promised=promised if promised and promised >= self.today else None,
            promise="start" if promised and item.first("will_start") and promise == "start_due" else "finish",
            reason=item.words("reason"),
            blocked=item.phrase("blocked"),
            owner=item.words("owner"),
            owed_by=self.day("owed_by", "", past=False),
            rework=item.words("rework"),
            remark=_remark(item) if facts.percent == 100 else "",
        )
        if facts.percent == 100 and (facts.remaining or item.first("finish_due")):
            self.doubts.append({"percent": None, "finished": None, "under_way": True})
        return facts

    def _one_day_for_both(self) -> bool:
        """As in "started and finished 3 Jun"."""
        begun, done, day = (
            self.item.first(*roles) for roles in (["begun"], ["done"], ["started", "finished"])
        )
        return bool(
            begun and done and day and begun.end < done.start < begun.end + 6 and done.end <= day.start
        )

    def either_way(self, facts: Facts) -> None:
        """A bare weekday beside a word without a tense may be the last one, or the next."""
        verb, span = self.item.first("done", "will_finish"), self.item.first("finished", "finish_due")
        if not verb or not span or not bare_weekday(span.text, self.language) or self._is_led(verb, span):
            return
        if facts.finished and (next_one := facts.finished + timedelta(7)) <= self.today + timedelta(_SOON):
            self.doubts.append({"percent": None, "finished": None, "promised": next_one})
        elif facts.promised and facts.percent is None and facts.promised > self.today:
            self.doubts.append(
                {"percent": 100.0, "finished": facts.promised - timedelta(7), "promised": None}
            )

    def _is_led(self, verb: Span, day: Span) -> bool:
        """Whether other words, such as "will be" or "by", give the tense."""
        text = self.item.message.text
        before = max(
            (each.end for each in self.item.spans if each.end <= verb.start), default=self.item.start
        )
        around = text[before : verb.start] + text[verb.end : day.start]
        return verb.text.lower() not in vocabulary.kind("tenseless") or any(map(str.isalpha, around))


def _remark(item: Item) -> str:
    read = [(span.start, span.end) for span in item.spans if span.role not in ("idle", "denied", "blocked")]
    rest = cut(item.message.text, [(0, item.start), *read, (item.end, len(item.message.text))])
    return rest if len(stems(rest) - vocabulary.kind_stems("finished")) > 1 else ""


def _is_also_done(item: Item) -> bool:
    """ "60% done" is one statement, but "done, at 60%" two."""
    done, figure = item.first("done"), item.first("percent")
    if not done or not figure or not vocabulary.has(done.text, "finished"):
        return False
    return "," in item.message.text[min(done.end, figure.end) : max(done.start, figure.start)]


def report_of(item: Item, task: str, today: date) -> Report:
    """Raises a refusal for a day that cannot be."""
    reader = _Reader(item, today)
    facts, as_of = reader.facts(), reader.day("as_of", "", past=True)
    reader.either_way(facts)
    others = [replace(facts, **doubt) for doubt in reader.doubts]
    claims = [*(item.all("percent", "left") or item.all("done")), *item.all("started", "finished")]
    chance = 0 if item.message.ambiguous > _AMBIGUOUS else min((span.chance for span in claims), default=1)
    if facts.percent not in (None, 0, 100) and _is_also_done(item):
        others.append(replace(facts, percent=100.0, quantity_done=None))
    in_doubt = bool(facts.percent or facts.started) and not others and chance < _SURE
    undone = (span := item.first("rework")) and share_in(span.text, reader.language, bare=False)
    return Report(
        task,
        facts,
        as_of if as_of and facts.is_progress else today,
        text=item.text,
        others=(Facts(blocked=facts.blocked),) if in_doubt else tuple(others),
        likely=in_doubt and chance >= _LIKELY,
        more=reader.more(),
        undone=undone.percent if undone else None,
        cleared=item.words("cleared"),
    )
